//! Jump point search is A* on this problem, whose moves are whole runs of steps.
//!
//! Of the equally short paths between two cells it follows only the one that slants first and then
//! runs straight; with four moves, going up or down does for slanting. Such a path turns in any
//! other way only beside the corner of a wall. Those cells and the goal are the states.

use super::direction::Direction;
use super::map::{Cell, Grid, Terrain};
use super::route::GridRoute;
use super::stops::Stops;
use crate::search::Searched;
use crate::search::path::{Path, Problem};

pub(crate) struct JumpRoute<'a> {
    route: &'a GridRoute,
    grid: &'a Grid,
    stops: &'a Stops,
}

/// So many steps in one direction.
type Leg = (Direction, u16);

/// A slanting leg and then a straight one. Either may have no steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    slant: Leg,
    straight: Leg,
}

impl<'a> JumpRoute<'a> {
    pub(crate) fn new(route: &'a GridRoute) -> Self {
        Self { route, grid: &route.grid, stops: route.grid.stops() }
    }

    /// The same path, cell by cell.
    pub(crate) fn fill_in(&self, jumps: &Path<Self>) -> Path<GridRoute> {
        let mut path = Path::at_start(self.route);
        for (direction, count) in jumps.actions.iter().flat_map(|jump| [jump.slant, jump.straight])
        {
            let from = *path.last();
            path.states.extend((0..count).map(|done| from.steps(direction, done + 1)));
            path.actions.extend((0..count).map(|_| direction));
        }
        path
    }

    /// The directions in which a path must turn, having run straight into `cell`.
    #[inline]
    fn forced(&self, cell: Cell, heading: Direction) -> u8 {
        let opened = self.grid.moves(cell) & !self.grid.moves(cell.step(heading.opposite()));
        let [dx, dy] = heading.offset();
        let turns = |[sx, sy]: [i16; 2]| {
            let side = Direction::of([sx, sy]).bit();
            if opened & side == 0 { 0 } else { side | Direction::of([sx + dx, sy + dy]).bit() }
        };
        turns([dy, dx]) | turns([-dy, -dx])
    }

    /// Runs straight from the end of a slanting leg, and visits what is worth stopping at.
    #[inline(always)]
    fn run(&self, from: Cell, slant: Leg, heading: Direction, visit: &mut impl FnMut(Jump, Cell)) {
        if self.grid.moves(from) & heading.bit() == 0 {
            return;
        }
        let goal = self.route.to;
        let length = self.stops.run(from.x, from.y, heading);
        if from.x == goal.x || from.y == goal.y {
            let to_goal = from.x.abs_diff(goal.x) + from.y.abs_diff(goal.y);
            if to_goal <= length && from.steps(heading, to_goal) == goal {
                return visit(Jump { slant, straight: (heading, to_goal) }, goal);
            }
        }
        let end = from.steps(heading, length);
        if self.forced(end, heading) != 0 {
            visit(Jump { slant, straight: (heading, length) }, end);
        }
    }

    /// Slants as far as the walls allow, with a straight run both ways from every cell.
    #[inline(always)]
    fn slant(
        &self,
        mut cell: Cell,
        heading: Direction,
        [first, second]: [Direction; 2],
        visit: &mut impl FnMut(Jump, Cell),
    ) {
        let mut steps = 0;
        while self.grid.moves(cell) & heading.bit() != 0 {
            (cell, steps) = (cell.step(heading), steps + 1);
            if cell == self.route.to {
                return visit(Jump { slant: (heading, steps), straight: (heading, 0) }, cell);
            }
            self.run(cell, (heading, steps), first, visit);
            self.run(cell, (heading, steps), second, visit);
        }
    }

    /// The directions worth leaving in.
    fn headings(&self, cell: Cell, last: Option<Jump>) -> u8 {
        match last.map(|jump| jump.straight) {
            Some((heading, 1..)) => heading.bit() | self.forced(cell, heading),
            _ => u8::MAX,
        }
    }
}

impl Problem for JumpRoute<'_> {
    type State = Cell;
    type Action = Jump;
    type Cost = f64;

    fn start(&self) -> Cell {
        self.route.from
    }

    #[inline]
    fn is_goal(&self, state: &Cell) -> Searched<bool> {
        self.route.is_goal(state)
    }

    fn successors(
        &self,
        &cell: &Cell,
        last: Option<Jump>,
        mut visit: impl FnMut(Jump, Cell),
    ) -> Searched<()> {
        use Direction::{Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight};
        // Water breaks the symmetry of paths, so it is crossed a step at a time, and the first cell
        // ashore is like a new start.
        if self.grid.terrain(cell) == Terrain::Water {
            let swim = |way, next| visit(Jump { slant: (way, 1), straight: (way, 0) }, next);
            return self.route.successors(&cell, last.map(|jump| jump.slant.0), swim);
        }
        let visit = &mut visit;
        for heading in Direction::each_in(self.headings(cell, last) & self.grid.moves(cell)) {
            // Each arm is compiled for its own directions.
            match heading {
                UpLeft => self.slant(cell, UpLeft, [Up, Left], visit),
                UpRight => self.slant(cell, UpRight, [Up, Right], visit),
                DownLeft => self.slant(cell, DownLeft, [Left, Down], visit),
                DownRight => self.slant(cell, DownRight, [Right, Down], visit),
                Up | Down if !self.grid.has_diagonals() => {
                    self.slant(cell, heading, [Left, Right], visit);
                }
                Up | Down | Left | Right => self.run(cell, (heading, 0), heading, visit),
            }
        }
        Ok(())
    }

    #[inline]
    fn cost(&self, Jump { slant, straight }: Jump) -> f64 {
        slant.0.cost() * f64::from(slant.1) + f64::from(straight.1)
    }

    fn is_solvable(&self) -> Option<bool> {
        self.route.is_solvable()
    }
}
