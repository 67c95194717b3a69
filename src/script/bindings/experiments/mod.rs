//! Experiments: every method on every subject, with seeds that depend only on a run's place.

mod compare;
mod crew;
mod fingerprint;
mod ledger;
mod methods;
mod parcels;
mod plan;
mod rows;
mod verify;

use crate::script::interface::Registry;

pub(super) fn register(registry: &mut Registry) {
    compare::register(registry);
    verify::register(registry);
}
