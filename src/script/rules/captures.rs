//! The variables that closures share, through which one rule can change what another does.

use std::collections::HashSet;

use rhai::{Dynamic, FnPtr};

use crate::cow::{peek, pointers, variable_in};

/// The captured variables that a function can reach, each with its address.
pub(super) fn captured_by(function: &FnPtr) -> Vec<(usize, Dynamic)> {
    let mut found = Found::default();
    function.iter_curry().for_each(|value| found.visit(value));
    found.variables
}

#[derive(Default)]
struct Found {
    variables: Vec<(usize, Dynamic)>,
    seen: HashSet<usize>,
}

impl Found {
    fn visit(&mut self, value: &Dynamic) {
        if pointers(value).is_some_and(|(address, _)| !self.seen.insert(address.addr())) {
            return;
        }
        if let Some(variable) = variable_in(value) {
            self.variables.push((std::ptr::from_ref(variable).addr(), value.clone()));
            return variable.try_borrow().iter().for_each(|value| self.visit(value));
        }
        let inner = peek(value);
        if let Ok(items) = inner.as_array_ref() {
            items.iter().for_each(|item| self.visit(item));
        } else if let Ok(map) = inner.as_map_ref() {
            map.values().for_each(|item| self.visit(item));
        } else if let Some(function) = inner.read_lock::<FnPtr>() {
            function.iter_curry().for_each(|item| self.visit(item));
        }
    }
}
