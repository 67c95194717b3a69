//! The attributes of DOT that mean something to a search. The rest only affect a drawing.

use crate::domains::graph::Point;
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::graphs::columns::COST;
use crate::formats::numbers;

/// A graph attribute. It says that the nodes' labels, not their numbers, are the vertices.
pub(super) const VERSION_KEY: &str = "heurpad_format";
pub(super) const VERSION: u64 = 1;
/// A node attribute, on a name that would otherwise be read as a number.
pub(super) const TEXT_KEY: &str = "is_text";

pub(super) type Attributes = Vec<(String, String)>;

/// The last value given for a key.
pub(super) fn value<'a>(attributes: &'a Attributes, key: &str) -> Option<&'a str> {
    attributes.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.trim())
}

/// What is known of an edge's cost: one value for each attribute that could give it.
#[derive(Clone, Copy, Default)]
pub(super) struct Costs([Option<f64>; 6]);

impl Costs {
    pub(super) fn with(mut self, attributes: &Attributes, line: usize) -> Parsed<Self> {
        for (known, key) in self.0.iter_mut().zip(COST.into_iter().chain(["label", "len"])) {
            let Some(text) = value(attributes, key) else { continue };
            // A label of words is only a label, but one such as `75 km` was meant as the cost.
            let is_words = !text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            let is_outranked = || COST.iter().any(|key| value(attributes, key).is_some());
            *known = match numbers::required(text, line) {
                Err(_) if key == "label" && (is_words || is_outranked()) => None,
                number => Some(number?),
            };
        }
        Ok(self)
    }

    pub(super) fn best(self) -> Option<f64> {
        self.0.into_iter().flatten().next()
    }
}

/// `pos = "x,y"`, perhaps pinned by `!`.
pub(super) fn position(attributes: &Attributes, line: usize) -> Parsed<Option<Point>> {
    let Some(text) = value(attributes, "pos") else { return Ok(None) };
    let inner = text.trim_matches(['!', '(', ')', '[', ']']);
    let numbers: Option<Vec<f64>> = inner.split(',').map(|c| numbers::real(c.trim())).collect();
    let at = numbers.and_then(|numbers| Point::try_from(numbers).ok());
    at.map(Some)
        .ok_or_else(|| InputError::at(line, format!("{} is not a position, \"x,y\"", quote(text))))
}
