//! An imported file means, and compiles, what it does alone.

use heurpad::Workbench;

use crate::support::Folder;

/// Runs a script beside some files, and gives what it prints. It must give no note.
#[track_caller]
fn output(files: &[(&str, &str)], script: &str) -> String {
    let folder = Folder::new();
    for (name, code) in files {
        folder.write(&format!("{name}.rhai"), code);
    }
    folder.write("main.rhai", script);
    let ran = folder.run(&["main.rhai"]);
    assert_eq!(ran.err, "");
    ran.out.trim_end().to_owned()
}

/// A file whose every way of reaching `weight` gives `n`.
fn student(n: i64) -> String {
    format!(
        "const N = {n};
         fn weight(x) {{ global::N }}
         fn int.heavy() {{ weight(0) }}
         fn light() {{ weight(this) }}
         fn looped() {{ let last; for i in 0..3 {{ last = weight(i); }} last }}
         fn closure() {{ |x| weight(x) }}
         fn by_name() {{ Fn(\"weight\") }}
         fn all() {{
             let name = \"wei\" + \"ght\"; name += \"\";
             [looped(), 1.heavy(), 1.light(), [0].map(weight)[0], [0].map(|x| weight(x))[0], [0].map(|x| weight.call(x))[0],
              by_name().call(0), Fn(name).call(0), eval(\"weight(0)\"), #{{ f: Fn(\"light\") }}.f()]
         }}"
    )
}

#[test]
fn files_that_share_names_keep_their_own_functions() {
    let script = "import \"a\" as a; import \"b\" as b; const N = 3; fn weight(x) { global::N }
        for turn in 0..3 {
            assert(a::all().all(|n| n == 1)); assert(b::all().all(|n| n == 2));
            let values = [a::closure(), b::closure(), a::by_name(), b::by_name(), a::weight, b::weight, weight];
            let given = [weight(0)];
            for f in values { given.push(f.call(0)); }
            print(given);
        }
        print([a::weight, a::by_name()]);";
    let expected = "[3, 1, 2, 1, 2, 1, 2, 3]\n".repeat(3) + "[weight, weight]";
    assert_eq!(output(&[("a", &student(1)), ("b", &student(2))], script), expected);
}

#[test]
fn a_function_that_is_passed_to_a_file_keeps_its_meaning() {
    let util = "import \"two\" as part; const K = 100; fn score(x) { 100 } fn extra() { 100 }
        fn best(f) { score(0) + extra() - 200 + f.call(2) + [2].map(f)[0] + part::n() - 2 }";
    let script = "import \"util\" as util; import \"one\" as part; const K = 10;
        fn extra() { part::n() } fn score(x) { x + global::K + extra() }
        print([util::best(score), util::best(Fn(\"score\")), util::best(|x| score(x)), util::part::n()]);";
    let files = [("util", util), ("one", "fn n() { 1 }"), ("two", "fn n() { 2 }")];
    assert_eq!(output(&files, script), "[26, 26, 26, 2]");
}

#[test]
fn a_script_does_not_replace_the_built_ins_of_a_file() {
    let library = "fn far(b, goal) { [manhattan(b, goal), manhattan.call(b, goal), abs(-4), (-4).abs()] + [-4].map(abs) }";
    let script = "import \"lib\" as lib; fn manhattan(b, goal) { 0 } fn abs(x) { 0 } fn abs() { 0 }
        let p = puzzle(`x13425786`); print(lib::far(p.start, p.goal) + [manhattan(p.start, p.goal), abs(-4)]);";
    assert_eq!(output(&[("lib", library)], script), "[4, 4, 4, 4, 4, 0, 0]");
}

#[test]
fn a_file_may_leave_a_function_to_its_importer() {
    let files = [
        ("inner", "fn run() { from_main() + from_middle() + [0].map(|x| from_middle())[0] }"),
        ("middle", "import \"inner\" as inner; fn from_middle() { 10 } fn run() { inner::run() }"),
    ];
    assert_eq!(
        output(&files, "import \"middle\" as m; fn from_main() { 1 } print(m::run());"),
        "21"
    );
}

#[test]
fn imported_heuristics_compile_with_their_own_constants_and_imports() {
    let heuristic = |size: i64| {
        format!(
            "import \"scale\" as scale; const SIZE = {size};
             private fn part(b, goal) {{ manhattan(b, goal) * global::SIZE / scale::UNIT }}
             fn h(b, goal) {{ part(b, goal) * scale::one() }}
             fn made() {{ |b, goal| part(b, goal) }}"
        )
    };
    let script = "import \"a\" as a; import \"b\" as b; const SIZE = 9; fn part(b, goal) { 1 }
        let p = puzzle(`x13425786`);
        let runs = [a::h, a::made(), |s, g| a::h(s, g), b::h, b::made(), |s, g| b::h(s, g)].map(|h| astar(p, h));
        print(runs.map(|run| run.expanded) == [manhattan, manhattan, manhattan, zero, zero, zero].map(|h| astar(p, h).expanded));
        print(runs.all(|run| run.compiled));";
    let (a, b) = (heuristic(3), heuristic(0));
    let files = [("a", a.as_str()), ("b", &b), ("scale", "export const UNIT = 3; fn one() { 1 }")];
    let folder = Folder::new();
    for (name, code) in files {
        folder.write(&format!("{name}.rhai"), code);
    }
    let ran = folder.run(&["-e", script]);
    assert_eq!(ran.out, format!("true\n{}\n", cfg!(feature = "jit")), "{}", ran.err);
}

#[test]
fn errors_name_functions_and_lines_as_they_were_written() {
    let folder = Folder::new();
    folder.write("base.rhai", "fn f() { 1 }");
    folder.write("lib.rhai", "import \"base\" as base;\nfn inner(a) { a[5] }\nfn outer() { inner([1]) }\nfn lost() { base::g() }");
    let error = |code: &str| folder.run(&["-e", &format!("import \"lib\" as lib; {code}")]).err;
    let message = error("lib::outer()");
    assert!(
        message.contains("--> lib.rhai:2:17")
            && message.contains("in `inner`, called at lib.rhai, line 3"),
        "{message}"
    );
    assert!(error("lib::lost()").contains("there is no function `base::g`"));
    assert!(error("lib::NONE").contains("there is no variable `lib::NONE`"));
    assert!(error("other::N[0]").contains("nothing was imported as `other`"));
    let caught = folder
        .run(&[
            "-e",
            "import \"lib\" as lib;\n\n\ntry { lib::outer() } catch (e) { print(e.message) }",
        ])
        .out;
    assert!(
        caught.contains("(line 2, position 17)")
            && caught.contains("'inner' (line 3, position 14)"),
        "{caught}"
    );
}

#[test]
fn a_file_that_does_not_parse_can_be_caught() {
    let files = [("bad", "let a = 1;\nlet b = ;")];
    for body in
        ["import \"bad\" as s;", "import \"bad\" as s; print(s::a);", "if true { import \"bad\"; }"]
    {
        let script = format!("\n\n\ntry {{ {body} }} catch (e) {{ print(e.message); }}");
        let message = output(&files, &script);
        assert!(
            message.contains("bad.rhai") && message.contains("(line 2, position 9)"),
            "{message}"
        );
    }
}

#[test]
fn an_edited_file_is_imported_anew_at_the_prompt() {
    let (folder, mut workbench) = (Folder::new(), Workbench::new());
    for n in [1, 2] {
        let path = folder.write(
            "lib.rhai",
            format!("export const A = [{n}]; fn g() {{ global::A[0] }} fn f() {{ g() }}"),
        );
        let values =
            workbench.run(&format!("import {path} as lib; [lib::f(), lib::f(), lib::A[0]]"));
        assert_eq!(values.unwrap(), format!("[{n}, {n}, {n}]"));
    }
}

#[test]
fn a_built_in_comes_before_an_importers_function() {
    let library = "fn all() { [sum([1, 2]), [1, 2].count(0), max([1, 2]), max(1, 2), minimax(0, 0, 0), [[1, 2]].map(sum)[0]] }
        fn long() { let n = 0; for i in 0..20000 { n += sum([i]) + [i].count(0); } n }";
    let own = "fn sum(a) { 10 } fn count(x) { 20 } fn max(a) { 30 } fn max(a, b) { 0 } fn minimax(a, b, c) { 40 }";
    let calls = "print(lib::all()); print(lib::long());";
    let folder = Folder::new();
    folder.write("lib.rhai", library);
    folder.write("middle.rhai", format!("import \"lib\" as lib; {own} fn run() {{ {calls} }}"));
    for script in [
        format!("import \"lib\" as lib; {own} {calls}"),
        "import \"middle\" as m; m::run();".to_owned(),
    ] {
        let ran = folder.run(&["-e", &script]);
        assert_eq!(ran.out, "[3, 0, 2, 2, 40, 3]\n199990001\n", "{}", ran.err);
    }
}

#[test]
fn an_importers_function_takes_the_values_that_a_built_in_does_not() {
    let own = "import \"lib\" as lib; fn neighbors(n) { [n + 1] } fn len() { 7 }";
    let middle = format!("{own} fn run() {{ lib::all() }}");
    let files = [("lib", "fn all() { [neighbors(1), 5.len(), [5].len()] }"), ("middle", &middle)];
    assert_eq!(output(&files, &format!("{own} print(lib::all());")), "[[2], 7, 1]");
    assert_eq!(output(&files, "import \"middle\" as m; print(m::run());"), "[[2], 7, 1]");
}
