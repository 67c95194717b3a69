//! No loader guesses. What a file settles is read in silence, and what it leaves open is an error
//! that shows both readings and says how to choose.

use heurpad::Workbench;

use crate::support::{Folder, eval, eval_on, gives};

/// Each case is a file, code in which `@` stands for its path, and the value. A value that begins with
/// `!` is a part of the error. No case may give a note.
#[track_caller]
pub(crate) fn cases<T: AsRef<[u8]>>(cases: &[(T, &str, &str)]) {
    let (folder, mut workbench, mut wrong) = (Folder::new(), Workbench::new(), Vec::new());
    for (text, code, expected) in cases {
        let found = workbench.run(&code.replace('@', &folder.write("in.txt", text)));
        let is_right = match (&found, expected.strip_prefix('!')) {
            (Ok(value), None) => value == expected,
            (Err(error), Some(part)) => {
                error.to_string().lines().any(|line| line.contains(part) && !line.contains(" | "))
            }
            _ => false,
        };
        if !workbench.take_notes().is_empty() || !is_right {
            let (text, found) =
                (String::from_utf8_lossy(text.as_ref()), found.unwrap_or_else(|e| e.to_string()));
            wrong.push(format!("{text}\nexpected {expected}\nfound {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

fn cost(options: &str, ends: &str) -> String {
    format!("let run = ucs(route(load_graph(@, #{{ {options} }}), {ends})); run.cost ?? run.status")
}

const EDGES: &str = "load_graph(@).edges";
const VERTICES: &str = "load_graph(@).vertices";

#[test]
fn other_forms_that_pandas_writes_are_refused_by_name() {
    let printed = "  source target  weight\n0      a      b       2\n1      b      c       3\n";
    let point = "name,geometry\nx,0101000000000000000000F03F000000000000F03F\n";
    cases(&[
        (printed, EDGES, "!a table as pandas prints it"),
        (point, "load_scene(@)", "!this is WKB"),
    ]);
}

#[test]
fn columns_that_say_which_way_an_edge_goes() {
    let roads = "id,source,target,cost,reverse_cost\n1,1,2,4,-1\n2,2,3,4,-1\n3,3,1,3,-1";
    let mixed = "source,target,cost,reverse_cost,length\n1,2,-1,7,100\n2,3,4,5,200\n3,4,-1,-1,9";
    let streets = "u,v,key,oneway,length\n1,2,0,True,5\n2,3,0,False,2";
    cases(&[
        (roads, &cost("", "1, 3"), "8"),
        (roads, &cost("directed: false", "1, 3"), "3"),
        (mixed, EDGES, "[[2, 1, 7], [2, 3, 4], [3, 2, 5]]"),
        (mixed, VERTICES, "[1, 2, 3, 4]"),
        (mixed, &cost("cost: `length`", "3, 1"), "300"),
        (mixed, &cost("cost: `length`", "1, 2"), "unsolvable"),
        (streets, EDGES, "[[1, 2, 5], [2, 3, 2], [3, 2, 2]]"),
        ("from,to,bidirectional\na,b,no", &cost("", "`b`, `a`"), "unsolvable"),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected", "load_graph(@).edges.len", "3"),
        (
            "id,from,to,cost\n1,1,2,4\n2,2,3,4\nTotal,3,5,8",
            EDGES,
            "!line 4: remove this row of totals",
        ),
        ("from,to,oneway\na,b,-1", EDGES, "!line 2: say yes or no"),
    ]);
}

#[test]
fn a_direction_is_stated_or_asked_for() {
    let (back, both) = (cost("", "2, 1"), "a b 1\nb a 5\nb c 1");
    cases(&[
        (
            "# Directed graph (each unordered pair of nodes is saved once): a.txt\n# FromNodeId\tToNodeId\n1\t2",
            &back,
            "unsolvable",
        ),
        ("% asym unweighted\n1 2", &back, "unsolvable"),
        ("A directed network\n1 2 3", &back, "unsolvable"),
        ("# Undirected graph: a.txt\n1 2 1\n2 1 5", &back, "1"),
        ("# not directed\n1 2", &back, "1"),
        ("# Directed graph\n1 2", &cost("directed: false", "2, 1"), "1"),
        (both, EDGES, "!a to b costs 1 and b to a costs 5"),
        (both, EDGES, "!`directed: true`"),
        (both, &cost("directed: true", "`b`, `a`"), "5"),
        (both, &cost("directed: false", "`b`, `a`"), "1"),
        ("1 2 3\n2 1 3\n2 4 1\n2 4 6", &back, "3"),
        (
            r#"{"nodes": [1, 2], "links": [{"source": 1, "target": 2, "weight": 1}, {"source": 2, "target": 1, "weight": 5}]}"#,
            &back,
            "!`directed: true`",
        ),
        ("0 2 9 4\n0 0 3 5\n0 0 0 1\n0 0 0 0", &back, "!one triangle is full"),
        ("0 2 9 4\n0 0 3 5\n0 0 0 1\n0 0 0 0", &cost("directed: false", "2, 1"), "3"),
    ]);
}

#[test]
fn the_ends_and_the_cost_are_named_or_asked_for() {
    let links = "LINK,A,B,cost\n1,1,2,5\n2,2,3,5\n3,3,4,5\n4,1,4,20";
    let years = "source,target,year\n1,2,1999";
    cases(&[
        (links, EDGES, "!the options `from` and `to`"),
        (links, &cost("from: `A`, to: `b`", "1, 4"), "15"),
        (links, &cost("from: `A`, to: `C`", "1, 4"), "!there is no column \"C\""),
        ("LINK,A,B\n1,1,2\n2,2,3", EDGES, "!the options `from` and `to`"),
        ("road,A,B,km\nE1,Ash,Elm,5\nE2,Elm,Oak,2", &cost("", "`Ash`, `Oak`"), "7"),
        ("id,A,B,cost\n7,1,2,5", EDGES, "[[1, 2, 5]]"),
        ("id,to_node,from_node,length_m\n7,1,2,5", EDGES, "[[2, 1, 5]]"),
        (
            "parent,child\nAsh,Elm",
            "load_graph(@, #{ from: `child`, to: `parent` }).edges",
            r#"[["Elm", "Ash", 1]]"#,
        ),
        ("graph { a -- b }", &cost("from: `a`, to: `b`", "1, 2"), "!would be ignored"),
        (years, EDGES, "!`cost: \"year\"`, or `cost: false`"),
        (years, &cost("cost: `year`", "1, 2"), "1999"),
        (years, &cost("cost: false", "1, 2"), "1"),
        ("1 2 1700000000", &cost("cost: false", "1, 2"), "1"),
        ("1 2 {'year': 1999}", &cost("cost: false", "1, 2"), "1"),
        ("graph { 1 -- 2 [weight=5, year=1999] }", &cost("cost: false", "1, 2"), "1"),
    ]);
}

#[test]
fn names_with_marks_in_them() {
    let networkx = "#make.py\n# GMT Mon Jan  5 09:00:00 2026\n# \n";
    let lattice = format!("{networkx}(0, 0) (1, 0) (0, 1)\n(0, 1) (1, 1)\n(1, 0) (1, 1)\n(1, 1)");
    let tags = "source,target,weight\nann,#ai,1\n#ai,#ml,2\n#ml,bob,1\nann,bob,9";
    cases(&[
        (&*lattice, VERTICES, r#"["(0, 0)", "(1, 0)", "(0, 1)", "(1, 1)"]"#),
        (&lattice, &cost("", "[1, 1], `(0, 0)`"), "2"),
        (
            "(0, 0) (1, 0) {'weight': 2.5}\n(1, 0) (1, 1) {'at': (1, 2), 'weight': 1}",
            &cost("", "[0, 0], [1, 1]"),
            "3.5",
        ),
        ("(0, 0),(1, 0),2\n(1, 0),(1, 1),3", &cost("", "[0, 0], [1, 1]"), "5"),
        ("(0, 0): [(1, 0), (0, 1)]\n(1, 0): [(1, 1)]", &cost("", "[0, 0], [1, 1]"), "2"),
        (
            r#"{"nodes": [{"id": [0, 0]}, {"id": [0, 1]}], "edges": [{"source": [0, 0], "target": [0, 1]}]}"#,
            &cost("", "[0, 0], [0, 1]"),
            "1",
        ),
        (&format!("{networkx}a:1 f(x)\nf(x)"), EDGES, r#"[["a:1", "f(x)", 1]]"#),
        (&format!("{networkx}New York,Boston\nBoston"), EDGES, r#"[["New York", "Boston", 1]]"#),
        (tags, &cost("", "`ann`, `bob`"), "4"),
        ("ann,# ai,1\n# ai,%,1\n%,bob,1\n# a # b\nann,bob,9", &cost("", "`ann`, `bob`"), "3"),
        ("from,to\n#ai,#ml\nann,bob", EDGES, "!line 2: this could be a comment"),
        ("s (0, 0) 1\n(0, 0) t 2", EDGES, "!line 1: \"s (0 0) 1\" is split inside brackets"),
        ("### roads ###\n% in km %\n1 2 3", EDGES, "[[1, 2, 3]]"),
        ("ann %ai 1\n%ai bob 2", &cost("", "`ann`, `bob`"), "3"),
        (
            "ann,bob,9\n#ai,bob,1",
            EDGES,
            "!line 2: this could be a comment, or a row of the vertex \"#ai\"",
        ),
        ("ann: #ai\n#ai: bob\nbob: ann", EDGES, "!line 2: this could be a comment"),
        ("#from,to,cost\nann,bob,9\n#ann,bob,1", &cost("", "`ann`, `bob`"), "9"),
        (
            "from,to,cost,note\n\"Old\nTown\",b,1,\"a\n\n# b\"\nb,c,2,",
            EDGES,
            r#"[["Old\nTown", "b", 1], ["b", "c", 2]]"#,
        ),
        ("from,to,cost\n\"a\nb\",c,1\nc,d,x", EDGES, "!line 4: \"x\" is not a number"),
        ("Ash,_Ohio Elm,_Iowa 5\nElm,_Iowa Bay 2", &cost("", "`Ash,_Ohio`, `Bay`"), "7"),
        ("Ash,_Ohio Elm,_Iowa", VERTICES, r#"["Ash,_Ohio", "Elm,_Iowa"]"#),
        ("Ash,OH Elm,IA 5", EDGES, r#"[["Ash,OH", "Elm,IA", 5]]"#),
        ("Ash,OH Elm,IA 5\nElm,IA Bay 2", &cost("", "`Ash,OH`, `Bay`"), "7"),
        ("Ash,OH Elm 5\nElm Bay,TX 2", EDGES, "!line 1: this could be two vertices and a cost"),
        ("Gate 1,Gate 2\nGate 2,Gate 3", VERTICES, r#"["Gate 1", "Gate 2", "Gate 3"]"#),
        (r#"digraph { "x\ny" -> "x\ly" -> "x\\ly" }"#, "load_graph(@).vertices.len", "3"),
    ]);
}

#[test]
fn names_that_only_look_alike() {
    let count = "load_graph(@).vertices.len";
    cases(&[
        ("Zoë Oak\nElm Zoe\u{308}", count, "!could be one vertex or two"),
        ("Ash Oak\noak Elm", count, "!\"Oak\" and \"oak\" could be one vertex or two"),
        ("Ash Oak\nOak. Elm", count, "!`format: \"edges\"`"),
        ("Ash Oak\noak Elm", "load_graph(@, #{ format: `edges` }).vertices.len", "4"),
        ("graph { Oak -- oak }", count, "2"),
        ("a A\nZoë Zoe\n한 Oak", count, "6"),
    ]);
}

#[test]
fn a_title_that_cannot_be_data_is_passed_over() {
    cases(&[
        ("A small graph\nA B 1\nB C 2", VERTICES, r#"["A", "B", "C"]"#),
        ("Roads from Arad to Sibiu\nArad Sibiu 140", EDGES, r#"[["Arad", "Sibiu", 140]]"#),
        ("Roads of the north\nAsh Elm\nElm Oak", "load_graph(@).edges.len", "2"),
        ("Romania map\nArad Sibiu", VERTICES, r#"["Arad", "Sibiu"]"#),
        ("Homework 1\n1 2\n2 3", VERTICES, "[1, 2, 3]"),
        ("Assignment 2 graph\nA B 3", VERTICES, r#"["A", "B"]"#),
        ("map atlas\natlas book", "load_graph(@).edges.len", "2"),
        ("Homework 2, 2026\n2 1\n0 0 0\n1 3 4\n0 1", EDGES, "[[0, 1, 5]]"),
        ("Homework 1\n0 2 9 0\n2 0 3 0\n9 3 0 1\n0 0 1 0", VERTICES, "[0, 1, 2, 3]"),
        ("Week 3, task 2\n1 2\n0 3", "astar(load_puzzle(@)).steps", "1"),
        (
            "the frist is 1203\n1230",
            "load_puzzle(@)",
            "!line 1: \"the frist is 1203\" could be a title",
        ),
        ("Exported,today\nname,a,b,c\nx,1,2,3", "load_table(@).len", "1"),
        ("Results of 2026\n\nname cost\nab 1.5", "load_table(@).headers", r#"["name", "cost"]"#),
        ("Maze\nS..#\n#..G", "load_grid(@).height", "2"),
    ]);
}

#[test]
fn matrices_and_distances() {
    let (distances, full) = ("load_distances(@)", "[[0, 5, 9], [5, 0, 4], [9, 4, 0]]");
    let triangles = [
        "0 5 9\n0 0 4\n0 0 0",
        "0 0 0\n5 0 0\n9 4 0",
        ",A,B,C\nA,,,\nB,5,,\nC,9,4,",
        "0,5,9\n,0,4\n,,0",
    ];
    let diagonals = [
        ",5,9\n5,,4\n9,4,",
        "- 5 9\n5 - 4\n9 4 -",
        "  A B C\nA   5 9\nB 5   4\nC 9 4",
        "city;A;B;C\nA;;5;9\nB;5;;4\nC;9;4;",
    ];
    let layouts = [
        "{\n{0, 5, 9},\n{5, 0, 4},\n{9, 4, 0}\n};",
        "[0 5 9;\n 5 0 4;\n 9 4 0]",
        "| 0 | 5 | 9 |\n| 5 | 0 | 4 |\n| 9 | 4 | 0 |",
        "Cork New Ross Ayr\nAyr 9 5 0\nNew Ross 4 0 5\nCork 0 4 9",
    ];
    cases(
        &[&triangles[..], &diagonals, &layouts]
            .concat()
            .into_iter()
            .map(|text| (text, distances, full))
            .collect::<Vec<_>>(),
    );
    cases(&[
        (",A,B\n,-,-\nA,0,5\nB,5,0", distances, "!line 2: this row has no name"),
        (",1,2\n1,,3\n2,3,", distances, "[[0, 1, 2], [1, 0, 3], [2, 3, 0]]"),
        (
            ",1,2,3\n1,,4,5\n2,4,,6\n3,5,6,",
            distances,
            "!could name the columns, or be the first row",
        ),
        ("0 5 -1\n5 0 4\n-1 4 0", "load_distances(@)[0][2] == INF", "true"),
        ("0 5 -1\n5 0 4\n-1 4 0", &cost("", "0, 2"), "9"),
        ("-1 5 -1 -1\n5 -1 4 -1\n-1 4 -1 1\n-1 -1 1 -1", &cost("", "0, 3"), "10"),
        ("0 5 -1\n5 0 0\n-1 0 0", EDGES, "!line 2: beside -1, a 0 could be no edge"),
        ("0 5 9 1\n5 0 4 1 200\n9 4 0 2\n1 1 200 2 0", EDGES, "!line 2: this row has 5 entries"),
        ("0;5;9;1\n5;0;4;1 200\n9;4;0;2\n1;1 200;2;0", EDGES, "!line 2: \"1 200\" is not a number"),
        ("0 5 9\n5 0 4\n9 1 200 0", distances, "!line 3: this row has 4 entries"),
        ("0 1 200 9\n5 0 4\n9 4 0", distances, "!line 1: this row has 4 entries"),
        ("0;5;9\n5;0;1 200\n9;1 200;0", distances, "!line 2: \"1 200\" is not a number"),
    ]);
}

#[test]
fn positions_in_space_and_attributes_that_are_none() {
    let json = |a: &str, b: &str| {
        format!(
            r#"{{"nodes": [{{"id": 1, {a}}}, {{"id": 2, {b}}}], "edges": [{{"source": 1, "target": 2}}]}}"#
        )
    };
    let graphml = |name: &str, value: &str| {
        format!(
            "<graphml><key id='x'/><key id='y'/><key id='z'/><graph><node id='1'>{value}</node><node id='2'><data key='{name}'>3</data></node><edge source='1' target='2'/></graph></graphml>"
        )
    };
    let (plain, flat) = ("let g = load_graph(@); [g.edges, g.position(1)]", "[[[1, 2, 1]], ()]");
    cases(&[
        (&*json(r#""pos": [0, 0, 5]"#, r#""pos": [3, 0, 1]"#), EDGES, "[[1, 2, 5]]"),
        (&json(r#""x": 0, "y": 0, "z": 5"#, r#""x": 0, "y": 3, "z": 1"#), EDGES, "[[1, 2, 5]]"),
        (r#"graph { 1 [pos="0,0,5!"] 2 [pos="3,0,1"] 1 -- 2 }"#, EDGES, "[[1, 2, 5]]"),
        (&json(r#""y": 1"#, r#""y": 0"#), plain, flat),
        (&json(r#""pos": "NOUN""#, r#""pos": 3"#), plain, flat),
        (&json(r#""x": [1, 2], "y": 1"#, r#""x": [3, 4], "y": 0"#), plain, flat),
        (
            &json(r#""x": "1,5", "y": "2""#, r#""x": 0, "y": 0"#),
            plain,
            "!the coordinate \"1,5\" is not a number",
        ),
        ("graph { 1 [pos=NOUN] 1 -- 2 }", plain, flat),
        (&graphml("y", "<data key='y'>red</data>"), plain, flat),
    ]);
    let folder = Folder::new();
    let code =
        |at: &str| format!("load_graph(@, #{{ positions: {} }}).edges", folder.write("at.csv", at));
    cases(&[("a b", &code("a 0 0 x\nb 3 4 y"), "!more columns need a header")]);
    cases(&[("a b", &code("id x y kind\na 0 0 x\nb 3 4 y"), r#"[["a", "b", 5]]"#)]);
    cases(&[("a b", &code("id x y z\na 0 0 5\nb 3 0 1"), r#"[["a", "b", 5]]"#)]);
}

#[test]
fn graphml_from_other_programs() {
    let igraph = "<?xml version='1.0'?>\n<!DOCTYPE graphml SYSTEM 'graphml.dtd'>\n<graphml><key id='v_name' for='node' attr.name='name'/>
        <graph><node id='n0'><data key='v_name'>Ash</data></node><node id='n1'><data key='v_name'>Elm</data></node><edge source='n0' target='n1'/></graph></graphml>";
    let node = |id: &str, label: &str| {
        format!(
            "<node id='{id}'><data key='d6'><y:ShapeNode><y:NodeLabel>{label}<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>"
        )
    };
    let yed = format!(
        "<graphml xmlns:y='y'><key id='d6' for='node' yfiles.type='nodegraphics'/><key id='d9' for='edge' yfiles.type='edgegraphics'/><graph edgedefault='directed'>{}
         <edge source='n0' target='n1'><data key='d9'><y:PolyLineEdge><y:EdgeLabel>7</y:EdgeLabel></y:PolyLineEdge></data></edge></graph></graphml>",
        [node("n0", "Ash"), node("n1", "Elm"), node("n2", "x"), node("n3", "x"), node("n4", "")].concat()
    );
    let nested = |outer_edge: &str| {
        format!(
            "<graphml><graph edgedefault='undirected'><node id='1'><graph edgedefault='directed'><node id='2'/><node id='3'/><edge source='2' target='3'/></graph></node>{outer_edge}</graph></graphml>"
        )
    };
    cases(&[
        (igraph, EDGES, r#"[["Ash", "Elm", 1]]"#),
        (&yed, EDGES, r#"[["Ash", "Elm", 7]]"#),
        (&yed, VERTICES, r#"["Ash", "Elm", "n2", "n3", "n4"]"#),
        (&nested(""), &cost("", "3, 2"), "unsolvable"),
        (&nested("<edge source='1' target='2'/>"), EDGES, "!cannot mix directed and undirected"),
    ]);
}

#[test]
fn other_formats_are_refused_by_name() {
    cases(&[
        ("# Arad\nSibiu 140\nZerind 75\n# Sibiu\nFagaras 99", EDGES, "!igraph's LGL"),
        ("# 0\n1 5\n2 3\n# 1\n2 4", EDGES, "!igraph's LGL"),
        ("# Arad\nSibiu\n", EDGES, "!igraph's LGL"),
        ("# roads\n1 2\n2 3", "load_graph(@).edges.len", "2"),
        ("graph [\n node [\n id 0\n ]\n]", EDGES, "!nx.read_gml(path, label=\"id\")"),
        ("graph [\n node [\n id 0\n label \"a\"\n ]\n]", EDGES, "!label=\"label\""),
        ("graph [\n node [ id 0 name \"é\" ]\n]", EDGES, "!nx.parse_gml"),
        ("# (0,0)\n(0,1) 3.5\n(1,0) 2.5", EDGES, "!igraph's LGL"),
        (r#"[{"source": 1, "target": 2}]"#, EDGES, "!a table's rows in JSON"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5", EDGES, "!nx.DiGraph"),
    ]);
    let files: [(&[u8], &str); 5] = [
        (b"; blocks\n(define (domain blocks)\n (:predicates (on ?x ?y)))", "!this is PDDL"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "!this is a PNG image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "!this is a JPEG image"),
        (b"<?xml version='1.0'?>\n<svg></svg>", "!this is an SVG image"),
        (b"PK\x03\x04\x14\0", "!this is an office document"),
    ];
    for loader in
        ["graph", "grid", "scene", "table", "puzzle", "puzzles", "distances", "scenarios", "json"]
    {
        let code = format!("load_{loader}(@)");
        cases(&files.map(|(bytes, error)| (bytes, &*code, error)));
    }
}

#[test]
fn bytes_are_utf_8_unless_a_mark_or_the_option_says_otherwise() {
    let polish: &[u8] = b"from,to\nOak,\xa3\xf3d\x9f";
    let told = |loader: &str| format!("{loader}(@, #{{ encoding: `windows-1250` }})");
    cases(&[
        (polish, EDGES, "!line 2: this is not text in UTF-8"),
        (polish, "load_table(@)", "!save the file as UTF-8, or name its encoding"),
        (polish, "read_text(@)", "!`#{ encoding: "),
        (polish, &(told("load_graph") + ".vertices[1]"), "Łódź"),
        (polish, &(told("load_table") + "[0].to"), "Łódź"),
        (polish, &(told("read_text") + ".ends_with(`Łódź`)"), "true"),
        (b"\xff\xfea\0 \0\xf6\0", VERTICES, r#"["a", "ö"]"#),
        (b"\xfe\xff\0a\0\r\0\n\0b", &told("read_text"), "a\nb"),
        (b"a\0 \0b\0", VERTICES, "!line 1: this is not text in UTF-8"),
        (b"a\0 \0b\0", "read_text(@, #{ encoding: `UTF-16LE` })", "a b"),
        (b"a", "read_text(@, #{ encoding: `klingon` })", "!must be a label such as"),
    ]);
}

#[test]
fn a_column_stays_text_if_numbers_would_lose_something() {
    let boards = "board,steps\n012345678,0\n123456780,22\n,3";
    let row = |options: &str| {
        format!("let t = load_table(@, #{{ {options} }}); t.headers.map(|h| t[0][h])")
    };
    cases(&[
        (boards, "load_table(@).column(`board`)", r#"["012345678", "123456780", ()]"#),
        ("id,n\n123456789012345678901,0.5", &row(""), r#"["123456789012345678901", 0.5]"#),
        ("a,b,c\n1.10,true,inf", &row("text: [`a`]"), r#"["1.10", true, inf]"#),
        ("a,b,c\n1.10,true,inf", &row("text: true"), r#"["1.10", "true", "inf"]"#),
        ("a;b\n1,250;2", &row("text: [`a`]"), r#"["1,250", 2]"#),
        ("a,b\n1,2", &row("text: [`c`]"), "!names \"c\", but the columns are a, b"),
        (r#"[{"a": 1}]"#, &row("text: true"), "!would be ignored"),
        (
            "name;n\na;1\u{a0}200\nb;2",
            &row(""),
            "!line 2: \"1\u{a0}200\" could be a number, or text",
        ),
        ("name;n\na;1 200\nb;2", &row("text: [`n`]"), r#"["a", "1 200"]"#),
        (
            "",
            "let t = table([`n`], [[`1 200`], [2]]); save(t, @ + `.csv`); load_table(@ + `.csv`) == t",
            "true",
        ),
        ("board,n\n123 456 780,1", &row(""), r#"["123 456 780", 1]"#),
        ("name,n\na,$1.5\nb,2", &row(""), r#"["a", "$1.5"]"#),
    ]);
}

#[test]
fn a_first_row_with_numbers_is_a_header_only_by_some_sign() {
    let headers = "load_table(@).headers";
    cases(&[
        ("Ash,9\nElm,4", headers, "!give `headers: true`"),
        ("size,9\nElm,4", "load_table(@, #{ headers: true }).headers", r#"["size", "9"]"#),
        ("name,2025,2026\nElm,4,5", headers, r#"["name", "2025", "2026"]"#),
        (
            "Run,,Cost\nname,n,km\na,1,2\nb,3,4",
            headers,
            "!line 2: this could be a second row of headers",
        ),
        ("id,km\n,-\n1,2\n3,4", headers, "!line 2: this could be a second row of headers"),
        (",0,1\nElm,4,5", headers, r#"["", "0", "1"]"#),
    ]);
    gives("name,n\na,1\nb,2\nTotal,3", "load_table(@).len", "3", "the last row is named \"Total\"");
    gives("name,n\nmean,1\nmedian,2", "load_table(@).len", "2", "");
}

#[test]
fn a_saved_table_is_safe_and_legible_in_a_spreadsheet() {
    let code = r#"let t = table(["a", "b"], [["Brașov", "x\n=1+1;"]]); save(t, @ + ".csv"); load_table(@ + ".csv") == t"#;
    assert_eq!(eval_on("", code).0, "true");
    let folder = Folder::new();
    eval(&code.replace('@', &folder.write("t", "")));
    assert_eq!(folder.read("t.csv"), "\u{feff}a,b\nBrașov,\"x\n'=1+1;\"\n");
}

#[test]
fn geometries_in_a_column_of_a_table() {
    let (parts, scene) = (
        "let s = load_scene(@); [s.start, s.goal, s.obstacles.len]",
        "[[0.0, 1.0], [4.0, 1.0], 1]",
    );
    cases(&[
        (
            ",name,area,geometry\n0,goal,0.0,POINT (4 1)\n1,rock #1,2.5,\"POLYGON ((1 0, 3 0, 2 2, 1 0))\"\n2,,,\n3,start,0,POINT (0 1)",
            parts,
            scene,
        ),
        (
            "WKT;name\nPOINT (0 1);a (1)\nPOLYGON ((1 0,3 0,2 2,1 0));\"b\nc\"\nPOINT (4 1);d",
            parts,
            scene,
        ),
        (
            "id,WKT\n1,POINT (0 1)\n\n2,\"POLYGON ((1 0,3 x,2 2))\"",
            parts,
            "!line 4: expected a finite number",
        ),
    ]);
}

#[test]
fn mazes_keep_to_their_formats() {
    let (steps, maze, both) = ("astar(route(load_grid(@))).steps", "load_grid(@)", ".#\n..");
    let (pacman, cs50) = ("%%%%%\n%P  %\n%   %\n%  .%\n%%%%%", "A  #\n   #\n  B#");
    cases(&[
        (pacman, steps, "4"),
        (cs50, steps, "4"),
        (pacman, "astar(route(load_grid(@, #{ diagonals: true }))).steps", "2"),
        (pacman, "let g = load_grid(@); save(g, @); load_grid(@) == g", "true"),
        ("A # \n #B \n", "load_grid(@).width", "4"),
        ("A # \n B# \n", "load_grid(@).width", "3"),
        ("S,inf,1\n0,1,0", maze, "!line 1: "),
        ("A..\n...\n..B", steps, "2"),
        ("A  #\n x #\n  B#", steps, "!line 2: 'x' means nothing"),
        ("%%%%\n%P %\n%x.%\n%%%%", steps, "!line 3: 'x' means nothing"),
        ("ffAgg\nfwwwg\nrrrrB", steps, "!line 1: 'f' means nothing"),
        ("ffAgg\nfwwwg\nrrrrB", steps, "!the option `costs`"),
        ("0,1,\n0,0,", maze, both),
        (";0;1\n;0;0", maze, both),
        ("[[0, 1],\n [0, 0]]", maze, both),
        (".#\n..\n  \n", maze, both),
        ("0,,1\n0,0,", maze, "!line 1: an empty cell could be open"),
        ("S,,1\n1,,G", maze, "!line 1: an empty cell could be open"),
        ("S,NaN\n0,1\n0,0", maze, "!line 1: \"NaN\" is not a cell"),
    ]);
}

#[test]
fn a_stray_number_above_the_boards_is_blamed() {
    for weight in ["1.5", "2", "10", "0.5", "100"] {
        cases(&[(
            format!("{weight}\n1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n7 8 0"),
            "load_puzzle(@)",
            "!line 1: ",
        )]);
    }
}
