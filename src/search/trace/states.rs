//! The different states of a trace, each kept once.

use std::hash::Hash;

use foldhash::HashMap;

pub(super) struct States<S> {
    pub(super) all: Vec<S>,
    numbers: HashMap<S, usize>,
}

impl<S: Clone + Eq + Hash> States<S> {
    pub(super) fn new() -> Self {
        Self { all: Vec::new(), numbers: HashMap::default() }
    }

    pub(super) fn number(&mut self, state: &S) -> usize {
        *self.numbers.entry(state.clone()).or_insert_with(|| {
            self.all.push(state.clone());
            self.all.len() - 1
        })
    }
}
