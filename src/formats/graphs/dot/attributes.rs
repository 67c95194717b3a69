//! The attributes of DOT that mean something to a search. The rest only affect a drawing.

use crate::domains::graph::Point;
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::graphs::costs::{COST, is_identifier};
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

/// The attributes of an edge whose numbers are known to serve its drawing.
const DRAWING: [&str; 16] = [
    "arrowsize",
    "color",
    "fillcolor",
    "fontcolor",
    "fontsize",
    "headport",
    "labelangle",
    "labeldistance",
    "labelfontsize",
    "minlen",
    "penwidth",
    "tailport",
    "lp",
    "xlp",
    "head_lp",
    "tail_lp",
];

/// What one list of attributes says of a value. `weight=""` takes back a default.
#[derive(Clone, Default)]
enum Setting {
    #[default]
    Unsaid,
    Cleared,
    Number(f64),
    /// It is an error only if it turns out to be the cost.
    Bad(Box<InputError>),
}

/// What is known of an edge's cost.
#[derive(Clone, Default)]
pub(super) struct Costs {
    /// One for each attribute that could give it, in the order of preference.
    settings: [Setting; 6],
    /// The name of another attribute that is a number.
    pub(super) other: Option<String>,
}

impl Costs {
    /// `wanted` is the user's name for the cost, in lower case.
    pub(super) fn of(attributes: &Attributes, wanted: Option<&str>, line: usize) -> Self {
        let usual = COST.into_iter().chain(["label", "len"]).filter(|_| wanted.is_none());
        let keys = wanted.into_iter().chain(usual);
        let mut costs = Self::default();
        for (setting, key) in costs.settings.iter_mut().zip(keys.clone()) {
            let Some(text) = value(attributes, key) else { continue };
            // A label of words is only a label, but one such as `75 km` was meant as the cost.
            let is_words = !text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            *setting = match numbers::required(text, line) {
                Ok(number) => Setting::Number(number),
                Err(_) if text.is_empty() || (key == "label" && is_words) => Setting::Cleared,
                Err(error) => Setting::Bad(Box::new(error)),
            };
        }
        let is_other = |(key, text): &&(String, String)| {
            numbers::real(text).is_some()
                && !is_identifier(key)
                && !keys.clone().chain(DRAWING).any(|known| known == key)
        };
        costs.other = attributes.iter().find(is_other).map(|(key, _)| key.clone());
        costs
    }

    /// These, overridden by whatever `later` says.
    pub(super) fn then(&self, later: &Self) -> Self {
        let pick = |at: usize| match &later.settings[at] {
            Setting::Unsaid => self.settings[at].clone(),
            said => said.clone(),
        };
        Self {
            settings: std::array::from_fn(pick),
            other: later.other.clone().or_else(|| self.other.clone()),
        }
    }

    pub(super) fn best(&self) -> Parsed<Option<f64>> {
        let given = |setting: &Setting| match setting {
            Setting::Unsaid | Setting::Cleared => None,
            Setting::Number(number) => Some(Ok(*number)),
            Setting::Bad(error) => Some(Err((**error).clone())),
        };
        self.settings.iter().find_map(given).transpose()
    }
}

/// `pos = "x,y"`, perhaps pinned by `!`. The inner `None` is for `pos = ""`, which takes one back.
pub(super) fn position(attributes: &Attributes, line: usize) -> Parsed<Option<Option<Point>>> {
    let Some(text) = value(attributes, "pos") else { return Ok(None) };
    let inner = text.trim_matches(['!', '(', ')', '[', ']']);
    let numbers: Option<Vec<f64>> = inner.split(',').map(|c| numbers::real(c.trim())).collect();
    match numbers.and_then(|numbers| Point::try_from(numbers).ok()) {
        None if !text.is_empty() => {
            Err(InputError::at(line, format!("{} is not a position, \"x,y\"", quote(text))))
        }
        at => Ok(Some(at)),
    }
}
