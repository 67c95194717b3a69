//! A search as a script asks for it.

use rhai::FnPtr;

use super::heuristic::Heuristic;
use super::spec::{Method, SearchSpec};
use crate::script::interface::option::{self, GivenSchedule};
use crate::script::interface::{Call, Options};
use crate::script::runtime::{Fallible, fail};

/// A `SearchSpec`, with the parts that belong to the script's thread.
pub(crate) struct Job<'a, M> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) spec: SearchSpec<M>,
    pub(crate) heuristic: Option<Heuristic>,
    /// The option `schedule`, if it is a function.
    pub(super) schedule: Option<FnPtr>,
    /// The option `seed`.
    pub(super) seed: Option<i64>,
}

impl<'a, M: Method> Job<'a, M> {
    /// The algorithm is the one that the script function names in its `#[method(...)]`.
    pub(crate) fn new(heuristic: Option<Heuristic>, options: &Options<'a>) -> Fallible<Self> {
        let spec = SearchSpec::read(heuristic.as_ref(), options)?;
        let schedule = match options.get(&option::schedule)? {
            GivenSchedule::Named(_) => None,
            GivenSchedule::Function(_) if options.get(&option::t0)?.is_some() => {
                return fail("a schedule that is a function would ignore the option `t0`");
            }
            GivenSchedule::Function(function) => Some(function),
        };
        Ok(Self {
            call: options.call,
            spec,
            heuristic,
            schedule,
            seed: options.get(&option::seed)?,
        })
    }
}
