//! Rows of marks, gathered into a grid.

use super::legend::{Legend, Rule};
use crate::domains::grid::{Cell, Grid, MAX_SIDE, Movement, Terrain};
use crate::formats::error::{InputError, Parsed, quote};
use crate::formats::notes::Notes;

const ENDS: [&str; 2] = ["start", "goal"];

pub(super) struct Rows<'a> {
    legend: Legend<'a>,
    /// What each ASCII character is, and which end it marks, since a large map asks often.
    ascii: [Option<(Terrain, Option<usize>)>; 128],
    pub(super) width: usize,
    pub(super) height: usize,
    terrain: Vec<Terrain>,
    marks: String,
    /// For the start and the goal: the first cell that has its mark, and the line of the second.
    ends: [(Option<Cell>, Option<usize>); 2],
}

impl<'a> Rows<'a> {
    pub(super) fn new(legend: Legend<'a>) -> Self {
        let meaning = |mark: char| {
            let is_known = legend.allows_any() || legend.lists(mark);
            Some((is_known.then(|| legend.terrain(mark))?.ok()?, legend.end_of(mark)))
        };
        let ascii = std::array::from_fn(|code| meaning(code as u8 as char));
        Self {
            legend,
            ascii,
            width: 0,
            height: 0,
            terrain: Vec::new(),
            marks: String::new(),
            ends: [(None, None); 2],
        }
    }

    pub(super) fn add(&mut self, line: usize, marks: impl Iterator<Item = char>) -> Parsed<()> {
        let before = self.terrain.len();
        for (x, mark) in marks.enumerate() {
            if x.max(self.height) >= MAX_SIDE {
                let cause = format!("a grid has at most {MAX_SIDE} rows, and as many columns");
                return Err(InputError::at(line, cause));
            }
            let (terrain, end) = match self.ascii.get(mark as usize) {
                Some(&Some(known)) => known,
                _ => (
                    self.legend.terrain(mark).map_err(|cause| InputError::at(line, cause))?,
                    self.legend.end_of(mark),
                ),
            };
            if let Some(end) = end {
                self.mark_end(end, mark, Cell { x: x as u16, y: self.height as u16 }, line)?;
            }
            self.terrain.push(terrain);
            self.marks.push(mark);
        }
        let width = self.terrain.len() - before;
        if self.height > 0 && width != self.width {
            let cause = format!("this row has {width} cells, but the first has {}", self.width);
            return Err(InputError::at(line, cause));
        }
        (self.width, self.height) = (width, self.height + 1);
        Ok(())
    }

    fn mark_end(&mut self, end: usize, mark: char, cell: Cell, line: usize) -> Parsed<()> {
        match &mut self.ends[end] {
            (first @ None, _) => *first = Some(cell),
            (_, second) if self.legend.ends[end].rule == Rule::Any => {
                _ = second.get_or_insert(line)
            }
            _ => {
                return Err(InputError::at(
                    line,
                    format!("there is a second {}, {mark}", ENDS[end]),
                ));
            }
        }
        Ok(())
    }

    pub(super) fn into_grid(self, movement: Movement, notes: &mut Notes) -> Parsed<Grid> {
        if self.terrain.is_empty() {
            return Err(InputError::new("there is no grid here"));
        }
        for ((end, (first, _)), name) in self.legend.ends.iter().zip(self.ends).zip(ENDS) {
            if end.rule == Rule::ExactlyOne && first.is_none() {
                return Err(InputError::new(format!(
                    "no cell is the {name}, {}",
                    quote(end.marks)
                )));
            }
        }
        if self.legend.allows_any() && !self.terrain.contains(&Terrain::Wall) {
            notes.add(InputError::new("no cell is one of the `walls`, so all are open"));
        }
        let mut grid = Grid::new(self.width, self.terrain, movement);
        [grid.start, grid.goal] =
            self.ends.map(|(first, second)| first.filter(|_| second.is_none()));
        grid.marks = self.marks;
        Ok(grid)
    }
}
