//! A user's text stays text, wherever it is printed or saved.

use crate::support::{Folder, in_repository};

const NAME: &str = r#"let name = "a\x1b[2J\x00\r\u009b\x1a";"#;

#[test]
fn control_characters_in_names_reach_no_terminal() {
    for code in [
        "print(table([name], [[name]]))",
        "print(route(graph([[name, `b`]])))",
        "print([route(graph([[name, `b`]]))])",
        "print(astar(puzzle(`1x32`), named(name, |b| 0)))",
        "print(summarize(compare(puzzle(`1x32`), astar, named(name, manhattan))))",
        "astar(route(graph([[name, `b`, 1]], #{ positions: [[name, 0, 0], [`b`, 9, 9]] })), straight_line);",
        "graph([[name, `b`, -1]])",
        "throw `first\n${name}`",
        "read_text(name)",
    ] {
        let ran = Folder::new().run(&["-e", &format!("{NAME} {code}")]);
        let all = [ran.out, ran.err].concat();
        assert!(all.contains(r"a\u{1b}[2J\0\r"), "{code}: {all}");
        assert!(!all.contains(|c: char| c.is_control() && c != '\n'), "{code}: {all:?}");
    }
}

#[test]
fn a_string_is_printed_as_it_is() {
    assert_eq!(Folder::new().run(&["-e", r#"print("\x1b[1mbold")"#]).out, "\x1b[1mbold\n");
}

#[test]
fn a_report_cannot_command_the_graders_terminal() {
    let folder = Folder::new();
    folder.write("out.txt", "Algorithm: A*\x1b[2J\nHeuristic: \x1b]0;h\x07\nNumber of steps: 0\n");
    let [grade, input] = ["scripts/grade.rhai", "data/in.txt"].map(in_repository);
    let ran = folder.run(&[grade.to_str().unwrap(), input.to_str().unwrap(), "out.txt"]);
    assert!(ran.out.contains(r"A*\u{1b}[2J") && !ran.out.contains(['\x1b', '\x07']), "{}", ran.out);
}

#[test]
fn names_with_control_characters_load_back() {
    let code = "let t = table([name, `n`], [[name, 1], [`␀`, 2]]); let g = graph([[name, `␀`, 2]]);
        for file in [`t.csv`, `t.tsv`, `t.json`] { save(t, file); assert_eq(load_table(file), t); }
        for file in [`g.dot`, `g.json`] { save(g, file); assert_eq(load_graph(file), g); }";
    let ran = Folder::new().run(&["-e", &format!("{NAME} {code}")]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
}

#[cfg(unix)]
#[test]
fn saving_to_a_stream_goes_on_where_it_is() {
    for (redirection, path, log) in [
        (">> log", "/dev/stdout", "old\n1\n2\n3\n"),
        ("> log", "/dev/fd/1", "1\n2\n3\n"),
        ("2>> log", "/dev/stderr", "old\n2\n"),
        ("3>> log", "/dev/fd/3", "old\n2\n"),
    ] {
        let folder = Folder::new();
        folder.write("log", "old\n");
        let (command, code) = (
            format!("\"$0\" -e \"$1\" {redirection}"),
            format!("print(1); save(\"2\\n\", `{path}`); print(3);"),
        );
        folder
            .process("sh")
            .args(["-c", &command, crate::support::PROGRAM, &code])
            .output()
            .unwrap();
        assert_eq!(folder.read("log"), log, "{redirection}");
    }
}
