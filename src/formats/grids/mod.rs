//! Reads and writes grids: typed mazes, and the Moving AI benchmarks' maps and scenarios.
//!
//! [`parse`] passes a text with a Moving AI header to `moving_ai`, and any other to `maze`. Both
//! use `rows` to gather the cells into a [`Grid`], and a `legend` to tell what each character is.
//! `scenarios` reads a benchmark's queries, each as a [`Scenario`].
//! Both formats are written from the text that [`draw`] gives, and `saved` holds what they cannot.

mod legend;
mod maze;
mod moving_ai;
mod rows;
mod saved;
mod scenarios;

use super::error::{Parsed, bail};
use super::framing;
use crate::domains::grid::Grid;

pub(crate) use legend::Options;
pub(crate) use maze::draw;
pub(crate) use saved::write as write_in_full;
pub(crate) use scenarios::{Scenario, parse as parse_scenarios};

/// Reads any format, telling them apart by their content.
pub(crate) fn parse(text: &str, given: &Options) -> Parsed<Grid> {
    if saved::has_header(text) {
        return saved::parse(text, given);
    }
    let text = framing::before_bare_end_marker(text)?;
    let rows = if moving_ai::has_header(text) {
        moving_ai::parse(text, given)
    } else {
        maze::parse(text, given)
    };
    rows?.into_grid()
}

/// Refuses a grid that would not load back the same.
pub(crate) fn write(grid: &Grid, extension: &str) -> Parsed<String> {
    let is_plain = grid.has_diagonals() && !grid.cuts_corners() && !grid.has_costs();
    let ends = [grid.start, grid.goal];
    let maze = draw(grid, ends, &[]) + "\n";
    match extension {
        "txt" if !is_plain => Ok(saved::write(grid)),
        "map" if grid.has_costs() => {
            bail!("a .map file has no costs; save this grid as .txt")
        }
        "txt" if maze.contains('~') => {
            bail!("a maze has no water; save this grid as .map")
        }
        "txt" => Ok(maze),
        "map" if ends != [None; 2] => {
            bail!("a .map file has no start or goal; save this grid as .txt")
        }
        "map" => {
            let rows = maze.replace('#', "@").replace('~', "W");
            Ok(format!(
                "type octile\nheight {}\nwidth {}\nmap\n{rows}",
                grid.height(),
                grid.width()
            ))
        }
        _ => bail!("a grid is saved as .txt or .map"),
    }
}
