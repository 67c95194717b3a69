let f = |x| x;
f(1);
