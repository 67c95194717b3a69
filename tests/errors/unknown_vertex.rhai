route(graph([["Arad", "Sibiu"]]), "Arad", "Sibu");
