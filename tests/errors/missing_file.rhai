load_puzzle("start.txt");
