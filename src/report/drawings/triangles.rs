//! A game tree as textbooks draw it: a triangle that points up where MAX moves, and down where MIN does.

use std::cmp::Ordering;

use super::margins::{Key, MARGIN, captioned, legend};
use super::tree_layout::lay_out;
use crate::report::picture::{Anchor, Picture, Point, Shape, Stroke, Text, color, width_of};
use crate::report::table::{roughly, rounded};

const LEVEL: f64 = 84.0;
/// Half the height of a triangle or a leaf, and half the width of a triangle.
const HALF: f64 = 13.0;
const HALF_BASE: f64 = 15.0;
const GAP: f64 = 8.0;

const TRIED: Stroke = Stroke::solid(color::MUTED, 1.2);
const BEST: Stroke = Stroke::solid(color::GREEN, 3.0);
const PRUNED: Stroke = Stroke { color: color::RED, width: 1.2, is_dashed: true };
const UNSEEN: Stroke = Stroke { color: color::RULE, width: 1.0, is_dashed: true };

pub(crate) struct Triangle {
    pub(crate) parent: Option<usize>,
    is_max: bool,
    /// The value of a leaf.
    leaf: Option<f64>,
    /// If a search came here: its value, and on which side of that the true value may lie.
    pub(crate) found: Option<(f64, Ordering)>,
    /// Alpha and beta as they were handed down, if the search tried a move here.
    pub(crate) window: Option<[f64; 2]>,
    /// Whether it is on the line of best play.
    pub(crate) is_best: bool,
}

fn number(x: f64) -> String {
    match x {
        f64::INFINITY => "+∞".to_owned(),
        f64::NEG_INFINITY => "−∞".to_owned(),
        _ if x.fract() == 0.0 => rounded(x + 0.0),
        _ => roughly(x),
    }
}

impl Triangle {
    pub(crate) fn new(parent: Option<usize>, is_max: bool, leaf: Option<f64>) -> Self {
        Self { parent, is_max, leaf, found: None, window: None, is_best: false }
    }

    fn value_text(&self) -> String {
        match self.found {
            None => String::new(),
            Some((value, Ordering::Less)) => format!("≤ {}", number(value)),
            Some((value, Ordering::Equal)) => number(value),
            Some((value, Ordering::Greater)) => format!("≥ {}", number(value)),
        }
    }

    /// Alpha and beta once its last move has been tried.
    fn bounds(&self) -> Vec<String> {
        let Some(([alpha, beta], (value, _))) = self.window.zip(self.found) else {
            return Vec::new();
        };
        let [alpha, beta] =
            if self.is_max { [alpha.max(value), beta] } else { [alpha, beta.min(value)] };
        vec![format!("α = {}", number(alpha)), format!("β = {}", number(beta))]
    }

    fn width(&self) -> f64 {
        if let Some(value) = self.leaf {
            return (width_of(&number(value), 13.0) + 10.0).max(2.0 * HALF) + GAP;
        }
        let beside = self
            .bounds()
            .iter()
            .map(|text| width_of(text, 10.0))
            .fold(width_of(&self.value_text(), 13.0), f64::max);
        2.0 * (HALF_BASE + 3.0 + beside) + GAP
    }

    fn draw(&self, [x, y]: Point, is_unseen: bool, picture: &mut Picture) {
        let (rim, ink) = if is_unseen {
            (UNSEEN, color::MUTED)
        } else {
            (Stroke::solid(color::INK, 1.0), color::INK)
        };
        if let Some(value) = self.leaf {
            let width = self.width() - GAP;
            let fill = if is_unseen { color::PAPER } else { color::FAINT };
            picture.paint(
                [Shape::Rect([x - width / 2.0, y - HALF], [width, 2.0 * HALF])],
                Some(fill),
                Some(rim),
            );
            picture.write(Text::new(&number(value), [x, y], 13.0).colored(ink));
            return;
        }
        let (down, fill) =
            if self.is_max { (HALF, color::PALE_BLUE) } else { (-HALF, color::PALE_ORANGE) };
        let corners = vec![[x, y - down], [x + HALF_BASE, y + down], [x - HALF_BASE, y + down]];
        picture.paint(
            [Shape::Polygon(vec![corners])],
            Some(if is_unseen { color::PAPER } else { fill }),
            Some(rim),
        );
        if self.found.is_some() {
            picture.write(
                Text::new(&self.value_text(), [x + HALF_BASE + 3.0, y], 13.0)
                    .anchored(Anchor::Start),
            );
        }
        for (text, y) in self.bounds().iter().zip([y - 6.0, y + 7.0]) {
            picture.write(
                Text::new(text, [x - HALF_BASE - 3.0, y], 10.0)
                    .anchored(Anchor::End)
                    .colored(color::BLUE),
            );
        }
    }
}

/// Each node comes after its parent. `search` is what a search says of itself, if the nodes hold its findings.
pub(crate) fn triangles(nodes: &[Triangle], search: Option<&str>) -> Picture {
    let layout = lay_out(&nodes.iter().map(|node| (node.parent, node.width())).collect::<Vec<_>>());
    let at = |node: usize| -> Point {
        let (x, level) = layout.places[node];
        [MARGIN + x, MARGIN + HALF + LEVEL * level as f64]
    };
    let height = LEVEL * (layout.levels - 1) as f64 + 2.0 * HALF;
    let mut picture = Picture::new([layout.width, height].map(|side| side + 2.0 * MARGIN), "");
    let is_unseen = |node: &Triangle| search.is_some() && node.found.is_none();
    for (id, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            let stroke = match is_unseen(node) {
                true if nodes[parent].window.is_some() => PRUNED,
                true => UNSEEN,
                false if node.is_best => BEST,
                false => TRIED,
            };
            let ([x0, y0], [x1, y1]) = (at(parent), at(id));
            picture.stroke([Shape::Line(vec![[x0, y0 + HALF], [x1, y1 - HALF]])], stroke);
            if stroke == PRUNED {
                let [x, y] = [x0 + 0.7 * (x1 - x0), y0 + HALF + 0.7 * (y1 - y0 - 2.0 * HALF)];
                let arm = |dy: f64| Shape::Line(vec![[x - 4.0, y - dy], [x + 4.0, y + dy]]);
                picture.stroke([arm(4.0), arm(-4.0)], Stroke::solid(color::RED, 2.0));
            }
        }
    }
    for (id, node) in nodes.iter().enumerate() {
        node.draw(at(id), is_unseen(node), &mut picture);
    }
    let shapes = "MAX moves at ▲, and MIN at ▼.";
    let Some(search) = search else { return captioned(picture, shapes) };
    let mut caption = format!("{search}\n{shapes}");
    let mut keys = vec![(Key::Line(BEST), "best play"), (Key::Line(TRIED), "searched")];
    if nodes[0].window.is_some() {
        caption.push_str("\nα and β are as the search left each node; ≤ and ≥ mark bounds.");
        keys.push((Key::Line(PRUNED), "pruned"));
    }
    captioned(picture.above(legend(&keys, 480.0)), &caption)
}
