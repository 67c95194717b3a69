//! The table of an experiment's runs.

use super::table::{Cell, Table};

pub(crate) const RUN_COLUMNS: [&str; 12] = [
    "instance",
    "trial",
    "algorithm",
    "heuristic",
    "status",
    "steps",
    "cost",
    "iterations",
    "value",
    "expanded",
    "generated",
    "seconds",
];

/// One run: a cell for each of `RUN_COLUMNS`, and the named figures of a search of one's own.
#[derive(Clone)]
pub(crate) struct RunRow {
    pub(crate) cells: Vec<Cell>,
    pub(crate) extras: Vec<(String, Cell)>,
}

/// The extra columns stand before `seconds`, where a table read from any file shows them as such.
const EXTRAS_AT: usize = RUN_COLUMNS.len() - 1;

/// The headers of the extra columns; `None` unless these are the headers of a table of runs.
pub(crate) fn extra_columns(headers: &[String]) -> Option<&[String]> {
    let (before, rest) = headers.split_at_checked(EXTRAS_AT)?;
    let (last, extras) = rest.split_last()?;
    (before == &RUN_COLUMNS[..EXTRAS_AT] && last == RUN_COLUMNS[EXTRAS_AT]).then_some(extras)
}

/// Makes the table of an experiment's runs, with the extra columns in the order of their first use.
pub(crate) fn table_of_runs(runs: Vec<RunRow>) -> Table {
    let mut extras: Vec<String> = Vec::new();
    for (name, _) in runs.iter().flat_map(|run| &run.extras) {
        extras.extend((!extras.contains(name)).then(|| name.clone()));
    }
    let row = |mut run: RunRow| {
        let cell = |name: &String| {
            run.extras
                .iter()
                .find(|extra| extra.0 == *name)
                .map_or(Cell::Empty, |extra| extra.1.clone())
        };
        run.cells.splice(EXTRAS_AT..EXTRAS_AT, extras.iter().map(cell));
        run.cells
    };
    let rows = runs.into_iter().map(row).collect();
    let mut headers: Vec<String> = RUN_COLUMNS.map(String::from).into();
    headers.splice(EXTRAS_AT..EXTRAS_AT, extras);
    shown_as_runs(headers, rows)
}

/// In a table of runs, the times and the empty columns are not printed.
pub(crate) fn shown_as_runs(headers: Vec<String>, rows: Vec<Vec<Cell>>) -> Table {
    let mut table = Table::new(headers, rows);
    table.view.unprinted = table.empty_columns();
    table.view.unprinted.push("seconds".to_owned());
    table
}
