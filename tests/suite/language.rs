//! What names mean, in a file and from one entry to the next.

use heurpad::Workbench;

use crate::support::{Folder, eval, fails};

const P: &str = "let p = puzzle(`x13425786`);";

#[test]
fn a_users_function_wins_over_a_built_in_whatever_its_arity() {
    for definition in
        ["fn manhattan(b, goal) { 0 }", "fn manhattan(b) { 0 }", "let manhattan = |b| 0;"]
    {
        let code = format!(
            "{definition} {P} [astar(p, manhattan), (|| astar(p, manhattan)).call()].all(|r| r.expanded == ucs(p).expanded)"
        );
        assert_eq!(eval(&code), "true", "{definition}");
    }
}

#[test]
fn a_variable_wins_over_a_function_even_in_a_closure() {
    let code = format!(
        "fn h(b) {{ 0 }} {P} let used; for h in [manhattan] {{ used = [p].map(|p| astar(p, h).heuristic); }} used"
    );
    assert_eq!(eval(&code), r#"["manhattan"]"#);
}

#[test]
fn reaching_a_built_in_that_seems_replaced_gets_a_note() {
    let notes = |code: &str| {
        let mut workbench = Workbench::new();
        workbench.run(&format!("{P} {code}")).unwrap();
        workbench.take_notes().join("\n")
    };
    assert!(
        notes("let manhattan = |b, g| 0; manhattan(p.start, p.goal)")
            .contains("write `manhattan.call(...)`")
    );
    assert!(
        notes("fn manhattan(b) { 0 } manhattan(p.start, p.goal)")
            .contains("calls the built-in `manhattan`")
    );
    assert!(
        notes("let manhattan = |b| 0; fn f(p) { astar(p, manhattan) } f(p)")
            .contains("cannot see your variable")
    );
    assert_eq!(
        notes(
            "fn manhattan(b) { manhattan(b, board(`123456780`)) } let board = board(`123x`); astar(p, manhattan)"
        ),
        ""
    );
}

#[test]
fn valid_code_that_misleads_gets_a_note() {
    let mut workbench = Workbench::new();
    for (code, note) in [
        ("let r = 1; 0 <= r < 3", "do not chain"),
        ("fn row(cell) {\n return cell // 3;\n}", "line 2: `//` begins a comment"),
        ("fn row(cell, width) { cell / width }", "does not replace `row(cell)`"),
    ] {
        workbench.run(code).unwrap();
        assert!(workbench.take_notes().join("").contains(note), "{code}");
    }
    workbench.run("fn two() { 1 + 1 // 2\n}\nlet x = two(); // x;\nx // the answer").unwrap();
    assert_eq!(workbench.take_notes(), Vec::<String>::new());
}

#[test]
fn numbers_behave() {
    assert_eq!(eval("fn d(n) { if n == 0 { 0 } else { 1 + d(n - 1) } } d(1000)"), "1000");
    assert_eq!(eval("let best = INF; if 3 < best { best = 3 } best"), "3");
    assert_eq!(
        eval("fn f() { INF } [f(), (|| INF).call()]"),
        "[1000000000000000, 1000000000000000]"
    );
    assert_eq!(
        eval("[exp(1), sqrt(4), hypot(3, 4.0), [9].map(sqrt)]"),
        "[2.718281828459045, 2.0, 5.0, [3.0]]"
    );
}

#[test]
fn constants_can_be_read_and_not_changed() {
    assert_eq!(
        eval("const A = [1, 2]; const M = #{}; [A.get(-1), A.get(-3), ARGS.get(0), M.get(`k`)]"),
        "[2, (), (), ()]"
    );
    fails("const A = [1]; A.pad(3, 0)", "constant");
    assert_eq!(eval("let b = [1, 2]; map(b, |x| x + b[0])"), "[2, 3]");
}

#[test]
fn sorting_hides_nothing() {
    assert_eq!(
        eval("let a = [2.5, 1, 0.25]; a.sort(|a, b| a - b); [a, a.order(|a, b| a >= b)]"),
        "[[0.25, 1, 2.5], [2.5, 1, 0.25]]"
    );
    assert_eq!(eval("[21, 10, 22, 11].order(|a, b| a / 10 - b / 10)"), "[10, 11, 21, 22]");
    assert_eq!(eval("let a = []; a.pad(500, 0); a.sort(|a, b| random_int(-1, 2)); a.len"), "500");
    fails("[1, 2].order(|a, b| a.steps - b.steps)", "no property `steps`");
    fails("[1, 2].order(|a, b| ())", "a comparer must return");
    assert_eq!(eval("let a = [10, 11, 20]; a.dedup(|a, b| a / 10 == b / 10); a"), "[10, 20]");
    fails("let a = [1, 2]; a.dedup(|a, b| a.steps)", "no property `steps`");
    fails("[1, #{}].order()", "have an order of their own");
}

#[test]
fn functions_are_equal_only_to_themselves() {
    let code = "let h = named(`h`, zero); let copy = h;
        [h == copy, h == named(`h`, manhattan), bfs == bfs, bfs == dfs, zero.curry(board(`123x`)) == zero.curry(board(`12x3`))]";
    assert_eq!(eval(code), "[true, false, true, false, false]");
}

#[test]
fn values_print_compare_and_become_json() {
    let code = "let b = board(`123x`); print(b); print([b, queens([1, 0]), tictactoe(), manhattan, |x| x]);
        print([b.len, b.len(), b == b, b == 1, b in [b]]); print(to_json(#{ b: [b], r: bfs(puzzle(b)).steps }))";
    let mut workbench = Workbench::new();
    workbench.run(code).unwrap();
    assert_eq!(
        workbench.take_output(),
        "1 2\n3 x\n[board(\"1 2 / 3 x\"), queens([1, 0]), tictactoe(\".........\", \"x\"), manhattan, closure]\n\
         [4, 4, true, false, true]\n{\"b\":[[[1,2],[3,0]]],\"r\":0}\n"
    );
    fails("to_json([|x| x])", "JSON cannot hold");
}

#[test]
fn made_heuristics_can_be_called() {
    let code = "let h = named(`mine`, max_of([misplaced, |b| 2.5])); let goal = board(`123456780`);
        [h.call(goal, goal), h.call(board(`780654123`), goal), h.name]";
    assert_eq!(eval(code), r#"[2.5, 7, "mine"]"#);
}

#[test]
fn definitions_last_between_entries() {
    let folder = Folder::new();
    let library = folder.write("library.rhai", "const K = 2; fn twice(x) { global::K * x }");
    let mut workbench = Workbench::new();
    let mut run = |code: &str| workbench.run(code).map_err(|error| error.to_string());
    run("const N = 5").unwrap();
    run(&format!("fn f(x) {{ x + global::N }} let g = |x| f(x) + N; import {library} as lib;"))
        .unwrap();
    assert_eq!(
        run("[f(1), g.call(1), lib::twice(4), [1].map(|x| f.call(x))]").unwrap(),
        "[6, 11, 8, [6]]"
    );
    assert_eq!(run("fn later() { lib::twice(global::N) } later()").unwrap(), "10");
    assert!(run("N = 6").unwrap_err().contains("cannot be changed"));
    assert!(run("fn blind() { N } blind()").unwrap_err().contains("global::N"));
    assert_eq!(run("fn f(x) { 0 } g.call(1)").unwrap(), "5");
    // An error shows the line of the entry that defined the function.
    run("\nfn bad() { 1 / zero(0) }").unwrap();
    assert!(run("bad()").unwrap_err().contains("2 | fn bad()"));
}

#[test]
fn imports_start_at_the_importing_file_and_keep_their_meaning() {
    let folder = Folder::new();
    folder.write("lib/base.rhai", "\u{feff}fn weight() { 1 }");
    folder.write(
        "lib/heuristics.rhai",
        "import \"base\" as base; const ZERO = 0;
         private fn helper(b, goal) { manhattan(b, goal) * base::weight() + global::ZERO }
         fn h(b, goal) { helper(b, goal) }
         fn make() { |b, goal| helper(b, goal) }
         fn pick() { h }
         fn run(p) { astar(p, helper) }",
    );
    folder.write(
        "work/main.rhai",
        "#!/usr/bin/env heurpad\nimport \"../lib/heuristics\" as lib;\u{a0}fn h(b) { 0 } fn helper(b, goal) { 0 }
         let p = puzzle(`724506831`);
         print([lib::h, lib::make(), lib::pick()].map(|h| astar(p, h).expanded));
         print([lib::run(p).expanded, lib::make().call(p.start, p.goal)]);",
    );
    let ran = folder.run(&["work/main.rhai"]);
    assert_eq!(ran.out, "[99, 99, 99]\n[99, 14]\n", "{}", ran.err);
}

#[test]
fn closures_over_arrays_mean_the_same_in_an_imported_file() {
    let work = "let a = [1, 2, 3]; let k = 10;
        let all = [a.map(|x| x + 1), a.map(|x, i| x * i), a.map(|| this + k), a.filter(|x| x > 1), a.find(|x| x > 1),
            a.reduce(|sum, x| sum * 10 + x, 0), a.reduce_rev(|sum, x| sum * k + x, 0), a.zip([4, 5], |x, y| x - y)];
        a.for_each(|| this += 1); a.sort(|x, y| y - x); all + [a]";
    let expected = "[[2, 3, 4], [0, 2, 6], [11, 12, 13], [2, 3], 2, 123, 321, [-3, -3], [4, 3, 2]]";
    assert_eq!(eval(work), expected);
    let library = format!(
        "export let top = {{ {work} }}; fn inside() {{ {work} }}
         fn plus() {{ |x| x + 1 }} fn digits() {{ |sum, x| sum * 10 + x }} fn bump() {{ || this += 1 }}"
    );
    let folder = Folder::new();
    let import = format!("import {} as lib;", folder.write("lib.rhai", library));
    assert_eq!(eval(&format!("{import} lib::top")), expected);
    assert_eq!(eval(&format!("{import} lib::inside()")), expected);
    let handed_out = "let a = [1, 2]; a.for_each(lib::bump()); [a.map(lib::plus()), a.reduce(lib::digits(), 0), a]";
    assert_eq!(eval(&format!("{import} {handed_out}")), "[[3, 4], 23, [2, 3]]");
}

#[test]
fn an_error_in_an_import_shows_that_file() {
    let folder = Folder::new();
    folder.write("lib.rhai", "\n\nfn f() { nothing }");
    let ran = folder.run(&["-e", "import \"lib\" as lib; lib::f()"]);
    assert!(ran.err.contains("--> lib.rhai:3:10"), "{}", ran.err);
}

#[test]
fn a_search_error_can_be_caught() {
    assert_eq!(
        eval(&format!(
            "{P} let got; try {{ astar(p, |b| {{ throw 42; }}); }} catch (e) {{ got = e; }} got"
        )),
        "42"
    );
}
