//! Searches that keep a state, or a few, and try to improve on them.

mod annealing;
mod genetic;
mod hill_climbing;
mod landscape;
mod local_beam;
mod restarts;
mod walk;

pub(crate) use annealing::{Schedule, accept_next, simulated_annealing};
pub(crate) use genetic::genetic;
pub(crate) use hill_climbing::{first_choice, steepest_descent};
pub(crate) use landscape::{Climber, Landscape, announce};
pub(crate) use local_beam::local_beam;
pub(crate) use restarts::with_restarts;
pub(crate) use walk::Walk;
