//! The record of a backtracking search: each value that it tried, and what that did to the domains.

use super::csp::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AttemptResult {
    /// The value breaks a constraint, given the variables that are assigned.
    Conflict,
    /// Inference left this variable no value.
    Emptied(usize),
    Consistent,
    Solution,
}

pub(crate) struct Attempt {
    /// How many variables were assigned before it.
    pub(crate) depth: usize,
    pub(crate) variable: usize,
    pub(crate) value: Value,
    pub(crate) result: AttemptResult,
    /// The other variables from which inference removed values, each with what it has left.
    pub(crate) narrowed: Vec<(usize, Vec<Value>)>,
}

pub(crate) struct AttemptLog {
    /// The domains before the first attempt.
    pub(crate) start: Vec<Vec<Value>>,
    pub(crate) attempts: Vec<Attempt>,
    /// Whether later attempts were left out.
    pub(crate) is_cut: bool,
    max_attempts: usize,
    /// How many more values the attempts may list.
    room: usize,
}

impl AttemptLog {
    pub(crate) fn new(max_attempts: usize, max_values: usize) -> Self {
        let (start, attempts) = (Vec::new(), Vec::new());
        Self { start, attempts, is_cut: false, max_attempts, room: max_values }
    }

    pub(super) fn add(&mut self, attempt: impl FnOnce() -> Attempt) {
        self.is_cut = self.attempts.len() == self.max_attempts || self.room == 0;
        if !self.is_cut {
            let attempt = attempt();
            let values = attempt.narrowed.iter().map(|(_, values)| values.len() + 1).sum();
            self.room = self.room.saturating_sub(values);
            self.attempts.push(attempt);
        }
    }

    /// Calls `visit` with each attempt and the domains after it, until that gives false.
    pub(crate) fn replay<'a>(&'a self, visit: &mut dyn FnMut(&'a Attempt, &[&'a [Value]]) -> bool) {
        let mut domains: Vec<&[Value]> = self.start.iter().map(Vec::as_slice).collect();
        // The depth at which each domain was replaced, with its variable and what it was before.
        let mut trail: Vec<(usize, usize, &[Value])> = Vec::new();
        for attempt in &self.attempts {
            while let Some((_, variable, before)) = trail.pop_if(|last| last.0 >= attempt.depth) {
                domains[variable] = before;
            }
            let own = (attempt.variable, std::slice::from_ref(&attempt.value));
            let others = attempt.narrowed.iter().map(|(variable, left)| (*variable, &left[..]));
            for (variable, left) in others.chain([own]) {
                trail.push((
                    attempt.depth,
                    variable,
                    std::mem::replace(&mut domains[variable], left),
                ));
            }
            if !visit(attempt, &domains) {
                return;
            }
        }
    }
}
