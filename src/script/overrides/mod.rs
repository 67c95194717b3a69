//! Rhai's own functions, where they need mending. Each override is registered under Rhai's name,
//! and so takes the place of the original.
//!
//! `ordering` and `sorting` put arrays in order, `printing` turns them into text, and `habits` gives
//! a note where a method differs from Python's of the same name. The rest are in `library`.

mod habits;
mod library;
mod ordering;
mod printing;
mod sorting;

pub(super) use ordering::{compared, sorted_places};

use super::interface::Registry;

pub(super) fn register(registry: &mut Registry) {
    sorting::register(registry);
    ordering::register(registry);
    library::register(registry);
    habits::register(registry);
    printing::register(registry);
}
