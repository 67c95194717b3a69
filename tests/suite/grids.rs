//! Grids, their files, and jump point search.

use heurpad::Workbench;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use crate::support::{Folder, eval, fails, in_repository};

type Cell = [i64; 2];

/// The least cost between two cells, by petgraph, with the rules of movement written out again.
fn cheapest_on(rows: &[Vec<u8>], diagonals: bool) -> impl Fn(Cell, Cell) -> Option<f64> {
    let mark = |x: i64, y: i64| rows.get(y as usize).and_then(|row| row.get(x as usize)).copied();
    let (width, height) = (rows[0].len() as i64, rows.len() as i64);
    let vertex = move |[x, y]: Cell| NodeIndex::new((y * width + x) as usize);
    let mut graph = DiGraph::<(), f64>::new();
    for _ in 0..width * height {
        graph.add_node(());
    }
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        let open = |dx, dy| [Some(b'.'), mark(x, y)].contains(&mark(x + dx, y + dy));
        for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
            if (diagonals || dx * dy == 0) && open(dx, dy) && open(dx, 0) && open(0, dy) {
                let length = ((dx * dx + dy * dy) as f64).sqrt();
                graph.add_edge(vertex([x, y]), vertex([x + dx, y + dy]), length);
            }
        }
    }
    move |from, to| {
        let costs = dijkstra(&graph, vertex(from), Some(vertex(to)), |edge| *edge.weight());
        costs.get(&vertex(to)).copied()
    }
}

#[test]
fn jps_and_astar_find_the_cheapest_path_on_random_grids() {
    let mut workbench = Workbench::new();
    let is_walk = "fn is_walk(trip, run) {
        let steps = run.path.extract(1).zip(run.moves, |state, label| [state, label]);
        let at = trip.start;
        for step in steps {
            if !(step in successors(trip, at).map(|s| [s.state, s.label])) { return false; }
            at = step[0];
        }
        at == trip.goal && run.path[0] == trip.start
    }";
    workbench.run(is_walk).unwrap();
    let (mut solved, mut cut_off) = (0, 0);
    for seed in 0..600 {
        let rng = &mut Rng::seed_from_u64(seed);
        // Some rows and columns are longer than a word of bits.
        let [width, height] =
            [(); 2].map(|()| if rng.random_bool(0.2) { 140 } else { rng.random_range(1..14) });
        let (walls, water) =
            (rng.random_range(0.0..0.7_f64).powi(2), f64::from(seed % 3 == 0) * 0.4);
        let mut mark = || {
            if rng.random_bool(walls) {
                b'@'
            } else if rng.random_bool(water) {
                b'W'
            } else {
                b'.'
            }
        };
        let rows: Vec<Vec<u8>> =
            (0..height).map(|_| (0..width).map(|_| mark()).collect()).collect();
        let (text, diagonals) = (String::from_utf8(rows.join(&b'\n')).unwrap(), seed % 2 == 0);
        let map = format!(
            "let map = grid(`height {height}\nwidth {width}\nmap\n{text}`, #{{ diagonals: {diagonals} }});"
        );
        workbench.run(&map).unwrap();
        let cheapest = cheapest_on(&rows, diagonals);
        for _ in 0..6 {
            let [from, to] =
                [(); 2].map(|()| [rng.random_range(0..width), rng.random_range(0..height)]);
            if [from, to].iter().any(|&[x, y]| rows[y as usize][x as usize] == b'@') {
                continue;
            }
            let code = format!(
                "let trip = route(map, {from:?}, {to:?}); let run = jps(trip); let plain = astar(trip);
                 assert(run.status == plain.status && `${{run.cost}}` == `${{plain.cost}}` && plain.reopened == 0);
                 assert(!run.solved || is_walk(trip, run));
                 run.cost ?? run.status"
            );
            let found = workbench.run(&code).unwrap_or_else(|error| panic!("{map}\n{error}"));
            match cheapest(from, to) {
                Some(cost) => {
                    assert!((found.parse::<f64>().unwrap() - cost).abs() < 1e-8, "{map}{code}");
                    solved += 1;
                }
                None => {
                    assert_eq!(found, "unsolvable", "{map}{code}");
                    cut_off += 1;
                }
            }
        }
    }
    assert!(solved > 1000 && cut_off > 100, "{solved} {cut_off}");
}

const MAZE: &str = r#"let trip = route(grid("S..#.\n.#...\n...#G"));"#;

#[test]
fn every_search_works_on_a_grid() {
    let checks = "
        let own = |c, goal| max(abs(c[0] - goal[0]), abs(c[1] - goal[1]));
        for run in [ucs(trip), solve(trip), ida_star(trip), astar(trip, straight_line), astar(trip, own), jps(trip, own)] {
            assert_eq(run.cost, 6);
        }
        assert_eq([bfs(trip).steps, iddfs(trip).steps], [6, 6]);
        assert(dfs(trip).solved && greedy(trip).solved && jps(trip, #{ weight: 3 }).solved);
        [jps(trip, #{ max_nodes: 1 }).status, jps(trip).algorithm, jps(trip).heuristic]";
    assert_eq!(eval(&format!("{MAZE}{checks}")), r#"["limit", "jps", "octile"]"#);
    fails(&format!("{MAZE} jps(trip, #{{ max_steps: 3 }})"), "would ignore the option `max_steps`");
    fails("jps(route(graph([[0, 1]])))", "jps needs a route on a grid");
}

/// A grid's graph has the same order of successors, and none of the grid's short cuts.
#[test]
fn the_counts_on_a_grid_are_those_on_its_graph() {
    let code = r##"
        for trial in 0..40 {
            let text = "";
            for i in 0..144 { text += if i % 143 != 0 && random() < 0.2 { "#" } else { "." }; if i % 12 == 11 { text += "\n"; } }
            let trip = route(grid(text, #{ diagonals: trial % 2 == 0 }), [0, 0], [11, 11]);
            let edges = [[144, 0], [144, 143]];
            let marks = text.split("\n");
            for i in 0..144 {
                if marks[i / 12][i % 12] == '#' { continue; }
                for s in successors(trip, [i % 12, i / 12]) {
                    edges.push([i, s.state[1] * 12 + s.state[0], ceiling(s.cost * 2.0 ** 36) / 2.0 ** 36]);
                }
            }
            let same = route(graph(edges, #{ directed: true }), 0, 143);
            let counts = |run| [run.status, run.steps, run.expanded, run.generated, run.reached];
            assert_eq(counts.call(ucs(trip)), counts.call(ucs(same)));
            assert_eq(counts.call(greedy(trip, |c| 11 - c[1])), counts.call(greedy(same, |v| 11 - v / 12)));
        }
        true"##;
    assert_eq!(eval(code), "true");
}

#[test]
fn a_result_prints_its_path_on_the_grid() {
    assert!(eval(&format!("{MAZE} jps(trip)")).ends_with("\nS**#.\n.#***\n...#G"));
    assert_eq!(eval(r#"grid("S 1\n0@G")"#), "S.#\n.#G");
}

#[test]
fn moves_come_in_reading_order_and_cut_no_corners() {
    let labels =
        |text: &str| eval(&format!("successors(route(grid({text:?})), [1, 1]).map(|s| s.label)"));
    assert_eq!(
        labels("...\n.S.\n..G"),
        r#"["up-left", "up", "up-right", "left", "right", "down-left", "down", "down-right"]"#
    );
    assert_eq!(labels(".#.\n.S#\n..G"), r#"["left", "down-left", "down"]"#);
    let diagonal = r#"let trip = route(grid("S.\n.G"));
        [astar(trip).cost, successors(trip, [0, 0])[2].cost, octile([0, 0], [1, 1])].all(|x| x == sqrt(2))"#;
    assert_eq!(eval(diagonal), "true");
}

#[test]
fn the_standard_heuristic_never_overestimates() {
    let mut workbench = Workbench::new();
    let code = "[true, false].map(|d| astar(route(grid(`SG`, #{ diagonals: d }))).heuristic)";
    assert_eq!(workbench.run(code).unwrap(), r#"["octile", "manhattan"]"#);
    assert!(workbench.take_notes().is_empty());
    workbench.run("astar(route(grid(`SG`)), manhattan)").unwrap();
    assert!(workbench.take_notes()[0].contains("manhattan overestimates"));
    assert_eq!(eval("[manhattan([0, 5], [3, 1]), octile([0, 5], [0, 1])]"), "[7, 4]");
}

#[test]
fn equal_paths_tie_exactly_so_an_open_grid_is_crossed_directly() {
    let code = r#"let row = ""; row.pad(300, '.'); let text = ""; for y in 0..200 { text += row + "\n"; }
        astar(route(grid(text), [0, 0], [299, 199])).expanded"#;
    assert_eq!(eval(code), "299");
}

#[test]
fn mazes_load_as_people_save_them() {
    let folder = Folder::new();
    for text in [
        "#.#\n...\n#.#",
        "\u{feff}# #\r\n\r\n   \r\n#\u{a0}#\r\n",
        "A small maze\n\n@ %\n...\n1.1\n     ",
        "1,0,1\n0,0,0\n1,0,1",
        "1 0 1\n0 0 0\n1 0 1",
        "# . #\n. . .\n# . #",
        "#.# \n... \n#.# ",
        "\n    #.#\n    ...  \n    #.#\n    ",
        "#.#\n   \n#.#",
        "#.#\n . \n#.#",
        "[[1, 0, 1],\n [0, 0, 0],\n [1, 0, 1]]",
        "# a map\nTYPE octile\nWidth 3\nHeight 3\nMAP\nT.@\n\nGS.\no.T",
    ] {
        assert_eq!(
            eval(&format!("load_grid({})", folder.write("maze.txt", text))),
            "#.#\n...\n#.#",
            "{text}"
        );
    }
}

#[test]
fn what_is_saved_loads_back_equal() {
    let folder = Folder::new();
    let (maze, lake) = ("grid(`#S\nG.`)", "grid(`height 1\nwidth 3\nmap\n.WT`)");
    for (grid, good, bad) in [(maze, "a.txt", "a.map"), (lake, "b.map", "b.txt")] {
        let file = folder.path(good);
        assert_eq!(eval(&format!("save({grid}, {file:?}); load_grid({file:?}) == {grid}")), "true");
        fails(&format!("save({grid}, {:?})", folder.path(bad)), "save this grid as");
    }
}

#[test]
fn scenarios_load_with_either_decimal_mark() {
    let folder = Folder::new();
    for text in [
        "version 1\n\n0\tmy maps/a.map\t4\t3\t0\t1\t3\t2\t3.41421\n",
        "version 1.0\n0;a.map;4;3;0;1;3;2;3,41421",
    ] {
        let loaded = eval(&format!("to_json(load_scenarios({}))", folder.write("a.scen", text)));
        assert_eq!(loaded, r#"[{"goal":[3,2],"optimal":3.41421,"start":[0,1]}]"#);
    }
}

#[test]
fn errors_say_what_is_wrong_and_where() {
    let folder = Folder::new();
    for (loader, text, message) in [
        ("load_grid", "S..\n.#\n..G", "line 2: this row has 2 cells, but the first has 3"),
        ("load_grid", "XXXXX\nS...G", "line 1: 'X' means nothing in a maze"),
        ("load_grid", "S.\n.S", "line 2: there is a second start"),
        ("load_grid", "\n\n", "there is no grid here"),
        ("load_grid", &".".repeat(70_000), "at most 65535"),
        (
            "load_grid",
            "height 1000000000\nwidth 2\nmap\n..",
            "line 1: this line announces 1000000000 rows",
        ),
        ("load_grid", "height 1\nwidth 3\nmap\n..", "line 2: this line announces 3 columns"),
        ("load_scenarios", "version 1\n0 a.map 4 3 0 1 3 2", "line 2: a scenario is"),
        ("load_scenarios", "version 1\n0 a.map 4 3 0 1 3 3 5", "[3, 3] is off a map of 4 by 3"),
    ] {
        fails(&format!("{loader}({})", folder.write("bad.txt", text)), message);
    }
    fails("route(grid(`S#G`), [1, 0])", "the start [1, 0] is a wall");
    fails("route(grid(`S#G`), [0, 0], [0, 2])", "the goal [0, 2] is off the grid");
    fails("route(grid(`S#G`), [0.5, 0])", "in whole numbers");
    fails("route(grid(`S..`))", "this grid has no goal");
}

const TERRAIN: &str =
    r#"let map = grid("ffAgg\nfwwwg\nrrrrB", #{ costs: #{ f: 3, g: 2, w: 9, r: 0.5 } });"#;

#[test]
fn a_step_costs_what_the_cell_that_it_enters_does() {
    let code = "let trip = route(map);
        for run in [astar(trip), ucs(trip), solve(trip), ida_star(trip), bidirectional(trip), astar(trip, straight_line)] {
            assert_eq(run.cost, 3 + 2 * sqrt(2));
        }
        assert_eq(successors(trip, [4, 1]).map(|step| step.cost), [2 * sqrt(2), 2, 9, sqrt(2) / 2, 1]);
        assert(verify(trip, astar(trip).moves).optimal);
        [ucs(route(map, [0, 0], [0, 2])).cost, ucs(route(map, [0, 2], [0, 0])).cost]";
    assert_eq!(eval(&format!("{TERRAIN} {code}")), "[3.5, 6]");
    assert!(eval(&format!("{TERRAIN} astar(route(map))")).ends_with("\nffS*g\nfwww*\nrrrrG"));
    assert_eq!(eval("ucs(route(grid(`S19G`, #{ costs: #{ \"1\": 1, \"9\": 9 } }))).cost"), "11");
    assert_eq!(
        eval("let g = grid(`SGGg`, #{ costs: #{ G: 2, g: 3 } }); [g.start, g.goal]"),
        "[[0, 0], ()]"
    );
    fails(&format!("{TERRAIN} jps(route(map))"), "`costs`");
    fails("grid(`S.G`, #{ costs: #{ forest: 2 } })", "a map from single characters to numbers");
    fails("grid(`S.G`, #{ costs: #{ f: -1 } })", "a map from single characters to numbers");
    fails("grid(`SXG`, #{ walls: `X`, costs: #{ X: 2 } })", "can have no cost");
}

#[test]
fn terrain_is_saved_drawn_and_known_to_journals() {
    let folder = Folder::new();
    let code = r#"
        let odd = grid("é, #\nS#,G", #{ walls: ",", costs: #{ "é": 0, "\x23": 4 }, cut_corners: true });
        for g in [map, odd] { save(g, "g.txt"); assert_eq(load_grid("g.txt"), g); }
        let dearer = grid("ffAgg\nfwwwg\nrrrrB", #{ costs: #{ f: 3, g: 2, w: 8, r: 0.5 } });
        assert(dearer != map && to_json(dearer) != to_json(map));
        let run = astar(route(map), #{ trace: true });
        save(run, "run.svg"); save(run, "run.html"); save(map, "g.map");"#;
    let ran = folder.run(&["-e", &format!("{TERRAIN}{code}")]);
    assert!(ran.err.contains("a .map file has no costs"), "{}", ran.err);
    assert!(["run.svg", "run.html"].iter().all(|name| folder.read(name).contains("w costs 9")));
}

#[test]
fn a_stored_grid_opens() {
    let file = in_repository("tests/stored/grid-1.txt");
    let made = r#"grid("Sf#\nrrG", #{ diagonals: false, costs: #{ f: 4, r: 0.5 } })"#;
    assert_eq!(eval(&format!("load_grid({file:?}) == {made}")), "true");
}
