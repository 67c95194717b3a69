//! The attributes of DOT that mean something to a search. The rest only affect a drawing.

use std::rc::Rc;

use crate::formats::error::{InputError, Parsed};
use crate::formats::graphs::costs::{COST, is_identifier};
use crate::formats::graphs::draft::coordinates;
use crate::formats::{numbers, text};

/// A graph attribute. It says that the nodes' labels, not their numbers, are the vertices.
pub(super) const VERSION_KEY: &str = "heurpad_format";
pub(super) const VERSION: u64 = 1;
/// A node attribute, on a name that would otherwise be read as a number.
pub(super) const TEXT_KEY: &str = "is_text";

pub(super) type Position = Rc<[f64]>;

pub(super) type Attributes = Vec<(String, String)>;

/// The last value given for a key.
pub(super) fn value<'a>(attributes: &'a Attributes, key: &str) -> Option<&'a str> {
    attributes.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.trim())
}

/// The attributes of an edge whose numbers are known to serve its drawing.
const DRAWING: &str = "arrowsize color fillcolor fontcolor fontsize headport labelangle labeldistance \
    labelfontsize minlen penwidth tailport lp xlp head_lp tail_lp pos";

/// The attributes that may give an edge's cost: each that has such a name, and one other number.
#[derive(Clone, Default)]
pub(super) struct Costs([Option<(Rc<str>, Rc<str>)>; 7]);

impl Costs {
    /// `wanted` is the user's name for the cost, in lower case.
    pub(super) fn of(attributes: &Attributes, wanted: Option<&str>) -> Self {
        let usual = COST.split(' ').chain(["label", "len"]).filter(|_| wanted.is_none());
        let keys: Vec<&str> = wanted.into_iter().chain(usual).collect();
        let is_known = |key| is_identifier(key) || DRAWING.split(' ').any(|known| known == key);
        let mut costs = Self::default();
        for (key, text) in attributes.iter().map(|(key, text)| (&**key, text.trim())) {
            let is_other = || numbers::real(text).is_some() && !is_known(key);
            let Some(at) = keys.iter().position(|&it| it == key).or(is_other().then_some(6)) else {
                continue;
            };
            // A label of words is only a label, but one such as `75 km` was meant as the cost.
            let text = if key == "label" && !numbers::starts_as_number(text) { "" } else { text };
            costs.0[at] = Some((if at < 6 { keys[0] } else { key }.into(), text.into()));
        }
        costs
    }

    /// These, overridden by whatever `later` says. `weight=""` takes back a default.
    pub(super) fn then(&self, later: &Self) -> Self {
        Self(std::array::from_fn(|at| later.0[at].clone().or_else(|| self.0[at].clone())))
    }

    /// The names and values, in the order of preference. All that may be the cost have its name.
    pub(super) fn pairs(&self) -> Vec<(&str, &str)> {
        self.0.iter().flatten().map(|(key, text)| (&**key, &**text)).collect()
    }
}

/// `pos = "x,y"`, perhaps pinned by `!`. The inner `None` is for `pos = ""`, which takes one back.
pub(super) fn position(attributes: &Attributes, line: usize) -> Parsed<Option<Option<Position>>> {
    let Some(text) = value(attributes, "pos") else { return Ok(None) };
    let at = coordinates(&text::fields(text.trim_end_matches('!')).collect::<Vec<_>>());
    Ok(Some(at.map_err(|cause| InputError::at(line, cause))?.map(Position::from)))
}
