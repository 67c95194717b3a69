import "heuristics" as h;
