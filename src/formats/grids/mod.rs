//! Grids: typed mazes, and the Moving AI benchmarks' maps and scenarios.

mod maze;
mod moving_ai;
mod rows;
mod scenarios;

use super::error::Parsed;
use crate::domains::grid::Grid;

pub(crate) use maze::draw;
pub(crate) use scenarios::parse as parse_scenarios;

/// Reads either format, telling them apart by their content.
pub(crate) fn parse(text: &str, diagonals: bool) -> Parsed<Grid> {
    if moving_ai::has_header(text) {
        moving_ai::parse(text, diagonals)
    } else {
        maze::parse(text, diagonals)
    }
}
