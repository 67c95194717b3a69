//! The field `show` of problems, landscapes and games.

use crate::support::{Folder, eval, fails};

/// A piece that goes along a corridor of three cells, above a line of text that must stay text.
const CORRIDOR: &str = r#"
    let rules = #{ start: #{ at: 0 }, goal: #{ at: 2 }, successors: |s| if s.at < 2 { [step(#{ at: s.at + 1 }, "on")] } else { [] } };
    let p = problem(rules + #{ show: |s| [["@  ", " @ ", "  @"][s.at], "<&>"] });
    let nim = #{ start: [3, 1], turn: |s| s[1], moves: |s| [1, 2].filter(|n| n <= s[0]),
        play: |s, n| [s[0] - n, -s[1]], outcome: |s| if s[0] == 0 { -s[1] } };
    let pos = game(nim + #{ show: |s| "|||".sub_string(0, s[0]) + "\n===\n" });
    let bowl = landscape(#{ start: 3, value: |x| x * x, neighbors: |x| [x - 1, x + 1], show: |x| `x =  ${x}` });
"#;

fn with(code: &str) -> String {
    eval(&format!("{CORRIDOR}{code}"))
}

fn saved(value: &str, name: &str) -> Vec<u8> {
    let folder = Folder::new();
    let ran = folder.run(&["-e", &format!("{CORRIDOR} save({value}, {name:?})")]);
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""));
    std::fs::read(folder.path(name)).unwrap()
}

fn saved_text(value: &str, name: &str) -> String {
    String::from_utf8_lossy(&saved(value, name)).into_owned()
}

#[test]
fn states_print_as_the_user_writes_them() {
    assert_eq!(with("p"), "@    ->    @\n<&>      <&>");
    assert_eq!(with("bowl"), "x =  3");
    assert_eq!(with("pos.play(1)"), "||\n===");
    assert_eq!(with("const START = pos; `${START}` + pos"), "|||\n===|||\n===");
    assert_eq!(with("[pos]"), "[game at [3, 1]]");
    assert_eq!(saved_text("pos", "a.txt"), "|||\n===\n");
    let played = Folder::new()
        .run_with_input(&["-e", &format!("{CORRIDOR} print(pos); play_against(pos)")], "1\n");
    assert_eq!(
        played.out,
        "|||\n===\n|||\n===\nmoves: 1, 2\n\nthe second player plays 2\n\n===\nYou lose.\n"
    );
    assert!(
        with("check_heuristic(p, |s| 9 - 4 * s.at)")
            .contains("\n     @   ->    @\n    <&>      <&>\n")
    );
}

#[test]
fn reports_and_tables_show_them() {
    assert_eq!(
        with("report(bfs(p), #{ per_row: 2 })"),
        "Algorithm: Breadth-first search\nHeuristic function: none\nNumber of steps: 2\n\n@      @\n<&>   <&>\n\n  @\n<&>"
    );
    assert!(with("report(steepest_descent(bowl))").ends_with("Number of iterations: 3\n\nx =  0"));
    assert_eq!(with("report(result(p, bfs(p).path)).split(\"\\n\")[4]"), "@      @      @");
    fails(&format!("{CORRIDOR} report(bfs(problem(rules)))"), "unless the problem has a `show`");
    assert_eq!(with("bfs(p, #{ trace: true }).trace[1].state"), " @  / <&>");
    assert_eq!(with("steepest_descent(bowl, #{ trace: true }).trace[3].state"), "x =  0");
    assert_eq!(with("explain(ucs(p))[0].frontier"), r#"[[" @  / <&>", 1]]"#);
}

#[test]
fn lines_of_unequal_width_line_up() {
    let report = eval(
        r#"report(bfs(problem(#{ start: 0, goal: 1, successors: |n| [1], show: |n| ["壁壁\na\tb\r\n\x1b", "z"][n] })))"#,
    );
    assert!(report.ends_with("\n\n壁壁        z\na       b\n\\u{1b}"), "{report}");
}

#[test]
fn pictures_and_documents_use_a_fixed_width_font() {
    for (value, line, times) in [
        ("p", "&lt;&amp;&gt;", 2),
        ("bfs(p)", " @ ", 1),
        ("draw(bfs(p), #{ tree: true })", "&lt;&amp;&gt;", 3),
        ("pos", "|||", 1),
        ("minimax(pos)", "===", 7),
        ("steepest_descent(bowl)", "x =  0", 1),
    ] {
        let svg = saved_text(value, "a.svg");
        let is_it = |text: &&str| {
            text.contains("monospace\" xml:space=\"preserve\"")
                && text.ends_with(&format!(">{line}</text>"))
        };
        assert_eq!(svg.lines().filter(is_it).count(), times, "{value}\n{svg}");
    }
    // In a fixed-width font, a letter stands in the same place after narrow letters as after wide ones.
    let png = |line: &str| saved(&format!("game(nim + #{{ show: |s| {line:?} }})"), "a.png");
    assert_eq!(png("iii")[16..24], png("WWW")[16..24]);
    assert_ne!(png(" W "), png("W  "));
    let document = "document([p, explain(bfs(p))])";
    let html = saved_text(document, "a.html");
    assert!(
        html.contains("<pre>\n@    -&gt;    @\n&lt;&amp;&gt;")
            && html.contains("<code> @  / &lt;&amp;&gt;</code>"),
        "{html}"
    );
    assert!(saved_text(document, "a.docx").contains("xml:space=\"preserve\">@    -&gt;    @<"));
}

#[test]
fn a_search_never_calls_it() {
    let loud = "let calls = 0; let show = |s| { calls += 1; print(random()); `${s}` };
        let q = problem(#{ start: 1, goal: 40, successors: |n| [n + 1, 2 * n], show: show });
        let g = game(nim + #{ show: show });";
    let searches = "[bfs(q, #{ compile: \"all\" }).compiled, alpha_beta(g.play(1), #{ compile: \"all\" }).compiled,
        compare([q, q], [bfs, ucs]).len, calls]";
    assert_eq!(with(&format!("{loud}{searches}")), "[true, true, 4, 0]");
    assert_eq!(
        with(&format!("{loud} bfs(q, #{{ trace: true, compile: \"all\" }}).compiled")),
        "true"
    );
    assert_eq!(with(&format!("{loud} draw(bfs(q)); print(g); random()")), eval("random()"));
}

#[test]
fn a_journal_outlasts_a_change_to_it() {
    let folder = Folder::new();
    let journal = |show: &str| {
        let code = format!(
            "compare([problem(#{{ start: 1, goal: 9, successors: |n| [n + 1], {show} }})], bfs, #{{ journal: `j.jsonl` }});"
        );
        assert_eq!(folder.run(&["-e", &code]).status, Some(0));
        folder.read("j.jsonl")
    };
    assert_eq!(journal(""), journal("show: |n| `${n}`"));
}

#[test]
fn its_faults_name_the_state() {
    let fault = |show: &str, expected: &str| {
        fails(&format!("{CORRIDOR} print(game(nim + #{{ show: {show} }}))"), expected)
    };
    fault("3", "`show` must be a function");
    fault("|a, b| a", "`show` takes (state)");
    fault("|s| s", "`show` must return a string or an array of lines, not the array [3, 1]");
    fault("|s| print(s)", "return the text, and do not print it");
    fault("|s| s[7]", "`show` was given the state [3, 1]");
    fails(&format!("{CORRIDOR} \"at \" + game(nim + #{{ show: |s| s[7] }})"), "`show` was given");
}
