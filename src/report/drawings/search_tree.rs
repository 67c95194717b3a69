//! The search tree of a path search, numbered in the order of expansion.

use super::margins::{Key, MARGIN, captioned, legend};
use super::panels;
use super::tree_layout::lay_out;
use crate::report::picture::{Picture, Point, Shape, Stroke, Text, clipped, color, width_of};
use crate::report::table::writer_for;

/// From the bottom of a node to the top of its children.
const DROP: f64 = 40.0;
const COSTS_HEIGHT: f64 = 16.0;
const GAP: f64 = 16.0;
/// The radius of the disc that holds a node's number.
const DISC: f64 = 9.0;

const EDGE: Stroke = Stroke::solid(color::MUTED, 1.0);
const SOLUTION: Stroke = Stroke::solid(color::GREEN, 3.0);
const REPLACED: Stroke = Stroke { color: color::MUTED, width: 1.0, is_dashed: true };

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// It left the frontier at this step.
    Taken(usize),
    Waiting,
    /// Another node for its state took its place.
    Replaced,
}

pub(crate) struct SearchNode {
    pub(crate) parent: Option<usize>,
    pub(crate) label: String,
    /// Whether the label is lines of text, from a problem's own `show`.
    pub(crate) is_verbatim: bool,
    /// As many of g, h and f as the search has.
    pub(crate) costs: [Option<f64>; 3],
    pub(crate) fate: Fate,
    pub(crate) is_on_solution: bool,
}

impl SearchNode {
    /// The state, and its costs under it.
    fn face(&self, write: fn(f64) -> String) -> Picture {
        let costs = if self.costs[1].is_some() { &self.costs[..] } else { &self.costs[..1] };
        let named = costs
            .iter()
            .zip(["g", "h", "f"])
            .filter_map(|(x, name)| Some(format!("{name}={}", write((*x)?))));
        let line = |text: &str, size: f64, [padding, height, y]: [f64; 3]| {
            let mut picture = Picture::new([width_of(text, size) + padding, height], "");
            picture.write(Text::new(text, [picture.size[0] / 2.0, y], size));
            picture
        };
        let state = match self.is_verbatim {
            true => panels::lines(&self.label, 12.0, None),
            false => line(&clipped(&self.label, 12.0, 180.0), 12.0, [20.0, 24.0, 13.0]),
        };
        let state = match self.is_verbatim {
            // The node's number needs room at its corner.
            true => Picture::new([state.size[0] + DISC, DISC / 2.0], "").above(state),
            false => state,
        };
        state.above(line(&named.collect::<Vec<_>>().join(" "), 10.0, [12.0, COSTS_HEIGHT, 5.0]))
    }

    fn draw(&self, face: Picture, [x, top]: Point, picture: &mut Picture) {
        let left = x - face.size[0] / 2.0;
        let (fill, rim) = match self.fate {
            Fate::Taken(_) => (color::PALE_BLUE, EDGE),
            Fate::Waiting => (color::PALE_ORANGE, EDGE),
            Fate::Replaced => (color::PAPER, REPLACED),
        };
        picture.paint([Shape::Rect([left, top], face.size)], Some(fill), Some(rim));
        picture.place(face, [left, top]);
        if let Fate::Taken(step) = self.fate {
            let size = if step < 100 { 10.0 } else { 7.0 };
            picture.fill([Shape::Circle([left, top], DISC)], color::INK);
            picture.write(Text::new(&step.to_string(), [left, top], size).colored(color::PAPER));
        }
    }
}

/// Each node comes after its parent.
pub(crate) fn search_tree(nodes: &[SearchNode], caption: &str) -> Picture {
    // Nodes leave the frontier by f, so it is f that must be told apart.
    let write = writer_for(nodes.iter().filter_map(|node| node.costs[2].or(node.costs[0])));
    let faces: Vec<Picture> = nodes.iter().map(|node| node.face(write)).collect();
    let tallest = faces.iter().map(|face| face.size[1]).fold(0.0, f64::max);
    let layout = lay_out(
        &nodes
            .iter()
            .zip(&faces)
            .map(|(node, face)| (node.parent, face.size[0] + GAP))
            .collect::<Vec<_>>(),
    );
    let top = |node: usize| -> Point {
        let (x, level) = layout.places[node];
        [MARGIN + x, MARGIN + DISC + (tallest + DROP) * level as f64]
    };
    let height = (tallest + DROP) * layout.levels.saturating_sub(1) as f64 + tallest + DISC;
    let mut picture = Picture::new([layout.width, height].map(|side| side + 2.0 * MARGIN), "");
    for (id, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            let [x, y] = top(parent);
            picture.stroke(
                [Shape::Line(vec![[x, y + faces[parent].size[1]], top(id)])],
                if node.is_on_solution { SOLUTION } else { EDGE },
            );
        }
    }
    for (id, (node, face)) in nodes.iter().zip(faces).enumerate() {
        node.draw(face, top(id), &mut picture);
    }
    let mut keys = vec![(Key::Square(color::PALE_BLUE), "taken, in this order")];
    let has = |fate: Fate| nodes.iter().any(|node| node.fate == fate);
    keys.extend(has(Fate::Waiting).then_some((Key::Square(color::PALE_ORANGE), "frontier")));
    keys.extend(has(Fate::Replaced).then_some((Key::Line(REPLACED), "replaced")));
    keys.extend(
        nodes.iter().any(|node| node.is_on_solution).then_some((Key::Line(SOLUTION), "solution")),
    );
    captioned(picture.above(legend(&keys, 560.0)), caption)
}
