//! Reads and writes grids: typed mazes, and the Moving AI benchmarks' maps and scenarios.
//!
//! [`parse`] passes a text with a Moving AI header to `moving_ai`, and any other to `maze`. Both
//! use `rows` to gather the cells into a [`Grid`]. `scenarios` reads a benchmark's queries, each as
//! a [`Scenario`]. Both formats are written from the text that [`draw`] gives.

mod maze;
mod moving_ai;
mod rows;
mod scenarios;

use super::error::{InputError, Parsed};
use crate::domains::grid::Grid;

pub(crate) use maze::draw;
pub(crate) use scenarios::{Scenario, parse as parse_scenarios};

/// Reads either format, telling them apart by their content.
pub(crate) fn parse(text: &str, diagonals: bool) -> Parsed<Grid> {
    if moving_ai::has_header(text) {
        moving_ai::parse(text, diagonals)
    } else {
        maze::parse(text, diagonals)
    }
}

/// Refuses a grid that would not load back the same, given the same `diagonals`.
pub(crate) fn write(grid: &Grid, extension: &str) -> Parsed<String> {
    let ends = [grid.start, grid.goal];
    let maze = draw(grid, ends, &[]) + "\n";
    match extension {
        "txt" if maze.contains('~') => {
            Err(InputError::new("a maze has no water; save this grid as .map"))
        }
        "txt" => Ok(maze),
        "map" if ends != [None; 2] => {
            Err(InputError::new("a .map file has no start or goal; save this grid as .txt"))
        }
        "map" => {
            let rows = maze.replace('#', "@").replace('~', "W");
            Ok(format!(
                "type octile\nheight {}\nwidth {}\nmap\n{rows}",
                grid.height(),
                grid.width()
            ))
        }
        _ => Err(InputError::new("a grid is saved as .txt or .map")),
    }
}
