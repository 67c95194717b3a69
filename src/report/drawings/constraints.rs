//! The graph of a constraint problem, and the tree of a backtracking search.

use std::collections::BTreeSet;

use super::layout::layout;
use super::margins::{Key, MARGIN, legend};
use super::tree_layout::lay_out;
use crate::report::picture::{
    Color, Picture, Point, Shape, Stroke, Text, clipped, color, width_of,
};

const SIZE: f64 = 12.0;
const LINE: f64 = 15.0;
const RIM: Stroke = Stroke::solid(color::MUTED, 1.0);
const PALE_GREEN: Color = 0xbfe6d2;
const PALE_RED: Color = 0xf6c3ad;

/// A graph with more variables is drawn without their names, which would only hide it.
const MAX_NAMED: usize = 100;
/// A variable whose value is one of these words is filled with that colour.
const COLORS: [(&str, Color); 6] = [
    ("red", PALE_RED),
    ("green", PALE_GREEN),
    ("blue", color::PALE_BLUE),
    ("yellow", 0xf8f1a0),
    ("orange", color::PALE_ORANGE),
    ("purple", 0xdcc3ec),
];

/// Lines of words in a box.
fn card(lines: &[&str], fill: Color) -> Picture {
    let lines: Vec<String> = lines.iter().map(|line| clipped(line, SIZE, 130.0)).collect();
    let widest = lines.iter().map(|line| width_of(line, SIZE)).fold(10.0, f64::max);
    let size = [widest + 14.0, LINE * lines.len() as f64 + 9.0];
    let mut picture = Picture::new(size, "");
    picture.paint([Shape::Rect([0.0; 2], size)], Some(fill), Some(RIM));
    for (row, line) in lines.iter().enumerate() {
        picture.write(Text::new(line, [size[0] / 2.0, 4.5 + LINE * (row as f64 + 0.5)], SIZE));
    }
    picture
}

fn dot(shape: Shape, fill: Color) -> Picture {
    let mut picture = Picture::new([8.0; 2], "");
    picture.paint([shape], Some(fill), Some(RIM));
    picture
}

/// The nodes that have no edge stand in rows under the others, where they cannot seem to be joined.
fn arranged(len: usize, edges: &[(usize, usize, f64)]) -> Vec<Point> {
    let joined =
        Vec::from_iter(BTreeSet::from_iter(edges.iter().flat_map(|edge| [edge.0, edge.1])));
    let rank = |node: usize| joined.partition_point(|&other| other < node);
    let edges: Vec<_> = edges.iter().map(|&(a, b, length)| (rank(a), rank(b), length)).collect();
    let places = if joined.is_empty() { Vec::new() } else { layout(joined.len(), &edges) };
    let [low, high] = bounds(&places);
    let per_row = (high[0] - low[0]).max(((len - joined.len()) as f64).sqrt()) as usize + 1;
    let place = |node: usize| match joined.binary_search(&node) {
        Ok(at) => places[at],
        Err(at) => [
            low[0] + ((node - at) % per_row) as f64,
            high[1] + 0.7 * ((node - at) / per_row + 1) as f64,
        ],
    };
    (0..len).map(place).collect()
}

/// The least and the greatest of the coordinates.
fn bounds(places: &[Point]) -> [Point; 2] {
    [f64::min, f64::max]
        .map(|pick| [0, 1].map(|axis| places.iter().map(|it| it[axis]).reduce(pick).unwrap_or(0.0)))
}

/// The least factor by which the places must be spread so that no two faces touch.
fn spread(places: &[Point], faces: &[Picture]) -> f64 {
    let between = |a: usize, b: usize| {
        let along = |axis: usize| {
            let room = faces[a].size[axis].midpoint(faces[b].size[axis]) + 10.0;
            room / (places[a][axis] - places[b][axis]).abs()
        };
        along(0).min(along(1))
    };
    (0..places.len()).flat_map(|b| (0..b).map(move |a| between(a, b))).fold(0.0, f64::max)
}

/// Each variable is given as its name and any value. A scope of two variables is a line between them. A larger
/// one is a square, with a line to each.
pub(crate) fn constraint_graph(
    variables: &[(String, Option<String>)],
    scopes: &[Vec<usize>],
) -> Picture {
    let is_named = variables.len() <= MAX_NAMED;
    let face = |(name, value): &(String, Option<String>)| {
        let is_it = |known: &&(&str, Color)| {
            value.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(known.0))
        };
        let fill = COLORS.iter().find(is_it).map_or(color::PAPER, |known| known.1);
        match is_named {
            true => {
                card(&Vec::from_iter([name].into_iter().chain(value).map(String::as_str)), fill)
            }
            false => dot(Shape::Circle([4.0; 2], 4.0), fill),
        }
    };
    let (mut faces, mut edges): (Vec<Picture>, _) =
        (variables.iter().map(face).collect(), Vec::new());
    for scope in scopes {
        if let [a, b] = scope[..] {
            edges.push((a, b, 1.0));
        } else {
            edges.extend(scope.iter().map(|&variable| (variable, faces.len(), 1.0)));
            faces.push(dot(Shape::Rect([0.0; 2], [8.0; 2]), color::INK));
        }
    }
    let mut picture = Picture::new([2.0 * MARGIN; 2], "A constraint graph");
    let places = arranged(faces.len(), &edges);
    let [low, high] = bounds(&places);
    let extent = (high[0] - low[0]).max(high[1] - low[1]).max(1.0);
    let wanted =
        if faces.len() <= 3 * MAX_NAMED { spread(&places, &faces).max(100.0) } else { f64::MAX };
    let scale = wanted.min(if is_named { 1100.0 } else { 800.0 } / extent);
    let rim =
        [0, 1].map(|axis| MARGIN + faces.iter().map(|it| it.size[axis] / 2.0).fold(0.0, f64::max));
    let spot =
        |node: usize| [0, 1].map(|axis| rim[axis] + (places[node][axis] - low[axis]) * scale);
    picture.size = [0, 1].map(|axis| 2.0 * rim[axis] + (high[axis] - low[axis]) * scale);
    let pen = Stroke::solid(color::RULE, if is_named { 1.2 } else { 0.4 });
    picture.stroke(edges.iter().map(|&(a, b, _)| Shape::Line(vec![spot(a), spot(b)])), pen);
    let has_squares = faces.len() > variables.len();
    for (node, face) in faces.into_iter().enumerate() {
        let corner = [0, 1].map(|axis| spot(node)[axis] - face.size[axis] / 2.0);
        picture.place(face, corner);
    }
    let square = [(Key::Square(color::INK), "a constraint on all the variables that it joins")];
    if has_squares { picture.above(legend(&square, 560.0)) } else { picture }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TryResult {
    Consistent,
    Conflict,
    EmptyDomain,
    Solution,
}

/// One value that a search tried.
pub(crate) struct Try {
    /// How many variables were assigned before it.
    pub(crate) depth: usize,
    pub(crate) label: String,
    pub(crate) result: TryResult,
}

const RESULTS: [(TryResult, Color, &str); 4] = [
    (TryResult::Consistent, color::PALE_BLUE, "consistent"),
    (TryResult::Conflict, PALE_RED, "breaks a constraint"),
    (TryResult::EmptyDomain, color::PALE_ORANGE, "leaves a domain empty"),
    (TryResult::Solution, PALE_GREEN, "solution"),
];

/// The tries come in the order in which they were made, and are numbered so.
pub(crate) fn backtracking_tree(tries: &[Try]) -> Picture {
    const LEVEL: f64 = 54.0;
    let (mut faces, mut nodes, mut path) =
        (vec![card(&["start"], color::PAPER)], vec![(None, 60.0)], vec![0]);
    for tried in tries {
        let fill = RESULTS.iter().find(|it| it.0 == tried.result).map_or(color::PAPER, |it| it.1);
        let face = card(&[&tried.label], fill);
        path.truncate(tried.depth + 1);
        nodes.push((path.last().copied(), face.size[0] + 12.0));
        path.push(faces.len());
        faces.push(face);
    }
    let (tree, height) = (lay_out(&nodes), faces[0].size[1]);
    let top =
        |node: usize| [MARGIN + tree.places[node].0, MARGIN + LEVEL * tree.places[node].1 as f64];
    let size = [tree.width, LEVEL * (tree.levels - 1) as f64 + height];
    let mut picture = Picture::new(size.map(|side| side + 2.0 * MARGIN), "");
    let edge = |(node, &(parent, _)): (usize, &(Option<usize>, f64))| {
        let [x, y] = top(parent?);
        Some(Shape::Line(vec![[x, y + height], top(node)]))
    };
    picture.stroke(nodes.iter().enumerate().filter_map(edge), RIM);
    for (node, face) in faces.into_iter().enumerate() {
        let corner = [top(node)[0] - face.size[0] / 2.0, top(node)[1]];
        picture.place(face, corner);
        if node > 0 {
            let at = [corner[0], corner[1] - 2.0];
            picture.fill([Shape::Circle(at, 8.0)], color::INK);
            let size = if node < 100 { 9.0 } else { 7.0 };
            picture.write(Text::new(&node.to_string(), at, size).colored(color::PAPER));
        }
    }
    let occurring = RESULTS.iter().filter(|it| tries.iter().any(|tried| tried.result == it.0));
    let keys: Vec<(Key, &str)> =
        occurring.map(|&(_, fill, label)| (Key::Square(fill), label)).collect();
    picture.above(legend(&keys, 560.0))
}
