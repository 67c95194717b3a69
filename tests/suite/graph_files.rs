//! The graph files that people have, and damaged copies of every kind of map.

use heurpad::Workbench;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{Folder, eval, fails};

#[track_caller]
fn loads_as(text: &str, graph: &str) {
    let folder = Folder::new();
    let code = format!(
        "let g = load_graph({}); assert(g == graph({graph}), `${{g.edges}}`); true",
        folder.write("g", text)
    );
    assert_eq!(Workbench::new().run(&code).map_err(|e| format!("{text}\n{e}")), Ok("true".into()));
}

#[test]
fn edge_lists_with_names() {
    for text in [
        "Brașov,Rîmnicu Vâlcea,12.5\nRîmnicu Vâlcea,L'Aquila,3\n",
        "from,to,cost\r\n\r\nBrașov, Rîmnicu Vâlcea, 12.5\r\n\"Rîmnicu Vâlcea\",L'Aquila,3,,",
        "Roads of Europe;;\nvon;nach;km\nBrașov;Rîmnicu Vâlcea;12,5\nRîmnicu Vâlcea;L'Aquila;3",
        "# roads\nBrașov\tRîmnicu\u{a0}Vâlcea\t12.5 # by day\nRîmnicu Vâlcea\tL'Aquila\t3",
        "id,Target,Distance (km),Source,road\n1,Rîmnicu Vâlcea,12.5,Brașov,E1\n2,L'Aquila,3,Rîmnicu Vâlcea,E2",
        "Brașov \"Rîmnicu Vâlcea\" 12,5\n\"Rîmnicu Vâlcea\" L'Aquila 3,0",
        "Brașov          Rîmnicu Vâlcea  12.5\nRîmnicu Vâlcea  L'Aquila        3",
        "[('Brașov', 'Rîmnicu Vâlcea', 12.5),\n ('Rîmnicu Vâlcea', \"L'Aquila\", 3)]",
    ] {
        loads_as(text, "[[`Brașov`, `Rîmnicu Vâlcea`, 12.5], [`Rîmnicu Vâlcea`, `L'Aquila`, 3]]");
    }
    loads_as("\"a,\"\"b\"\"\",C#\n007,Gate #3", "[[`a,\"b\"`, `C#`], [`007`, `Gate #3`]]");
    loads_as("a,b\nb,c", "[[`a`, `b`], [`b`, `c`]]");
    loads_as("Source,Target,Type\na,b,Directed", "[[`a`, `b`]], #{ directed: true }");
}

#[test]
fn edge_lists_with_numbers() {
    for text in ["1 2\n2 3", "u,v\n1,2\n2,3", "% note\n1\t2\n2.0\t3", "1 2 {}\n2 3 {}"] {
        loads_as(text, "[[1, 2], [2, 3]]");
    }
    for text in [
        "1 2 5\n2 3 0.5",
        "My graph\n1 2 5\n2 3 0,5",
        "1 2 {'weight': 5}\n2 3 {'c': 1, 'weight': 0.5}",
    ] {
        loads_as(text, "[[1, 2, 5], [2, 3, 0.5]]");
    }
}

#[test]
fn a_cost_in_json_is_found_or_asked_for() {
    let with = |field: &str| {
        format!(
            r#"{{"nodes": [{{"id": 1}}, {{"id": 2}}], "links": [{{"source": 1, "target": 2, {field}}}]}}"#
        )
    };
    loads_as(&with(r#""Length": 2.5, "lanes": 4"#), "[[1, 2, 2.5]]");
    loads_as(&with(r#""name": "E60""#), "[[1, 2]]");
    let folder = Folder::new();
    let path = folder.write("g.json", with(r#""toll": 3"#));
    fails(&format!("load_graph({path})"), "this edge has a number \"toll\", but no cost");
}

#[test]
fn dot_files() {
    loads_as(
        r#"/* roads */ strict Graph "my map" { rankdir=LR; node [shape=box]
           Iași -- "Târgu " + "Mureș" -- 3 [label="2.5"]; // both
           3:n -- Iași [weight=9] Iași -- 3 [label="E60", weight=1e-01] }"#,
        "[[`Iași`, `Târgu Mureș`, 2.5], [`Târgu Mureș`, 3, 2.5], [3, `Iași`, 0.1]]",
    );
    loads_as(
        "digraph { a -> {b c}; subgraph s { edge [cost=4] b -> c } c -> a [label=<<b>x</b>>] }",
        "[[`a`, `b`], [`a`, `c`], [`b`, `c`, 4], [`c`, `a`]], #{ directed: true }",
    );
    loads_as(
        r#"graph { 0 [pos="0,0!", label=A] 1 [pos="-3,4"] 0 -- 1 }"#,
        "[[0, 1]], #{ positions: [[0, 0, 0], [1, -3, 4]] }",
    );
}

#[test]
fn what_is_saved_as_dot_loads_back_equal() {
    let folder = Folder::new();
    let code = format!(
        r#"let names = [5, "5", -1, "1.0", "007", "node", "", " a b ", "a\"b\\", "\\l", "two\nlines", "é#//"];
        for trial in 0..40 {{
            let edges = []; let positions = [];
            for i in 0..12 {{ edges.push([choice(names), choice(names), random() * 10.0 ** random_int(-9, 9)]); }}
            for name in names {{ if random() < 0.5 {{ positions.push([name, random() - 0.5, random()]); }} }}
            let g = graph(edges, #{{ directed: trial % 2 == 0, positions: positions }});
            save(g, {file:?});
            assert_eq(load_graph({file:?}), g);
        }}
        true"#,
        file = folder.path("g.dot")
    );
    assert_eq!(eval(&code), "true");
}

const ARCS: &str = "c roads\np sp 4 4\nc arcs\na 1 2 1\na 2 3 1\na 1 3 5\na 1 3 9\n";

#[test]
fn dimacs_coordinates_are_no_heuristic_unless_they_are_in_the_costs_units() {
    let folder = Folder::new();
    let code = format!(
        "let g = load_graph({}); let run = astar(route(g, 1, 3));
         [g.vertices.len, g.position(2), run.heuristic, run.cost, astar(route(g, 3, 1)).status]",
        folder.write("r.gr", ARCS)
    );
    assert_eq!(eval(&code), r#"[4, (), "zero", 2, "unsolvable"]"#);
    folder.write("r.co", "p aux sp co 4\nv 1 0 0\nv 2 0 900\nv 3 1 0\nv 4 7 7");
    assert_eq!(eval(&code), r#"[4, [0.0, 900.0], "zero", 2, "unsolvable"]"#);
    folder.write("r.co", "p aux sp co 4\nv 1 0 0\nv 2 1 0\nv 3 2 0\nv 4 7 7");
    assert_eq!(eval(&code), r#"[4, [1.0, 0.0], "straight_line", 2, "unsolvable"]"#);
    folder.write("r.co", "p aux sp co 4\nv 1 0 0");
    fails(&code, "r.co, line 1: this line announces 4 positions, but there are 1");
    loads_as("p edge 3 2\ne 1 2\ne 2 3", "[[1, 2], [2, 3]]");
}

#[test]
fn nothing_is_dropped_or_guessed() {
    let folder = Folder::new();
    let members = |from: u32| (from..from + 2000).map(|v| format!("{v} ")).collect::<String>();
    for (text, message) in [
        ("a,b,14o\nc,d,2\nd,e,3", "line 1: \"14o\" is not a number"),
        ("a,b,far\nb,c,2\nc,d,3", "line 1: \"far\" is not a number"),
        ("a,b\nb,c,2\nc,d,3", "line 1: \"a b\" has no cost"),
        ("a b 1\nNew York b 2\nc d 3\nd e 4", "line 2: \"New York b 2\" has 4 cells"),
        ("a;b;1,250\nb;c;3", "could mean 1.250 or 1250"),
        ("a;b;1.250\nb;c;0,5", "could mean 1,250 or 1250"),
        ("1 -> 2\n2 -> 3", "line 1: \"1 -> 2\" has an arrow"),
        ("1 - 2\n2 - 3", "has an arrow"),
        ("a -- b, 5\nb -- c, 3", "has an arrow"),
        ("a,b,1\nb,c,-2", "line 2: the edge from b to c costs -2"),
        ("a,b,1\n\"b,c,2\nc,d,3", "line 2: a quote is not closed"),
        ("from,to,km,minutes\na,b,1,2", "which of the columns"),
        ("4 3\n1 2\n2 3\n3 4", "the numbers of vertices and edges"),
        ("from,cost\na,1", "the options `from` and `to`"),
        ("from,to\n", "there is no graph here"),
        (&ARCS.replace("4 4", "4 5"), "line 2: this line announces 5 edges, but there are 4"),
        (&ARCS.replace("4 4", "1000000000 4"), "announces 1000000000 vertices"),
        (&ARCS.replace("a 2 3", "a 2 5"), "line 5: there is no vertex 5"),
        ("graph {\na -> b }", "line 2: the edges of a `graph` are --"),
        ("graph { a -- b [label=\"75 km\"] }", "\"75 km\" is not a number"),
        ("graph { a -- b", "expected }"),
        ("graph { heurpad_format = 2 }", "a newer heurpad"),
        (&format!("graph {}", "{".repeat(100_000)), "nested more than 100 deep"),
        (&format!("graph {{ {{{}}} -- {{{}}} }}", members(0), members(2000)), "too many edges"),
    ] {
        fails(&format!("load_graph({})", folder.write("bad", text)), message);
    }
}

#[test]
fn no_damage_makes_a_loader_panic() {
    let samples = [
        ARCS,
        "from,to,cost\n\"é a\",b,1\nb,c,2.5\n",
        "1 2 {'weight': 5}\n2 3 {}\n",
        "digraph g { a -> {b \"c\"} [weight=1e-3]; a [pos=\"1,2\"] /* x */ }",
        "start 0,1\ngoal 8,1.5\npolygon 1,0 3,0 2,2.5 2,1\npolygon 2,-1 6,-1 6,4\n",
        "2\n3\n1 0\n3 0\n2 2.5\n3\n5 -1\n6 -1\n6 4\n0 1\n8 1\n",
        "POLYGON((0 0,9 0,9 9,0 9),(1 1,8 1,8 8))\nMULTIPOINT(3 2,7 5)\n",
        r#"{"start":[0,1],"goal":[4,1],"obstacles":[[[1,0],[3,0],[2,2]]]}"#,
        r#"{"type":"Polygon","coordinates":[[[1,0],[3,0],[2,2]]]}"#,
        "S..#\n.#..\n...G\n",
        "type octile\nheight 2\nwidth 2\nmap\n.W\nT.\n",
        "version 1\n0 a.map 4 3 0 1 3 2 3.41421\n",
    ];
    let pieces: Vec<&str> = "0|1|-|.|,|;| |\t|\n|\"|'|#|(|)|[|]|{|}|<|\\|é|−|e300|e-320|9223372036854775807|-9223372036854775808".split('|').collect();
    let (folder, mut workbench) = (Folder::new(), Workbench::new());
    let mut loaded = 0;
    for seed in 0..4000 {
        let rng = &mut Rng::seed_from_u64(seed);
        let mut text: Vec<char> = samples.choose(rng).unwrap().chars().collect();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..=text.len());
            let end = text.len().min(at + [0, 0, 1, 2, 20].choose(rng).unwrap());
            text.splice(at..end, pieces.choose(rng).unwrap().chars());
        }
        let file = folder.write("damaged", String::from_iter(text));
        for code in [
            "astar(route(load_graph(@)))",
            "astar(route(load_scene(@)))",
            "jps(route(load_grid(@)))",
            "load_scenarios(@)",
        ] {
            loaded += u32::from(workbench.run(&code.replace('@', &file)).is_ok());
        }
    }
    assert!(loaded > 300, "{loaded}");
}
