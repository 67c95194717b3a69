let b = board("724506831");
b[0] = 1;
