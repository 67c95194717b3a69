let new = 1;
