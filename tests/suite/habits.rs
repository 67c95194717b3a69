//! Notes on habits from Python.

use heurpad::Workbench;

#[track_caller]
fn notes(code: &str) -> Vec<String> {
    let mut workbench = Workbench::new();
    workbench.run(code).unwrap();
    workbench.take_notes()
}

/// Asserts that each piece of code gets one note, for its second line, with `cure` in it.
#[track_caller]
fn noted(cure: &str, codes: &[&str]) {
    for code in codes {
        let notes = notes(code);
        assert!(
            matches!(&notes[..], [note] if note.contains("line 2: ") && note.contains(cure)),
            "{code}\n{notes:?}"
        );
    }
}

#[track_caller]
fn quiet(codes: &[&str]) {
    for code in codes {
        assert_eq!(notes(code), Vec::<String>::new(), "{code}");
    }
}

#[test]
fn a_lost_write_to_a_parameter() {
    noted(
        "return `a`",
        &[
            "fn mark(a) {\n a[1] = 7; }",
            "fn add(a, x) {\n a.push(x); a.push(x); } add([], 1); add([], 2);",
            "fn bump(a) { for i in 0..a.len {\n a[i] = a[i] + 1; } }",
            "fn swap(a, i, j) { let t = a[i];\n a[i] = a[j]; a[j] = t; }",
            "fn visit(a) {\n a.seen.push(1); true }",
            "fn bubble(a) { for i in 1..a.len { if a[i] < a[i - 1] { let t = a[i];\n a[i] = a[i - 1]; a[i - 1] = t; } } }",
            "let add = |a| {\n a += [1]; };",
        ],
    );
    quiet(&[
        "fn mark(a) { a[1] = 7; a }",
        "fn mark(a) { a[1] = 7; loop { break a; } }",
        "fn show(a) { a.sort(); print(`${a}`); }",
        "fn walk(path) { if path.len < 2 { path.push(1); walk(path); path.truncate(0); } }",
        "fn drain_all(a) { let n = 0; while a.len > 0 { n += 1; a.truncate(a.len - 1); } n }",
        "fn last(a) { a.pop() }",
        "fn later(a) { let f = || a; a[0] = 1; f }",
        "fn mark() { this[0] = 1; } let out = []; [1].for_each(|| out.push(this));",
    ]);
}

#[test]
fn a_lost_write_to_the_variable_of_a_loop() {
    noted(
        "loop over the indexes",
        &[
            "let rows = [[0], [0]]; for row in rows {\n row[0] = 1; }",
            "fn f(nodes) { for node in nodes { if node.g > 1 {\n node.g = 0; } } nodes }",
        ],
    );
    quiet(&["let out = []; for row in [[0]] { row[0] = 1; out.push(row); }"]);
}

#[test]
fn a_lost_write_is_noted_as_it_happens_if_there_may_be_shared_containers() {
    let maker = "let seen = set();";
    noted(
        "return `s`",
        &[&format!(
            "{maker} fn add(s, i) {{\n s.rows[i].push(1); }} for i in 0..2 {{ add(#{{ rows: [[], []] }}, i); }}"
        )],
    );
    quiet(&[
        "fn add(frontier) { frontier.push(1); } add(queue());",
        "fn mark(best, state) { best[state] = 1; } mark(dict(), 7);",
        "fn add(search) { return search.frontier.push(1); } add(#{ frontier: queue() });",
        "for frontier in [queue()] { frontier.push(1); }",
    ]);
}

#[test]
fn the_value_of_a_method_that_has_none() {
    noted(
        "a statement of its own",
        &[
            "fn back(path) {\n return path.reverse(); }",
            "fn back() { let path = [1];\n path.reverse() }",
            "let a = [2, 1];\n let b = a.sort();",
            "let s = ` x `;\n print(s.trim());",
            "fn f(s) {\n s.trim().len() }",
            "let a = [1];\n a = a.push(2);",
            "let a = [1];\n let b = reverse(a);",
        ],
    );
    quiet(&[
        "let a = [2, 1]; a.sort(); a.reverse(); if a.len > 1 { a.push(1) } switch 1 { 1 => a.push(2), _ => a.clear() } a.sort()",
        "fn reverse() { 1 } let x = [1].reverse();",
        "fn add(x) { return this.push(x); }",
    ]);
}

#[test]
fn a_fraction_of_whole_numbers() {
    noted(
        ".0 / ",
        &[
            "let x = 3.0;\n let y = 1 / 4 * x;",
            "let x = 4.0;\n x ** (1 / 2)",
            "fn f(x) {\n x * (5 / 2) }",
            "\nlet chance = 1 / 3;",
        ],
    );
    quiet(&[
        "let x = 6; [x * 1 / 6, 1.0 / 6 * x, 6 / 3 * x]",
        "let half = 7 / 2; print(1 / 2); assert_eq([1 / 2], [0]);",
        "1 / 2",
    ]);
}

#[test]
fn remove_and_append_as_python_has_them() {
    noted(
        "takes an index",
        &["let xs = [4, 8]; for turn in 0..2 {\n xs.remove(8); } assert_eq(xs, [4, 8]);"],
    );
    noted(
        "write `push`",
        &["let path = [[0, 0]];\n path.append([0, 1]); assert_eq(path, [[0, 0], 0, 1]);"],
    );
    quiet(&[
        "let xs = [4, 8, 9]; assert_eq([xs.remove(-1), xs.remove(0)], [9, 4]); xs.append([1]); let rows = [[1]]; rows.append([[2]]);",
    ]);
}

#[test]
fn a_write_to_a_copy_that_is_not_read_again() {
    noted(
        "share(...)",
        &[
            "let root = #{ visits: 0 }; let node = root;\n node.visits += 1;",
            "let g = [[0]]; let row = g[0];\n row[0] = 1;",
            "let d = dict(); d[1] = [];\n d.get(1).push(3);",
            "fn solve(cols, r) { if r == 2 { return true; } for c in 0..2 {\n cols[r] = c; if solve(cols, r + 1) { return true; } cols[r] = -1; } false } let cols = [-1, -1]; solve(cols, 0); cols",
        ],
    );
    quiet(&[
        "let root = share(#{ visits: 0 }); let node = root; node.visits += 1;",
        "let g = [[0]]; let row = g[0]; row[0] = 1; g[0] = row;",
        "let d = dict(); d[1] = queue(); d.get(1).push(3);",
        "fn solve(cols, r) { if r == 2 { return true; } for c in 0..2 { cols[r] = c; if solve(cols, r + 1) { return true; } cols[r] = -1; } false } solve(share([-1, -1]), 0);",
    ]);
}

#[test]
fn a_pair_that_for_does_not_unpack() {
    noted(
        "is its index",
        &["let t = [];\nfor (a, b) in [[1, 2], [3, 4]] { if b > 5 { t.push(a * b); } }"],
    );
    quiet(&["let t = 0; for (pair, i) in [[1, 2], [3, 4]] { t += pair[0] * i; }"]);
}

#[test]
fn errors_from_pythons_habits_say_what_to_write() {
    for (code, cure) in [
        ("let p = (0, 0);", "`[x, y]`"),
        ("max([1], key = |x| x)", "`max(items, |x| ...)`"),
        ("dict(dict())", "`d.copy()`"),
        ("let s = `ab`; s[0] = `x`;", "single quotes"),
        ("const N = 0; fn f() { global::N += 1; } f()", "`const N = share("),
    ] {
        crate::support::fails(code, cure);
    }
}
