//! What the language means where Rhai alone would give another answer, and what it adds to Rhai.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use heurpad::Workbench;

use crate::support::{Folder, PROGRAM, eval, fails};

/// Asserts each value on the evaluator, and in a function that is compiled if it can be.
#[track_caller]
fn give(cases: &[(&str, &str)]) {
    for (code, value) in cases {
        let script = format!("fn bump() {{ this.n += 1; }} fn f(one) {{ {code} }} print(f(1));");
        for flags in [&["--no-compile"][..], &[]] {
            let output = Folder::new()
                .process(PROGRAM)
                .env("HEURPAD_COMPILE_AFTER", "0")
                .args(flags)
                .args(["-e", &script])
                .output()
                .unwrap();
            assert_eq!(
                String::from_utf8_lossy(&output.stdout).trim(),
                *value,
                "{code} {flags:?}\n{}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
}

#[test]
fn floats_compare_exactly() {
    give(&[
        (
            "let x = 1e-20 * one; [x > 0.0, x == 0.0, one / 0.0 > 5.0, 0.1 + 0.2 * one == 0.3]",
            "[true, false, true, false]",
        ),
        (
            "let x = 1e-20 * one; [[x] == [0.0], x in [0.0], [0.0, x].index_of(x), #{ a: x } != #{ a: 0 }]",
            "[false, false, 1, true]",
        ),
        (
            "let n = 9007199254740992 + one; [n == 9007199254740992.0, n > 9007199254740992.0]",
            "[false, true]",
        ),
        (
            "let nan = 0.0 / (one - 1); [nan == nan, nan != nan, nan == 0.0, nan <= 0.0]",
            "[false, true, false, false]",
        ),
        ("let a = [0.0, 1e-20 * one, 1e-20]; a.dedup(); [a.len, count(a, 0)]", "[2, 1]"),
    ]);
}

#[test]
fn strings_and_arrays_at_their_edges() {
    give(&[
        ("let s = `abcd`; s[-one] = 'X'; s", "abcX"),
        ("`abcd`[2..=one + 1]", "c"),
        ("let b = [1, 2, 3]; b.retain(one..1); b", "[]"),
        ("let a = [1, 2, 3]; a.set(-9 * one, 0); a", "[1, 2, 3]"),
        ("[`a`.sub_string(one).split(), ` `.split(), [1, 2].extract(one..=0)]", "[[], [], []]"),
        (
            "[switch `ab`[one - 1] { \"a\" => 1, _ => 2 }, switch one * 1.0 { 1 => 1, _ => 2 }]",
            "[1, 1]",
        ),
    ]);
}

#[test]
fn a_method_changes_an_item_of_a_dict() {
    give(&[
        ("let d = dict(); d[0] = #{ n: 0 }; d[0].bump(); d[0].n", "1"),
        ("let d = dict(); d[0] = [[1, 2], [3, 4]]; [d[0].pop()[0], d[0].pop()[0]]", "[3, 1]"),
        ("let d = dict(); d[0] = [3]; let e = d; d[0].map(|x| { e[0] = [9]; x }); d[0]", "[9]"),
    ]);
}

#[test]
fn each_turn_has_its_own_variable() {
    give(&[("let fs = []; for k in 1..4 { fs.push(|| k); } fs.map(|f| f.call())", "[1, 2, 3]")]);
}

#[test]
fn a_minus_before_a_power_is_an_error() {
    fails("let x = 3; -x ** 2", "write `-(x ** ...)` or `(-x) ** ...`");
    fails("let x = 3; -(x - 3) ** 2", "in two ways");
    assert_eq!(eval("let x = 3; [-(x ** 2), (-x) ** 2, 1 - x ** 2]"), "[-9, 9, -8]");
}

#[test]
fn errors_give_the_cure_for_a_habit_from_python() {
    fails("fn f() { [1].map(|x| this.n) } #{ n: 1 }.f()", "let me = this;");
    fails("let x = 1.5; `${x:.2f}`", "fixed(x, 2)");
    fails("[x for x in 0..3]", "no comprehensions");
    fails("type(3)", "type_of(x)");
    fails("dir(3)", "help(x)");
}

#[test]
fn a_variable_that_is_declared_again_leaves_its_closure_behind() {
    let mut workbench = Workbench::new();
    workbench.run("let k = 1; let f = || k;").unwrap();
    assert_eq!(workbench.run("let k = 4; f.call()").unwrap(), "1");
    assert!(workbench.take_notes()[0].contains("write `k = ...` without `let`"));
}

/// With a copy for each call, this would move 10^12 numbers.
#[test]
fn a_copy_costs_nothing_until_it_is_written_to() {
    let code = "fn corner(m) { m[0] } let m = filled(5000000, 1); let kept = []; for i in 0..200000 { kept.push(m); corner(m); } m[0] = 2; [kept[-1][0], m[0]]";
    assert_eq!(eval(code), "[1, 2]");
}

#[test]
fn backtracking_in_place_with_share() {
    let code = "fn solve(cols, r) {
            if r == cols.len { return true; }
            for c in 0..cols.len {
                if (0..r).to_array().some(|i| cols[i] == c || abs(cols[i] - c) == r - i) { continue; }
                cols[r] = c;
                if solve(cols, r + 1) { return true; }
                cols[r] = -1;
            }
            false
        }
        let cols = share(filled(6, -1)); let plain = cols.copy(); [solve(cols, 0), cols, plain[0], type_of(cols), cols == [1, 3, 5, 0, 2, 4]]";
    assert_eq!(eval(code), r#"[true, [1, 3, 5, 0, 2, 4], -1, "array", true]"#);
    fails("set([share([1])])", "`copy()` gives a plain one");
    fails("share(3)", "put it in a map");
}

#[test]
fn a_tree_that_points_both_ways_is_freed() {
    let code = "let total = 0;
        for round in 0..400 {
            let root = share(#{ parent: (), children: [], visits: 0, ballast: filled(100, round) });
            for i in 0..100 { root.children.push(share(#{ parent: root, children: [], visits: 0, ballast: filled(100, i) })); }
            let node = root.children[7];
            while node != () { node.visits += 1; node = node.parent; }
            total += root.visits + root.children[7].visits;
        }
        total";
    let ran = Folder::new().run(&["--max-memory", "40M", "-e", code]);
    assert_eq!(ran.out, "800\n", "{}", ran.err);
}

#[test]
fn a_set_in_a_state_counts_by_its_members() {
    let code = "let p = problem(#{ start: set(), is_goal: |s| s >= set([0, 1, 2]), successors: |s| (0..3).map(|n| s | set([n])) });
        let run = bfs(p); [run.steps, run.reached <= 8, set([set([1, 2]), set([2, 1])]).len]";
    assert_eq!(eval(code), "[3, true, 1]");
}

#[test]
fn input_answers_line_by_line() {
    let (folder, code) = (
        Folder::new(),
        "loop { let line = input(`> `); if line == () { break; } print(parse_int(line) + 1); } eprint([`done`]);",
    );
    let mut process = folder.process(PROGRAM);
    let mut child = process
        .args(["-e", code])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut to, mut from) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.as_mut().unwrap()).lines());
    for (question, answer) in [("1\n", "> 2"), ("41\r\n", "> 42")] {
        to.write_all(question.as_bytes()).unwrap();
        assert_eq!(from.next().unwrap().unwrap(), answer);
    }
    drop(to);
    assert_eq!(child.wait_with_output().unwrap().stderr, b"[\"done\"]\n");
}

#[test]
fn no_compile_ignores_the_option_compile() {
    let ran = Folder::new().run(&[
        "--no-compile",
        "-e",
        "astar(puzzle(`123456x78`), |b| 0, #{ compile: true }).compiled",
    ]);
    assert_eq!(ran.out, "false\n", "{}", ran.err);
}

#[test]
fn rare_forms_of_rhai() {
    assert_eq!(
        eval("let x = (); x?[2] = 1; x?[2] += 1; let a = [[5]]; a?[0]?[0] += 1; [x, a]"),
        "[(), [[6]]]"
    );
    assert_eq!(eval("fn f(x) { total += x; } let total = 1; f!(2); call!(Fn(`f`), 4); total"), "7");
}

#[test]
fn a_method_may_change_the_index_of_its_receiver() {
    give(&[
        (
            "let at = `a`; let m = #{ a: #{ run: || at = `b`, n: 1 }, b: #{ n: 2 } }; m[at].run(); [m.a.n, m.b.n, at]",
            r#"[1, 2, "b"]"#,
        ),
        (
            "let i = 0; let a = [[1, 2], [3], [4]]; let f = || { i += 1; this *= 10; }; a[i].for_each(f); a",
            "[[10, 20], [3], [4]]",
        ),
        ("let x = [1]; let c = || x; x.call(Fn(`push`), 2); x", "[1, 2]"),
        ("let a = [1]; a.tag = 5; let b = a; b.push(1); b.tag", "5"),
    ]);
    fails("let s = share([3, 1]); s.retain(|x| { s.push(0); x > 1 })", "and so did other code");
}
