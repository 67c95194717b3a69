//! What a search of one's own says about itself, in the map that it gives to `result`.

use rhai::{Dynamic, FnPtr, Map};

use crate::report::rounded;
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, Types, fail, function_label, real_of};
use crate::search::Status;

/// The figures that built-in searches have too, in the order in which they print.
const FIGURES: [&str; 7] =
    ["iterations", "value", "expanded", "generated", "reached", "reopened", "seconds"];

/// A result's other properties, and the names by which `compare` and its journal place a run.
const TAKEN: [&str; 9] =
    ["solved", "path", "moves", "state", "compiled", "trace", "instance", "trial", "run"];

pub(crate) struct Reported {
    pub(crate) algorithm: String,
    pub(crate) heuristic: Option<String>,
    pub(crate) status: Option<Status>,
    pub(crate) reason: Option<String>,
    /// Those of `FIGURES` that were given, and `steps` and `cost`, which are only checked.
    figures: Map,
    /// The user's own properties.
    pub(crate) extras: Map,
}

impl Reported {
    /// `algorithm` is its name unless the map gives another. A built-in key set to `()` is not given.
    pub(crate) fn read(map: Map, algorithm: String, call: &Call) -> Fallible<Self> {
        let mut reported = Self {
            algorithm,
            heuristic: None,
            status: None,
            reason: None,
            figures: Map::new(),
            extras: Map::new(),
        };
        for (key, value) in map {
            let (name, value) = (key.as_str(), value.flatten());
            let wrong = |wanted: &str| format!("`{name}` of a result must be {wanted}");
            let text = || match value.read_lock::<FnPtr>() {
                _ if value.is_unit() => Ok(None),
                Some(function) => Ok(Some(function_label(&function))),
                None if value.is_string() => Ok(Some(value.to_string())),
                None => call.reject(&wrong("a string"), &value),
            };
            match name {
                "algorithm" => reported.algorithm = text()?.unwrap_or(reported.algorithm),
                "heuristic" => reported.heuristic = text()?,
                "reason" => reported.reason = text()?,
                "status" => {
                    let all = [Status::Solved, Status::Unsolvable, Status::Stuck, Status::Limit];
                    reported.status =
                        all.into_iter().find(|status| status.name() == value.to_string());
                    if reported.status.is_none() && !value.is_unit() {
                        return call.reject(
                            &wrong(r#""solved", "unsolvable", "stuck" or "limit""#),
                            &value,
                        );
                    }
                }
                _ if TAKEN.contains(&name) => {
                    return fail(format!(
                        "a result cannot be given `{name}`, which heurpad works out\nleave it out, or choose another name"
                    ));
                }
                _ if !FIGURES.contains(&name) && !matches!(name, "steps" | "cost") => {
                    reported.extras.insert(key, value);
                }
                _ if value.is_unit() => {}
                "value" | "seconds" | "cost" if !real_of(&value).is_some_and(f64::is_finite) => {
                    return call.reject(&wrong("a number"), &value);
                }
                _ if !matches!(name, "value" | "seconds" | "cost")
                    && !value.as_int().is_ok_and(|n| n >= 0) =>
                {
                    return call.reject(&wrong("a whole number, at least 0"), &value);
                }
                _ => {
                    reported.figures.insert(key, value);
                }
            }
        }
        Ok(reported)
    }

    /// `()` if the search did not give it.
    pub(crate) fn figure(&self, name: &str) -> Dynamic {
        self.figures.get(name).or(self.extras.get(name)).cloned().unwrap_or_default()
    }

    /// Fails if the search has worked out other `steps` or another `cost` than its path has.
    pub(crate) fn check_against(&self, steps: usize, cost: f64) -> Fallible<()> {
        for (name, right) in [("steps", steps as f64), ("cost", cost)] {
            // Sums of the same fractions in another order differ in their last digits.
            if let Some(given) =
                real_of(&self.figure(name)).filter(|x| (x - right).abs() > right * 1e-12)
            {
                let is_close = rounded(given) == rounded(right);
                let [given, right] =
                    [given, right].map(|x| if is_close { x.to_string() } else { rounded(x) });
                return fail(format!(
                    "`{name}` is given as {given}, but that of the path is {right}"
                ));
            }
        }
        Ok(())
    }

    /// The line of figures under a printed result; empty if there are none.
    pub(super) fn line(&self, types: &Types) -> String {
        let figures = FIGURES
            .into_iter()
            .filter(|&name| name != "seconds")
            .filter_map(|name| Some((name, self.figures.get(name)?)));
        let all = figures.chain(self.extras.iter().map(|(name, value)| (name.as_str(), value)));
        all.map(|(name, value)| format!("{name} {}", types.mention(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
