const N = 3;
fn f() { N }
f();
