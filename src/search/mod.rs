//! Search algorithms, each written once over a trait. Only the tests here know a domain.
//!
//! There are four families. [`path`] finds a way from a start to a goal of a `Problem`, [`local`]
//! improves a state of a `Landscape`, [`game`] chooses a move in a `Game`, and [`constraints`] gives values
//! to the variables of a `Csp`. [`derived`] holds the tables that are worked out from a problem's rules.
//!
//! Every search is handed a [`Monitor`], which keeps its [`Counts`], enforces its [`Limits`], and
//! regularly shows its [`Progress`] to a [`Supervisor`], who may interrupt it. A search that ends
//! without an answer returns a [`Stop`], the error of [`Searched`]; limits, interruptions and
//! errors in a user's code all leave that way, through `?`. A monitor may also hold an observer
//! from [`trace`], which records each step.

pub(crate) mod constraints;
mod cost;
pub(crate) mod derived;
pub(crate) mod game;
pub(crate) mod local;
mod monitor;
mod parallel;
pub(crate) mod path;
mod stop;
pub(crate) mod trace;

pub(crate) use cost::Cost;
pub(crate) use monitor::{Counts, Limits, Monitor, Progress, Supervisor};
pub(crate) use parallel::{Heartbeat, Pool, STACK_BYTES, StopFlag, in_parallel, with_pool};
pub(crate) use stop::{Limit, Searched, Status, Stop};

/// The one generator. Its stream is the same on every platform.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;
