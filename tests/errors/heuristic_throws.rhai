let p = puzzle("724506831");
fn ratio(a, b) { a / b }
fn h(b, goal) {
    ratio(8, b[0] - 7)
}
astar(p, h);
