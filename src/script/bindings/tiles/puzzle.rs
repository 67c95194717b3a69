//! Puzzles, and the report on their solutions.

use rhai::{Array, Dynamic};
use serde_json::{Value as Json, json};

use super::board::{AnyBoard, one_line};
use crate::domains::tiles::{Board, Puzzle, Shape, boards_at_depth, random_solvable};
use crate::formats::assignment::{self, Block};
use crate::formats::boards::{self, Goal};
use crate::report::side_by_side;
use crate::script::interface::{Call, Options, Registry, Text, functions, one_or_many, option};
use crate::script::rules::ScriptLandscape;
use crate::script::runtime::{Fallible, OrFail, Property, Types, Value, fail, property};
use crate::script::solving::{Run, register_subject};
use crate::search::{Limits, Status, Stop};

pub(super) fn register(registry: &mut Registry) {
    register_subject::<Puzzle>(registry);
    registry.functions(bindings());
}

impl Value for Puzzle {
    const NAME: &'static str = "puzzle";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&["start", "goal"]);
    const DOC: &'static str = r#"The problem of sliding one board into another. Its moves are named for the blank's: `"up"`,
`"left"`, `"right"` and `"down"`.
```
assert(!puzzle("213456780").solvable);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("start", "the first board", |p| Dynamic::from(*p.start())),
            property("goal", "the board to reach", |p| Dynamic::from(*p.goal())),
            property("solvable", "whether any moves reach it", |p| p.is_solvable().into()),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let arrow_row = (self.start().shape().rows() - 1) / 2;
        let pairs = self.start().lines().into_iter().zip(self.goal().lines()).enumerate();
        let line = |(row, (start, goal))| {
            format!("{start}  {}  {goal}", if row == arrow_row { "->" } else { "  " })
        };
        let mut lines: Vec<String> = pairs.map(line).collect();
        lines.extend((!self.is_solvable()).then(|| "(unsolvable)".to_owned()));
        lines.join("\n")
    }

    fn brief(&self, _: &Types) -> String {
        format!("puzzle({:?}, {:?})", one_line(self.start()), one_line(self.goal()))
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        Ok(json!({ "start": self.start().to_json(types)?, "goal": self.goal().to_json(types)? }))
    }

    fn to_file(&self, extension: &str, _: &Types) -> Fallible<Option<String>> {
        let [start, goal] = [self.start(), self.goal()].map(|board| board.lines().join("\n"));
        Ok((extension == "txt").then(|| format!("{start}\n\n{goal}\n")))
    }
}

/// The names by which the assignment knows the algorithms.
const TITLES: [(&str, &str); 10] = [
    ("bfs", "Breadth-first search"),
    ("dfs", "Depth-first search"),
    ("ucs", "Uniform-cost search"),
    ("iddfs", "Iterative deepening search"),
    ("greedy", "Greedy best-first search"),
    ("astar", "A*"),
    ("ida_star", "IDA*"),
    ("steepest_descent", "Steepest-descent hill-climbing"),
    ("first_choice", "First-choice hill-climbing"),
    ("simulated_annealing", "Simulated annealing"),
];

fn block<'r>(run: &'r Run, per_row: usize, call: &Call) -> Fallible<Block<'r>> {
    let show = run.own_show(call.types());
    let text = |state: &Dynamic| match (&show, state.read_lock::<Board>()) {
        (Some(show), _) => show.text(state, call),
        (None, Some(board)) => Ok(board.lines().join("\n")),
        (None, None) => fail(
            "report shows searches of sliding tile puzzles only, unless the problem has a `show`",
        ),
    };
    // A landscape has no path, only a last state.
    let (length, states) = match run.climb.filter(|_| run.origin.subject().is::<ScriptLandscape>())
    {
        Some((iterations, _)) => (("iterations", iterations), vec![run.state.clone()]),
        None => (("steps", run.states().len().saturating_sub(1) as u64), run.states()),
    };
    let texts: Vec<String> = states.iter().map(text).collect::<Fallible<_>>()?;
    let title = TITLES.iter().find(|(name, _)| *name == run.algorithm);
    Ok(Block {
        algorithm: title.map_or(&run.algorithm, |(_, title)| title),
        heuristic: run.heuristic.as_deref(),
        length,
        rows: texts.chunks(per_row).map(|row| side_by_side(row, "   ")).collect(),
        failure: (run.status != Status::Solved).then_some(&run.reason),
    })
}

/// The option `goal`.
fn goal_of(options: &Options) -> Fallible<Option<Goal>> {
    let is_spiral = |goal: Dynamic| goal.is_string() && goal.to_string() == "spiral";
    if options.get(&option::goal)?.is_some_and(is_spiral) {
        return Ok(Some(Goal::Spiral));
    }
    Ok(options.get_as::<AnyBoard>(&option::goal)?.map(|goal| Goal::Board(goal.0)))
}

functions!(
    /// The problem of sliding `start` into `goal`. The default goal is 1, 2, ... with the blank last.
    /// ```
    /// let p = puzzle("2 8 3 / 1 6 4 / 7 x 5", "1 2 3 / 8 x 4 / 7 6 5");
    /// assert_eq(astar(p).steps, 5);
    /// ```
    fn puzzle(start: AnyBoard, goal: Option<AnyBoard>) -> Fallible<Puzzle> {
        Puzzle::new(start.0, goal.map(|goal| goal.0)).or_fail()
    }

    /// Reads a start board and a goal board, or one board with or without its size above it.
    /// ```
    /// save("2 8 3\n1 6 4\n7 x 5\n\n1 2 3\n8 x 4\n7 6 5\n", "start.txt");
    /// assert_eq(load_puzzle("start.txt"), puzzle("283164705", "123804765"));
    /// ```
    #[options(goal)]
    fn load_puzzle(call: &Call, path: Text, options: Options) -> Fallible<Puzzle> {
        let goal = goal_of(&options)?;
        call.load(&path, move |text| boards::parse_puzzle(text, goal))
    }

    /// Reads an array of puzzles: one board a line, with or without a number before it.
    /// ```
    /// save("1  1 0 2 3\n2  2 1 0 3\n", "boards.txt");
    /// assert_eq(load_puzzles("boards.txt", #{ goal: "0 1 2 3" })[1].start, board("2103"));
    /// ```
    #[options(goal)]
    fn load_puzzles(call: &Call, path: Text, options: Options) -> Fallible<Array> {
        let goal = goal_of(&options)?;
        let puzzles = call.load(&path, move |text| boards::parse_list(text, goal))?;
        Ok(puzzles.into_iter().map(Dynamic::from).collect())
    }

    /// An array of puzzles, uniform over the solvable boards, or with shortest solutions of exactly
    /// `depth` moves. Those too are uniform on the 8-puzzle, and elsewhere while there are under
    /// 100,000 boards at each lesser depth; deeper ones are the ends of random walks from the goal.
    /// ```
    /// let puzzles = random_puzzles(3, 3, 5, #{ depth: 12 });
    /// assert_eq(puzzles.map(|p| astar(p).steps), [12, 12, 12, 12, 12]);
    /// ```
    #[options(depth, goal)]
    fn random_puzzles(
        call: &Call,
        rows: i64,
        cols: i64,
        count: i64,
        options: Options,
    ) -> Fallible<Array> {
        let (Ok(rows), Ok(cols), Ok(count)) =
            (rows.try_into(), cols.try_into(), usize::try_from(count))
        else {
            return fail("the rows, columns and count of random_puzzles cannot be negative");
        };
        let ordered = Board::ordered(Shape::new(rows, cols).or_fail()?);
        let goal = goal_of(&options)?.map(|goal| goal.board(ordered.shape()));
        let goal = *Puzzle::new(ordered, goal).or_fail()?.goal();
        let depth = options.get(&option::depth)?;
        call.session.reserve(count, 3 * size_of::<Puzzle>())?;
        let rng = &mut call.session.rng.borrow_mut();
        let (made, _) = call.monitored(Limits::default(), |monitor| match depth {
            Some(depth) => boards_at_depth(&goal, depth as usize, count, rng, monitor),
            None => {
                (0..count).map(|_| monitor.pulse().map(|()| random_solvable(&goal, rng))).collect()
            }
        })?;
        match made {
            Ok(puzzles) => Ok(puzzles.into_iter().map(Dynamic::from).collect()),
            Err(Stop::Exhausted) => fail(format!(
                "no {} board is {} moves from the goal",
                goal.shape(),
                depth.unwrap_or(0)
            )),
            Err(Stop::LocalMinimum) => fail(format!(
                "no {} board was found that is {} moves from the goal: there are few or none\nchoose a smaller `depth`",
                goal.shape(),
                depth.unwrap_or(0)
            )),
            Err(stop) => fail(stop),
        }
    }

    /// The first assignment's report on one result or an array of them, as a string. It shows the states
    /// of a puzzle, or of a problem or landscape that has a `show`.
    /// ```
    /// let text = report(astar(puzzle("x13425786"), manhattan), #{ per_row: 3 });
    /// assert(text.starts_with("Algorithm: A*\nHeuristic function: manhattan()\nNumber of steps: 4"));
    /// ```
    #[options(per_row)]
    fn report(call: &Call, runs: &Dynamic, options: Options) -> Fallible<String> {
        let items = one_or_many(runs);
        let run = |item: &Dynamic| match item.clone().try_cast::<Run>() {
            Some(run) => Ok(run),
            None => call.reject("report takes the result of a search, or an array of them", item),
        };
        let runs: Vec<Run> = items.iter().map(run).collect::<Fallible<_>>()?;
        let per_row = options.get(&option::per_row)?;
        let blocks: Vec<Block> =
            runs.iter().map(|run| block(run, per_row, call)).collect::<Fallible<_>>()?;
        Ok(assignment::report(&blocks))
    }
);
