//! Rows of marks, gathered into a grid.

use super::legend::{Legend, Rule};
use crate::domains::grid::{Cell, Grid, MAX_KINDS, MAX_SIDE, Terrain};
use crate::formats::error::{InputError, Parsed, bail, quote};

const ENDS: [&str; 2] = ["start", "goal"];

pub(super) struct Rows<'a> {
    legend: Legend<'a>,
    /// What each ASCII character is, and which end it marks, since a large map asks often.
    ascii: [Option<(Terrain, Option<usize>)>; 128],
    pub(super) width: usize,
    pub(super) height: usize,
    terrain: Vec<Terrain>,
    marks: String,
    /// For the start and the goal: the first cell that has its mark, and whether another has.
    ends: [(Option<Cell>, bool); 2],
}

impl<'a> Rows<'a> {
    pub(super) fn new(legend: Legend<'a>) -> Self {
        let meaning = |mark: char| {
            let is_known = legend.allows_any() || legend.lists(mark);
            Some((is_known.then(|| legend.terrain(mark))?.ok()?, legend.end_of(mark)))
        };
        let ascii = std::array::from_fn(|code| meaning(code as u8 as char));
        let (terrain, marks) = Default::default();
        Self { legend, ascii, width: 0, height: 0, terrain, marks, ends: [(None, false); 2] }
    }

    pub(super) fn add(&mut self, line: usize, marks: impl Iterator<Item = char>) -> Parsed<()> {
        let before = self.terrain.len();
        for (x, mark) in marks.enumerate() {
            if x.max(self.height) >= MAX_SIDE {
                bail!(line, "a grid has at most {MAX_SIDE} rows, and as many columns");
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
            bail!(line, "this row has {width} cells, but the first has {}", self.width);
        }
        (self.width, self.height) = (width, self.height + 1);
        Ok(())
    }

    fn mark_end(&mut self, end: usize, mark: char, cell: Cell, line: usize) -> Parsed<()> {
        match &mut self.ends[end] {
            (first @ None, _) => *first = Some(cell),
            (_, is_repeated) if self.legend.ends[end].rule == Rule::Any => *is_repeated = true,
            _ => bail!(line, "there is a second {}, {mark}", ENDS[end]),
        }
        Ok(())
    }

    pub(super) fn into_grid(self) -> Parsed<Grid> {
        if self.terrain.is_empty() {
            bail!("there is no grid here");
        }
        for ((end, (first, _)), name) in self.legend.ends.iter().zip(self.ends).zip(ENDS) {
            if end.rule == Rule::ExactlyOne && first.is_none() {
                bail!("no cell is the {name}, {}", quote(end.marks));
            }
        }
        let Legend { walls, costs, movement, .. } = self.legend;
        let is_strange = |&mark: &char| !self.legend.lists(mark) && !".0 ".contains(mark);
        let lacks_walls =
            self.legend.allows_any() && !walls.is_empty() && !self.terrain.contains(&Terrain::Wall);
        if let Some(mark) = lacks_walls.then(|| self.marks.chars().find(is_strange)).flatten() {
            let advice = "add it to `walls`, or give `walls: \"\"` if all cells are open";
            bail!("no cell is one of the `walls`, so {mark:?} could be a wall, or open\n{advice}");
        }
        if costs.len() > MAX_KINDS {
            bail!("at most {MAX_KINDS} characters may have `costs`");
        }
        let mut grid = Grid::new(self.width, self.terrain, movement);
        [grid.start, grid.goal] = self.ends.map(|(first, again)| first.filter(|_| !again));
        grid.set_marks(self.marks, costs);
        Ok(grid)
    }
}
