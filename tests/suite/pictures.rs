//! Traces, pictures and documents. `tests/browser` steps through the page of a trace.

use std::io::Read;

use heurpad::Workbench;

use crate::support::{Folder, eval, fails, in_repository};

#[test]
fn a_trace_has_each_expansion_and_changes_nothing() {
    let code = r#"
        let maze = route(grid("S...#\n.##..\n....G"));
        let own = problem(#{ start: 1, goal: 9, successors: |n| [n + 1, n - 1], predecessors: |n| [n + 1, n - 1] });
        for p in [puzzle("236508147"), maze, own] {
            for search in [bfs, dfs, ucs, iddfs, greedy, astar, ida_star, beam, bidirectional] {
                let run = search.call(p, #{ max_nodes: 3000, trace: true });
                assert_eq(run, search.call(p, #{ max_nodes: 3000 }));
                assert_eq(run.trace.len, run.expanded);
            }
        }
        let large = ida_star(puzzle("867254301"), #{ trace: true });
        assert_eq([large.trace.len, jps(maze, #{ trace: true }).trace.len], [ida_star(puzzle("867254301")).expanded, jps(maze).expanded]);
        for search in [steepest_descent, first_choice, simulated_annealing, local_beam, genetic, min_conflicts] {
            let q = random_queens(8);
            let run = search.call(q, #{ seed: 1, trace: true });
            assert_eq(run, search.call(q, #{ seed: 1 }));
            let last = run.trace[run.trace.len - 1];
            assert_eq([last.iteration, last.value], [run.iterations, run.value]);
        }
        let roads = route(graph([["s", "a", 4], ["s", "b", 1], ["b", "a", 1], ["a", "g", 4]], #{ directed: true }));
        astar(roads, |v| if v == "b" { 2.5 } else { 0 }, #{ weight: 2, trace: true }).trace"#;
    assert_eq!(
        eval(code),
        "\
step  state  g    h  f
---- ------ -- ---- --
   1  s      0    0  0
   2  a      4    0  4
   3  b      1  2.5  6
   4  a      2    0  2"
    );
}

#[test]
fn a_trace_says_when_it_reaches_its_cap() {
    let mut workbench = Workbench::new();
    let code = r#"
        let long = bfs(puzzle("867254301"), #{ trace: true });
        let hot = simulated_annealing(random_queens(30), #{ max_steps: 120001, schedule: |step| 99, trace: true }).trace;
        [long.steps, long.trace.len, hot[1].iteration, hot[1].temperature, hot[hot.len - 1].iteration]"#;
    assert_eq!(workbench.run(code).unwrap(), "[31, 50000, 4, 99, 120001]");
    let notes = workbench.take_notes();
    assert!(
        notes[0].ends_with("only the first 50000 expansions.")
            && notes[1].ends_with("one iteration in 4."),
        "{notes:?}"
    );
}

/// The SVG of what some code gives, which must be well formed.
fn svg(code: &str) -> String {
    let folder = Folder::new();
    eval(&format!("save({{ {code} }}, {})", folder.write("picture.svg", "")));
    let svg = folder.read("picture.svg");
    roxmltree::Document::parse(&svg).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    svg
}

fn words(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let seen = document
        .descendants()
        .filter(|node| node.has_tag_name("text") && !node.has_attribute("aria-hidden"));
    seen.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

/// How many shapes have a colour as their `attribute`.
fn shapes(svg: &str, attribute: &str, color: &str) -> usize {
    let document = roxmltree::Document::parse(svg).unwrap();
    let painted = document.descendants().filter(|node| node.attribute(attribute) == Some(color));
    painted.filter_map(|node| node.attribute("d")).map(|outline| outline.matches('M').count()).sum()
}

const EXPANDED: &str = "#b5dbf3";

#[test]
fn a_map_shows_the_expanded_states_with_or_without_a_trace() {
    for map in [
        r#"route(grid("S...#\n.##..\n....G"))"#,
        "route(scene([[[1, 0], [3, 0], [2, 2]]]), [0, 1], [4, 1])",
        "route(graph([[0, 1], [1, 2], [0, 3], [2, 4]]))",
    ] {
        let picture = svg(&format!("draw(ucs({map}))"));
        assert_eq!(picture, svg(&format!("draw(ucs({map}, #{{ trace: true }}))")));
        // One more is in the legend.
        assert_eq!(
            (shapes(&picture, "fill", EXPANDED) - 1).to_string(),
            eval(&format!("ucs({map}).expanded"))
        );
    }
    // The heuristic is no longer the one that the search had.
    let changed = r#"let w = 0; let run = astar(route(grid("S....\n.....\n....G")), |c, g| w * octile(c, g)); w = 9; draw(run)"#;
    assert_eq!(shapes(&svg(changed), "fill", EXPANDED), 0);
    assert_eq!(
        eval("let run = first_choice(random_queens(8)); plot(run); random()"),
        eval("first_choice(random_queens(8)); random()")
    );
}

#[test]
fn a_tree_shows_every_position_visited_and_every_move_pruned() {
    let position = r#"tictactoe("xox.o.x..")"#;
    let [pruned, whole] = ["alpha_beta", "minimax"].map(|search| {
        let picture = svg(&format!("draw({search}({position}))"));
        let boards = shapes(&picture, "stroke", "#aab3bd") / 9;
        assert_eq!(boards.to_string(), eval(&format!("{search}({position}).nodes")));
        picture.matches("stroke-dasharray").count() - 1
    });
    assert!(pruned > 0 && whole == 0);
    assert!(svg("draw(alpha_beta(tictactoe()))").contains("Only the first move is drawn."));
    fails("draw(mcts(tictactoe()))", "kept no tree");
}

#[test]
fn boards_show_their_tiles_and_queens_their_attacks() {
    assert_eq!(
        words(&svg(r#"draw(bfs(puzzle("12x3")))"#))[..8],
        ["1", "2", "3", "start", "1", "2", "3", "1: right"]
    );
    assert_eq!(shapes(&svg("draw(queens([0, 1, 3, 1]))"), "stroke", "#e69f00"), 2);
    assert!(svg(r#"draw(dfs(puzzle("867254301")))"#).contains("boards are left out"));
    fails("draw(table([], []))", "use `plot`");
    fails("draw(random_queens(20000))", "too many to draw");
}

#[test]
fn odd_things_can_be_drawn() {
    for code in [
        "graph([[0, 0]])",
        "graph([[0, 1], [2, 3]], #{ positions: [[0, 1, 1], [1, 1, 1], [2, 1, 1], [3, 1, 1]] })",
        "scene([])",
        "scene([[[0, 0], [1e-9, 0], [0, 1e-9]]])",
        "scene([[[0, 0], [1e280, 0], [0, 1e280]]])",
        "grid(`.`)",
        "queens([0])",
        "astar(puzzle(`213456780`))",
        "astar(route(grid(`S#G`)))",
        "steepest_descent(landscape(#{ start: 3, value: |x| x * x, neighbors: |x| [x - 1] }))",
        "alpha_beta(tictactoe(`xxxoo....`))",
        "connect_four(`44`)",
        "plot(table([`x`, `y`], [[1, 1]]))",
        "plot(table([`x`, `y`], [[0, 1e308], [1e-300, -1e308]]))",
        "plot(table([`x`, `y`], [[`a`, 0], [`b`, 0]]))",
        "plot(table([`x`, `y`], [[1, 1e-300], [2, 1e300]]), #{ log_y: true })",
    ] {
        svg(code);
        let folder = Folder::new();
        eval(&format!("save({code}, {})", folder.write("picture.png", "")));
        assert!(std::fs::read(folder.path("picture.png")).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_plot_says_what_it_averages_and_leaves_out() {
    let runs = r#"table(["method", "status", "nodes"], [["a", "solved", 10], ["a", "solved", 30], ["a", "limit", 900], ["b", "solved", 0], ["c", "solved", ()]])"#;
    let shown = words(&svg(&format!("plot({runs}, #{{ y: `nodes`, log_y: true }})")));
    for expected in [
        "mean nodes (log scale)",
        "20",
        "Left out: 1 without a value; 1 not solved; 1 not above 0.",
    ] {
        assert!(shown.iter().any(|text| text == expected), "{shown:?}");
    }
    assert_eq!(
        shapes(
            &svg(&format!("plot({runs}, #{{ y: `nodes`, kind: `scatter` }})")),
            "fill",
            "#0072b2"
        ),
        4
    );
    let cooling = words(&svg("plot(simulated_annealing(random_queens(8)))"));
    assert!(
        ["value", "temperature", "iteration"]
            .iter()
            .all(|&label| cooling.iter().any(|text| text == label))
    );
    fails(&format!("plot({runs})"), "which is not a number");
    fails(&format!("plot({runs}, #{{ y: `node` }})"), "did you mean `nodes`?");
    fails("plot(table([`x`, `y`], []))", "nothing to plot");
}

fn word_text(path: std::path::PathBuf) -> String {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let mut words = String::new();
    for index in 0..archive.len() {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        if !bytes.starts_with(b"\x89PNG") {
            let xml = roxmltree::Document::parse(str::from_utf8(&bytes).unwrap()).unwrap();
            words.extend(
                xml.descendants()
                    .filter(|node| node.has_tag_name("t"))
                    .filter_map(|node| node.text()),
            );
        }
    }
    words
}

#[test]
fn a_users_text_stays_text_in_every_output() {
    const NASTY: &str = "</script><i>&\"'";
    let folder = Folder::new();
    let code = format!(
        r#"let s = {NASTY:?};
        let run = astar(route(graph([[s, "\x01"]])), named(s, zero), #{{ trace: true }});
        let t = table([s, "n"], [[s, 1]]);
        let d = document([`# A ${{s}}`, `<script>${{s}}</script>`, "[a](javascript:alert(1)) [b](https://example.org/?a&b)", t, plot(t, #{{ title: s, by: s, x: s }}), draw(run), run]);
        save(run, "run.html"); save(draw(run), "run.svg"); save(d, "d.html"); save(d, "d.docx"); save(d, "d.md");"#
    );
    let ran = folder.run(&["-e", &code]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    assert!(words(&folder.read("run.svg")).contains(&NASTY.to_owned()));
    assert_eq!(word_text(folder.path("d.docx")).matches(NASTY).count(), 5);
    assert_eq!(folder.read("run.html").matches("</script>").count(), 2);
    let html = folder.read("d.html");
    assert!(!html.contains("<i>") && !html.contains("script>") && !html.contains("javascript:"));
    assert!(html.contains("<a href=\"https://example.org/?a&amp;b\">b</a>"));
    let markdown = folder.read("d.md");
    for event in pulldown_cmark::Parser::new(&markdown) {
        let seen = format!("{event:?}");
        assert!(
            !seen.contains("Html") && !seen.contains("dest_url: Borrowed(\"javascript"),
            "{seen}"
        );
    }
    assert!(
        markdown.contains("](d.figure-2.svg)")
            && folder.read("d.figure-2.svg") == folder.read("run.svg")
    );
}

#[test]
fn markdown_keeps_its_structure() {
    let folder = Folder::new();
    let text =
        "## Two\n\n3. *a* `b`\n   - **c**\n4. d\n\n> e\n\n| f |\n|--:|\n| 1 |\n\n---\n\n    g";
    eval(&format!("save(document([{text:?}]), {})", folder.write("d.html", "")));
    let html = folder.read("d.html").replace('\n', "");
    assert_eq!(
        html.split("<body>").nth(1).unwrap(),
        "<h2>Two</h2><ol start=\"3\"><li><p><em>a</em> <code>b</code></p><ul><li><p><strong>c</strong></p></li></ul></li>\
         <li><p>d</p></li></ol><blockquote><p>e</p></blockquote><div class=\"table\"><table><tr><th class=\"right\">f</th></tr>\
         <tr><td class=\"right\">1</td></tr></table></div><hr><pre>g</pre></body></html>"
    );
}

#[test]
fn a_wrong_kind_of_file_is_refused() {
    fails("save(astar(puzzle(`123x`)), `run.html`)", "trace: true");
    fails("save(draw(board(`123x`)), `b.jpg`)", "saved as .svg or .png");
    fails("save(document([]), `d.pdf`)", "saved as .docx, .html or .md");
    fails("document([5])", "a string, a table or a picture");
}

#[test]
fn the_word_report_has_the_team_and_the_figures_of_its_run() {
    let folder = Folder::new();
    folder.write("us.json", r#"{"members": [{"name": "First <Member>", "email": "first@example.org", "share": "60%"}]}"#);
    folder.write("in.txt", "x 1 3\n4 2 5\n7 8 6\n");
    let script = in_repository("scripts/hw1_report.rhai");
    let ran = folder.run(&[script.to_str().unwrap(), "us.json"]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    let text = word_text(folder.path("hw1_report.docx"));
    for expected in [
        "First <Member>first@example.org60%",
        "(b)",
        "(c)",
        "A*DistanceOfTilesOutOfPlacesolved44",
        "181440",
        "(e)",
        "the script calls them, and does not implement them",
        "Reused code: heurpad",
    ] {
        assert!(text.contains(expected), "{expected}: {text}");
    }
    folder.write("us.json", r#"{"members": [{"name": "First"}]}"#);
    assert!(folder.run(&[script.to_str().unwrap(), "us.json"]).err.contains("us.json must list"));
}

#[test]
fn the_readme_shows_what_its_example_draws() {
    let readme = std::fs::read_to_string(in_repository("README.md")).unwrap();
    let example = readme.split("```rhai\n").find(|block| block.contains("search.svg")).unwrap();
    let folder = Folder::new();
    folder.run(&["-e", example.split("```").next().unwrap()]);
    assert_eq!(
        folder.read("search.svg"),
        std::fs::read_to_string(in_repository("docs/search.svg")).unwrap()
    );
}
