//! A constraint problem as plain data.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use crate::search::Searched;

/// The number of a value. It means the same for every variable.
pub(crate) type Value = u32;

pub(crate) struct Csp {
    /// Each variable's values, of which no two are equal. Variables may share a list.
    pub(crate) domains: Vec<Arc<[Value]>>,
    /// For each value, the first that is equal to it. A test can tell 1 from 1.0, but they are equal.
    pub(crate) first_equal: Vec<Value>,
    pub(crate) constraints: Vec<Constraint>,
}

pub(crate) struct Constraint {
    /// Only a test may name a variable twice.
    pub(crate) variables: Vec<usize>,
    /// Otherwise the variables must all differ.
    pub(crate) has_test: bool,
}

pub(crate) trait Tests {
    /// Whether the test of a constraint allows these values of its variables.
    fn allow(&self, constraint: usize, values: &[Value]) -> Searched<bool>;

    /// Constraints with the same number here have the same test.
    fn number(&self, constraint: usize) -> usize;
}

impl Csp {
    /// The first constraint that an assignment of all variables breaks, with the variables at fault.
    pub(crate) fn first_broken(
        &self,
        assignment: &[Value],
        tests: &dyn Tests,
    ) -> Searched<Option<(usize, Vec<usize>)>> {
        for (index, Constraint { variables, has_test }) in self.constraints.iter().enumerate() {
            let values: Vec<Value> = variables.iter().map(|&x| assignment[x]).collect();
            if *has_test {
                if !tests.allow(index, &values)? {
                    return Ok(Some((index, variables.clone())));
                }
                continue;
            }
            let mut holders = HashMap::new();
            for (&variable, value) in variables.iter().zip(values) {
                if let Some(earlier) = holders.insert(self.first_equal[value as usize], variable) {
                    return Ok(Some((index, vec![earlier, variable])));
                }
            }
        }
        Ok(None)
    }
}
