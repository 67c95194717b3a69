//! Connect Four: seven columns of six, and an exact solver.
//!
//! A [`Position`] is two sets of cells, each held in one word as `bits` lays out. [`ConnectFour`]
//! gives the rules to the general game searches. The [`Solver`] is particular to this game and much
//! faster. It narrows a position's score by repeated yes-or-no searches, remembers what it has
//! proved in a `BoundsTable`, and settles some positions without search by the argument in
//! `follow_up`.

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
