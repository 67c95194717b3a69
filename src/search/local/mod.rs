//! Searches that keep one state and try to improve it.

mod annealing;
mod hill_climbing;
mod landscape;
mod walk;

pub(crate) use annealing::{Schedule, accept_next, simulated_annealing};
pub(crate) use hill_climbing::{first_choice, steepest_descent};
pub(crate) use landscape::{Climber, Landscape};
pub(crate) use walk::Walk;
