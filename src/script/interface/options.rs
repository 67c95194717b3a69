//! The map of options at the end of a call.

use std::any::TypeId;

use rhai::{Dynamic, Map};

use super::arguments::{Argument, Arguments, Param};
use super::call::Call;
use crate::script::runtime::{Fallible, Parameter, did_you_mean, fail, real_of};

/// Every option's name, default and meaning.
pub(crate) const OPTIONS: &[(&str, &str, &str)] = &[
    (
        "max_steps",
        "none; 5000 in local search",
        "the most moves that a solution may have; in local search, the most iterations",
    ),
    ("max_nodes", "none", "the most states to expand"),
    ("max_seconds", "none", "the most time to take"),
    (
        "weight",
        "1",
        "f = g + weight * h; above 1 the search is faster and may miss the cheapest path",
    ),
    (
        "tie_break",
        "\"deepest\"",
        "which of the states with equal f goes first: `\"deepest\"` (larger g, then newest), `\"lifo\"` or `\"fifo\"`",
    ),
    ("reopen", "true", "expand a state again when a cheaper path reaches it"),
    (
        "threads",
        "1; all for `solve` and `compare`",
        "the threads for IDA* on sliding tiles or for an experiment, up to `--threads`; the paths and the counts stay the same",
    ),
    ("sideways", "0", "the most equal moves in a row; `true` for any number"),
    ("escape", "false", "at a local minimum, take a random move and go on"),
    ("t0", "4", "the first temperature"),
    (
        "schedule",
        "\"linear\"",
        "`\"linear\"` is t0 * (1 - step / max_steps); `\"geometric\"` falls to t0 / 1000; or a function of the step",
    ),
    (
        "restarts",
        "0",
        "how often a local search that fails tries again, with `max_steps` anew: from a random state, or on a path problem from its start",
    ),
    ("width", "100; 10 in `local_beam`", "how many states a beam holds"),
    ("population", "100", "how many states a generation holds"),
    ("mutation", "0.8", "the chance that a child moves to a random neighbour"),
    (
        "table",
        "false",
        "remember positions, so that other orders of the same moves are not searched again",
    ),
    ("ordering", "false", "try first the moves that have done best so far"),
    ("playouts", "1000; no limit with `max_seconds`", "how many random games to play"),
    ("exploration", "the square root of 2", "how much to favour moves that have seldom been tried"),
    ("games", "10", "how many games each pair plays"),
    ("opening", "0", "how many random moves begin each game"),
    ("seed", "drawn from the run's generator", "this search's own random stream"),
    (
        "compile",
        "automatic",
        "`false`: interpret your functions. `true`: fail if one cannot be compiled",
    ),
    (
        "trace",
        "false",
        "record the search, up to 50,000 steps, for `result.trace`, for pictures, and to be saved as a `.html` page",
    ),
    ("x", "the first column", "the column along the bottom of a plot"),
    ("y", "the second column", "the column to plot, or an array of them"),
    ("by", "none", "a column, or an array of them, whose values each get a series of their own"),
    ("kind", "`\"line\"`; `\"bar\"` if x is text", "`\"line\"`, `\"bar\"` or `\"scatter\"`"),
    ("log_y", "false", "whether the y axis is logarithmic"),
    ("title", "none", "the words above a plot"),
    ("trials", "1", "how often each method runs on each subject"),
    (
        "journal",
        "none",
        "a file to which each finished run is added, so that running again does only the rest",
    ),
    ("samples", "200", "how many random walks to check beyond the states nearest the goal"),
    ("goal", "1, 2, ... with the blank last", "the goal of every puzzle"),
    (
        "depth",
        "none",
        "the length of each puzzle's shortest solution; in a game, how many moves to look ahead",
    ),
    ("per_row", "5", "how many boards stand side by side"),
    ("directed", "false, or what the file says", "whether an edge goes one way only"),
    ("diagonals", "true", "whether a grid has eight moves, or only four"),
    ("positions", "none", "where the vertices are: `[[vertex, x, y], ...]`"),
];

/// Holds only keys that the function lists. An option set to `()` has its default.
pub(crate) struct Options<'a> {
    map: Map,
    call: &'a Call<'a>,
}

impl<'a> Param<'a> for Options<'a> {
    fn describe(name: &'static str) -> Option<Parameter> {
        Some(Parameter { name, kind: "options", optional: true, dispatch: TypeId::of::<Map>() })
    }

    fn take(arguments: &mut Arguments<'a>, _: &str) -> Fallible<Self> {
        let map = arguments.rest.first().and_then(|map| map.flatten_clone().try_cast::<Map>());
        Self::checked(map.unwrap_or_default(), arguments.options, arguments.call)
    }
}

impl<'a> Options<'a> {
    pub(crate) fn checked(map: Map, accepted: &[&str], call: &'a Call<'a>) -> Fallible<Self> {
        let Some(key) = map.keys().find(|key| !accepted.contains(&key.as_str())) else {
            let options = Self { map, call };
            call.callbacks.configure(options.get("compile")?, options.amount("max_seconds")?);
            return Ok(options);
        };
        let problem = if OPTIONS.iter().any(|option| option.0 == key.as_str()) {
            format!("{} would ignore the option `{key}`", call.name)
        } else {
            format!("{} has no option `{key}`{}", call.name, did_you_mean(key, accepted))
        };
        fail(format!("{problem}\nits options are {}", accepted.join(", ")))
    }

    /// Those that are set, but for these.
    pub(crate) fn except(&self, keys: &[&str]) -> Map {
        let mut rest = self.map.clone();
        rest.retain(|key, value| !keys.contains(&key.as_str()) && !value.is_unit());
        rest
    }

    pub(crate) fn raw(&self, key: &str) -> Option<&Dynamic> {
        self.map.get(key).filter(|value| !value.is_unit())
    }

    /// Reads an option with `read`, which gives `None` for anything but what is `wanted`.
    pub(crate) fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&Dynamic) -> Option<T>,
    ) -> Fallible<Option<T>> {
        let reject =
            |value| self.call.reject(&format!("the option `{key}` must be {wanted}"), value);
        self.raw(key).map(|value| read(value).map_or_else(|| reject(value), Ok)).transpose()
    }

    pub(crate) fn get<T: for<'v> Argument<'v>>(&self, key: &str) -> Fallible<Option<T>> {
        let found = self.raw(key).map(|value| T::read(value, self.call)).transpose()?;
        self.read(key, &format!("of type {}", T::KIND), |_| found.flatten())
    }

    /// A whole number, for which a float such as `1e6` will do.
    pub(crate) fn count(&self, key: &str, least: u64) -> Fallible<Option<u64>> {
        self.read(key, &format!("a whole number, at least {least}"), |value| {
            let float = value.as_float().ok().filter(|x| x.fract() == 0.0).map(|x| x as i64);
            u64::try_from(value.as_int().ok().or(float)?).ok().filter(|&n| n >= least)
        })
    }

    pub(crate) fn amount(&self, key: &str) -> Fallible<Option<f64>> {
        self.read(key, "a number, at least 0", |value| {
            real_of(value).filter(|x| (0.0..f64::INFINITY).contains(x))
        })
    }

    pub(crate) fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Fallible<Option<T>> {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        self.read(key, &format!("one of {}", names.join(", ")), |value| {
            let name = value.as_immutable_string_ref().ok()?;
            choices.iter().find(|choice| choice.0 == name.as_str()).map(|choice| choice.1)
        })
    }
}
