//! The `seed` option.

use rand::{RngExt, SeedableRng};

use crate::script::interface::{Call, Options, option};
use crate::script::runtime::Fallible;
use crate::search::Rng;

/// The seed that the options give, or else one from the run's generator.
pub(crate) fn seed_of(options: &Options) -> Fallible<u64> {
    Ok(given_or_drawn(options.get(&option::seed)?, options.call))
}

pub(super) fn given_or_drawn(given: Option<i64>, call: &Call) -> u64 {
    given.map_or_else(|| call.session.rng.borrow_mut().random(), |seed| seed as u64)
}

/// Does work in which the user's functions may call `random`, so that the seed decides their
/// numbers too. The run's own stream goes on afterwards as if nothing had been drawn.
pub(crate) fn with_seed<T>(seed: u64, call: &Call, work: impl FnOnce() -> T) -> T {
    let outer = call.session.rng.replace(rules_generator(seed));
    let stream = call.session.stream.get();
    let result = work();
    call.session.stream.set(stream);
    call.session.rng.replace(outer);
    result
}

/// The generator that the user's functions draw from during a search. The search's own begins from
/// the same seed, and the two must not move in step.
pub(crate) fn rules_generator(seed: u64) -> Rng {
    Rng::seed_from_u64(!seed)
}
