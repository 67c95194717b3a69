let b = [1, 2];
b.map(|x| x + b[0]);
