//! Puzzles, scenes, grids and tables as courses write them, and the options that settle doubts.

use crate::support::{Folder, eval, fails, fails_on, gives, in_repository};

#[test]
fn boards_as_courses_write_them() {
    let steps = "astar(load_puzzle(@)).steps";
    gives("1 2 3\n4 5 6\n7 0 8\nEND OF FILE", steps, "1", "");
    gives("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 16 15", steps, "1", "");
    gives("1 2 3\n4 5 6\n7 9 8\n\n1 2 3\n4 9 6\n7 5 8", steps, "1", "");
    gives("Homework 1\n1 2\n0 3", steps, "1", "");
    gives("Strat 1 2\n1 2\n0 3", steps, "1", "");
    gives("1 2 4 3\n1 4 3 2\nEOF", "load_puzzles(@).map(|p| p.start.blank)", "[2, 1]", "");
    fails_on("1 2 0 3\n1 4 3 2", "load_puzzles(@)", "line 2: a 2x2 board has no tile 4");
    fails_on("1 2 3\n4 9 6\n7 0 8", steps, "has no tile 9");
}

#[test]
fn a_goal_is_given_or_said_to_be_assumed() {
    let text = "3\n1 2 3\n0 8 4\n7 6 5";
    gives(text, "`1 2 3 / 4 5 6 / 7 8 x was assumed` in astar(load_puzzle(@)).reason", "true", "");
    gives(text, "astar(load_puzzle(@, #{ goal: `spiral` })).steps", "1", "");
    gives(text, "astar(load_puzzle(@, #{ goal: `123084765` })).steps", "0", "");
    gives("1 2 3 4 0 5", "load_puzzle(@, #{ goal: `123/450` }).start.rows", "2", "");
    gives("123084765", "astar(load_puzzles(@, #{ goal: `spiral` })[0]).steps", "1", "");
    for (size, goal) in [
        ("4, 4", "1 2 3 4 / 12 13 14 5 / 11 x 15 6 / 10 9 8 7"),
        ("3, 2", "1 2 / x 3 / 5 4"),
        ("2, 3", "1 2 3 / x 5 4"),
    ] {
        assert_eq!(
            eval(&format!(
                "random_puzzles({size}, 1, #{{ goal: `spiral` }})[0].goal == board(`{goal}`)"
            )),
            "true"
        );
    }
    fails_on(
        "12\n30\n\n12\n03",
        "load_puzzle(@, #{ goal: `1230` })",
        "line 4: the file has a goal of its own",
    );
}

#[test]
fn the_assignments_scripts_tell_a_puzzle_in_json_from_a_team() {
    let folder = Folder::new();
    folder.write("p.json", r#"{"start": [[1, 2], [0, 3]], "goal": [[1, 2], [3, 0]]}"#);
    folder.write(
        "TEAM.JSON",
        r#"{"members": [{"name": "Your name", "email": "-", "share": "all"}]}"#,
    );
    let run = |script: &str, args: &[&str]| {
        let ran = folder.run(&[&[in_repository(script).to_str().unwrap()], args].concat());
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        ran.out
    };
    assert!(run("scripts/hw1.rhai", &["p.json"]).starts_with("Input: p.json"));
    let out = run("scripts/hw1_report.rhai", &["TEAM.JSON", "p.json"]);
    assert!(out.contains("Input: p.json") && out.contains("Put your names in TEAM.JSON"), "{out}");
}

const LENGTH: &str = "round(astar(route(load_scene(@))).cost, 6)";

#[test]
fn scenes_with_both_ends_on_a_line() {
    let hexagon = "(10,10),(30,11),(35,25),(31,41),(12,42),(5,26)";
    gives(
        hexagon,
        "round(astar(route(load_scene(@), [0, 20], [50, 20])).cost, 6)",
        "56.098832",
        "",
    );
    gives(&format!("{hexagon}\n(0,20),(50,20)"), LENGTH, "56.098832", "");
    gives(&format!("start (0,20)\ngoal (50,20)\n{hexagon}\nEND OF INPUT"), LENGTH, "56.098832", "");
    fails_on(
        "10,10 30,11 35,25 31,41 12,42 5,26\n0,20 50,20",
        LENGTH,
        "line 2: these commas could",
    );
    gives("10,0 30,0 20,20\n0,10 40,10", LENGTH, "44.72136", "");
    gives("(10, 0), (30, 0), (20, 20)\n(0, 10), (40, 10)", LENGTH, "44.72136", "");
    gives("1\n3\n10 0\n30 0\n20 20\n0 10 40 10", LENGTH, "44.72136", "");
    fails_on("Strat 0 1\npolygon 1,0 3,0 2,2", LENGTH, "line 1: \"Strat 0 1\" could be a title");
    fails_on(
        "0 0 1 0 1 1\n5 5 6 5\n7 7 8 7 8 8",
        LENGTH,
        "line 2: obstacle 2, which begins at [5, 5], has no area",
    );
}

#[test]
fn a_boundary_keeps_the_path_inside() {
    // An L-shaped room, with a pillar that pokes through its wall.
    let room =
        "polygon 0,0 10,0 10,4 4,4 4,10 0,10\npolygon 8,-5 9,-5 9,1 8,1\nstart 7,0.0\ngoal 0.0,7";
    let load = "let s = load_scene(@, #{ boundary: true });";
    let cost = |ends: &str| format!("{load} round(astar(route(s, {ends})).cost, 6)");
    gives(room, &cost("[8, 1], [1, 8]"), "10", "");
    gives(room, &cost("[8, 4], [4, 7]"), "7", "");
    gives(room, &cost("[7, 0], [10, 0]"), "3.828427", "");
    gives(room, &format!("{load} s"), "scene of a boundary, 1 obstacle and 10 corners", "");
    gives(
        room,
        &format!("{load} let file = @ + `.json`; save(s, file); load_scene(file) == s"),
        "true",
        "",
    );
    for outside in ["[7, 7]", "[500, 1]"] {
        fails_on(
            room,
            &cost(&format!("[1, 1], {outside}")),
            &format!("the goal {outside} is outside the boundary"),
        );
    }
    fails_on("0,0 9,0 9,9 0,9\n4,4 5,4 5,5\n1,1\n8,8", LENGTH, "`#{ boundary: true }`");
    fails_on("start 0 0", load, "no polygon here to be the boundary");
}

#[test]
fn geometry_as_other_programs_write_it() {
    let triangle = "[[[1, 0], [3, 0], [2, 2]]]";
    for text in [
        "POLYGON ((1 0 9, 3 0 9, 2 2 9))",
        "POLYGONM((1 0 9, 3 0 9, 2 2 9))",
        "SRID=4326;MULTIPOLYGONZM(((1 0 9 9, 3 0 9 9, 2 2 9 9)))",
        "GEOMETRYCOLLECTION(GEOMETRYCOLLECTION(POLYGON((1 0,3 0,2 2)), POLYGON EMPTY))",
        r#"{"type": "MultiPolygon", "coordinates": [[], [[]], [[[1, 0], [3, 0], [2, 2]]]]}"#,
        r#"{"type": "GeometryCollection", "geometries": [{"type": "Polygon", "coordinates": []}, {"Type": "Polygon", "Coordinates": [[[1, 0], [3, 0], [2, 2]]]}]}"#,
    ] {
        gives(text, &format!("load_scene(@).obstacles == {triangle}"), "true", "");
    }
    let count = "load_scene(@).obstacles.map(|o| o.len)";
    gives(&format!(r#"{{"obstacles": {triangle}, "polygons": {triangle}}}"#), count, "[3, 3]", "");
    fails_on(
        &format!(r#"{{"obstacles": {triangle}, "walls": {triangle}}}"#),
        count,
        "the list \"walls\" could be more obstacles",
    );
    gives(&format!(r#"{{"obstacles": {triangle}, "size": [9, 9]}}"#), count, "[3]", "");
    gives(
        r#"[{"points": [[0, 0], [9, 0], [0, 9]], "holes": [[[1, 1], [2, 1], [1, 2]]]}]"#,
        count,
        "[2]",
        "",
    );
    fails_on("POLYGON((0 0, 9 0 9 9, 0 9))", count, "a point here has 4 numbers");
    fails_on(&"GEOMETRYCOLLECTION(".repeat(1000), count, "nested more than 100 deep");
}

#[test]
fn mazes_of_other_courses() {
    let steps = |options: &str, ends: &str| {
        format!("bfs(route(load_grid(@, #{{ diagonals: false, {options} }}){ends})).steps")
    };
    gives("%%%%%\n%P  %\n% % %\n%  .%\n%%%%%", "astar(route(load_grid(@))).steps", "4", "");
    gives(
        "%%%%%\n%P.G%\n%o .% \n%%%%%",
        "let g = load_grid(@); [g.goal, g.find('.'), g.find(`G`)]",
        "[(), [[2, 1], [3, 2]], [[3, 1]]]",
        "",
    );
    gives("A  #\n## #\nB  #", &steps("", ""), "6", "");
    gives("A  B\n####", &steps("", ""), "3", "");
    gives("A\n## #\nB  #", &steps("", ""), "6", "");
    for text in [
        "1,1,1\n0,0,1\n1,1,1",
        "1 1 1\n0 0 1\n1 1 1",
        "My maze\n111\n001\n111\nEND",
        "1.0,1.0,1.0\n0.0,0.0,1.0\n1.0,1.0,1.0",
    ] {
        gives(text, &steps("walls: `0`", ", [0, 0], [0, 2]"), "6", "");
    }
    gives("oab\n|-,\n*de", &steps("walls: `|-`, start: 'o', goal: `*`", ""), "6", "");
    gives("G..\n##.\nE..", &steps("start: `G`, goal: `E`", ""), "6", "");
    let trees = "height 1\nwidth 3\nmap\n.T.";
    fails_on(trees, &steps("walls: `X`", ", [0, 0], [2, 0]"), "no cell is one of the `walls`");
    gives(trees, &steps("walls: ``", ", [0, 0], [2, 0]"), "2", "");
    fails_on("XOX\nS.G", "load_grid(@)", "line 1: 'X' means nothing");
    fails_on("about 0,1,0\n0,0,0", "load_grid(@)", "line 1: ");
    gives("A# \n B ", "load_grid(@).width", "3", "");
    fails_on("SXG", "load_grid(@)", "walls: \"X\"");
    fails_on("S.G", "load_grid(@, #{ goal: `E` })", "no cell is the goal, \"E\"");
    fails_on("S.G", "load_grid(@, #{ walls: `S`, start: `S` })", "can be only one of");
    fails_on("0,10\n10,0", "load_grid(@)", "line 1: \"10\" is not a cell");
}

#[test]
fn corners_may_be_cut() {
    let trip = "let trip = route(grid(`S#.\n#.#\n.#G`, #{ cut_corners: true }));";
    let code = "[astar(trip).steps, solve(trip).steps, bidirectional(trip).steps]";
    assert_eq!(eval(&format!("{trip} {code}")), "[2, 2, 2]");
    assert_eq!(eval("grid(`SG`) == grid(`SG`, #{ cut_corners: true })"), "false");
    fails(&format!("{trip} jps(trip)"), "without `cut_corners`");
    fails("grid(`SG`, #{ cut_corners: true, diagonals: false })", "would be ignored");
}

#[test]
fn a_tables_first_row_is_not_lost_in_silence() {
    let shape =
        |options: &str| format!("let t = load_table(@, #{{ {options} }}); [t.headers, t.len]");
    let named = shape("headers: [`city`, `h`]");
    fails_on("Ash 9\nElm 4\nOak 0", &shape(""), "line 1: the first row must name the columns");
    for text in [
        "Ash 9\nElm 4\nOak 0\nEND OF INPUT",
        "Ash,\nElm,4\nOak,0",
        "city,h\nAsh,9\nElm,4\nOak,0",
        r#"[["Ash", 9], ["Elm", 4], ["Oak", 0]]"#,
    ] {
        gives(text, &named, r#"[["city", "h"], 3]"#, "");
    }
    fails_on("name,km\nAsh,9", &named, "line 1: this could be a header");
    gives("method,\nbfs,20\nastar,21", &shape(""), r#"[["method", ""], 2]"#, "");
    gives("a,b\n1,2\nEND,", &shape(""), r#"[["a", "b"], 2]"#, "");
    fails_on("a,b\n,km\nx,1\ny,2", &shape(""), "line 2: this could be a second row of headers");
    gives("word\nbegin\nend", &shape(""), r#"[["word"], 2]"#, "");
    fails_on("city h\nOld Town 4\nOak 0", &shape(""), "each could be one cell or several");
    fails_on("Ash 9\n\nOld Town 4", &named, "line 3: this row has 3 cells");
    fails_on(r#"[{"a": 1}]"#, &named, "would be ignored");
}

#[test]
fn an_unclosed_quote_swallows_no_rows() {
    for text in ["a,b\n1,\"x\n2,y\n3,z", "a,b\n1,\"x\n2,\"y\"\n3,z", "a\n\"x\ny"] {
        fails_on(text, "load_table(@)", "line 2: a quote is not closed");
    }
    gives("a,b\n1,\"x\n\"\"y\"\"\"\n2,5\" nail", "load_table(@).len", "2", "");
}

#[test]
fn an_infinity_in_a_table_loads_back_as_a_number() {
    let code = "let t = table([`x`, `word`], [[1e308 * 9.0, `inf`], [-1e308 * 9.0, `sup`], [2, ()]]);
        [`.csv`, `.json`].map(|end| { save(t, @ + end); let back = load_table(@ + end); back == t && `${-back[0].x}` == `-inf` })";
    gives("", code, "[true, true]", "");
}
