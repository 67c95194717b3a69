//! Keeps values shallow. Rhai copies, prints and frees them by recursion, which a deep enough one
//! turns into an abort.

use std::cell::Cell;
use std::collections::HashSet;

use rhai::{Array, Dynamic, FnPtr, Map, Scope};

use super::fault::Halt;

pub(crate) const MAX_NESTING: usize = 1000;

/// Looks through the variables now and then, for a bounded share of the running time.
#[derive(Default)]
pub(crate) struct NestingGuard {
    until_check: Cell<usize>,
}

impl NestingGuard {
    #[inline]
    pub(crate) fn tick(&self, scope: &Scope) -> Result<(), Halt> {
        if let Some(left) = self.until_check.get().checked_sub(1) {
            self.until_check.set(left);
            return Ok(());
        }
        let mut walk = Walk::default();
        let result = scope.iter_raw().try_for_each(|(_, _, value)| walk.visit(value, 0));
        self.until_check.set(walk.visited.max(MAX_NESTING));
        result
    }

    /// Lets a new script run a little before the first look, so that it can free a deep value.
    pub(crate) fn begin(&self) {
        self.until_check.set(MAX_NESTING);
    }
}

pub(crate) fn check_nesting(value: &Dynamic) -> Result<(), Halt> {
    Walk::default().visit(value, 0)
}

#[derive(Default)]
struct Walk {
    visited: usize,
    /// Captured variables, through which a closure can hold itself.
    shared: HashSet<*const Dynamic>,
}

impl Walk {
    fn visit(&mut self, value: &Dynamic, depth: usize) -> Result<(), Halt> {
        self.visited += 1;
        if depth > MAX_NESTING {
            return Err(Halt::Nesting);
        }
        if value.is_shared() {
            return match value.read_lock::<Dynamic>() {
                Some(inner) if self.shared.insert(&raw const *inner) => self.visit(&inner, depth),
                _ => Ok(()),
            };
        }
        let inner = |item: &Dynamic| self.visit(item, depth + 1);
        if let Some(array) = value.read_lock::<Array>() {
            array.iter().try_for_each(inner)
        } else if let Some(map) = value.read_lock::<Map>() {
            map.values().try_for_each(inner)
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            function.iter_curry().try_for_each(inner)
        } else {
            Ok(())
        }
    }
}

/// About how many bytes a copy of the value takes.
pub(crate) fn rough_size(value: &Dynamic) -> usize {
    let mut walk = Walk::default();
    let _ = walk.visit(value, 0);
    let own =
        value.as_blob_ref().map_or(if value.is_variant() { 256 } else { 0 }, |blob| blob.len());
    walk.visited * size_of::<Dynamic>() + own
}
