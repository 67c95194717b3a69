//! Scenes: the hard cases, the errors and the files.

use crate::support::{Folder, eval, fails, in_repository};

const R: &str = "fn r(a, b, c, d) { [[a, b], [c, b], [c, d], [a, d]] }";

fn trip(obstacles: &str, ends: &str) -> String {
    format!("{R} let trip = route(scene([{obstacles}]), {ends});")
}

#[track_caller]
fn check(obstacles: &str, ends: &str, length: f64, jumps: u32) {
    let trip = trip(obstacles, ends);
    for search in ["astar", "ucs", "ida_star"] {
        let found: f64 = eval(&format!("{trip} {search}(trip).cost")).parse().unwrap();
        assert!((found / length - 1.0).abs() < 1e-6, "{search} found {found}");
    }
    assert_eq!(
        eval(&format!("{trip} [bfs(trip).steps, iddfs(trip).steps]")),
        format!("[{jumps}, {jumps}]")
    );
}

#[test]
fn edges_and_corners_may_be_touched_and_seams_are_solid() {
    check("r(0, 0, 2, 2)", "[0, 1], [4, 1]", 5.236068, 3);
    check("r(1, -2, 3, 0), r(1, 0, 3, 2)", "[0, 0], [4, 0]", 6.472136, 3);
    check("r(-3, -1, 3, 1), r(-1, -3, 1, 3)", "[-2, 2], [2, -2]", 9.656854, 5);
    check("r(1, 1, 3, 3)", "[0, 0], [4, 4]", 6.324555, 2);
    check("r(1, 0, 3, 2)", "[0, 0], [4, 0]", 4.0, 1);
    check("r(0, 0, 2, 2), r(2, 2, 4, 4)", "[1, 3], [3, 1]", 2.828427, 1);
    check("", "[0, 0], [3, 4]", 5.0, 1);
}

#[test]
fn scale_changes_nothing() {
    for e in [-250, -40, -6, 9, 40, 250] {
        let ends = format!("[0, 2e{e}], [4e{e}, 2e{e}]");
        check(&format!("r(1e{e}, 1e{e}, 3e{e}, 3e{e})"), &ends, 4.828427 * 10_f64.powi(e), 3);
    }
    // A gap of one unit in the last place is a gap, and an overlap of as little is none.
    check("r(1, -9, 3, 1), r(1, 1.0000000000000002, 3, 9)", "[0, 1], [4, 1]", 4.0, 1);
    check("r(1, -2, 3, 1.0000000000000002), r(1, 1, 3, 4)", "[0, 1], [4, 1]", 8.324555, 3);
    check("r(1, 1, 3, 3)", "[-1e12, 2], [1e12, 2]", 2e12, 3);
}

#[test]
fn a_ring_may_be_written_in_any_way() {
    for ring in [
        "[[1, 1], [1, 3], [3, 3], [3, 1]]",
        "[[1, 1], [3, 1], [3, 3], [1, 3], [1, 1]]",
        "[[1, 1], [1, 1], [2, 1], [3, 1], [3, 3], [3, 3], [2, 3], [1, 3]]",
    ] {
        check(ring, "[0, 2], [4, 2]", 4.828427, 3);
    }
}

#[test]
fn walls_and_holes_shut_a_point_in() {
    let walls = "r(-3, -3, 3, -2), r(-3, 2, 3, 3), r(-3, -3, -2, 3), r(2, -3, 3, 3)";
    for obstacles in [walls, "[r(-3, -3, 3, 3), r(-2, -2, 2, 2)]"] {
        let searches = "[bfs, dfs, ucs, iddfs, greedy, astar, ida_star]";
        let code = format!("{searches}.all(|f| f.call(trip).status == `unsolvable`)");
        assert_eq!(eval(&[trip(obstacles, "[0, 0], [5, 0]"), code].concat()), "true");
        check(obstacles, "[-1, 0], [1, 0]", 2.0, 1);
    }
}

#[test]
fn errors_name_the_obstacle() {
    let square = "r(0, 0, 2, 2)";
    for (obstacles, ends, message) in [
        ("r(5, 5, 6, 6), r(0, 0, 2, 2)", "[1, 1], [4, 1]", "the start [1, 1] is inside obstacle 2"),
        (
            "r(0, 0, 2, 2), r(2, 0, 4, 2)",
            "[0, 1], [2, 1]",
            "goal [2, 1] is inside the seam of obstacles 1 and 2",
        ),
        (square, "[0, 0], [0.0 / 0.0, 1]", "the goal has a coordinate that is not finite"),
        (square, "[0, 0], [1e200, 1]", "too far in size"),
        (square, "[0, 0], 7", "a point is [x, y]"),
        (square, "[0, 0]", "this scene has no goal"),
    ] {
        fails(&trip(obstacles, ends), message);
    }
    for (obstacle, message) in [
        ("[[0, 0], [2, 2], [2, 0], [0, 2]]", "obstacle 2, which begins at [0, 0], crosses itself"),
        ("[[0, 0], [1, 1], [2, 2], [2, 0], [1, 1], [0, 2]]", "crosses itself"),
        ("[[0, 5], [3, -4], [-5, 2], [5, 2], [-3, -4]]", "crosses itself"),
        ("r(0, 0, 1, 1) + r(0, 0, 1, 1)", "crosses itself"),
        ("[[0, 0], [1, 1], [2, 2]]", "has no area"),
        ("[]", "obstacle 2 has no area"),
        ("[[0, 0], [1, 0], [1.0 / 0.0, 1]]", "not finite: [inf, 1]"),
        ("[r(0, 0, 3, 3), r(4, 4, 5, 5)]", "a hole that reaches outside"),
        ("[r(0, 0, 9, 9), r(1, 1, 8, 8), r(2, 2, 3, 3)]", "into another hole"),
        ("[[0, 0], [1], [2, 2]]", "an obstacle is an array of corners"),
    ] {
        fails(&format!("{R} scene([{square}, {obstacle}])"), message);
    }
}

#[test]
fn scripts_meet_states_as_points() {
    let trip = trip("r(1, 1, 3, 3)", "[0, 2], [4, 2]");
    let checks = "
        assert_eq(successors(trip, [0, 2]).map(|step| step.state), [[1, 1], [1, 3]]);
        assert_eq(successors(trip, [3, 3]).map(|step| step.state), [[3, 1], [1, 3], [4, 2]]);
        let crow = |p, goal| sqrt((p[0] - goal[0]) ** 2 + (p[1] - goal[1]) ** 2);
        assert_eq(astar(trip, crow).path, astar(trip).path);
        assert_eq(astar(trip, #{ max_steps: 2 }).status, `limit`);
        assert(steepest_descent(trip).solved);
        let still = route(scene([r(1, 1, 3, 3)]), [0, 2], [0, 2]);
        [astar(still).steps, astar(route(visibility_graph(still))).cost]";
    assert_eq!(eval(&format!("{trip}{checks}")), "[0, 0]");
    fails(&format!("{trip} successors(trip, [9, 9])"), "a corner, the start or the goal");
    fails(&format!("{trip} astar(trip, manhattan)"), "try `straight_line`");
    fails("visibility_graph(route(grid(`SG`)))", "needs a route in a scene");
}

#[test]
fn every_format_gives_the_same_scene() {
    let folder = Folder::new();
    let (a, b) = ("[[1,0],[3,0],[2,2.5]]", "[[5,-1],[6,-1],[6,4]]");
    let feature = |kind: &str, coordinates: &str, name: &str| {
        format!(
            r#"{{"type":"Feature","properties":{{"name":"{name}"}},"geometry":{{"type":"{kind}","coordinates":{coordinates}}}}}"#
        )
    };
    let features = [
        feature("Point", "[8,1.5,100]", "Goal"),
        feature("MultiPolygon", &format!("[[{a}],[{b}]]"), "rocks"),
        feature("Point", "[0,1]", "start"),
    ];
    for text in [
        &format!(r#"{{"start":[0,1],"goal":{{"x":8,"y":1.5}},"polygons":[{a},{b}]}}"#),
        &format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(",")),
        "POLYGON ((1 0, 3 0, 2 2.5))\npolygon z((5 -1 0,6 -1 0,6 4 0))\nPOINT (0 1)\nPOINT(8 1.5)",
        "WKT\nSRID=0;GEOMETRYCOLLECTION(MULTIPOLYGON(((1 0,3 0,2 2.5)),((5 -1,6 -1,6 4))),MULTIPOINT(0 1,(8 1.5)))",
        "start 0,1\ngoal 8,1.5\npolygon 1,0 3,0 2,2.5\npolygon 5,-1 6,-1 6,4",
        "My scene\r\n\r\nPolygon 1: (1, 0) (3, 0) (2, 2.5) # cone\r\nPOLYGON (5 -1, 6 -1, 6 4)\r\nGoal:\r\n8 1.5\r\nStart: 0 1",
        "start;0;1\ngoal;8;1,5\npolygon;1;0;3;0;2;2,5\npolygon;5;-1;6;-1;6;4",
        "2\n1,0 3,0 2,2.5\n5,-1 6,-1 6,4\n0,1\n8,1.5\n",
        "2\n3\n1 0\n3 0\n2 2.5\n3\n5 -1\n6 -1\n6 4\n0 1\n8 1.5\n",
        "2\n3\n1\t0\n3\t0\n2\t2,5\n3\n5\t-1\n6\t-1\n6\t4\n0\t1\n8\t1,5\n",
    ] {
        let code = format!(
            "let s = load_scene({}); assert_eq([s.obstacles, s.start, s.goal], [[{a}, {b}], [0, 1], [8, 1.5]]);
             save(s, {saved:?}); load_scene({saved:?}) == s",
            folder.write("scene.txt", text),
            saved = folder.path("saved.json"),
        );
        assert_eq!(eval(&code), "true", "{text}");
    }
}

#[test]
fn holes_are_read_and_saved() {
    let folder = Folder::new();
    let file = folder.write("ring.wkt", "POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,8 1,8 8,1 1))");
    let saved = folder.path("ring.json");
    let code = format!(
        "save(load_scene({file}), {saved:?}); astar(route(load_scene({saved:?}), [3, 2], [7, 5])).cost"
    );
    assert_eq!(eval(&code), "5");
}

#[test]
fn a_bad_file_is_blamed_by_line() {
    let folder = Folder::new();
    for (text, message) in [
        (
            "start 0,0\n\npolygon 0,0 2,2 2,0 0,2",
            "line 3: obstacle 1, which begins at [0, 0], crosses",
        ),
        ("3\n0,0 1,0 1,1\n", "line 1: this line announces 3 obstacles, but there are 1"),
        ("1\n4\n0 0\n1 0\n1 1\n", "line 2: this line announces 4 corners, but there are 3"),
        ("1\n3\n0 0\n1 0\n1 1\n0 1\n", "announces 3 corners, but there are 4"),
        ("1000000000000\n1000000000000\n0 0\n", "announces 1000000000000 corners"),
        ("polygon 0,0 1,0 1", "has an x without its y"),
        ("polygon 0,0 1,0 1,nan", "\"nan\" is not a finite number"),
        ("polygon 0 0 1,5 0 1 1,5", "decimal marks or separators"),
        ("start 0,0\nstart 1,1", "line 2: there is a second start"),
        ("POLYGON((0 0,1 0,1 1))\nLINESTRING(0 0,1 1)", "line 2: expected POLYGON"),
        ("POLYGON((0 0,1 0,\n1 1", "line 2: the text ends inside"),
        (r#"{"type": "LineString", "coordinates": []}"#, "not \"LineString\""),
        (r#"{"obstacles": [[[0, 0], [1, "a"]]]}"#, "obstacle 1: "),
        (r#"{"heurpad_format": 2}"#, "a newer heurpad"),
        ("", "there is no scene here"),
    ] {
        fails(&format!("load_scene({})", folder.write("bad.txt", text)), message);
    }
}

#[test]
fn the_navigation_script_takes_a_scene_and_its_graph_alike() {
    let (folder, script) = (Folder::new(), in_repository("scripts/navigation.rhai"));
    let yard = in_repository("data/yard.txt");
    eval(&format!(
        "save(visibility_graph(route(load_scene({yard:?}))), {:?})",
        folder.path("graph.txt")
    ));
    let shortest = |args: &[&str]| {
        let out = folder.run(&[&[script.to_str().unwrap()], args].concat()).out;
        let row = out.lines().find(|line| line.starts_with("uniform cost")).unwrap();
        row.split_whitespace().skip(2).take(2).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(shortest(&[yard.to_str().unwrap()]), shortest(&["graph.txt"]));
    assert_eq!(shortest(&[yard.to_str().unwrap(), "0,0", "0,5"]), "1 5");
}
