//! The variables that closures share, through which one rule can change what another does.

use std::collections::HashSet;

use rhai::{Dynamic, FnPtr};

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
        let Some(inner) = value.read_lock::<Dynamic>() else { return };
        if value.is_shared() {
            let address = std::ptr::from_ref::<Dynamic>(&inner).addr();
            if !self.seen.insert(address) {
                return;
            }
            self.variables.push((address, value.clone()));
        }
        if let Ok(items) = inner.as_array_ref() {
            items.iter().for_each(|item| self.visit(item));
        } else if let Ok(map) = inner.as_map_ref() {
            map.values().for_each(|item| self.visit(item));
        } else if let Some(function) = inner.read_lock::<FnPtr>() {
            function.iter_curry().for_each(|item| self.visit(item));
        }
    }
}
