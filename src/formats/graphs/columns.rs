//! Which column of an edge list holds what.

use std::borrow::Cow;

use super::cells::Row;
use super::costs::{COST, is_identifier};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::notes::Notes;
use crate::formats::numbers;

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
/// Words that leave no doubt that the only column beside the ends is the cost.
const LIKE_COST: [&str; 12] =
    ["w", "wt", "d", "dist", "len", "km", "miles", "time", "minutes", "price", "value", "costs"];

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) width: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) cost: Option<usize>,
    /// Gephi's, which says `Directed` or `Undirected`.
    pub(super) kind: Option<usize>,
}

/// A header's word, in lower case and without the unit that may follow, as in `Distance (km)`.
fn key(cell: &str) -> String {
    let name = cell.split(['(', '[']).next().unwrap_or_default();
    name.to_lowercase().replace([' ', '_', ':'], "")
}

/// The column that has the first of these names.
pub(super) fn find(header: &[Cow<str>], names: &[&str]) -> Option<usize> {
    let keys: Vec<String> = header.iter().map(|cell| key(cell)).collect();
    names.iter().find_map(|name| keys.iter().position(|key| key == name))
}

/// The columns of x and y, if a header names both.
pub(super) fn position_columns(header: &[Cow<str>]) -> Option<[usize; 2]> {
    let x = find(header, &["x", "lon", "lng", "long", "longitude"])?;
    Some([x, find(header, &["y", "lat", "latitude"])?])
}

fn listed(header: &[Cow<str>]) -> String {
    header.iter().take(12).map(|name| quote(name)).collect::<Vec<_>>().join(", ")
}

impl Columns {
    /// `from to`, or `from to cost` if the rows are wider than that.
    pub(super) fn in_order(width: usize) -> Self {
        let cost = (width > 2).then_some(2);
        Self { width: width.clamp(2, 3), from: 0, to: 1, cost, kind: None }
    }

    /// Whether a row is a header by its words alone.
    pub(super) fn are_named_in(row: &[Cow<str>]) -> bool {
        [&FROM[..], &TO, &COST].iter().filter(|names| find(row, names).is_some()).count() > 1
            || (row.len() > 2 && find(&row[2..], &COST).is_some())
    }

    /// `rows` are those under the header, of which there is at least one. `wanted` is the user's
    /// name for the cost.
    pub(super) fn named(
        header: &Row,
        rows: &[Row],
        wanted: Option<&str>,
        notes: &mut Notes,
    ) -> Parsed<Self> {
        let (names, line) = (&header.cells[..], header.line.number);
        let named_cost = match wanted {
            Some(wanted) => {
                let exact = names.iter().position(|name| name == wanted);
                let cause =
                    || format!("there is no column {}, only {}", quote(wanted), listed(names));
                let found = exact.or_else(|| find(names, &[&key(wanted)]));
                Some(found.ok_or_else(|| InputError::at(line, cause()))?)
            }
            None => find(names, &COST),
        };
        let [from, to] = ends(names, named_cost).map_err(|cause| InputError::at(line, cause))?;
        let kind = rows[0].cells.iter().position(|cell| is_directed(cell).is_some());
        let kind = kind.filter(|&column| column != from && column != to);
        let may_be_cost = |&column: &usize| {
            let mut cells = rows.iter().filter_map(|row| row.cells.get(column));
            ![Some(from), Some(to), kind].contains(&Some(column))
                && !is_identifier(&key(&names[column]))
                && (LIKE_COST.contains(&&*key(&names[column]))
                    || cells.any(|cell| {
                        cell.contains(|c: char| c.is_ascii_digit())
                            && numbers::starts_as_number(cell)
                    }))
        };
        let mut others = (0..names.len()).filter(may_be_cost);
        let cost = match named_cost
            .map_or_else(|| (others.next(), others.next()), |c| (Some(c), None))
        {
            (only, None) if only.is_none_or(|c| named_cost.is_some() || c > from.max(to)) => only,
            _ => {
                let cause = format!(
                    "which of the columns {} is the cost? Name it `cost`, or give the option `cost`",
                    listed(names)
                );
                return Err(InputError::at(line, cause));
            }
        };
        if let Some(guess) = cost.filter(|_| named_cost.is_none()).map(|column| &names[column])
            && !LIKE_COST.contains(&&*key(guess))
        {
            let name = quote(guess);
            let note = format!(
                "the column {name} was taken as the cost; the option `cost: {name}` confirms it"
            );
            notes.at(line, note);
        }
        Ok(Self { width: names.len(), from, to, cost, kind })
    }
}

/// The columns of an edge's two ends: those that are named so, or else the first two.
fn ends(names: &[Cow<str>], cost: Option<usize>) -> Result<[usize; 2], &'static str> {
    let named = find(names, &FROM).zip(find(names, &TO)).map(<[usize; 2]>::from);
    if named.is_none() && cost.is_none() && position_columns(names).is_some_and(|[x, _]| x > 0) {
        return Err("these are positions, not edges\n\
                    give this file as the option `positions`, when you load the file of edges");
    }
    // pandas writes its index first, with no name.
    let first = usize::from(names.len() > 2 && names[0].is_empty());
    let ends = named.unwrap_or([first, first + 1]);
    if cost.is_some_and(|cost| ends.contains(&cost)) {
        return Err("this header needs the columns `from` and `to`");
    }
    Ok(ends)
}

pub(super) fn is_directed(kind: &str) -> Option<bool> {
    ["undirected", "directed"]
        .iter()
        .position(|word| word.eq_ignore_ascii_case(kind))
        .map(|i| i == 1)
}
