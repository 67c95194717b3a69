if true and false { print(1); }
