//! Pattern databases.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::board::AnyBoard;
use crate::domains::tiles::{
    Board, Cells, Partition, Pattern, PatternDatabase, Puzzle, Wide, linear_conflict, manhattan,
};
use crate::script::interface::{Argument, Call, Registry, functions};
use crate::script::runtime::{Fallible, OrFail, Session, count, fail};
use crate::script::solving::{GoalTables, Heuristic, Special};
use crate::search::{Monitor, Searched};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

#[derive(Clone)]
pub(super) enum Database {
    Tables(Arc<PatternDatabase>),
    /// What is left if no pattern has two tiles.
    Manhattan,
    /// What `solve` uses if it has no tables.
    LinearConflict,
}

/// A partition, which becomes a database when it meets a goal.
struct Patterns {
    /// `None` stands for `"strongest"`.
    partition: Option<Partition>,
    session: Rc<Session>,
    latest: RefCell<Option<(Board, Database)>>,
}

impl Patterns {
    fn database(&self, goal: &Board, call: &Call) -> Fallible<Database> {
        if let Some((_, database)) =
            self.latest.borrow().as_ref().filter(|latest| latest.0 == *goal)
        {
            return Ok(database.clone());
        }
        let database = match &self.partition {
            Some(partition) => chosen(partition, goal, call)?,
            None => strongest(goal, call)?,
        };
        self.latest.replace(Some((*goal, database.clone())));
        Ok(database)
    }
}

fn chosen(partition: &Partition, goal: &Board, call: &Call) -> Fallible<Database> {
    let patterns = partition.patterns(goal).or_fail()?;
    if patterns.is_empty() {
        return Ok(Database::Manhattan);
    }
    if !fits(&patterns, call.session) {
        return fail(format!(
            "{}\nuse smaller patterns, or raise --max-memory",
            too_large(partition, &patterns, call)
        ));
    }
    Ok(Database::Tables(Arc::new(
        call.to_the_end(|monitor| load(goal, &patterns, call, monitor))?.0,
    )))
}

/// A note says so if it is not the best that there is for the board.
fn strongest(goal: &Board, call: &Call) -> Fallible<Database> {
    let mut shortfall = None;
    for partition in Partition::strongest_first(goal.shape()) {
        let patterns = partition.patterns(goal).or_fail()?;
        if fits(&patterns, call.session) {
            if let Some(shortfall) = shortfall {
                call.session.note(format!("\"strongest\" is {partition} here, since {shortfall}"));
            }
            return chosen(&partition, goal, call);
        }
        shortfall.get_or_insert_with(|| too_large(&partition, &patterns, call));
    }
    let shortfall =
        shortfall.unwrap_or_else(|| format!("there are no tables for a {} board", goal.shape()));
    call.session.note(format!("\"strongest\" is linear_conflict here, since {shortfall}"));
    Ok(Database::LinearConflict)
}

fn too_large(partition: &Partition, patterns: &[Pattern], call: &Call) -> String {
    let size = size(call.session.tables.bytes_needed(patterns));
    format!("the tables of {partition} need {size} of memory, which is more than the limit allows")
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
    let tables =
        session.tables.get_all(patterns, session.threads(), monitor, &|text| session.note(text))?;
    Ok(PatternDatabase::new(goal, patterns, tables))
}

impl Special for Patterns {
    fn label(&self) -> String {
        let name = self.partition.as_ref().map_or("strongest".into(), Partition::to_string);
        format!("pattern_database({name})")
    }

    fn prepare(&self, goal: &Dynamic, call: &Call) -> Fallible<Option<GoalTables>> {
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
            Database::Tables(database) => database.value(&Wide::pack(puzzle.start())),
            Database::Manhattan => manhattan(puzzle.start(), puzzle.goal()),
            Database::LinearConflict => linear_conflict(puzzle.start(), puzzle.goal()),
        }))
    }
}

fn partition_of(value: &Dynamic, call: &Call) -> Fallible<Option<Partition>> {
    if let Ok(name) = value.as_immutable_string_ref() {
        return (*name != "strongest").then(|| Partition::named(&name)).transpose().or_fail();
    }
    let group = |group: &Dynamic| {
        group.as_array_ref().ok()?.iter().map(|tile| tile.as_int().ok()).collect()
    };
    match value.as_array_ref().ok().and_then(|groups| groups.iter().map(group).collect()) {
        Some(groups) => Partition::of_tiles(groups).map(Some).or_fail(),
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
    /// on disk. `"strongest"` gives the best tables that `solve` knows for the board and that fit the
    /// memory limit, or `linear_conflict` if there are none.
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
