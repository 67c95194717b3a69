//! Bidirectional search, and what is said when a problem does not suit it.

use super::domain::Domain;
use crate::script::interface::Call;
use crate::script::runtime::fail;
use crate::search::path::{self, Mismatch, Path};
use crate::search::{Monitor, Searched, Stop};

pub(super) fn both_ways<D: Domain>(
    domain: &D,
    call: &Call,
    monitor: &mut Monitor,
) -> Searched<Path<D>> {
    let abort = |message: String| fail(message).map_err(|error| Stop::Abort(error));
    let Some(backward) = domain.reversed() else {
        return abort(format!(
            "{} needs a problem that can be run backwards\n\
             give it a `goal` state and `predecessors`; if every step can be undone, they are its successors",
            call.name
        ));
    };
    path::bidirectional(domain, &backward, monitor)?.or_else(|Mismatch { from, to }| {
        let [from, to] = [from, to].map(|state| call.types().mention(&domain.state_value(&state)));
        abort(format!(
            "`predecessors` and `successors` do not agree\n\
             {from} is a predecessor of {to}, but has no step to it at that cost"
        ))
    })
}
