let b = [2, 1];
b.sort(|x, y| { b.push(x); x - y });
