//! The solutions that a complete search has found, and how many it is to find.

use super::csp::Value;
use super::network::Network;
use crate::search::{Searched, Stop};

pub(super) const EMPTY_DOMAIN: &str =
    "A variable has no values, or none that its own constraints allow.";
const NO_SOLUTION: &str = "No assignment satisfies all the constraints.";

/// The room that is asked for, so that the caller can give the solutions a form of its own.
const BYTES_PER_VALUE: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    AtMost(u64),
    All,
    /// All are counted, and only the first is kept.
    Count,
}

pub(crate) struct Solutions {
    pub(crate) wanted: Wanted,
    pub(crate) count: u64,
    variables: usize,
    /// Those that are kept, end to end.
    values: Vec<Value>,
}

impl Solutions {
    pub(crate) fn new(wanted: Wanted, variables: usize) -> Self {
        Self { wanted, count: 0, variables, values: Vec::new() }
    }

    pub(crate) fn kept(&self) -> impl ExactSizeIterator<Item = &[Value]> {
        let len = if self.wanted == Wanted::Count { self.count.min(1) } else { self.count };
        (0..len as usize).map(|at| &self.values[at * self.variables..][..self.variables])
    }

    /// The one solution of a local search, or none.
    pub(crate) fn of_one(solution: Option<Vec<Value>>) -> Self {
        let (count, values) = (solution.is_some().into(), solution.unwrap_or_default());
        Self { wanted: Wanted::AtMost(1), count, variables: values.len(), values }
    }

    /// Adds the one value that each variable has left. Says whether that is enough.
    pub(super) fn add(&mut self, network: &Network) -> Searched<bool> {
        if self.wanted != Wanted::Count || self.count == 0 {
            if self.values.len() + self.variables > self.values.capacity() {
                network.monitor.reserve(2 * self.values.len() * BYTES_PER_VALUE)?;
            }
            let value = |x: usize| network.values(x)[network.domains.first(x)];
            self.values.extend((0..self.variables).map(value));
        }
        self.count += 1;
        Ok(self.wanted == Wanted::AtMost(self.count))
    }

    /// How a search ends that has tried everything.
    pub(super) fn exhausted(&self) -> Searched<()> {
        if self.count > 0 { Ok(()) } else { Err(Stop::Impossible(NO_SOLUTION)) }
    }
}
