//! Which of an edge's named attributes is its cost.

use crate::formats::error::{InputError, Parsed, bail, quote};
use crate::formats::numbers;

/// In the order of preference, in every format that names its attributes.
pub(super) const COST: &str = "weight cost length distance";

/// What the option `cost: false` gives as the name of the cost.
pub(crate) const NO_COST: &str = "";

/// Whether a column or an attribute only tells edges apart, as networkx's `key` does.
pub(super) fn is_identifier(name: &str) -> bool {
    ["", "key", "id", "index", "edgeid", "edge id", "osmid", "fid", "gid"]
        .iter()
        .any(|id| id.eq_ignore_ascii_case(name))
}

/// Picks the cost of each edge in a file, and remembers the edges that have none.
///
/// A *place* is whatever number tells the reader where an edge is, such as its line.
pub(super) struct CostPicker<'a> {
    /// The name that the user gave.
    wanted: Option<&'a str>,
    any_cost: bool,
    /// The place of the first edge that has no cost.
    lacking: Option<usize>,
    /// The first such edge that has a number under another name: its place, and that name.
    unused: Option<(usize, String)>,
}

impl<'a> CostPicker<'a> {
    pub(super) fn new(wanted: Option<&'a str>) -> Self {
        Self { wanted, any_cost: false, lacking: None, unused: None }
    }

    /// The text of the cost among an edge's names and values. An empty value is none.
    pub(super) fn pick<'v>(
        &mut self,
        attributes: &[(&str, &'v str)],
        place: usize,
    ) -> Option<&'v str> {
        let given = || attributes.iter().filter(|(_, value)| !value.is_empty());
        let named = |name: &str| {
            let exact = given().find(|(key, _)| *key == name);
            exact.or_else(|| given().find(|(key, _)| key.eq_ignore_ascii_case(name)))
        };
        let cost = self.wanted.map_or_else(|| COST.split(' ').find_map(named), named);
        let other =
            || given().find(|(key, value)| !is_identifier(key) && numbers::is_number(value));
        self.any_cost |= cost.is_some();
        if cost.is_none() {
            self.lacking.get_or_insert(place);
            self.unused = self.unused.take().or_else(|| Some((place, other()?.0.to_owned())));
        }
        cost.map(|cost| cost.1)
    }

    /// As `pick`, for a format whose numbers have a decimal point.
    pub(super) fn cost(
        &mut self,
        attributes: &[(&str, &str)],
        place: usize,
    ) -> Result<Option<f64>, String> {
        let real = |text| {
            numbers::real(text).ok_or_else(|| format!("the cost {} is not a number", quote(text)))
        };
        self.pick(attributes, place).map(real).transpose()
    }

    /// `locate` puts a message at a place.
    pub(super) fn finish(self, locate: impl Fn(usize, String) -> InputError) -> Parsed<()> {
        match (self.wanted.map(quote), self.lacking, self.unused) {
            _ if self.wanted == Some(NO_COST) => Ok(()),
            (Some(wanted), Some(_), unused) if !self.any_cost => {
                let hint = unused.map(|(_, name)| format!(", but there is {}", quote(&name)));
                bail!("no edge has the cost {wanted}{}", hint.unwrap_or_default())
            }
            (Some(wanted), Some(place), _) => {
                Err(locate(place, format!("this edge has no {wanted}, though others have")))
            }
            (None, _, Some((place, name))) => Err(locate(
                place,
                format!(
                    "this edge has a number {name}, but no cost\n\
                 if that is the cost, give the option `cost: {name}`, and if edges have none, `cost: false`",
                    name = quote(&name)
                ),
            )),
            _ => Ok(()),
        }
    }
}

/// Takes the attributes off a row that networkx wrote, such as `a b {'weight': 3}`.
pub(super) fn split_attributes(row: &str) -> Option<(&str, &str)> {
    let parts = row.trim_end().strip_suffix('}')?.split_once('{');
    parts.filter(|(_, inside)| inside.is_empty() || inside.starts_with(['\'', '"']))
}

/// The names and values inside the braces of a Python dictionary.
pub(super) fn dictionary(inside: &str) -> Vec<(&str, &str)> {
    let (mut depth, mut open_quote, mut is_escaped) = (0_usize, None, false);
    let ends_entry = |c: char| {
        match (open_quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => open_quote = (c != open).then_some(open),
            (None, '\'' | '"') => open_quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return c == ',' && depth == 0,
        }
        false
    };
    let mut entries: Vec<(&str, &str)> = Vec::new();
    let mut start = 0;
    for entry in inside.split(ends_entry) {
        let end = start + entry.len();
        match (entry.split_once(':'), entries.last_mut()) {
            (Some((key, value)), _) => entries.push((plain(key), plain(value))),
            // It stays with the value before it, so that `2,5` is not read as 2.
            (None, Some(last)) if !entry.trim().is_empty() => {
                let value_start = inside[..start].rfind(':').map_or(0, |colon| colon + 1);
                last.1 = inside[value_start..end].trim();
                break;
            }
            (None, _) => {}
        }
        start = end + 1;
    }
    entries
}

/// A Python value without its quotes or its type, as in `np.float64(2.5)`. `None` is empty.
fn plain(value: &str) -> &str {
    let value = value.trim();
    let is_type = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c))
    };
    let call = value.strip_suffix(')').and_then(|value| value.split_once('('));
    match call.filter(|(name, _)| is_type(name)).map_or(value, |(_, inner)| inner) {
        "None" | "null" => "",
        value => value.trim_matches(['\'', '"']),
    }
}
