//! The graph formats that are not read. Their rows could pass for edges, so each is known by a sign.

use foldhash::HashSet;

use super::costs::split_attributes;
use crate::formats::error::{InputError, Parsed};
use crate::formats::numbers;
use crate::formats::text::{self, is_space};

/// How far down a file its signs are sought.
const HEAD: usize = 30;

const AS_ROWS: &str = "write its edges as rows of `from,to,cost`";
pub(super) const AS_CSV: &str = "save the table with pandas: `table.to_csv(path, index=False)`";
const AS_JSON: &str =
    "save it as plain JSON, with double quotes around the keys and nothing outside the braces";
const FROM_LGL: &str = r#"convert it with Python: `import igraph; igraph.Graph.Read_Lgl(path, directed=False).write_graphml("graph.graphml")`"#;

/// `cure` is advice, or the Python that reads the file as a networkx graph.
pub(super) fn unread(format: &str, cure: &str) -> InputError {
    let module = if cure.contains("scipy") { "scipy.io, " } else { "" };
    let conversion = format!(
        "convert it with Python: `import json, {module}networkx as nx; \
         json.dump(nx.node_link_data({cure}), open(\"graph.json\", \"w\"), default=str)`"
    );
    let error = InputError::new(format!("this is {format}, which load_graph does not read"));
    error.advising(if cure.starts_with("nx.") { &conversion } else { cure })
}

/// An error that names the format and the way to convert it, if the text is in one of them.
pub(super) fn refuse(text: &str) -> Parsed<()> {
    let lines = text.lines().map(|line| line.trim_matches(is_space));
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let head: Vec<String> = lines.clone().take(HEAD).map(squeezed).collect();
    let has = |sign: &str| head.iter().any(|line| line.starts_with(sign));
    let opens = |sign: &str| head.first().is_some_and(|line| line.starts_with(sign));
    if has("graph[") || head.array_windows().any(|[a, b]| a == "graph" && b == "[") {
        return Err(unread("GML", &gml_reader(text)));
    }
    let is_tsplib = ["node_coord_section", "edge_weight_section", "edge_weight_type:"].map(has);
    let is_tsplib = is_tsplib.contains(&true) || (has("dimension:") && has("type:"));
    let is_general = text.lines().next().is_some_and(|line| line.ends_with(" general"));
    let market = if is_general {
        "nx.DiGraph(scipy.io.mmread(path))"
    } else {
        "nx.Graph(scipy.io.mmread(path))"
    };
    let multiline = "networkx's multi-line adjacency list";
    let known = [
        (has("%%matrixmarket"), "a MatrixMarket file", market),
        (is_tsplib, "a TSPLIB file", "`load_distances` reads it, as a matrix of distances"),
        (has("*vertices"), "a Pajek file", "nx.read_pajek(path)"),
        (opens("leda.graph"), "a LEDA file", "nx.read_leda(path)"),
        (opens(">>graph6<<"), "graph6", "nx.read_graph6(path)"),
        (opens(">>sparse6<<"), "sparse6", "nx.read_sparse6(path)"),
        (opens("<") && text.contains("<gexf"), "GEXF", "nx.read_gexf(path)"),
        (opens("<?xml") || opens("<!doctype"), "XML other than GraphML", "export it as GraphML"),
        (opens("nodedef>"), "a GDF file", AS_ROWS),
        (opens("dln="), "a UCINET DL file", AS_ROWS),
        (opens("╙") || opens("╟"), "networkx's drawing in text", "write the graph as GraphML"),
        (has_nested_lists(&head), "YAML, or JSON with other text in it", AS_JSON),
        (is_multiline_adjacency(lines), multiline, "nx.read_multiline_adjlist(path)"),
        (is_printed_table(text), "a table as pandas prints it", AS_CSV),
        (is_lgl(text), "igraph's LGL", FROM_LGL),
        (is_tgf(text), "the Trivial Graph Format (TGF)", "remove the lines down to the #"),
    ];
    known.iter().find(|it| it.0).map_or(Ok(()), |(_, format, cure)| Err(unread(format, cure)))
}

/// networkx names the nodes by an attribute, which must tell them all apart. It reads only ASCII.
fn gml_reader(text: &str) -> String {
    let nodes = || text.split("node").skip(1).filter(|node| node.trim_start().starts_with('['));
    let names_all = |key: &&str| {
        let name = |node| {
            str::split(node, "edge").next()?.split_once(&format!("{key} \""))?.1.split('"').next()
        };
        nodes().filter_map(name).collect::<HashSet<_>>().len() == nodes().count()
    };
    let label = ["label", "name"].into_iter().find(names_all).unwrap_or("id");
    let read =
        if text.is_ascii() { "read_gml(path" } else { "parse_gml(open(path, encoding=\"utf-8\")" };
    format!("nx.{read}, label=\"{label}\")")
}

/// Whether lines of one width stand under a header of words, each with its index from 0 in a column that has no name.
fn is_printed_table(text: &str) -> bool {
    let mut lines = text.lines();
    let Some(header) = lines.next().filter(|line| line.starts_with(' ')) else { return false };
    let is_row = |(index, line): (usize, &str)| {
        line.chars().count() == header.chars().count()
            && line.split_whitespace().count() == header.split_whitespace().count() + 1
            && line.starts_with(&format!("{index} "))
    };
    let mut rows = lines.take(HEAD).enumerate().peekable();
    !header.split_whitespace().any(numbers::is_number) && rows.peek().is_some() && rows.all(is_row)
}

/// Whether each `# vertex` stands over rows of one neighbour, with or without a weight.
fn is_lgl(text: &str) -> bool {
    let Some(first) = text.strip_prefix("# ").and_then(|rest| rest.lines().next()) else {
        return false;
    };
    // A neighbour is written as a head is. Otherwise these are edges under comments.
    let look = |name: &str| (numbers::is_number(name), name.contains([',', ';', '|', ':']));
    text.lines().any(|line| !line.starts_with('#') && !line.is_empty())
        && text.lines().all(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["#", _] => true,
            [name] => look(name) == look(first),
            [name, weight] => look(name) == look(first) && numbers::is_number(weight),
            _ => false,
        })
}

/// The start of a line in lower case, without its spaces.
fn squeezed(line: &str) -> String {
    line.chars().filter(|&c| !is_space(c)).take(40).collect::<String>().to_lowercase()
}

/// Whether a key such as `nodes` opens a list. The rows of such a file all have colons, as an adjacency list's do.
fn has_nested_lists(head: &[String]) -> bool {
    let text = head.join("\n").replace(['"', '\''], "");
    ["nodes", "edges", "links", "vertices"].iter().any(|key| {
        [":[\n", ":[{", ":[[", ":\n-", ":\n["]
            .iter()
            .any(|opening| text.contains(&format!("{key}{opening}")))
    })
}

/// Whether `vertex count` is followed by rows of one neighbour each, as in `b {'weight': 3}`.
fn is_multiline_adjacency<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let degree = |line: &str| numbers::count(text::fields(line).last()?);
    let mut lines =
        lines.skip_while(|line| split_attributes(line).is_none() && degree(line) == Some(0));
    let Some(degree) = lines.next().and_then(degree) else { return false };
    let is_neighbour = |line: &str| split_attributes(line).is_some();
    let block: Vec<&str> =
        lines.by_ref().take_while(|line| is_neighbour(line)).take(HEAD).collect();
    let is_one_name = |line: &&str| {
        split_attributes(line).is_some_and(|(name, _)| {
            text::fields(name).count() == 1
                || (name.starts_with('(') && name.matches('(').count() == 1)
        })
    };
    block.len() == degree.min(HEAD) && block.iter().any(is_one_name)
}

/// Whether a lone `#` parts rows of `number label` from edges between those numbers.
fn is_tgf(text: &str) -> bool {
    let Some((vertices, edges)) = text.split_once("\n#\n") else { return false };
    let mut ids = HashSet::default();
    let is_vertex = |line: text::Line| {
        let mut fields = text::fields(line.text);
        fields.next().and_then(numbers::whole).is_some_and(|id| ids.insert(id))
            && !fields.next().is_some_and(numbers::is_number)
    };
    text::lines(vertices).all(is_vertex)
        && text::lines(edges).next().is_some()
        && text::lines(edges).all(|line| {
            let ends = text::fields(line.text).take(2).filter_map(numbers::whole);
            ends.filter(|id| ids.contains(id)).count() == 2
        })
}
