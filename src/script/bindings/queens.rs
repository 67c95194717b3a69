//! N queens.

use rand::SeedableRng;
use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use super::layouts;
use crate::domains::queens::{Placement, Queens, Repair};
use crate::jit::Record;
use crate::script::interface::{Call, List, Options, Registry, functions, index};
use crate::script::runtime::{Fallible, OrFail, Property, Types, Value, count, fail, property};
use crate::script::solving::{Climb, LocalJob, LocalSubject, Outcome, Run, limits, seed_of};
use crate::search::local::Landscape;
use crate::search::{Monitor, Rng, Searched};

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Queens>();
    registry.functions(bindings());
    registry.syntax(|engine, _| {
        engine.register_iterator::<Queens>();
        engine.register_indexer_get(|queens: &mut Queens, column: i64| -> Fallible<i64> {
            Ok(queens.rows()[index("column", column, queens.rows().len())?].into())
        });
    });
}

/// Larger placements print as a list.
const MAX_DRAWN: usize = 40;

impl Value for Queens {
    const NAME: &'static str = "queens";
    const DOC: &'static str = r"One queen in each column. `q[column]` is its row, and `for row in q` visits them all.
```
assert_eq(queens([1, 3, 0, 2])[1], 3);
```";

    fn properties() -> Vec<Property<Self>> {
        vec![property("len", "the number of queens", |q| count(q.rows().len()))]
    }

    fn show(&self, types: &Types) -> String {
        let rows = self.rows();
        if rows.len() > MAX_DRAWN {
            return self.brief(types);
        }
        let line = |row: u32| {
            rows.iter().map(|&r| if r == row { "Q" } else { "." }).collect::<Vec<_>>().join(" ")
        };
        (0..rows.len() as u32).map(line).collect::<Vec<_>>().join("\n")
    }

    fn brief(&self, _: &Types) -> String {
        let mut rows: Vec<String> =
            self.rows().iter().take(MAX_DRAWN).map(u32::to_string).collect();
        let more = self.rows().len() - rows.len();
        rows.extend((more > 0).then(|| format!("... {more} more")));
        format!("queens([{}])", rows.join(", "))
    }

    fn record(&self) -> Record {
        layouts::queens(self)
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        Ok(self.rows().into())
    }

    fn to_file(&self, extension: &str) -> Fallible<Option<String>> {
        let is_cut = extension == "txt" && self.rows().len() > MAX_DRAWN;
        Ok(is_cut.then(|| self.rows().iter().map(|row| format!("{row}\n")).collect()))
    }
}

impl IntoIterator for Queens {
    type Item = i64;
    type IntoIter = Box<dyn Iterator<Item = i64>>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new((0..self.rows().len()).map(move |column| self.rows()[column].into()))
    }
}

impl LocalSubject for Queens {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        job.call.session.reserve(self.rows().len(), Placement::BYTES_PER_QUEEN)?;
        job.improve(Placement::new(self), |queens| Dynamic::from(queens.clone()))
    }
}

pub(super) fn repair_queens(call: &Call, subject: &Dynamic, options: &Options) -> Fallible<Run> {
    let given = subject.clone().try_cast::<Queens>();
    let n = match (&given, subject.as_int()) {
        (Some(queens), _) => queens.rows().len(),
        (None, Ok(n)) => Queens::check_size(n).or_fail()?,
        _ => return call.reject("min_conflicts takes queens, or a number of them", subject),
    };
    call.session.reserve(n, Placement::BYTES_PER_QUEEN)?;
    let (seed, trace) = (seed_of(options, call)?, options.get("trace")?.unwrap_or(false));
    let rng = &mut Rng::seed_from_u64(seed);
    let (mut repair, search): (Repair, Repairer) = match given {
        Some(queens) => (Repair::of(queens), Repair::by_moves),
        None => {
            (call.to_the_end(|monitor| Repair::from_scratch(n, rng, monitor))?.0, Repair::by_swaps)
        }
    };
    let (start, mut record) = (Dynamic::from(repair.start.clone()), None);
    let (ended, monitor) = call.monitored(limits(options)?, |monitor| {
        record = trace.then(|| Climb::watch(&start, call, monitor));
        search(&mut repair, rng, monitor)
    })?;
    let outcome = Outcome::new(call, ended.as_ref().err(), start, &monitor);
    let (last, value) = (repair.placement.queens(), repair.placement.value());
    let trace = record.map(|r| r.finish(value, last.clone(), |q| Dynamic::from(q.clone()), call));
    let climb = Some((repair.iterations, value));
    Ok(Outcome { state: Dynamic::from(last), climb, ..outcome }
        .with_trace(trace, Some(seed), call)
        .into())
}

type Repairer = fn(&mut Repair, &mut Rng, &mut Monitor) -> Searched<()>;

functions!(
    /// A placement from the row of each column's queen, counted from 0.
    /// ```
    /// assert_eq(queens([0, 4, 7, 5, 2, 6, 1, 3]).len, 8);
    /// ```
    fn queens(call: &Call, rows: List) -> Fallible<Queens> {
        let row = |item: &Dynamic| {
            item.as_int().or_else(|_| call.reject("a row must be a whole number", item))
        };
        Queens::new(&rows.iter().map(row).collect::<Fallible<Vec<_>>>()?).or_fail()
    }

    /// `n` queens, each in a random row of its column.
    /// ```
    /// assert_eq(random_queens(8).len, 8);
    /// ```
    fn random_queens(call: &Call, n: i64) -> Fallible<Queens> {
        let n = Queens::check_size(n).or_fail()?;
        call.session.reserve(n, size_of::<u32>())?;
        Ok(Queens::random(n, &mut call.session.rng.borrow_mut()))
    }

    /// The pairs of queens that attack each other, each counted once, whatever stands between them.
    /// ```
    /// assert_eq(attack_score(queens([4, 5, 6, 3, 4, 5, 6, 5])), 17);
    /// ```
    fn attack_score(call: &Call, queens: Queens) -> Fallible<u64> {
        call.session.reserve(queens.rows().len(), Placement::BYTES_PER_QUEEN)?;
        Ok(queens.attacks())
    }

    /// The placement with one random queen moved to a different row of its column.
    /// ```
    /// let q = random_queens(8);
    /// assert(next_position(q) != q);
    /// ```
    fn next_position(call: &Call, queens: Queens) -> Fallible<Queens> {
        let next = queens.random_neighbor(&mut call.session.rng.borrow_mut());
        next.map_or_else(|| fail("a single queen has no other row to move to"), Ok)
    }

    /// Repairs a placement by moving attacked queens to their safest rows. Given a number, it makes
    /// its own start, with nearly every queen safe, and takes linear time: millions of queens are no
    /// trouble. The default `max_steps` is 100,000 + 100 n.
    /// ```
    /// assert(min_conflicts(random_queens(50)).solved);
    /// assert_eq(attack_score(min_conflicts(100_000).state), 0);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, seed, trace)]
    fn min_conflicts(call: &Call, queens: &Dynamic, options: Options) -> Fallible<Run> {
        repair_queens(call, queens, &options)
    }

    /// The row of each column's queen.
    /// ```
    /// assert_eq(queens([1, 3, 0, 2]).to_array(), [1, 3, 0, 2]);
    /// ```
    fn to_array(call: &Call, queens: Queens) -> Fallible<Array> {
        call.session.reserve(queens.rows().len(), size_of::<Dynamic>())?;
        Ok(queens.rows().iter().map(|&row| count(row)).collect())
    }
);
