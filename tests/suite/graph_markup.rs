//! Graphs in the formats that have a syntax of their own: GraphML, JSON and DOT.

use crate::graph_formats::check;
use crate::support::{fails_on, gives};

const GRAPHML: &str = r#"<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="node" attr.name="x" attr.type="string"/><key id="d1" for="node" attr.name="y" attr.type="string"/>
<key id="d2" for="edge" attr.name="length" attr.type="string"><default>9</default></key>
<key id="d3" for="edge" attr.name="time" attr.type="double"/>
<graph edgedefault="directed">
<node id="7"><data key="d0">1.5</data><data key="d1">-2</data></node>
<node id="R&amp;D"/>
<edge source="7" target="R&amp;D" id="0"><data key="d2">4.5</data><data key="d3">1</data></edge>
<edge source="R&amp;D" target="7"><data key="d3">2</data></edge>
</graph></graphml>"#;

#[test]
fn graphml() {
    check(&[
        (GRAPHML, "", "7>R&D 4.5, R&D>7 9"),
        (&GRAPHML.replace("\"directed", "\"undirected"), "cost: `time`", "7-R&D 1, R&D-7 2"),
        (
            &GRAPHML
                .replace("length", "lanes")
                .replace("attr.name=\"x\"", "")
                .replace("attr.name=\"y\"", ""),
            "",
            "!line 9: this edge has a number \"lanes\"",
        ),
    ]);
    gives(GRAPHML, "load_graph(@).position(7)", "[1.5, -2.0]", "");
    for (old, new, message) in [
        ("4.5", "far", "line 9: the cost \"far\" is not a number"),
        ("target=\"7\"", "target=\"8\"", "line 10: there is no vertex 8"),
        ("id=\"0\"", "directed=\"false\"", "line 10: a graph cannot mix"),
        ("</node>", "", "this is not XML"),
        ("</graph>", "<hyperedge/></graph>", "line 11: a graph cannot have a hyperedge"),
        ("</graph>", "</graph><graph/>", "second graph"),
    ] {
        fails_on(&GRAPHML.replace(old, new), "load_graph(@)", message);
    }
}

#[test]
fn json_in_other_programs_words() {
    let with = |top: &str, edge: &str| {
        format!(
            r#"{{{top} "nodes": [{{"id": 1}}, {{"id": 2}}], "links": [{{"source": 1, "target": 2, {edge}}}]}}"#
        )
    };
    check(&[
        (&with(r#""Directed": true,"#, r#""weight": 2"#), "", "1>2 2"),
        (&with(r#""graph": {"directed": true},"#, r#""weight": 2"#), "", "1>2 2"),
        (&with("", r#""data": {"weight": 7}"#), "", "1-2 7"),
        (&with("", r#""attributes": {"time": 7}"#), "", "!edge 1: this edge has a number \"time\""),
        (&with("", r#""time": 7"#), "cost: `time`", "1-2 7"),
        (
            &with(r#""edges": [{"from": 2, "to": 1}],"#, r#""cost": 3"#),
            "directed: false",
            "2-1 1, 1-2 3",
        ),
        (
            &with(r#""arcs": [[2, 1]],"#, r#""cost": 3"#),
            "",
            "!the list \"arcs\" could be more edges",
        ),
        (
            r#"{"Nodes": [{"id": 1, "X": 0, "Y": 0}, {"id": 2, "data": {"x": 3, "y": 4}}], "Edges": [{"Source": 1, "Target": 2}]}"#,
            "",
            "1-2 5",
        ),
    ]);
}

/// The values are those that Graphviz's `gvpr` prints.
#[test]
fn dot_is_read_as_graphviz_reads_it() {
    check(&[
        ("digraph { subgraph s { a } subgraph s { b } c -> subgraph s { } }", "", "c>a 1, c>b 1"),
        (
            "digraph { subgraph s { edge [weight=9] } edge [weight=2] subgraph s { a -> b } b -> c }",
            "",
            "a>b 9, b>c 2",
        ),
        (
            "digraph { subgraph s { a } subgraph t { subgraph s { b } } c -> subgraph s { } }",
            "",
            "c>a 1",
        ),
        ("strict graph { a -- b [weight=5]; edge [weight=2]; b -- a }", "", "a-b 5"),
        ("strict graph { a -- b [weight=5]; a -- b [label=3] }", "", "a-b 5"),
        ("strict digraph { a -> b [key=1, weight=2]; a -> b [key=2, weight=3] }", "", "a>b 2"),
        (
            "graph { a -- b [key=k, weight=2]; b -- a [key=k, weight=3]; a -- b [weight=7] }",
            "",
            "a-b 3, a-b 7",
        ),
        ("graph { node [pos=\"0,0\"] a; node [pos=\"3,4\"] a -- b }", "", "a-b 5"),
        (
            "graph { edge [weight=2]; a -- b [weight=\"\"]; b -- c; a [pos=\"\"] }",
            "",
            "a-b 1, b-c 2",
        ),
        ("graph {\na -- b [time=7, penwidth=2] }", "", "!line 2: this edge has a number \"time\""),
        ("graph { a -- b [Time=7, weight=2] }", "cost: `Time`", "a-b 7"),
        ("graph { a -- b [penwidth=2] }", "", "a-b 1"),
    ]);
}
