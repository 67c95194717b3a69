//! Code that Rhai alone would refuse, get wrong, or run in quadratic time.

use heurpad::Workbench;

use crate::support::{Folder, eval, fails};

#[test]
fn a_copy_of_a_constant_can_be_changed() {
    let start = "const N = 4; const ROW = [4]; fn big() { INF } fn row() { global::ROW }";
    for value in [
        "INF",
        "global::N",
        "ARGS",
        "SCRIPT_DIR",
        "manhattan",
        "big",
        "big()",
        "row()",
        "if N > 0 { global::N }",
        "() ?? INF",
    ] {
        for store in [
            "d.push(X)",
            "push(d, X)",
            "d.pad(1, X)",
            "d.insert(0, X)",
            "d += [X]",
            "d.append([X])",
            "d.push(0); d.set(0, X)",
        ] {
            let code = format!("{start} let d = []; {}; d[0] = 0; d", store.replace('X', value));
            assert_eq!(eval(&code), "[0]", "{code}");
        }
    }
    assert_eq!(
        eval(
            "const ROW = [4]; fn f() { let d = []; d += global::ROW; d.push(global::ROW); d[0] = 0; d[1].push(5); d } f()"
        ),
        "[0, [4, 5]]"
    );
    assert_eq!(eval("let m = #{}; m.set(`k`, INF); m.k -= INF; m.k"), "0");
}

#[test]
fn a_constant_itself_cannot_be_changed() {
    for change in
        ["global::A.push(1)", "push(global::A, 1)", "global::A[0].push(1)", "ARGS.push(1)"]
    {
        fails(&format!("const A = [[1]]; fn f() {{ {change}; }} f()"), "constant");
    }
    assert_eq!(
        eval("fn f() { global::A[0] } const A = [1]; let x = f(); const A = [2]; [x, f()]"),
        "[1, 2]"
    );
    assert_eq!(
        eval(
            "const A = [[1, 2]]; fn f() { global::A[0].map(|x| x + global::A[0][0]) + global::A.map(|r| global::A.len()) } f()"
        ),
        "[2, 3, 1]"
    );
}

#[test]
fn a_closure_can_read_the_variable_whose_method_calls_it() {
    for (code, value) in [
        ("let c = [2, 3]; c.map(|a| c.map(|b| a * b))", "[[4, 6], [6, 9]]"),
        ("let s = #{ food: [1, 2], at: 2 }; s.food.filter(|f| f != s.at)", "[1]"),
        (
            "let pos = tictactoe(`xx. / oo. / ...`); pos.moves.filter(|m| winner(pos.play(m)) == 1)",
            "[2]",
        ),
        ("let m = #{ a: 1, b: 2 }; m.keys().map(|k| m[k]).reduce(|sum, x| sum + x + m.a, 0)", "5"),
        (
            "let c = [5, 6]; let at = |i| c[i]; let twice = |x, i| 2 * at.call(i); c.map(twice)",
            "[10, 12]",
        ),
        ("let c = [5, 6]; let run = |f| c.map(f); run.call(|x| x - c[0])", "[0, 1]"),
        ("fn id(f) { f } let c = [5, 6]; let less = |x| x - c[0]; c.map(id(less))", "[0, 1]"),
        (
            "let c = [5, 6]; let make = || |x| x - c[0]; let f = make.call(); c.map(|x| f.call(x))",
            "[0, 1]",
        ),
        ("let d = dict(); d[1] = [1, 2]; d[1].map(|x| x + d[1][0])", "[2, 3]"),
        ("let c = [3, 1]; c.sorted(|x| x * c[0])", "[1, 3]"),
        ("let c = [3, 1, 2]; c.sort(|a, b| (a - b) * c[0]); c", "[1, 2, 3]"),
        ("let c = [2, 1, 3]; c.retain(|x| x >= c[0]); c", "[2, 3]"),
        ("let c = [2, 1]; c.for_each(|| this += c[0]); c.map(|| this * c[0])", "[16, 12]"),
        (
            "let s = #{ order: [0, 1], cost: [9, 8] }; s.order.sort(|a, b| s.cost[a] - s.cost[b]); s.order",
            "[1, 0]",
        ),
        ("let fs = []; fs.push(|| fs.len()); fs.push(|| 0); fs[0].call()", "2"),
        ("let o = #{ n: 1 }; o.get_n = || o.n; o.bump = || o.n += 1; o.bump(); o.get_n()", "2"),
        (
            "fn each(f) { for x in this { f.call(x); } } let c = [1, 2]; let sum = 0; c.each(|x| sum += x * c.len()); sum",
            "6",
        ),
        ("fn f(c) { c.some(|x| x > c[0]) } f([1, 2])", "true"),
        ("let c = (); let other = || c; c?.map(|x| c)", ""),
    ] {
        assert_eq!(eval(code), value, "{code}");
    }
    let mut workbench = Workbench::new();
    workbench.run("let c = [5, 6]; let less = |x| x - c[0];").unwrap();
    assert_eq!(workbench.run("c.map(less)").unwrap(), "[0, 1]");
}

#[test]
fn a_closure_can_call_itself() {
    assert_eq!(
        eval(
            "let calls = 0; let down = (); down = |d| { calls += 1; if d > 0 { down.call(d - 1) } }; down.call(4); calls"
        ),
        "5"
    );
    assert_eq!(
        eval(
            "let odd = (); let even = |n| n == 0 || odd.call(n - 1); odd = |n| n != 0 && even.call(n - 1); even.call(7)"
        ),
        "false"
    );
}

#[test]
fn two_changes_at_once_are_refused() {
    fails(
        "let c = [2, 1]; c.sort(|a, b| { c.push(0); a - b })",
        "`sort` changed `c`, and so did other code",
    );
    fails("const C = [2, 1].map(|x| x); C.sort(|a, b| a - b + C[0])", "constant");
}

#[test]
fn a_captured_variable_behaves_as_any_other() {
    for value in [
        "switch t { 3 => k, _ => 0 }",
        "switch t { 3 => () ?? k }",
        "loop { break k; }",
        "call(|x| { x += 1; x - 1 }, k)",
    ] {
        assert_eq!(
            eval(&format!("let k = 1; let a = [3].map(|t| {value}); a[0] += 50; [k, a]")),
            "[1, [51]]",
            "{value}"
        );
    }
    assert_eq!(
        eval("let a = []; let size = || len(a); push(a, 7); [size.call(), 7 in a, 8 !in a]"),
        "[1, true, true]"
    );
    assert_eq!(
        eval("let r = 1..4; let s = `abc`; (|| [2 in r, 4 in r, `b` in s, 'z' in s]).call()"),
        "[true, false, true, false]"
    );
}

/// If each look made a copy, this would copy hundreds of millions of items and meet the limit.
#[test]
fn looking_at_a_large_value_does_not_copy_it() {
    let folder = Folder::new();
    folder.write("lib.rhai", "export const A = { let a = []; a.pad(200000, `k`); a };");
    let script = "import \"lib\" as lib; const A = lib::A; const M = #{ rows: A, k: 1 }; let m = M;
        fn look(i) { `k` in global::M && global::M[`k`] == 1 && global::M.rows[i] == `k` && len(global::A) > 0 && lib::A[i].len() == 1 }
        let has = |key| key in m && len(m) == 2;
        for i in 0..4000 { assert(look(i) && has.call(`k`) && `k` in m && `k` in M); }
        let edges = []; for i in 0..12000 { edges.push([i, i + 1, 1]); }
        let g = graph(edges); let run = bfs(route(g, 0, 12000)); let sum = 0;
        for i in 0..12000 { sum += g.edges[i][2] + run.path[i] - g.vertices[i] + run.moves.len() - 12000; }
        print(sum);";
    let ran = folder.run(&["--max-seconds", "60", "-e", script]);
    assert_eq!(ran.out, "12000\n", "{}", ran.err);
}

#[test]
fn a_remembered_property_is_still_a_copy() {
    let code = "let run = bfs(route(graph([[1, 2, 1], [2, 3, 1]]), 1, 3)); let g = graph([[1, 2, 1]]); let m = #{ path: [[1]] };
        let first = g.edges[0]; first[0] = 9; g.edges[0].push(9); m.path[0].push(2); m.path[0][0] = 3;
        let kept = [run.path[2]]; kept[0] += 1;
        [g.edges[0], m.path[0], kept, run.path[2], graph([[7, 8, 1]]).edges[0][0], tictactoe().moves[1]]";
    assert_eq!(eval(code), "[[1, 2, 1], [3, 2], [4], 3, 7, 1]");
    fails("board(`123x`).path[0]", "no property `path`");
}

#[test]
fn a_method_can_be_defined_for_one_type() {
    let code =
        "fn int.next() { this + 1 } fn float.next() { this + 0.5 } fn \"array\".next() { this[1] }
        let next = 5; [1.next(), 1.0.next(), [7, 8].next(), (|| next).call()]";
    assert_eq!(eval(code), "[2, 1.5, 8, 5]");
}

#[test]
fn ties_keep_their_order_with_any_comparer() {
    for comparer in ["a[0] < b[0]", "a[0] <= b[0]", "a[0] - b[0]"] {
        let code = format!(
            "let a = [[2, 0], [1, 1], [2, 2], [1, 3], [2, 4]]; a.sort(|a, b| {comparer}); a.map(|x| x[1])"
        );
        assert_eq!(eval(&code), "[1, 3, 0, 2, 4]", "{comparer}");
    }
}

#[test]
fn declaring_a_variable_again_frees_the_old_value() {
    let entries = "let a = blob(12000000);\n".repeat(12) + "print(a.len());\n";
    let ran = Folder::new().run_with_input(&["--max-memory", "60M", "-i"], &entries);
    assert!(ran.out.contains("12000000") && !ran.err.contains("memory"), "{}", ran.err);
    let mut workbench = Workbench::new();
    for entry in ["const K = 1; let x = 1; let old = || x;", "let x = 2;"] {
        workbench.run(entry).unwrap();
    }
    assert_eq!(workbench.run("[x, old.call()]").unwrap(), "[2, 1]");
    assert!(workbench.run("K = 2").is_err());
}
