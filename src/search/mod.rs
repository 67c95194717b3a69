//! Search algorithms, each written once over a trait. Nothing here knows a domain.

mod cost;
pub(crate) mod game;
pub(crate) mod local;
mod monitor;
pub(crate) mod path;
mod stop;

pub(crate) use monitor::{Counts, Limits, Monitor, Progress, Supervisor};
pub(crate) use stop::{Searched, Status, Stop};

/// The one generator. Its stream is the same on every platform.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;
