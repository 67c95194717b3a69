//! N queens.

use std::rc::Rc;
use std::sync::Arc;

use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use crate::domains::queens::{Placement, Queens};
use crate::jit::{Accessor, Column, Layout, Record, RecordKind};
use crate::script::interface::{Call, List, Options, Registry, functions, index};
use crate::script::rules::ScriptCsp;
use crate::script::runtime::{
    Fallible, KeyCodec, OrFail, Property, Types, Value, count, fail, property,
};
use crate::script::solving::{
    Identity, Job, LocalJob, LocalSubject, MinConflicts, Reuse, Run, Searchable, Subject, Task,
    needs_script, register_subject, repair_queens,
};

pub(super) fn register(registry: &mut Registry) {
    register_subject::<Queens>(registry);
    registry.functions(bindings());
    plain::register(registry);
    registry.syntax(|engine, _| {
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

    const SEARCH_ADVICE: Option<&'static str> = Some(
        "queens have no path to find: use `simulated_annealing`, `first_choice` or `steepest_descent`",
    );
    const KEY: Option<KeyCodec<Self>> = Some(CODEC);

    fn items(&self) -> Option<Box<dyn Iterator<Item = Dynamic>>> {
        let rows: Vec<_> = self.rows().iter().map(|&row| i64::from(row).into()).collect();
        Some(Box::new(rows.into_iter()))
    }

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
        Record { layout: layout(self.rows().len()), words: words_of(self) }
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        Ok(self.rows().into())
    }

    fn to_file(&self, extension: &str, _: &Types) -> Fallible<Option<String>> {
        let is_cut = extension == "txt" && self.rows().len() > MAX_DRAWN;
        Ok(is_cut.then(|| self.rows().iter().map(|row| format!("{row}\n")).collect()))
    }
}

const CODEC: KeyCodec<Queens> = KeyCodec {
    tag: 1,
    write: |queens| (queens.rows().len() as u32, words_of(queens)),
    read: |_, rows| Queens::new(rows).expect("they were queens"),
    layout: |size| layout(size as usize),
};

fn words_of(queens: &Queens) -> Vec<i64> {
    queens.rows().iter().map(|&row| row.into()).collect()
}

/// What compiled code may do with a placement of so many queens.
fn layout(len: usize) -> Rc<Layout> {
    let rows = Column::Words { first: 0, len, values: 0..=len as i64 - 1 };
    let accessor = move |name: &str, _: Option<&[i64]>| {
        Some(match name {
            "len" => Accessor::Constant(count(len)),
            "[]" => Accessor::Lookup(rows.clone()),
            "for" | "to_array" => Accessor::Items(rows.clone()),
            "==" => Accessor::SameWords,
            "new" => Accessor::FromItems(
                len,
                Arc::new(|rows, _, room| {
                    room.copy_from_slice(rows);
                    Queens::new(rows).is_ok().into()
                }),
            ),
            "attack_score" => Accessor::Score(Arc::new(|rows, _, _| {
                Queens::new(rows).expect("the rows are those of a placement").attacks() as i64
            })),
            _ => return None,
        })
    };
    let kind = Some(RecordKind { tag: CODEC.tag, size: len as u32 });
    Rc::new(Layout {
        name: format!("placement of {len} queens"),
        type_name: Queens::NAME,
        words: len,
        kind,
        accessor: Box::new(accessor),
    })
}

impl Subject for Queens {
    fn searchable(&self) -> Searchable {
        Searchable::Landscape(Box::new(self.clone()))
    }

    fn identity(&self) -> Identity {
        Identity::Json
    }
}

impl LocalSubject for Queens {
    fn search_locally(&self, job: &LocalJob) -> Fallible<Run> {
        job.call.session.reserve(self.rows().len(), Placement::BYTES_PER_QUEEN)?;
        job.improve(|| Ok(Placement::new(self)), &|queens: &Queens| Dynamic::from(queens.clone()))
    }

    fn local_task(&self, job: &LocalJob, _: &mut Reuse) -> Fallible<Option<Task>> {
        let Some(climb) = job.portable()?.filter(|_| job.heuristic.is_none()) else {
            return Ok(None);
        };
        let queens = self.clone();
        Ok(Some(Arc::new(move |seed, supervisor| {
            if !supervisor.has_room(queens.rows().len() * Placement::BYTES_PER_QUEEN) {
                return Err(needs_script());
            }
            climb.run(&mut Placement::new(&queens), seed, supervisor)
        })))
    }
}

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
    /// trouble. Given a constraint problem, it moves a variable that is in conflict to its best
    /// value. The default `max_steps` is 100,000 + 100 n.
    /// ```
    /// assert(min_conflicts(random_queens(50)).solved);
    /// assert_eq(attack_score(min_conflicts(100_000).state), 0);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, seed, trace)]
    #[method(MinConflicts)]
    fn min_conflicts(subject: &Dynamic, options: Options) -> Fallible<Run> {
        if let Some(csp) = subject.flatten_clone().try_cast::<ScriptCsp>() {
            return csp.min_conflicts(&options);
        }
        repair_queens(subject, &Job::<MinConflicts>::new(None, &options)?, false)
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

/// The same functions for a plain array of rows.
mod plain {
    use rhai::Array;

    use super::queens;
    use crate::script::interface::{Call, List, Registry, functions};
    use crate::script::runtime::Fallible;

    pub(super) fn register(registry: &mut Registry) {
        registry.functions(bindings());
    }

    functions!(
        /// The attacking pairs, given the row of each column's queen.
        /// ```
        /// assert_eq(attack_score([4, 5, 6, 3, 4, 5, 6, 5]), 17);
        /// ```
        fn attack_score(call: &Call, rows: List) -> Fallible<u64> {
            super::attack_score(call, queens(call, rows)?)
        }

        /// A copy of the rows, with one random queen moved to a different row.
        /// ```
        /// assert_eq(sum(next_position([0, 0])), 1);
        /// ```
        fn next_position(call: &Call, rows: List) -> Fallible<Array> {
            super::to_array(call, super::next_position(call, queens(call, rows)?)?)
        }
    );
}
