//! Pattern databases.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::board::AnyBoard;
use crate::domains::tiles::{Board, Cells, Partition, Pattern, PatternDatabase, Puzzle, Wide};
use crate::script::interface::{Argument, Call, Registry, functions};
use crate::script::runtime::{Fallible, OrFail, Session, count, fail};
use crate::script::solving::{Heuristic, Prepared, Special};
use crate::search::{Monitor, Searched};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// `None` if no pattern has two tiles, which leaves the Manhattan distance.
pub(super) type Database = Option<Arc<PatternDatabase>>;

/// A partition, which becomes a database when it meets a goal.
struct Patterns {
    partition: Partition,
    session: Rc<Session>,
    latest: RefCell<Option<(Board, Arc<PatternDatabase>)>>,
}

impl Patterns {
    fn database(&self, goal: &Board, call: &Call) -> Fallible<Database> {
        if let Some((_, database)) =
            self.latest.borrow().as_ref().filter(|latest| latest.0 == *goal)
        {
            return Ok(Some(Arc::clone(database)));
        }
        let patterns = self.partition.patterns(goal).or_fail()?;
        if patterns.is_empty() {
            return Ok(None);
        }
        if !fits(&patterns, call.session) {
            return fail(format!(
                "the tables of {} need {} of memory, which is more than the limit allows\n\
                 use smaller patterns, or raise --max-memory",
                self.partition,
                size(call.session.tables.bytes_needed(&patterns))
            ));
        }
        let database = Arc::new(call.to_the_end(|monitor| load(goal, &patterns, call, monitor))?.0);
        self.latest.replace(Some((*goal, Arc::clone(&database))));
        Ok(Some(database))
    }
}

fn size(bytes: f64) -> String {
    match bytes / f64::from(1 << 20) {
        megabytes if megabytes < 1024.0 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1024.0),
    }
}

/// Makes room by freeing other tables, if that is what it takes.
pub(super) fn fits(patterns: &[Pattern], session: &Session) -> bool {
    let has_room = || session.has_room(session.tables.bytes_needed(patterns) as usize);
    has_room() || {
        session.tables.keep_only(patterns);
        has_room()
    }
}

pub(super) fn load(
    goal: &Board,
    patterns: &[Pattern],
    call: &Call,
    monitor: &mut Monitor,
) -> Searched<PatternDatabase> {
    let session = call.session;
    let table = |pattern| {
        session.tables.get(pattern, session.threads(), monitor, &|text| session.note(text))
    };
    Ok(PatternDatabase::new(goal, patterns, patterns.iter().map(table).collect::<Searched<_>>()?))
}

impl Special for Patterns {
    fn label(&self) -> String {
        format!("pattern_database({})", self.partition)
    }

    fn prepare(&self, goal: &Dynamic, call: &Call) -> Fallible<Option<Prepared>> {
        let Some(goal) = goal.read_lock::<Board>() else { return Ok(None) };
        Ok(Some(Arc::new(self.database(&goal, call)?)))
    }

    fn evaluate(
        &self,
        context: &NativeCallContext,
        state: &Dynamic,
        goal: &Dynamic,
    ) -> Fallible<Dynamic> {
        let call = &Call::new("pattern_database", context, &self.session);
        let board = |value: &Dynamic| match AnyBoard::read(value, call)? {
            Some(AnyBoard(board)) => Ok(board),
            None => call.reject("a pattern database takes boards", value),
        };
        let goal = (!goal.is_unit()).then(|| board(goal)).transpose()?;
        let puzzle = Puzzle::new(board(state)?, goal).or_fail()?;
        Ok(count(match self.database(puzzle.goal(), call)? {
            Some(database) => database.value(&Wide::pack(puzzle.start())),
            None => crate::domains::tiles::manhattan(puzzle.start(), puzzle.goal()),
        }))
    }
}

fn partition_of(value: &Dynamic, call: &Call) -> Fallible<Partition> {
    if let Ok(name) = value.as_immutable_string_ref() {
        return Partition::named(&name).or_fail();
    }
    let group = |group: &Dynamic| {
        group.as_array_ref().ok()?.iter().map(|tile| tile.as_int().ok()).collect()
    };
    match value.as_array_ref().ok().and_then(|groups| groups.iter().map(group).collect()) {
        Some(groups) => Partition::of_tiles(groups).or_fail(),
        None => call.reject(
            "a partition is a name such as \"6-6-3\", or arrays of tiles such as [[1, 2], [3, 4]]",
            value,
        ),
    }
}

functions!(
    /// The strongest kind of heuristic for sliding tiles: the sum of exact distances for groups of
    /// tiles, read from tables. Give the groups, or name a partition: `"5-5-5"`, `"6-6-3"` or `"7-8"`
    /// for 4x4, `"6-6-6-6"` for 5x5. A tile in no group counts by its Manhattan distance. It works
    /// for any goal and up to 25 cells. The tables are built at first use, and large ones are kept
    /// on disk.
    /// ```
    /// let h = pattern_database([[1, 2, 3, 4], [5, 6, 7, 8]]);
    /// let p = puzzle("867254301");
    /// assert(astar(p, h).expanded * 10 < astar(p, manhattan).expanded);
    /// ```
    fn pattern_database(call: &Call, partition: &Dynamic) -> Fallible<FnPtr> {
        let partition = partition_of(partition, call)?;
        let patterns =
            Patterns { partition, session: Rc::clone(call.session), latest: RefCell::default() };
        Ok(Heuristic::Special(Rc::new(patterns)).into_function())
    }
);
