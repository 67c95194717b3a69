//! Search algorithms, each written once over a trait. Nothing here knows a domain.

mod cost;
pub(crate) mod game;
mod hardware;
pub(crate) mod local;
mod monitor;
mod parallel;
pub(crate) mod path;
mod stop;
pub(crate) mod trace;

pub(crate) use hardware::{large_zeroed, prefetch};
pub(crate) use monitor::{Counts, Limits, Monitor, Progress, Supervisor};
pub(crate) use parallel::in_parallel;
pub(crate) use stop::{Limit, Searched, Status, Stop};

/// The one generator. Its stream is the same on every platform.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;
