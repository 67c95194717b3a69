//! Sliding tiles.

mod board;
mod domain;
mod fastest;
mod patterns;
mod puzzle;

use crate::script::interface::Registry;

pub(super) use board::AnyBoard;
pub(super) use domain::subject;

pub(super) fn register(registry: &mut Registry) {
    board::register(registry);
    puzzle::register(registry);
    patterns::register(registry);
}
