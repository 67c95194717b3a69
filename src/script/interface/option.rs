//! Every option, declared once: its name, its type, its default and its help.
//!
//! A function accepts an option by naming it in `#[options(...)]`, and reads it with
//! `options.get(&option::name)`.

#![allow(non_upper_case_globals, reason = "each constant has the name that scripts use")]

use std::f64::consts::SQRT_2;

use rhai::{Dynamic, FnPtr};

use super::arguments::Text;
use super::given::Given;
use crate::formats::graphs::{Format, NO_COST};
use crate::formats::tables::Names;
use crate::formats::text::Encoding;
use crate::report::plot::Kind;
use crate::script::runtime::{Fallible, INF, real_of};
use crate::search::constraints::{Inference, ValueOrder, VariableOrder, Wanted};
use crate::search::path::{GoalTest, TieBreak};

/// What the help says of an option.
pub(crate) struct Declaration {
    pub(crate) name: &'static str,
    pub(crate) default: &'static str,
    pub(crate) meaning: &'static str,
}

/// An option whose value has the type `T`.
pub(crate) struct Declared<T> {
    pub(crate) declaration: Declaration,
    pub(super) read: fn(&Given) -> Fallible<T>,
}

/// Declares a group of options. Each is its meaning, and then `name: Type, "default" => reader;`.
/// A constant would capture every pattern of its name here, so one for a common word is `other as "word"`.
macro_rules! options {
    ($(#[$about:meta])* $group:ident = $($meaning:literal $name:ident $(as $written:literal)?: $kind:ty, $default:literal => $read:expr;)+) => {
        $(pub(crate) const $name: Declared<$kind> = Declared {
            declaration: Declaration { name: [$($written,)? stringify!($name)][0], default: $default, meaning: $meaning },
            read: $read,
        };)+

        $(#[$about])*
        pub(crate) const $group: &[Declaration] = &[$($name.declaration),+];
    };
}

pub(crate) fn all() -> impl Iterator<Item = &'static Declaration> {
    [SEARCH, RUNS, GAMES, PLOTS, SUBJECTS].into_iter().flatten()
}

/// How the temperature falls in simulated annealing.
#[derive(Clone, Copy, Default)]
pub(crate) enum Cooling {
    #[default]
    Linear,
    Geometric,
}

/// The option `tie_break`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ties {
    ByNode(TieBreak),
    Alphabetical,
}

/// The option `schedule`.
pub(crate) enum GivenSchedule {
    Named(Cooling),
    Function(FnPtr),
}

fn read_schedule(given: &Given) -> Fallible<GivenSchedule> {
    if let Some(function) = given.value.and_then(|value| value.clone().try_cast()) {
        return Ok(GivenSchedule::Function(function));
    }
    let named = [("linear", Cooling::Linear), ("geometric", Cooling::Geometric)];
    Ok(GivenSchedule::Named(given.choice(&named)?.unwrap_or_default()))
}

/// The option `variable` or `value`.
pub(crate) enum GivenOrder<T> {
    Named(T),
    Function(FnPtr),
}

/// The first of the `named` is the default.
fn read_order<T: Copy>(given: &Given, named: &[(&str, T)]) -> Fallible<GivenOrder<T>> {
    match given.value.and_then(|value| value.flatten_clone().try_cast()) {
        Some(function) => Ok(GivenOrder::Function(function)),
        None => Ok(GivenOrder::Named(given.choice(named)?.unwrap_or(named[0].1))),
    }
}

fn read_solutions(given: &Given) -> Fallible<Option<Wanted>> {
    let named = || given.choice(&[("all", Wanted::All), ("count", Wanted::Count)]);
    let wanted = given.count(1).map(|most| most.map(Wanted::AtMost)).or_else(|_| named());
    given.read("a whole number, at least 1, or \"all\" or \"count\"", |_| wanted.ok()?)
}

/// The option `compile`: which of the user's functions must be compiled.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Compile {
    /// None must; each is compiled where that pays.
    #[default]
    Automatic,
    /// None may.
    Never,
    /// The heuristic, the evaluation and the schedule.
    Estimates,
    All,
}

fn read_compile(given: &Given) -> Fallible<Compile> {
    let read = |value: &Dynamic| match value.as_bool() {
        Ok(true) => Some(Compile::Estimates),
        Ok(false) => Some(Compile::Never),
        Err(_) => (value.as_immutable_string_ref().ok()?.as_str() == "all").then_some(Compile::All),
    };
    Ok(given.read("true, false or \"all\"", read)?.unwrap_or_default())
}

/// The characters of a string, or one character.
pub(crate) fn characters(value: &Dynamic) -> Option<String> {
    (value.is_string() || value.is_char()).then(|| value.to_string())
}

fn read_names(given: &Given) -> Fallible<Option<Names>> {
    given.read("an array of one or more strings, or true", |value| {
        if value.as_bool() == Ok(true) {
            return Some(Names::All);
        }
        let names = value.as_array_ref().ok().filter(|names| !names.is_empty())?;
        names.iter().map(characters).collect::<Option<_>>().map(Names::Listed)
    })
}

fn read_costs(given: &Given) -> Fallible<Option<Vec<(char, f64)>>> {
    given.read("a map from single characters to numbers from 0 to less than INF", |value| {
        let price = |(mark, amount): (&rhai::Identifier, &Dynamic)| {
            mark.parse().ok().zip(real_of(amount).filter(|it| (0.0..INF as f64).contains(it)))
        };
        value.as_map_ref().ok()?.iter().map(price).collect()
    })
}

fn read_sideways(given: &Given) -> Fallible<u64> {
    let most = given.read("a whole number, at least 0, or true", |value| {
        let any = value.as_bool().ok().map(|any| if any { u64::MAX } else { 0 });
        any.or_else(|| value.as_int().ok()?.try_into().ok())
    })?;
    Ok(most.unwrap_or(0))
}

options! {
    /// The options that `compare` passes on to the searches that take them.
    SEARCH =

    "the most moves that a solution may have; in local search, the most iterations"
    max_steps: Option<u64>, "none; 5000 in local search" => |it| it.count(0);

    "the most states to expand"
    max_nodes: Option<u64>, "none" => |it| it.count(0);

    "the most time to take"
    max_seconds: Option<f64>, "none" => |it| it.amount();

        "f = g + weight * h; above 1 the search is faster and may miss the cheapest path. In `focal`, how many times the least cost the path may have"
    weight: Option<f64>, "1; 2 in `anytime`" => |it| it.amount();

    "which of the states with equal f goes first: `\"deepest\"` (larger g, then newest), `\"lifo\"`, `\"fifo\"` or `\"alphabetical\"` (names by letter, numbers by size). `bfs`, `dfs` and `iddfs` take only the last, and then try successors in that order"
    tie_break: Option<Ties>, "\"deepest\"" => |it| it.choice(&[
        ("deepest", Ties::ByNode(TieBreak::Deepest)),
        ("lifo", Ties::ByNode(TieBreak::Lifo)),
        ("fifo", Ties::ByNode(TieBreak::Fifo)),
        ("alphabetical", Ties::Alphabetical),
    ]);

    "when `bfs` tests a state for the goal: as it is to be `\"expanded\"`, or as soon as it is `\"generated\"`"
    goal_test: GoalTest, "\"expanded\"" => |it| {
        Ok(it.choice(&[("expanded", GoalTest::Expanded), ("generated", GoalTest::Generated)])?.unwrap_or_default())
    };

    "keep no set of reached states, and step back to the parent too"
    tree_search: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "with `h_ff` on a planning task: estimate a state only when it is expanded, and try the relaxed plan's actions first"
    preferred: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "expand a state again when a cheaper path reaches it"
    reopen: bool, "true" => |it| Ok(it.typed()?.unwrap_or(true));

    "skip the sequences of moves that are proved to cancel, to merge, or to have been tried in another order"
    prune: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "how many states a beam holds"
    width: Option<u64>, "100; 10 in `local_beam`" => |it| it.count(1);

    "the most equal moves in a row; `true` for any number"
    sideways: u64, "0" => read_sideways;

    "at a local minimum, take a random move and go on"
    escape: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

        "how many of the states that it has just left are tabu"
    tenure: usize, "20" => |it| Ok(it.count(0)?.unwrap_or(20) as usize);

    "how often a local search that fails tries again, with `max_steps` anew: from a random state, or on a path problem from its start"
    restarts: u64, "0" => |it| Ok(it.count(0)?.unwrap_or(0));

    "the first temperature"
    t0: Option<f64>, "4" => |it| it.amount();

    "`\"linear\"` is t0 * (1 - step / max_steps); `\"geometric\"` falls to t0 / 1000; or a function of the step"
    schedule: GivenSchedule, "\"linear\"" => read_schedule;

    "how many states a generation holds"
    population: usize, "100" => |it| Ok(it.count(2)?.unwrap_or(100) as usize);

    "the chance that a child moves to a random neighbour"
    mutation: f64, "0.8" => |it| {
        let chance = |value: &Dynamic| real_of(value).filter(|p| (0.0..=1.0).contains(p));
        Ok(it.read("a number from 0 to 1", chance)?.unwrap_or(0.8))
    };

    "what `backtracking` infers from each assignment: `\"none\"`, `\"forward\"` checking, or `\"arc\"` consistency"
    inference: Inference, "\"none\"" => |it| {
        Ok(it.choice(&[("none", Inference::None), ("forward", Inference::Forward), ("arc", Inference::Arc)])?.unwrap_or_default())
    };

    "which variable is assigned next: `\"first\"`, `\"mrv\"` (the fewest remaining values), `\"mrv_degree\"` (then the most unassigned neighbours), or a function of `(variable, domains)` whose least goes first"
    variable_order as "variable": GivenOrder<VariableOrder<'static>>, "\"first\"" => |it| {
        read_order(it, &[("first", VariableOrder::First), ("mrv", VariableOrder::Mrv), ("mrv_degree", VariableOrder::MrvDegree)])
    };

    "the order of a variable's values: `\"first\"`, `\"lcv\"` (the least constraining), or a function of `(variable, value, domains)` whose least goes first"
    value_order as "value": GivenOrder<ValueOrder<'static>>, "\"first\"" => |it| read_order(it, &[("first", ValueOrder::First), ("lcv", ValueOrder::Lcv)]);

    "how many solutions of a constraint problem to find, or `\"all\"`; `\"count\"` counts them all and keeps only the first"
    solutions: Option<Wanted>, "1" => read_solutions;

    "`false`: compile none of your functions and rules. `true`: fail if the heuristic, evaluation or schedule cannot be compiled. `\"all\"`: fail if a rule cannot, too"
    compile: Compile, "automatic" => read_compile;
}

options! {
    /// How searches are repeated, shared out and recorded.
    RUNS =

    "this search's own random stream"
    seed: Option<i64>, "drawn from the run's generator" => |it| it.typed();

    "the threads for IDA* on sliding tiles or on compiled rules, or for an experiment or a tournament, up to `--threads`; the paths and the counts stay the same"
    threads: Option<u64>, "1; all for `solve`, `compare` and `tournament`" => |it| it.count(1);

    "record the search, up to 50,000 steps, for `result.trace`, for pictures, and to be saved as a `.html` page"
    trace: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "how often each method runs on each subject"
    trials: usize, "1" => |it| Ok(it.count(1)?.unwrap_or(1) as usize);

    "a file to which each finished run is added, so that running again does only the rest"
    journal: Option<Text>, "none" => |it| it.typed();

        "more of a result's properties to make columns of: a name, or an array of them"
    columns: Option<Dynamic>, "none" => |it| Ok(it.value.cloned());

    "how many random walks to check beyond the states nearest the goal"
    samples: u64, "200" => |it| Ok(it.count(0)?.unwrap_or(200));
}

options! {
    GAMES =

    "remember positions, so that other orders of the same moves are not searched again"
    table: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "try first the moves that have done best so far"
    ordering: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

        "prune when a value equals the bound; with `false`, only when it is beyond it"
    prune_equal: bool, "true" => |it| Ok(it.typed()?.unwrap_or(true));

    "how many random games to play"
    playouts: Option<u64>, "1000; no limit with `max_seconds`" => |it| it.count(1);

    "how much to favour moves that have seldom been tried"
    exploration: f64, "the square root of 2" => |it| Ok(it.amount()?.unwrap_or(SQRT_2));

    "how many games each pair plays"
    games: u64, "10" => |it| Ok(it.count(1)?.unwrap_or(10));

    "how many random moves begin each game"
    opening: Option<u64>, "0" => |it| it.count(0);

    "the length of each puzzle's shortest solution; in a game, how many moves to look ahead"
    depth: Option<u64>, "none" => |it| it.count(0);
}

options! {
    PLOTS =

        "the column along the bottom of a plot"
    x: Option<Dynamic>, "the first column; `expanded` in a cactus plot" => |it| Ok(it.value.cloned());

    "the column to plot, or an array of them"
    y: Option<Dynamic>, "the second column" => |it| Ok(it.value.cloned());

    "a column, or an array of them, whose values each get a series of their own"
    by: Option<Dynamic>, "none; `algorithm` and `heuristic` in a cactus plot" => |it| Ok(it.value.cloned());

    "`\"line\"`, `\"bar\"`, `\"scatter\"`, or `\"cactus\"` for the runs solved within each budget of `x`"
    kind: Option<Kind>, "`\"line\"`; `\"bar\"` if x is text" => |it| {
        it.choice(&[("line", Kind::Line), ("bar", Kind::Bar), ("scatter", Kind::Scatter), ("cactus", Kind::Cactus)])
    };

        "whether the x axis is logarithmic"
    log_x: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "whether the y axis is logarithmic"
    log_y: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "draw a path search as its search tree, numbered in the order of expansion"
    tree: bool, "false" => |it| Ok(it.typed()?.unwrap_or(false));

    "the words above a plot or a drawing"
    title: Option<Text>, "none" => |it| it.typed();

    "how many boards stand side by side"
    per_row: usize, "5" => |it| Ok(it.count(1)?.unwrap_or(5) as usize);
}

options! {
    /// For making and loading what is searched.
    SUBJECTS =

        "the goal of every puzzle, as a board or `\"spiral\"`; in a grid, the character that marks the goal"
    goal: Option<Dynamic>, "1, 2, ... with the blank last; `\"G\"`" => |it| Ok(it.value.cloned());

    "whether an edge goes one way only"
    directed: Option<bool>, "false, or what the file says" => |it| it.typed();

    "whether a grid has eight moves, or only four"
    diagonals: Option<bool>, "true; false in Berkeley's and CS50's mazes" => |it| it.typed();

        "whether a diagonal move needs only the cell that it goes to, and not the two beside it"
    cut_corners: Option<bool>, "false" => |it| it.typed();

    "the characters that are walls in a grid; all others are then open"
    walls: Option<String>, "`\"#@%1\"`" => |it| it.read("a string", characters);

    "what it costs to enter a cell of a grid, by its character, as in `#{ f: 5, \"~\": 20 }`; a diagonal move costs sqrt 2 times as much"
    costs: Option<Vec<(char, f64)>>, "1 for every open cell" => read_costs;

    "the character that marks the start in a grid"
    start: Option<String>, "`\"S\"`" => |it| it.read("a character", characters);

    "where the vertices are: `[[vertex, x, y], ...]`; in `load_graph`, the path of a file of `id x y` rows"
    positions: Option<Dynamic>, "none" => |it| Ok(it.value.cloned());

    "how a graph's file is read: `\"edges\"`, `\"adjacency\"`, `\"matrix\"`, `\"course\"`, `\"dimacs\"`, `\"dot\"`, `\"json\"` or `\"graphml\"`"
    format: Option<Format>, "what its content shows" => |it| it.choice(&Format::NAMED);

    "the column or attribute that is an edge's cost, or `false` if none is"
    cost: Option<String>, "`weight`, `cost`, `length` or `distance`" => |it| {
        it.read("a name, or false", |value| characters(value).or((value.as_bool() == Ok(false)).then(|| NO_COST.into())))
    };

    "the column that holds the vertex at which an edge begins"
    from: Option<String>, "`from`, `source` or the like" => |it| it.read("a string", characters);

    "the column that holds the vertex at which an edge ends"
    to: Option<String>, "`to`, `target` or the like" => |it| it.read("a string", characters);

    "the encoding of a file that has no byte-order mark, such as `\"windows-1252\"`"
    encoding: Option<Encoding>, "`\"utf-8\"`" => |it| {
        it.read("a label such as \"utf-8\", \"utf-16le\", \"windows-1250\" or \"shift_jis\"", |value| {
            encoding_rs::Encoding::for_label_no_replacement(characters(value)?.as_bytes())
        })
    };

    "whether a scene's first polygon is the room, whose outside is solid"
    boundary: Option<bool>, "false, or what the file says" => |it| it.typed();

    "the names of a table's columns, for a file that has none; `true` if its first row names them, though it looks like data"
    headers: Option<Names>, "the file's first row" => read_names;

    "the columns of a table that stay text, or `true` for all"
    text: Option<Names>, "those with a cell such as `007`" => read_names;
}
