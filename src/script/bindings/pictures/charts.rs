//! `plot`, of a table.

use std::rc::Rc;

use rhai::Dynamic;

use super::drawing::SharedPicture;
use crate::report::plot::{Columns, chart_of};
use crate::script::bindings::tables::{SharedTable, column_of};
use crate::script::interface::{Call, Options, Registry, functions, one_or_many, option};
use crate::script::runtime::{Fallible, OrFail, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

fn columns(table: &SharedTable, options: &Options, call: &Call) -> Fallible<Columns> {
    let named = |option| -> Fallible<Vec<usize>> {
        let names =
            options.get::<Option<Dynamic>>(option)?.as_ref().map(one_or_many).unwrap_or_default();
        names.iter().map(|name| column_of(table, name, call)).collect()
    };
    let x = options.get(&option::x)?.map(|name| column_of(table, &name, call)).transpose()?;
    let (mut y, by) = (named(&option::y)?, named(&option::by)?);
    let mut free =
        (0..table.headers.len()).filter(|c| Some(*c) != x && !y.contains(c) && !by.contains(c));
    let (x, second) = (x.or_else(|| free.next()), free.next());
    y.extend(second.filter(|_| y.is_empty()));
    match x {
        Some(x) if !y.is_empty() => Ok(Columns { x, y, by }),
        _ => fail("a plot needs a column for x and one for y"),
    }
}

functions!(
    /// A chart of a table. Where rows share an x, a line or a bar shows their mean, and of runs only
    /// that of the solved ones. Whatever is left out, the chart says so.
    /// ```
    /// let t = compare(random_puzzles(3, 3, 50), astar, [misplaced, manhattan]);
    /// save(plot(t, #{ x: "steps", y: "expanded", by: "heuristic", log_y: true }), "work.svg");
    /// ```
    #[options(x, y, by, kind, log_y, title)]
    fn plot(call: &Call, table: SharedTable, options: Options) -> Fallible<SharedPicture> {
        let (kind, is_log) = (options.get(&option::kind)?, options.get(&option::log_y)?);
        let mut chart =
            chart_of(&table, &columns(&table, &options, call)?, kind, is_log).or_fail()?;
        chart.title = options.get(&option::title)?.map(Into::into);
        Ok(Rc::new(chart.picture()))
    }
);
