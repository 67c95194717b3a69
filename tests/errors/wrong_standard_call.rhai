sqrt("4");
