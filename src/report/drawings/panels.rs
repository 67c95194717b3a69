//! States that a user has written out as lines of text.

use unicode_width::UnicodeWidthChar;

use super::boards::framed;
use crate::report::picture::{
    Anchor, COLUMN, Picture, Shape, Stroke, Text, clipped, color, width_of,
};
use crate::report::text_art::columns;

/// A larger text is cut, and ends in an ellipsis.
const MAX_COLUMNS: usize = 160;
const MAX_LINES: usize = 100;

/// The distance between lines at size 1. Box-drawing characters join at this distance.
const LEADING: f64 = 1.164;
const PADDING: f64 = 5.0;

fn cut(text: &str) -> Vec<String> {
    let line = |line: &str| {
        let mut rest = line.chars();
        let kept: String = rest.by_ref().take(MAX_COLUMNS).collect();
        kept + if rest.next().is_some() { "…" } else { "" }
    };
    let more = text.lines().nth(MAX_LINES).map(|_| "…".to_owned());
    text.lines().take(MAX_LINES).map(line).chain(more).collect()
}

/// The lines alone. The characters that differ from those of `before` stand out.
pub(super) fn lines(text: &str, size: f64, before: Option<&str>) -> Picture {
    let (lines, [across, down]) = (cut(text), [COLUMN * size, LEADING * size]);
    let extent = [columns(&lines.join("\n")) as f64 * across, lines.len() as f64 * down];
    let mut picture = Picture::new(extent.map(|side| side + 2.0 * PADDING), text);
    let (mut changed, mut earlier) = (Vec::new(), before.map(str::lines));
    for (row, line) in lines.iter().enumerate() {
        let Some(earlier) = &mut earlier else { break };
        let (mut old, mut left) = (earlier.next().unwrap_or_default().chars(), PADDING);
        for c in line.chars().take(MAX_COLUMNS) {
            let width = c.width().unwrap_or(0) as f64 * across;
            if old.next().unwrap_or(' ') != c {
                changed.push(Shape::Rect([left, PADDING + row as f64 * down], [width, down]));
            }
            left += width;
        }
    }
    picture.fill(changed, color::PALE_ORANGE);
    for (row, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let at = [PADDING, PADDING + (row as f64 + 0.5) * down];
        picture.write(Text { is_fixed: true, ..Text::new(line, at, size).anchored(Anchor::Start) });
    }
    picture
}

/// The lines in a box.
pub(super) fn panel(text: &str, size: f64, before: Option<&str>) -> Picture {
    let inner = lines(text, size, before);
    let mut picture = Picture::new(inner.size, text);
    picture.paint(
        [Shape::Rect([0.0; 2], inner.size)],
        Some(color::PAPER),
        Some(Stroke::solid(color::RULE, 1.0)),
    );
    picture.place(inner, [0.0; 2]);
    picture
}

/// States in rows, each as its label and its text. In a solution, what has just changed stands out.
pub(crate) fn panels(states: &[(String, String)], is_solution: bool) -> Picture {
    const GAP: f64 = 14.0;
    const LABEL_SIZE: f64 = 11.0;
    let size = if states.len() <= 2 { 18.0 } else { 13.0 };
    let draw = |(index, (label, text)): (usize, &(String, String))| {
        let before =
            index.checked_sub(1).filter(|_| is_solution).map(|before| states[before].1.as_str());
        let (panel, label) = (panel(text, size, before), clipped(label, LABEL_SIZE, 160.0));
        if label.is_empty() {
            return panel;
        }
        let width = width_of(&label, LABEL_SIZE);
        let mut under = Picture::new([width, 18.0], "");
        under.write(Text::new(&label, [width / 2.0, 11.0], LABEL_SIZE).colored(color::MUTED));
        panel.above(under)
    };
    let all: Vec<Picture> = states.iter().enumerate().map(draw).collect();
    let [width, height] =
        [0, 1].map(|axis| all.iter().map(|panel| panel.size[axis]).fold(0.0, f64::max));
    let per_row = ((690.0 / (width + GAP)) as usize).max(1);
    let mut picture = Picture::new([0.0; 2], all.first().map_or("", |first| &first.title));
    for (index, panel) in all.iter().cloned().enumerate() {
        let left = (index % per_row) as f64 * (width + GAP) + (width - panel.size[0]) / 2.0;
        picture.place(panel, [left.round(), ((index / per_row) as f64 * (height + 10.0)).round()]);
    }
    Picture { rows: vec![all], ..framed(picture) }
}
