//! Reads and writes grids: typed mazes, and the Moving AI benchmarks' maps and scenarios.
//!
//! [`parse`] passes a text with a Moving AI header to `moving_ai`, and any other to `maze`. Both
//! use `rows` to gather the cells into a [`Grid`], and a `legend` to tell what each character is.
//! `scenarios` reads a benchmark's queries, each as a [`Scenario`].
//! Both formats are written from the text that [`draw`] gives.

mod legend;
mod maze;
mod moving_ai;
mod rows;
mod scenarios;

use super::error::{InputError, Parsed};
use super::framing;
use super::notes::Notes;
use crate::domains::grid::{Grid, Movement};

pub(crate) use legend::Characters;
pub(crate) use maze::draw;
pub(crate) use scenarios::{Scenario, parse as parse_scenarios};

/// Reads either format, telling them apart by their content.
pub(crate) fn parse(
    text: &str,
    given: &Characters,
    movement: Movement,
    notes: &mut Notes,
) -> Parsed<Grid> {
    let text = framing::before_bare_end_marker(text, notes);
    let rows = if moving_ai::has_header(text) {
        moving_ai::parse(text, given, notes)
    } else {
        maze::parse(text, given, notes)
    };
    rows?.into_grid(movement, notes)
}

/// Refuses a grid that would not load back the same, given the same movement.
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
