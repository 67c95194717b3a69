//! The search tree of a path search, numbered in the order of expansion.

use super::margins::{Key, MARGIN, captioned, legend};
use super::tree_layout::lay_out;
use crate::report::picture::{Picture, Point, Shape, Stroke, Text, clipped, color, width_of};
use crate::report::table::roughly;

const LEVEL: f64 = 80.0;
const HEIGHT: f64 = 40.0;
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
    /// As many of g, h and f as the search has.
    pub(crate) costs: [Option<f64>; 3],
    pub(crate) fate: Fate,
    pub(crate) is_on_solution: bool,
}

impl SearchNode {
    /// The state, and its costs.
    fn lines(&self) -> [String; 2] {
        let costs = if self.costs[1].is_some() { &self.costs[..] } else { &self.costs[..1] };
        let named = costs
            .iter()
            .zip(["g", "h", "f"])
            .filter_map(|(x, name)| Some(format!("{name}={}", roughly((*x)?))));
        [clipped(&self.label, 12.0, 180.0), named.collect::<Vec<_>>().join(" ")]
    }

    fn width(&self) -> f64 {
        let [state, costs] = self.lines();
        (width_of(&state, 12.0) + 8.0).max(width_of(&costs, 10.0)) + 12.0
    }

    fn draw(&self, [x, top]: Point, picture: &mut Picture) {
        let ([state, costs], left) = (self.lines(), x - self.width() / 2.0);
        let (fill, rim) = match self.fate {
            Fate::Taken(_) => (color::PALE_BLUE, EDGE),
            Fate::Waiting => (color::PALE_ORANGE, EDGE),
            Fate::Replaced => (color::PAPER, REPLACED),
        };
        picture.paint([Shape::Rect([left, top], [self.width(), HEIGHT])], Some(fill), Some(rim));
        picture.write(Text::new(&state, [x, top + 13.0], 12.0));
        picture.write(Text::new(&costs, [x, top + 29.0], 10.0));
        if let Fate::Taken(step) = self.fate {
            let size = if step < 100 { 10.0 } else { 7.0 };
            picture.fill([Shape::Circle([left, top], DISC)], color::INK);
            picture.write(Text::new(&step.to_string(), [left, top], size).colored(color::PAPER));
        }
    }
}

/// Each node comes after its parent.
pub(crate) fn search_tree(nodes: &[SearchNode], caption: &str) -> Picture {
    let layout =
        lay_out(&nodes.iter().map(|node| (node.parent, node.width() + GAP)).collect::<Vec<_>>());
    let top = |node: usize| -> Point {
        let (x, level) = layout.places[node];
        [MARGIN + x, MARGIN + DISC + LEVEL * level as f64]
    };
    let height = LEVEL * layout.levels.saturating_sub(1) as f64 + HEIGHT + DISC;
    let mut picture = Picture::new([layout.width, height].map(|side| side + 2.0 * MARGIN), "");
    for (id, node) in nodes.iter().enumerate() {
        if let Some([x, y]) = node.parent.map(top) {
            picture.stroke(
                [Shape::Line(vec![[x, y + HEIGHT], top(id)])],
                if node.is_on_solution { SOLUTION } else { EDGE },
            );
        }
    }
    for (id, node) in nodes.iter().enumerate() {
        node.draw(top(id), &mut picture);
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
