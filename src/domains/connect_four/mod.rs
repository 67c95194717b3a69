//! Connect Four: seven columns of six, and an exact solver.

mod bits;
mod follow_up;
mod position;
mod solver;
mod table;

pub(crate) use bits::{COLS, ROWS};
pub(crate) use position::{ConnectFour, Position};
pub(crate) use solver::Solver;

#[cfg(test)]
mod tests;
