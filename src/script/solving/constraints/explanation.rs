//! A backtracking search as an exam asks for it: each value that was tried, and the domains after it.

use foldhash::HashSet;

use super::found::Found;
use crate::report::{Cell, Table};
use crate::script::runtime::Types;
use crate::script::solving::results::state_cell;
use crate::search::constraints::{AttemptResult, Value};

const HEADERS: [&str; 4] = ["step", "variable", "value", "result"];
/// The most cells, and values in them, in one table.
const MAX_ENTRIES: usize = 2_000_000;
/// With more variables, the table is printed in parts.
const MAX_SIDE_BY_SIDE: usize = 8;

impl Found {
    /// `None` if there is no log.
    pub(crate) fn explanation(&self, types: &Types) -> Option<Table> {
        let (model, log) = (&self.model, self.log.as_ref()?);
        let value = |&value: &Value| state_cell(&model.value(value), types);
        let domain = |values: &&[Value]| {
            Cell::list(values.iter().map(value).collect(), model.listed(values, types))
        };
        let (mut rows, mut entries) = (Vec::<Vec<Cell>>::new(), 0);
        log.replay(&mut |attempt, domains| {
            let result = match attempt.result {
                AttemptResult::Conflict => "conflict",
                AttemptResult::Emptied(_) => "empty",
                AttemptResult::Consistent => "ok",
                AttemptResult::Solution => "solution",
            };
            let head = [
                Cell::Whole(rows.len() as i64 + 1),
                state_cell(&model.variables.values[attempt.variable], types),
                value(&attempt.value),
                Cell::Text(result.to_owned()),
            ];
            rows.push(head.into_iter().chain(domains.iter().map(domain)).collect());
            entries += domains.iter().map(|values| values.len() + 1).sum::<usize>();
            entries < MAX_ENTRIES && !types.alarm().has_rung()
        });
        let unlisted = (rows.len() < log.attempts.len())
            .then(|| format!("The table is at its largest size, and ends at step {}.", rows.len()));
        let mut taken = HashSet::from_iter(HEADERS.map(str::to_owned));
        let names = (0..model.len()).map(|variable| {
            let mut name = model.variable_label(variable, types);
            while !taken.insert(name.clone()) {
                name = format!("domain of {name}");
            }
            name
        });
        let mut table =
            Table::new(HEADERS.map(str::to_owned).into_iter().chain(names).collect(), rows);
        table.view.keys.extend((model.len() > MAX_SIDE_BY_SIDE).then(|| HEADERS[0].to_owned()));
        table.view.note = unlisted.or_else(|| self.shortfall());
        Some(table)
    }
}
