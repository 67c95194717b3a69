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

/// Makes the table of an experiment's runs. Its times and its empty columns are not printed.
pub(crate) fn table_of_runs(rows: Vec<Vec<Cell>>) -> Table {
    let mut table = Table::new(RUN_COLUMNS.map(String::from).into(), rows);
    table.view.unprinted = table.empty_columns();
    table.view.unprinted.push("seconds".to_owned());
    table
}
