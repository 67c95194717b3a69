//! `--check`, `--test`, and marking a class's heuristics.

use crate::support::{Folder, Ran, eval, in_repository};

/// The rows of the table, with single spaces.
fn rows(ran: &Ran) -> Vec<String> {
    let table = ran.out.lines().skip_while(|line| !line.starts_with("---")).skip(1);
    table
        .take_while(|line| !line.is_empty())
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn check_reports_every_file_and_runs_none() {
    let folder = Folder::new();
    folder.write("good.rhai", "save(`x`, `ran.txt`); print(1); loop {}");
    folder.write("noted.rhai", "fn f(a) { a.push(1); }\nlet x = 1 / 2 * 3.0;");
    folder.write("bad.rhai", "print(1);\nlet x = ;");
    let ran = folder.run(&["--check", "good.rhai"]);
    assert_eq!((ran.status, ran.out + ran.err.as_str()), (Some(0), String::new()));
    let ran = folder.run(&["--check", "noted.rhai"]);
    assert!(ran.status == Some(0) && ran.err.starts_with("note: noted.rhai"), "{}", ran.err);
    let ran = folder.run(&["--check", "bad.rhai", "missing.rhai", "."]);
    assert_eq!(
        (ran.status, ran.out.as_str(), ran.err.matches("error: ").count()),
        (Some(1), "", 2)
    );
    assert!(
        ["bad.rhai:2:", "missing.rhai: there is no such file", "noted.rhai"]
            .iter()
            .all(|it| ran.err.contains(it)),
        "{}",
        ran.err
    );
    assert!(!folder.path("ran.txt").exists());
}

#[cfg(unix)]
#[test]
fn each_script_fails_alone_with_its_reason() {
    let folder = Folder::new();
    for (name, code) in [
        ("a_loops", "loop { try { loop {} } catch {} }"),
        ("b_fills", "let s = `x`; loop { s += s; }"),
        ("c_floods", "let s = ``; s.pad(100000, 'x'); loop { print(s); }"),
        ("d_notes", "let s = ``; s.pad(100000, 'x'); loop { debug(s); }"),
        ("e_asks", "play_against(tictactoe());"),
        ("f_syntax", "let x = ;"),
        ("g/passes", "print(1);"),
        ("h_throws", "debug(1); throw `no`;"),
        (".hidden", "throw 1;"),
        ("heurpad.d", "module static;"),
    ] {
        folder.write(&format!("t/{name}.rhai"), code);
    }
    let ran = folder.run(&[
        "--test",
        "t",
        "gone.rhai",
        "t/h_throws.rhai",
        "--max-seconds",
        "4",
        "--max-memory",
        "64M",
    ]);
    let expected = [
        "t/a_loops.rhai FAILED the script ran longer than --max-seconds 4",
        "t/b_fills.rhai FAILED the script needs more memory than the limit of 64 MB allows",
        "t/c_floods.rhai FAILED the script printed more than 8 MB",
        "t/d_notes.rhai FAILED the script printed more than 8 MB",
        "t/e_asks.rhai FAILED the script waits for input, and a test gives it none",
        "t/f_syntax.rhai FAILED",
        "t/g/passes.rhai ok it has no .out file",
        "t/h_throws.rhai FAILED no",
        "gone.rhai FAILED gone.rhai: there is no such file",
    ];
    let rows = rows(&ran);
    assert!(
        rows.len() == expected.len()
            && rows.iter().zip(expected).all(|(row, it)| row.starts_with(it)),
        "{}",
        ran.out
    );
    assert!(ran.out.contains("1 | let x = ;") && ran.out.ends_with("\n1 passed, 8 failed\n"));
    assert_eq!((ran.status, ran.err.as_str()), (Some(1), ""));
}

#[test]
fn update_writes_what_a_script_that_ends_well_prints() {
    let folder = Folder::new();
    folder.write("a.rhai", r#"print(random()); print("\r\x00\x1a é");"#);
    folder.write("b.rhai", "print(2); throw 1;");
    folder.write("b.out", "kept");
    assert_eq!(folder.run(&["--seed", "-3", "--test", ".", "--update"]).status, Some(1));
    assert_eq!(
        [folder.read("a.out"), folder.read("b.out")],
        [folder.run(&["--seed", "-3", "a.rhai"]).out, "kept".to_owned()]
    );
    assert_eq!(rows(&folder.run(&["--test", "a.rhai", "--seed", "-3"])), ["a.rhai ok"]);
    assert_eq!(folder.run(&["--test", "a.rhai"]).status, Some(1));
    assert_eq!(
        rows(&folder.run(&["--update", "--test", "a.rhai"])),
        ["a.rhai ok its .out file was written"]
    );
    assert_eq!(folder.run(&["--test", "a.rhai"]).status, Some(0));
}

#[cfg(unix)]
#[test]
fn update_writes_through_no_link() {
    let folder = Folder::new();
    folder.write("a.rhai", "print(1)");
    folder.write("model.txt", "2\n");
    std::os::unix::fs::symlink("model.txt", folder.path("a.out")).unwrap();
    assert!(folder.run(&["--test", "a.rhai", "--update"]).out.contains("a.out is a link"));
    assert_eq!(folder.read("model.txt"), "2\n");
}

#[test]
fn an_output_saved_on_windows_compares_equal() {
    let folder = Folder::new();
    folder.write("a.rhai", "print(`é 1`); print(``); print(2);");
    let utf16: Vec<u8> =
        "\u{feff}é 1\r\n\r\n2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in ["\u{feff}é 1\r\n\r\n2\r\n".as_bytes(), "é 1\r\n\r\n2".as_bytes(), &utf16] {
        folder.write("a.out", saved);
        assert_eq!(rows(&folder.run(&["--test", "a.rhai"])), ["a.rhai ok"]);
    }
    for (saved, remark) in
        [("é 1 \n\n2\n", "1, only in white space"), ("é 1\n\n2\n3\n", "4"), ("", "1")]
    {
        folder.write("a.out", saved);
        assert_eq!(
            rows(&folder.run(&["--test", "a.rhai"])),
            [format!("a.rhai FAILED the output differs at line {remark}")]
        );
    }
}

#[test]
fn a_difference_is_shown_as_a_short_diff() {
    let folder = Folder::new();
    folder.write("a.rhai", "for n in 1..=9 { if n != 8 { print(if n == 5 { 50 } else { n }); } }");
    folder.write("a.out", "1\n2\n3\n4\n5\n6\n7\n8\n9\n");
    let diff = [
        "--- a.out",
        "+++ what the script printed",
        "@@ line 3 @@",
        " 3",
        " 4",
        "-5",
        "+50",
        " 6",
        " 7",
        "-8",
        " 9",
    ];
    let out = folder.run(&["--test", "a.rhai"]).out;
    assert!(out.starts_with(&format!("a.rhai:\n    {}\n\n", diff.join("\n    "))), "{out}");

    folder.write(
        "a.rhai",
        "let s = ``; s.pad(5000, '.'); print(s + `new`); for n in 0..3000 { print(n); }",
    );
    folder.write("a.out", ".".repeat(5000) + "old\n" + "x\n".repeat(3000).as_str());
    let out = folder.run(&["--test", "a.rhai"]).out;
    assert!(out.contains(".old\n") && out.contains(".new\n") && out.len() < 2000, "{out}");
}

#[cfg(unix)]
#[test]
fn a_students_control_characters_reach_no_terminal() {
    let folder = Folder::new();
    folder.write("t/a\x1b[2J\nb.rhai", r#"print("\x1b[2J\r\x07\u009b");"#);
    folder.write("t/a\x1b[2J\nb.out", "\x1b]0;title\x07\n");
    folder.write("t/c.rhai", "throw \"\\x1b[2J\"; // \x1b[2J\u{9b}");
    folder.write("t/d.rhai", "let \x1b[2J = \u{9b};");
    for mode in ["--test", "--check"] {
        let ran = folder.run(&[mode, "t"]);
        let all = ran.out + ran.err.as_str();
        assert!(
            ran.status == Some(1) && !all.contains(|c: char| c.is_control() && c != '\n'),
            "{all:?}"
        );
    }
    assert_eq!(rows(&folder.run(&["--test", "t"])).len(), 3);
}

#[test]
fn wrong_usage_and_released_command_lines() {
    let folder = Folder::new();
    for wrong in [
        &["--test"][..],
        &["--update"],
        &["--update", "a"],
        &["--test", "a", "-e", "1"],
        &["--check", "a", "--test", "a"],
    ] {
        assert_eq!(folder.run(wrong).status, Some(2), "{wrong:?}");
    }
    let ran = folder.run(&["--test", "."]);
    assert_eq!((ran.status, ran.err.as_str()), (Some(1), "error: there is no .rhai file in .\n"));
    folder.write("a.rhai", "print(ARGS)");
    assert_eq!(folder.run(&["a.rhai", "--test", "--update"]).out, "[\"--test\", \"--update\"]\n");
}

#[test]
fn a_check_gives_what_it_has_found_at_max_seconds() {
    let check = |problem: &str, h: &str, seconds: f64| {
        eval(&format!(
            "let c = check_heuristic({problem}, {h}, #{{ max_seconds: {seconds} }}); [c.admissible, c.timed_out]"
        ))
    };
    let small = "puzzle(`123x`)";
    assert_eq!(check(small, "manhattan", 600.0), "[true, false]");
    assert_eq!(check(small, "|b| { loop {} }", 0.2), "[(), true]");
    assert_eq!(check(small, "|b, goal| { while b != goal {} 1 }", 2.0), "[false, true]");
    assert_eq!(
        check("problem(#{ start: 0, goal: 1, successors: |n| { loop {} } })", "zero", 0.2),
        "[(), true]"
    );
    assert_eq!(check("random_puzzles(6, 6, 1)[0]", "|b| 1", 2.0).split(',').next(), Some("[false"));
}

#[test]
fn autograde_marks_each_file_alone() {
    let folder = Folder::new();
    // Fewer states, since the tests may be built without optimisation.
    let script = std::fs::read_to_string(in_repository("scripts/autograde.rhai")).unwrap();
    folder.write(
        "course/autograde.rhai",
        script
            .replace("global::STARTS.map", "[`x12/345`].map")
            .replace("SECONDS = 20", "SECONDS = 4"),
    );
    let files = [
        ("good", "fn heuristic(b, goal) { manhattan(b, goal) }", "4 "),
        (
            "high",
            "fn heuristic(b, goal) { 2 * manhattan(b, goal) }",
            "0 It is not admissible: it says 2 where the distance is 1",
        ),
        ("misnamed", "fn h(b, goal) { 0 }", "0 It has no `fn heuristic(b, goal)`."),
        ("syntax", "fn heuristic(b, goal) { 1 + }", "0 Syntax error"),
        ("recursive", "fn heuristic(b, goal) { heuristic(b, goal) }", "0 the calls go too deep"),
        ("throws", "fn heuristic(b, goal) { throw `oops` }", "0 oops"),
        ("exits", "fn heuristic(b, goal) { exit() }", "0 `exit` was called"),
        ("forges", "print(4); print(1); print(``); exit();", "0 It prints"),
        ("prints", "fn heuristic(b, goal) { print(b); 0 }", "0 It prints"),
        (
            "floods",
            "let text = `x`; loop { text += text; print(text); }",
            "0 the script printed more than",
        ),
        ("loops", "loop {} fn heuristic(b, goal) { 0 }", "0 the script ran"),
        ("hoards", "let text = `x`; loop { text += text; }", "0 the script needs more memory"),
        ("writes", "save(``, `last.rhai`);", "0 last.rhai may not be written"),
        ("asks", "play_against(tictactoe());", "0 the script waits for input"),
        ("last", "fn heuristic(b, goal) { 0 }", "4 "),
    ];
    let mut args = vec!["--max-memory=200M", "course/autograde.rhai"];
    for (name, code, _) in files {
        folder.write(&format!("{name}.rhai"), code);
        args.push(name);
    }
    let ran = folder.run(&args);
    assert_eq!(rows(&ran).len(), files.len(), "{}", ran.err);
    for (row, (name, _, mark)) in rows(&ran).iter().zip(files) {
        assert!(row.starts_with(&format!("{name} {mark}")), "{}", ran.out);
    }
}

#[test]
fn rerun_needs_a_file_and_does_not_nest() {
    let folder = Folder::new();
    assert!(folder.run(&["-e", "rerun([])"]).err.contains("only a script in a file"));
    folder.write("again.rhai", "print(rerun([]).error);");
    assert_eq!(folder.run(&["again.rhai"]).out, "a script that `rerun` began cannot call it\n");
    let path = folder.write("embedded.rhai", "rerun([]);");
    crate::support::fails(&format!("import {path};"), "needs the heurpad program");
}

#[test]
fn a_heuristic_that_ends_the_script_is_named() {
    let ran = Folder::new()
        .run(&["-e", "fn quits(b) { exit() } astar(puzzle(`x13425786`), quits); print(1);"]);
    assert!(ran.out.is_empty() && ran.err.contains("`quits` called `exit`"), "{}", ran.err);
}
