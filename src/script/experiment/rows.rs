//! A run as a row of a table.

use crate::report::Cell;
use crate::script::runtime::INF;
use crate::script::solving::Measures;

pub(super) type Row = Vec<Cell>;

/// The cells from `heuristic` on.
pub(super) fn cells(run: &Measures) -> Row {
    let whole = |n: Option<u64>| n.map_or(Cell::Empty, |n| Cell::Whole(n as i64));
    let number = |x: Option<f64>| x.map_or(Cell::Empty, Cell::of_number);
    let count = |n: u64| whole((!run.counts_vary).then_some(n));
    vec![
        run.heuristic.clone().map_or(Cell::Empty, Cell::Text),
        Cell::Text(run.status.name().to_owned()),
        whole(run.cost.map(|_| run.steps as u64)),
        number(run.cost),
        whole(run.climb.map(|climb| climb.0)),
        number(run.climb.map(|climb| {
            if climb.1 == f64::NEG_INFINITY { -INF as f64 } else { climb.1.min(INF as f64) }
        })),
        count(run.counts.expanded),
        count(run.counts.generated),
        Cell::Real(run.seconds),
    ]
}
