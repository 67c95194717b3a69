//! `verify`, and the script that grades reports.

use crate::support::{Folder, eval, fails, in_repository};

#[test]
fn every_optimal_answer_passes_and_no_other() {
    // Of the 256 ways to make four moves in a 3x3 grid, six cross it.
    let code = r#"
        let trip = route(grid("S..\n...\n..G", #{ diagonals: false }));
        let ways = ["up", "left", "right", "down"];
        let optimal = 0;
        for n in 0..256 {
            if verify(trip, [0, 2, 4, 6].map(|shift| ways[(n >> shift) & 3])).optimal { optimal += 1; }
        }
        optimal"#;
    assert_eq!(eval(code), "6");
}

#[test]
fn states_and_moves_pass_in_every_domain() {
    let code = r#"
        let problems = [puzzle("724506831"), route(graph([["a", "b", 2], ["a", "b", 1], ["b", "c", 0.1]])), route(grid("S..#\n.#..\n...G")),
            route(scene([[[1, 0], [3, 0], [2, 2]]]), [0, 1], [4, 1]), route(graph([[0, 1]]), 0, 0),
            problem(#{ start: 1, goal: 6, successors: |n| [step(n + 1, 1), step(n + 2, 1), step(2 * n, 2, 3)] })];
        problems.all(|p| { let run = ucs(p); [run, run.path, run.moves].all(|answer| verify(p, answer).optimal) })"#;
    assert_eq!(eval(code), "true");
}

#[test]
fn an_answer_that_can_be_read_in_two_ways_gets_a_note() {
    let code = "verify(problem(#{ start: 0, goal: 2, successors: |n| [[step(1, 0), step(2, 1, 9)], [step(2, 2)], []][n] }), [0, 2])";
    assert!(Folder::new().run(&["-e", code]).err.contains("as moves it is legal too, and costs 2"));
}

#[test]
fn the_reason_names_the_first_fault() {
    let p = r#"puzzle("1 2 / x 3")"#;
    for (answer, verdict) in [
        (r#"["12x3", "123x"]"#, "valid and optimal"),
        (
            r#"["up", "down", "right"]"#,
            "valid, but not optimal. The answer costs 3, but the cheapest costs 1.",
        ),
        (
            r#"["up", "up", "left"]"#,
            r#"not valid. Step 2 is not legal: "up" is not a move from board("x 2 / 1 3"), where the moves are "right", "down"."#,
        ),
        (
            r#"["12x3", "1x23"]"#,
            r#"not valid. Step 1 is not legal: no move leads from board("1 2 / x 3") to board("1 x / 2 3")."#,
        ),
        (
            r#"["12x3", "1133"]"#,
            r#"not valid. Step 1 is not legal: "1133" is not a state of this problem."#,
        ),
        (
            r#"["123x"]"#,
            r#"not valid. The answer begins at board("1 2 / 3 x"), but the start is board("1 2 / x 3")."#,
        ),
        (
            r#"[]"#,
            r#"not valid. Every step is legal, but the answer ends at board("1 2 / x 3"), which is not the goal."#,
        ),
    ] {
        assert_eq!(eval(&format!("verify({p}, {answer})")), verdict);
    }
    assert_eq!(
        eval(&format!("let v = verify({p}, [`right`], #{{ max_nodes: 0 }}); [v.valid, v.optimal]")),
        "[true, ()]"
    );
    fails(&format!("verify({p}, `right`)"), "an array of states or of moves");
}

#[test]
fn our_own_reports_are_graded_right_however_they_are_saved() {
    let folder = Folder::new();
    let [hw1, grade] = ["hw1", "grade"].map(|name| in_repository(&format!("scripts/{name}.rhai")));
    for input in ["data/in.txt", "data/unsolvable.txt"].map(in_repository) {
        folder.run(&[hw1.to_str().unwrap(), input.to_str().unwrap()]);
        let windows =
            folder.read("out.txt").to_uppercase().replace("   ", "\t").replace('\n', " \r\n");
        folder.write(
            "windows.txt",
            [
                &[0xff, 0xfe][..],
                &windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
            ]
            .concat(),
        );
        let ran = folder.run(&[
            grade.to_str().unwrap(),
            input.to_str().unwrap(),
            "out.txt",
            "missing.txt",
            "windows.txt",
        ]);
        let count = |word: &str| ran.out.matches(word).count();
        assert_eq!(
            [count(" right "), count("WRONG"), count("unreadable")],
            [12, 0, 1],
            "{}{}",
            ran.out,
            ran.err
        );
    }
    // The last report gives up on a puzzle that is not the one that was set.
    let ran = folder.run(&[
        grade.to_str().unwrap(),
        in_repository("data/in.txt").to_str().unwrap(),
        "out.txt",
    ]);
    assert_eq!(ran.out.matches("WRONG").count(), 6);
}

#[test]
fn a_block_is_graded_by_what_it_says_and_not_by_its_layout() {
    let folder = Folder::new();
    folder.write("in.txt", "1 2\nx 3\n\n1 2\n3 x\n");
    let (short, long) = ("1 2   1 2\nx 3   3 x", "12 x2 12 12\nx3 13 x3 3x");
    for (block, verdict) in [
        (
            format!("Algorithm: A*\nNumber of steps = 01.\nSteps:\n{short}\n- - - -"),
            "right Optimal.",
        ),
        (
            "Heuristic: h\nAlgorithm: A star\nSteps: 1\n['1', '2']\n['_', '3']\n\n(1, 2)\n(3, 0)"
                .into(),
            "h 1 right",
        ),
        (
            format!("Algorithm: Steepest descent (not A*)\nNumber of steps: 3\n{long}"),
            "right Valid",
        ),
        (format!("Algorithm: A∗\nNumber of steps: 3\n{long}"), "WRONG Not optimal"),
        (format!("Algorithm: Best first\nNumber of steps: 3\n{long}"), "right Valid; 1 steps would do. The algorithm's name"),
        (format!("Algorithm: Best first\nNumber of steps: 2\n{long}"), "WRONG It claims 2 steps"),
        ("Algorithm: A*\nNumber of steps: 1\n1 2\n3 x".into(), "right Optimal. The boards begin after the first move."),
        ("Algorithm: A*\nNumber of steps: 1\n12 12\n3x x3".into(), "right Optimal. The boards run from the goal"),
        (format!("Algorithm: A*\nNumber of steps: 1\nStart, goal:\n{short}\nPath:\n{short}"), "right Optimal. The start and the goal"),
        ("Algorithm: A*\nNumber of steps: 1\n12 12 12\nx3 x3 3x".into(), "right Optimal. A board is shown twice."),
        (format!("Algorithm: A*\n{short}"), "right Optimal. The number of steps was not found."),
        ("Algorithm: A*, Heuristic: h\nTotal moves: 1\nStep 0: 1 2 * 3\nStep 1: 1 2 3 *".into(), "A* h 1 right Optimal."),
        ("Algorithm: A*\nHeuristic: mine\nSteps: 1\n12\nx3\nHeuristic: 1\n12\n3x\nHeuristic value: 0".into(), "A* mine 1 right Optimal."),
        (format!("== A* with h1 ==\n{short}\nSolved in 1 moves"), "1 right Optimal."),
        ("Algorithm: Hill climbing\nNumber of steps: 0\n12\nx3\nStuck!".into(), "right It gives up"),
        ("Algorithm: A*\nNumber of steps: 1\nright".into(), "unreadable No boards"),
        ("Algorithm: A*\nNumber of steps: 1\n1 2\n  3".into(), "unreadable After 0 boards"),
        ("Algorithm: Hill climbing\nUnable to find a solution".into(), "WRONG It shows no boards."),
        (
            format!("Algorithm: A*\nNumber of steps: 1\n{short}\n").repeat(6),
            "A* WRONG It has 1 of the 3",
        ),
    ] {
        folder.write("out.txt", &block);
        let ran = folder.run(&[
            in_repository("scripts/grade.rhai").to_str().unwrap(),
            "in.txt",
            "out.txt",
        ]);
        let words = ran.out.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(verdict), "{block}\n{}{}", ran.out, ran.err);
    }
}

#[test]
fn every_block_gets_a_row_whichever_name_stands_above_it() {
    let folder = Folder::new();
    folder.write("in.txt", "1 2\nx 3\n\n1 2\n3 x\n");
    let verdicts = |report: String| {
        folder.write("out.txt", report);
        let ran = folder.run(&[
            in_repository("scripts/grade.rhai").to_str().unwrap(),
            "in.txt",
            "out.txt",
        ]);
        [" right ", " WRONG ", " unreadable "].map(|word| ran.out.matches(word).count())
    };
    let path = "Number of steps: 1\n12 12\nx3 3x\n";
    let by_algorithm = |names: [&str; 2]| {
        let blocks = [1, 2, 3].map(|h| format!("Heuristic: h{h}\n{path}")).concat();
        names.map(|name| format!("Algorithm: {name}\n{blocks}")).concat()
    };
    let report = by_algorithm(["Hill climbing", "A*"]);
    assert_eq!(verdicts(report.clone()), [6, 0, 0]);
    assert_eq!(
        verdicts(report.replace("h2\nNumber of steps: 1\n12 12", "h2\nNumber of steps: 1\n12 21")),
        [4, 2, 0]
    );
    assert_eq!(verdicts(report.replace("Algorithm: ", "")), [6, 0, 0]);
    assert_eq!(verdicts(by_algorithm(["Hill climbing", "Best-First Search"])), [6, 0, 0]);
    let by_heuristic = [1, 2, 3]
        .map(|h| format!("Heuristic: h{h}\nAlgorithm: A*\n{path}Algorithm: Hill climbing\n{path}"));
    assert_eq!(verdicts(by_heuristic.concat()), [6, 0, 0]);
    assert_eq!(verdicts(format!("{report}{path}")), [7, 0, 0]);
}
