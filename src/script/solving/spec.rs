//! A search as plain data.

use super::heuristic::Heuristic;
use crate::script::interface::{Options, option};
use crate::script::runtime::Fallible;
use crate::search::Limits;

/// An algorithm with its own settings. `interface::option` says what each means.
pub(crate) trait Method: Copy {
    /// What a script function names in its `#[method(...)]`.
    type Algorithm: Copy + 'static;

    fn read(
        algorithm: Self::Algorithm,
        heuristic: Option<&Heuristic>,
        options: &Options,
    ) -> Fallible<Self>;
}

/// A method, and the settings that all methods have. It holds no script value, so any thread can use it.
#[derive(Clone, Copy)]
pub(crate) struct SearchSpec<M> {
    pub(crate) method: M,
    pub(crate) limits: Limits,
    /// Whether a user's function is part of the heuristic.
    pub(crate) is_heuristic_scripted: bool,
    pub(crate) trace: bool,
}

impl<M: Method> SearchSpec<M> {
    pub(super) fn read(heuristic: Option<&Heuristic>, options: &Options) -> Fallible<Self> {
        Ok(Self {
            limits: limits(options)?,
            method: M::read(
                options.method().expect("a search names its method"),
                heuristic,
                options,
            )?,
            is_heuristic_scripted: heuristic.is_some_and(Heuristic::is_scripted),
            trace: options.get(&option::trace)?,
        })
    }
}

pub(crate) fn limits(options: &Options) -> Fallible<Limits> {
    Ok(Limits {
        steps: options.get(&option::max_steps)?,
        nodes: options.get(&option::max_nodes)?,
        seconds: options.get(&option::max_seconds)?,
    })
}
