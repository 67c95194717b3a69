//! Which column of an edge list holds what.

use std::borrow::Cow;

use crate::formats::error::quote;

const FROM: [&str; 9] =
    ["from", "source", "src", "origin", "tail", "fromnodeid", "node1", "vertex1", "city1"];
const TO: [&str; 11] = [
    "to",
    "target",
    "dst",
    "dest",
    "destination",
    "head",
    "tonodeid",
    "node2",
    "vertex2",
    "city2",
    "sink",
];
/// In the order of preference, in every format that names its attributes.
pub(super) const COST: [&str; 4] = ["weight", "cost", "length", "distance"];

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) width: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) cost: Option<usize>,
    /// Gephi's, which says `Directed` or `Undirected`.
    pub(super) kind: Option<usize>,
}

fn find(header: &[Cow<str>], names: &[&str]) -> Option<usize> {
    // A unit may follow, as in `Distance (km)`.
    let key = |cell: &str| {
        let name = cell.split(['(', '[']).next().unwrap_or_default();
        name.to_lowercase().replace([' ', '_', ':'], "")
    };
    names.iter().find_map(|&name| header.iter().position(|cell| key(cell) == name))
}

impl Columns {
    /// `from to` or `from to cost`.
    pub(super) fn in_order(width: usize) -> Option<Self> {
        let cost = (width == 3).then_some(2);
        matches!(width, 2 | 3).then_some(Self { width, from: 0, to: 1, cost, kind: None })
    }

    /// Whether a row is a header by its words alone.
    pub(super) fn are_named_in(row: &[Cow<str>]) -> bool {
        [&FROM[..], &TO, &COST].iter().filter(|names| find(row, names).is_some()).count() > 1
            || (row.len() > 2 && find(&row[2..], &COST).is_some())
    }

    /// `sample` is a row under the header.
    pub(super) fn named(header: &[Cow<str>], sample: &[Cow<str>]) -> Result<Self, String> {
        let (from, to) = find(header, &FROM).zip(find(header, &TO)).unwrap_or((0, 1));
        if find(header, &COST).is_some_and(|cost| cost == from || cost == to) {
            return Err("this header needs the columns `from` and `to`".to_owned());
        }
        let kind = sample.iter().position(|cell| is_directed(cell).is_some());
        let kind = kind.filter(|&column| column != from && column != to);
        let mut others =
            (0..header.len()).filter(|&c| ![Some(from), Some(to), kind].contains(&Some(c)));
        let cost = match (find(header, &COST), others.next(), others.next()) {
            (Some(cost), ..) => Some(cost),
            (_, only, None) if only.is_none_or(|column| column > from.max(to)) => only,
            _ => {
                let names: Vec<String> = header.iter().take(12).map(|name| quote(name)).collect();
                return Err(format!(
                    "which of the columns {} is the cost? Name it `cost`",
                    names.join(", ")
                ));
            }
        };
        Ok(Self { width: header.len(), from, to, cost, kind })
    }
}

pub(super) fn is_directed(kind: &str) -> Option<bool> {
    ["undirected", "directed"]
        .iter()
        .position(|word| word.eq_ignore_ascii_case(kind))
        .map(|i| i == 1)
}
