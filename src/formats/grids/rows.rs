//! Rows of marks, gathered into a grid.

use crate::domains::grid::{Cell, Grid, MAX_SIDE, Terrain};
use crate::formats::error::{InputError, Parsed};

#[derive(Default)]
pub(super) struct Rows {
    pub(super) width: usize,
    pub(super) height: usize,
    terrain: Vec<Terrain>,
}

impl Rows {
    /// `read` tells what a mark stands for, or why it cannot stand in its cell.
    pub(super) fn add(
        &mut self,
        line: usize,
        marks: impl Iterator<Item = char>,
        mut read: impl FnMut(char, Cell) -> Result<Terrain, String>,
    ) -> Parsed<()> {
        let before = self.terrain.len();
        for (x, mark) in marks.enumerate() {
            if x.max(self.height) >= MAX_SIDE {
                let cause = format!("a grid has at most {MAX_SIDE} rows, and as many columns");
                return Err(InputError::at(line, cause));
            }
            let terrain = read(mark, Cell { x: x as u16, y: self.height as u16 });
            self.terrain.push(terrain.map_err(|cause| InputError::at(line, cause))?);
        }
        let width = self.terrain.len() - before;
        if self.height > 0 && width != self.width {
            let cause = format!("this row has {width} cells, but the first has {}", self.width);
            return Err(InputError::at(line, cause));
        }
        (self.width, self.height) = (width, self.height + 1);
        Ok(())
    }

    pub(super) fn into_grid(self, diagonals: bool) -> Parsed<Grid> {
        if self.terrain.is_empty() {
            return Err(InputError::new("there is no grid here"));
        }
        Ok(Grid::new(self.width, self.terrain, diagonals))
    }
}
