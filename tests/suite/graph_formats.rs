//! How `load_graph` tells its formats apart, and what it says when it cannot.

use crate::doubts::cases;
use crate::support::{Folder, fails, fails_on, gives};

/// Code for the edges of a file's graph, as `a-b 3`, with `>` for a directed one.
fn edges(options: &str) -> String {
    format!(
        "let g = load_graph(@, #{{ {options} }}); let mark = if `directed` in `${{g}}` {{ `>` }} else {{ `-` }};
         g.edges.map(|e| `${{e[0]}}${{mark}}${{e[1]}} ${{e[2]}}`).reduce(|all, e| if all == () {{ e }} else {{ `${{all}}, ${{e}}` }})"
    )
}

/// Each case is a text, options, and the edges, or `!` and a part of the error.
#[track_caller]
pub(crate) fn check(all: &[(&str, &str, &str)]) {
    let code: Vec<String> = all.iter().map(|case| edges(case.1)).collect();
    cases(&all.iter().zip(&code).map(|(case, code)| (case.0, &**code, case.2)).collect::<Vec<_>>());
}

#[test]
fn headers_and_separators() {
    check(&[
        ("source,target,weight,modes\nA,B,3,\"bus;tram\"\nB,C,4,\"bus;rail\"", "", "A-B 3, B-C 4"),
        ("source,target,weight,modes\nA,B,3,bus|tram\nB,C,4,bus|rail", "", "A-B 3, B-C 4"),
        ("von,nach,km,Art\nA,B,3,\"bus;tram\"\nB,C,4,\"bus;rail\"", "", "A-B 3, B-C 4"),
        ("A,\"B;x\",3\n\"B;x\",C,4", "", "A-B;x 3, B;x-C 4"),
        ("from,to,cost,line\nP,Q,2,bus\nQ,R,5,bus", "", "P-Q 2, Q-R 5"),
        ("source,target,key\n0,1,0", "", "0-1 1"),
        (",source,target,color\n0,a,b,red", "", "a-b 1"),
        (",a,b,distance\n0,x,y,4", "", "x-y 4"),
        ("source,target,year\na,b,1999", "", "!which of the columns"),
        ("from,to,km,minutes\na,b,1,2", "cost: `minutes`", "a-b 2"),
        ("source sink 5\nsource a 2\na sink 1", "", "source-sink 5, source-a 2, a-sink 1"),
        ("source sink\nsource a", "", "!could be the header, or an edge"),
        ("from,to\na,b\nfrom,to\nb,c", "", "a-b 1, b-c 1"),
        ("A,B 5\nB,C 7", "", "!could be two vertices and a cost"),
        ("10:30,11:00,5\n11:00,11:45,7", "", "10:30-11:00 5, 11:00-11:45 7"),
        ("Gate A,5\nGate B,7", "", "Gate A-5 1, Gate B-7 1"),
    ]);
    fails_on("from,to,km\na,b,1", &edges("cost: `time`"), "there is no column \"time\"");
    fails_on("a b 1", &edges("cost: `time`"), "there is no header");
    fails_on("a: b,1", &edges("cost: `time`"), "the option `cost` would be ignored");
    fails_on("id,x,y\n1,0,0\n2,3,4", &edges(""), "these are positions, not edges");
}

#[test]
fn titles_and_end_markers() {
    check(&[
        ("Rimnicu Vilcea Sibiu 80\nSibiu Arad 140", "", "!could be a title, or an edge"),
        ("New York Boston\nBoston Salem", "", "!line 1: "),
        ("a,b,1\nb\tc\t2\nc\td\t3", "", "!line 1: "),
        ("Roads of the north\nAsh Elm 5\nElm Oak 4", "", "Ash-Elm 5, Elm-Oak 4"),
        ("Homework 1\n1 2 5\n2 3 4", "", "1-2 5, 2-3 4"),
        ("Ash Elm 5\nElm Oak 4\nEND OF INPUT", "", "Ash-Elm 5, Elm-Oak 4"),
        ("Ash,Elm\nEOF\n\n", "", "Ash-Elm 1"),
        ("start end 5\nend exit 1", "", "start-end 5, end-exit 1"),
        ("a b 5\nEnd of file\nb c 1", "", "a-b 5"),
    ]);
}

#[test]
fn networkx_attributes() {
    check(&[
        ("a b {'time': 7}", "", "!give the option `cost: \"time\"`"),
        ("a b {'time': 7, 'weight': 2}", "cost: `time`", "a-b 7"),
        ("a b {'Weight': 7}", "", "a-b 7"),
        ("a b {'weight': np.float64(2.5)}\nb c {}", "", "a-b 2.5, b-c 1"),
        ("a b {}\nb c {}\nc d {'weight': 3}", "", "a-b 1, b-c 1, c-d 3"),
        ("a b {'name': \"x, 'weight': 9\", 'at': (1, 2), 'weight': 4}", "", "a-b 4"),
        ("a b {'time': 7}\nb c {}", "cost: `time`", "!line 2: this edge has no \"time\""),
    ]);
    fails_on(
        "a b {'time': 7}",
        &edges("cost: `toll`"),
        "no edge has the cost \"toll\", but there is \"time\"",
    );
    fails_on("a b {'weight': 1,250}", &edges(""), "could mean 1.250 or 1250");
}

#[test]
fn counts_above_the_edges() {
    check(&[
        ("3\n3\n0 1 0.5\n1 2 0.25\n0 2 2", "", "0-1 0.5, 1-2 0.25, 0-2 2"),
        ("3\n2\n0 1\n1 2", "directed: true", "0>1 1, 1>2 1"),
        ("3 2\n1 2 5\n2 3 7", "", "1-2 5, 2-3 7"),
        ("3\na b 5\nb c 7", "", "a-b 5, b-c 7"),
        ("3 2\n0 1\n1 2", "", "!line 1: this could be an edge"),
        ("4 3\n1 2\n2 3\n3 4", "format: `edges`", "4-3 1, 1-2 1, 2-3 1, 3-4 1"),
    ]);
    gives("4\n1\n0 1", "load_graph(@).vertices", "[0, 1, 2, 3]", "");
    gives("4 1\n2 4 9", "load_graph(@).vertices", "[1, 2, 3, 4]", "");
    fails_on(
        "3\n3\n0 1\n1 2",
        "load_graph(@)",
        "line 2: this line announces 3 edges, but there are 2",
    );
    fails_on(
        "2\n2\n0 1\n1 2",
        "load_graph(@)",
        "line 1: this line announces 2 vertices, but there are 3",
    );
    fails_on("9000000000\n1\n0 1", "load_graph(@)", "far more than 1 edges can touch");
}

#[test]
fn adjacency_lists() {
    for text in [
        "Ash: Elm,5 Oak,12\nElm: Oak,4\nOak:",
        "Trees\nAsh: Elm 5, Oak 12\nElm: Oak 4",
        "Ash : (Elm, 5), (Oak, 12)\nElm : (Oak, 4)\nEND",
        "Ash:Elm(5);Oak(12)\nElm:Oak(4)",
        "Ash Elm:5 Oak:12\nElm Oak:4\nOak",
        "graph = {\n  'Ash': {'Elm': 5, 'Oak': 12},\n  'Elm': {'Oak': 4},\n  'Oak': {}\n}",
    ] {
        check(&[(text, "", "Ash>Elm 5, Ash>Oak 12, Elm>Oak 4")]);
    }
    check(&[
        ("A: B\nB: C\nC: D", "", "A>B 1, B>C 1, C>D 1"),
        ("1 2,5\n2 3,7", "", "1>2 5, 2>3 7"),
        ("1\t2,5\t3,9\t\n2\t3,7\t", "", "1>2 5, 1>3 9, 2>3 7"),
        ("1: 2 5, 3 9\n2: 3 7", "", "1>2 5, 1>3 9, 2>3 7"),
        ("1: 2, 3\n2: 3", "", "1>2 1, 1>3 1, 2>3 1"),
        ("1: 2,5\n2: 3,7", "", "!could be a cost, or a neighbour"),
        (
            "Old Town: New Quay, Gate 3\nGate 3: Old Town",
            "",
            "Old Town>New Quay 1, Old Town>Gate 3 1, Gate 3>Old Town 1",
        ),
        ("a: b c\nb: a\nc: a", "directed: false", "a-b 1, a-c 1"),
        ("Title: my map\na: b\nb: a", "", "!could be a title"),
        ("1 2 3\n2 3 4", "format: `adjacency`", "1>2 1, 1>3 1, 2>3 1, 2>4 1"),
        (
            "#make.py\n# GMT Mon Jan  5 09:00:00 2026\n# \n0 1 2\n1 2 3",
            "",
            "0-1 1, 0-2 1, 1-2 1, 1-3 1",
        ),
    ]);
    fails_on("a: b,1\nb c,2\nc: a,3\nd: a,1", "load_graph(@)", "line 2: \"b c,2\" has no colon");
    fails_on("start 0,1\npolygon 1,0 3,0 2,2", "load_graph(@)", "load_graph reads");
    fails_on("a: b,1 c\nb: c,2", "load_graph(@)", "line 1: the neighbour c has no cost");
    fails_on("1: 2,5 3\n2: 3,1 1,5", "load_graph(@)", "line 1: an entry is");
}

#[test]
fn matrices() {
    for text in [
        "0 2 9 0\n2 0 3 0\n9 3 0 1\n0 0 1 0",
        "Distances\n4\n0,2,9,inf\n2,0,3,inf\n9,3,0,1\ninf,inf,1,0",
        "[[0. 2. 9. 0.]\n [2. 0. 3. 0.]\n [9. 3. 0. 1.]\n [0. 0. 1. 0.]]",
        ",0,1,2,3\n0,,2,9,\n1,2,,3,\n2,9,3,,1\n3,,,1,",
        "0,1,2,3\n0,2,9,0\n2,0,3,0\n9,3,0,1\n0,0,1,0",
        "0, 2, 9, 0\n2, 0, 3, 0\n9, 3, 0, 1\n0, 0, 1, 0",
        ",2,9,0\n2,,3,0\n9,3,,1\n0,0,1,",
        "  0 1 2 3\n0 - 2 9 -\n1 2 - 3 -\n2 9 3 - 1\n3 - - 1 -",
    ] {
        check(&[(text, "", "0-1 2, 0-2 9, 1-2 3, 2-3 1")]);
    }
    for text in [
        "a b c\na 0 2 0\nb 0 0 3\nc 0 0 0",
        "city;c;a;b\na;0;0;2\nb;3;0;0\nc;0;0;0",
        "a: 0 2 0\nb: 0 0 3\nc: 0 0 0",
        "a b c\n- 2 -\n- - 3\n- - -",
    ] {
        check(&[(text, "", "a>b 2, b>c 3")]);
    }
    check(&[
        ("0 2 9\n2 0 3\n9 3 0", "", "!`format: \"matrix\"`"),
        ("0 2 9\n2 0 3\n9 3 0", "format: `matrix`", "0-1 2, 0-2 9, 1-2 3"),
        ("0 2 9\n2 0 3\n9 3 0", "format: `edges`, directed: false", "0-2 9, 2-0 3, 9-3 0"),
        ("from to cost\n0 2 9\n2 0 3\n9 3 0", "directed: false", "0-2 9, 2-0 3, 9-3 0"),
        ("1 2 5\n2 3 7\n1 3 9", "", "1-2 5, 2-3 7, 1-3 9"),
        ("0 2,5 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0", "", "0>1 2.5, 1>2 1"),
        (",5,8\n5,0,2\n8,2,0", "", "5-8 2"),
        ("0 0 inf\n1 0 inf\ninf inf 0", "", "!a 0 could be no edge"),
    ]);
    fails_on("0 2 9 0\n2 0 3\n9 3 0 1\n0 0 1 0", "load_graph(@)", "line 2: this row has 3 entries");
    fails_on(
        "0 2 9 0\n2 0 3 O\n9 3 0 1\n0 0 1 0",
        "load_graph(@)",
        "line 2: \"O\" is not a number",
    );
    fails_on("0 -2\n1 0", &edges("format: `matrix`"), "line 1: \"-2\" is no cost");
}

#[test]
fn positions_come_from_a_second_file() {
    let folder = Folder::new();
    let code = |positions: &str| {
        let path = folder.write("at.csv", positions);
        format!(
            "let g = load_graph(@, #{{ positions: {path} }}); [g.position(`b`), astar(route(g, `a`, `c`)).cost]"
        )
    };
    for positions in [
        "id,x,y\na,0,0\nb,3,4\nc,3,10",
        "Places\n3\na 0 0\nb 3,0 4\nc 3 10\nEND",
        "y;note;name;x\n0;;a;0\n4;;b;3\n10;far;c;3",
    ] {
        gives("a b\nb c", &code(positions), "[[3.0, 4.0], 11]", "");
    }
    fails_on(
        "a b 1\nb c 2",
        &code("a 0 0\nB 3 4\nc 3 10"),
        "at.csv, line 2: the graph has no vertex B",
    );
    let graph = folder.write("g.txt", "a b\nb c");
    fails(
        &code("a 0 0\nb 3\nc 3 10").replace('@', &graph),
        "at.csv, line 2: a position is `id x y`",
    );
    fails(&code("a 0 0\nb 3 4").replace('@', &graph), "vertex c has no position");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (text, message) in [
        ("graph [\n  node [\n    id 0\n    label \"a\"\n  ]\n]", "nx.read_gml"),
        ("Creator \"me\"\ngraph\n[\n  directed 0\n]", "this is GML"),
        (
            "#make.py\n# GMT Mon Jan  5 09:00:00 2026\n# \na 2\nb {}\nc {'weight': 3}\nb 0\nc 0",
            "multi-line adjacency list",
        ),
        ("0 1\n1 {}\n1 0", "nx.read_multiline_adjlist"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 5\n2 3 7", "MatrixMarket"),
        (
            "NAME: three\nTYPE: TSP\nDIMENSION: 3\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 3 10",
            "TSPLIB",
        ),
        ("*Vertices 2\n1 a\n2 b\n*Edges\n1 2", "Pajek"),
        ("<?xml version='1.0'?>\n<gexf version=\"1.2\">\n</gexf>", "GEXF"),
        ("1 Ash\n2 Elm\n#\n1 2", "Trivial Graph Format"),
        (r#"{"nodes": [{"id": 1}], "adjacency": [[]]}"#, "nx.adjacency_graph"),
    ] {
        fails_on(text, "load_graph(@)", message);
    }
}

#[test]
fn when_no_format_fits_the_first_line_that_fails_is_shown_with_the_forms() {
    for (text, message) in [
        ("1 2 3 4 5\n2 3 4 5 6\n3 4 5 6 7", "line 1: \"1 2 3 4 5\" has 5 cells"),
        ("a b 1\nb c 2\nc d\nd e 4", "line 3: \"c d\" has no cost"),
        ("a b c\nb c\nc a\nd", "line 1: \"a b c\" has 3 cells"),
    ] {
        fails_on(text, "load_graph(@)", message);
        fails_on(text, "load_graph(@)", "adjacency lists such as");
    }
    fails_on("a b", &edges("format: `gml`"), "one of \"edges\"");
}

#[test]
fn nested_data_is_not_taken_for_an_adjacency_list() {
    let json = "{\n\"directed\": false,\n\"nodes\": [\n{\n\"id\": 1\n},\n{\n\"id\": 2\n}\n],\n\"links\": []\n}";
    for (text, cause) in [
        (&*format!("// exported today\n{json}"), "line 2: JSON begins here"),
        (&format!("var roads = {json};"), "JSON with other text"),
        (&json.replace('"', "'"), "JSON with other text"),
        ("directed: true\nnodes:\n- id: a\n- id: b\nlinks:\n- source: a\n  target: b\n", "YAML"),
        ("Roads\ndigraph {\n a -> b\n}", "line 2: DOT begins here"),
        (
            "Roads\n<graphml><graph edgedefault=\"directed\"/></graphml>",
            "line 2: GraphML begins here",
        ),
    ] {
        fails_on(text, "load_graph(@)", cause);
    }
}

#[test]
fn a_small_named_matrix_is_known_despite_one_odd_entry() {
    let matrix = ",a,b,c\na,0,ODD,9\nb,5,0,4\nc,9,4,0\n";
    gives(&matrix.replace("ODD", "nan"), "ucs(route(load_graph(@), `a`, `b`)).cost", "13", "");
    fails_on(&matrix.replace("ODD", "#DIV/0!"), "load_graph(@)", "line 2");
}

#[test]
fn a_named_matrix_with_totals_is_refused_by_their_name() {
    let square = ",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,3,0\n";
    let with_column = ",A,B,C,Total\nA,0,1,2,3\nB,1,0,3,4\nC,2,3,0,5\n";
    for code in ["load_graph(@)", "load_graph(@, #{ format: `matrix` })"] {
        let row = "remove this row of totals";
        fails_on(&format!("{square}Total,3,4,5\n"), code, &format!("line 5: {row}"));
        fails_on(&format!("Roads\n{square}Total,3,4,5\n"), code, &format!("line 6: {row}"));
        fails_on(with_column, code, "line 1: remove this column");
    }
}

#[test]
fn totals_both_ways_are_no_vertex() {
    let matrix = ",A,B,C,Total\nA,0,1,2,3\nB,1,0,3,4\nC,2,3,0,5\nTotal,3,4,5,12\n";
    for code in ["load_graph(@)", "load_distances(@)"] {
        fails_on(matrix, code, "line 5: \"Total\" could be a place, or sum up");
    }
}
