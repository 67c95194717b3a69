//! Which column of an edge list holds what.

use std::borrow::Cow;

use foldhash::HashSet;

use super::cells::Row;
use super::costs::{COST, NO_COST, is_identifier};
use crate::formats::error::{Parsed, bail, quote};
use crate::formats::numbers;

const FROM: &str = "from source src origin tail fromnodeid node1 vertex1 city1";
const TO: &str = "to target dst dest destination head tonodeid node2 vertex2 city2 sink";
/// Words, and parts of words, that leave no doubt that the only column beside the ends is the cost.
const LIKE_COST: &str = "w wt d dist len time traveltime price fare value";
const IN_COST: &str = "cost weight distan length km mile minute duration meters";

#[derive(Clone, Copy, Default)]
pub(super) struct Columns {
    pub(super) width: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) cost: Option<usize>,
    /// The column that says of each edge whether it goes one way, and whether "yes" there means that.
    pub(super) way: Option<(usize, bool)>,
    /// pgRouting's `cost` and `reverse_cost`, where a negative number closes that way.
    pub(super) both_ways: Option<(usize, usize)>,
    /// The cost of the way back, if it has one of its own.
    pub(super) reverse_cost: Option<usize>,
}

/// A header's word, in lower case and without the unit that may follow, as in `Distance (km)`.
fn key(cell: &str) -> String {
    let name = cell.split(['(', '[']).next().unwrap_or_default();
    name.to_lowercase().replace([' ', '_', ':', '-'], "")
}

/// The column that has the first of some names, which spaces separate.
pub(super) fn find(header: &[Cow<str>], names: &str) -> Option<usize> {
    let keys: Vec<String> = header.iter().map(|cell| key(cell)).collect();
    names.split(' ').find_map(|name| keys.iter().position(|key| key == name))
}

/// The columns of x and y, if a header names both.
pub(super) fn position_columns(header: &[Cow<str>]) -> Option<[usize; 2]> {
    let x = find(header, "x lon lng long longitude")?;
    Some([x, find(header, "y lat latitude")?])
}

fn listed(header: &[Cow<str>]) -> String {
    header.iter().take(12).map(|name| quote(name)).collect::<Vec<_>>().join(", ")
}

impl Columns {
    /// `from to`, or `from to cost` if the rows are wider than that.
    pub(super) fn in_order(width: usize) -> Self {
        let cost = (width > 2).then_some(2);
        Self { width: width.clamp(2, 3), to: 1, cost, ..Self::default() }
    }

    /// Whether a row is a header by its words alone.
    pub(super) fn are_named_in(row: &[Cow<str>]) -> bool {
        [FROM, TO, COST].iter().filter(|names| find(row, names).is_some()).count() > 1
            || (row.len() > 2 && find(&row[2..], COST).is_some())
    }

    /// `rows` are those under the header, of which there is at least one. `wanted` are the user's
    /// names for the ends and the cost.
    pub(super) fn named(header: &Row, rows: &[Row], wanted: [Option<&str>; 3]) -> Parsed<Self> {
        let (names, line) = (&header.cells[..], header.line.number);
        let chosen = |n: usize| match wanted[n].map(|name| (name, column_of(names, name))) {
            Some((name, None)) => {
                bail!(line, "there is no column {name:?}, only {}", listed(names))
            }
            found => Ok(found.and_then(|(_, column)| column)),
        };
        let both_ways =
            find(names, "cost").or(find(names, COST)).zip(find(names, "reversecost rcost"));
        let has_costs = wanted[2] != Some(NO_COST);
        let usual = both_ways.map(|both| both.0).or(find(names, COST));
        let cost = if has_costs { chosen(2)?.or(usual) } else { None };
        let gephis =
            rows[0].cells.iter().skip(2).position(|it| it.to_lowercase().ends_with("directed"));
        let one_way = find(names, "oneway directed isdirected").or(gephis.map(|at| at + 2));
        let two_way = find(names, "bidirectional twoway").zip(Some(false));
        let way = one_way.zip(Some(true)).or(two_way);
        let taken = [cost, way.map(|way| way.0), both_ways.map(|both| both.1)];
        let mut free: Vec<usize> =
            (0..names.len()).filter(|&at| !taken.contains(&Some(at))).collect();
        if free.len() > 2 {
            free.retain(|&at| !is_identifier(&key(&names[at])));
        }
        let named = named_ends(names);
        let has_positions = position_columns(names).is_some_and(|[x, _]| x > 0);
        if has_positions && (named, cost, wanted[0]) == (None, None, None) {
            let advice = "give this file as the option `positions`, when you load that of edges";
            bail!(line, "these are positions, not edges\n{advice}");
        }
        let possible = free.iter().copied().filter(|&at| at < 2 || !is_like_cost(&names[at]));
        let found = named.or_else(|| only_ends(possible.collect(), rows));
        let ends = chosen(0)?.or(found.map(|it| it[0])).zip(chosen(1)?.or(found.map(|it| it[1])));
        let Some((from, to)) = ends.filter(|(from, to)| from != to) else {
            let advice = "give their names as the options `from` and `to`";
            bail!(line, "which two of the columns {} are the ends?\n{advice}", listed(names));
        };
        free.retain(|at| has_costs && ![from, to].contains(at));
        let cost = cost.map_or_else(|| only_cost(header, rows, free), |cost| Ok(Some(cost)))?;
        let own_back = cost.and_then(|at| find(names, &format!("reverse{}", key(&names[at]))));
        let reverse_cost = own_back.or(both_ways.filter(|it| Some(it.0) == cost).map(|it| it.1));
        Ok(Self { width: names.len(), from, to, cost, way, both_ways, reverse_cost })
    }
}

fn is_like_cost(name: &str) -> bool {
    let name = key(name);
    LIKE_COST.split(' ').any(|it| name == it) || IN_COST.split(' ').any(|it| name.contains(it))
}

/// The cost, if only one of some columns can be it, and its name says so.
fn only_cost(header: &Row, rows: &[Row], mut columns: Vec<usize>) -> Parsed<Option<usize>> {
    let is_numeric =
        |cell: &Cow<str>| numbers::starts_as_number(cell) && cell.contains(char::is_numeric);
    let has_numbers = |at: usize| rows.iter().filter_map(|row| row.cells.get(at)).any(is_numeric);
    columns.retain(|&at| is_like_cost(&header.cells[at]) || has_numbers(at));
    let names: Vec<_> = columns.iter().map(|&at| header.cells[at].clone()).collect();
    match names.iter().find(|name| is_like_cost(name)).or(names.first()) {
        Some(name) if names.len() > 1 || !is_like_cost(name) => {
            let advice = format!("give the option `cost: {name:?}`, or `cost: false` if none is");
            bail!(
                header.line.number,
                "which of the columns {} is the cost?\n{advice}",
                listed(&names)
            )
        }
        _ => Ok(columns.pop()),
    }
}

/// The column that the user names: in that letter case, or else in any.
pub(super) fn column_of(header: &[Cow<str>], name: &str) -> Option<usize> {
    header.iter().position(|cell| cell == name).or_else(|| find(header, &key(name)))
}

/// The columns that are named as an edge's ends, such as `from` and `to`, or `source_id` and `target_id`.
fn named_ends(names: &[Cow<str>]) -> Option<[usize; 2]> {
    let side = |words: &str, ending: &str| {
        find(names, format!("{words} ").replace(' ', &format!("{ending} ")).trim_end())
    };
    let mut endings = ["", "id", "node", "nodeid", "vertex", "city", "name"].into_iter();
    let found = endings.find_map(|ending| side(FROM, ending).zip(side(TO, ending)));
    found.or(find(names, "u").zip(find(names, "v"))).map(<[usize; 2]>::from)
}

/// The ends, if only two columns can be: because there are no more, or because only they share names.
fn only_ends(mut columns: Vec<usize>, rows: &[Row]) -> Option<[usize; 2]> {
    if columns.len() > 2 {
        let cells =
            |at: usize| rows.iter().filter_map(move |row| row.cells.get(at)).map(|it| &**it);
        let names = |&at: &usize| {
            cells(at).filter(|it| !it.is_empty() && !numbers::is_number(it)).collect()
        };
        let all: Vec<HashSet<&str>> = columns.iter().map(names).collect();
        let shares = |own| all.iter().filter(|other| !other.is_disjoint(own)).count() > 1;
        columns = columns.iter().zip(&all).filter(|it| shares(it.1)).map(|it| *it.0).collect();
    }
    columns.try_into().ok()
}

/// Whether a cell says yes, as a column such as `oneway` does.
pub(super) fn says_yes(cell: &str) -> Option<bool> {
    match &*cell.to_lowercase() {
        "directed" | "true" | "t" | "yes" | "y" | "1" => Some(true),
        "undirected" | "false" | "f" | "no" | "n" | "0" | "" => Some(false),
        _ => None,
    }
}
