//! Jump point search is A* on this problem, whose moves are whole runs of steps (Harabor and
//! Grastien, "Online graph pruning for pathfinding on grid maps", 2011).
//!
//! Of the equally short paths between two cells, it follows only the one that slants first and then
//! runs straight. To slant is to move diagonally or, on a grid with four moves, up or down. Such a
//! path turns in any other way only beside the corner of a wall. Those cells, the jump points, and
//! the goal are the states.

use super::direction::Direction;
use super::map::{Cell, Grid, Terrain};
use super::route::{GridRoute, Step};
use super::stops::Stops;
use crate::search::path::{Path, Problem};
use crate::search::{Monitor, Searched};

pub(crate) struct JumpRoute<'a> {
    route: &'a GridRoute,
    grid: &'a Grid,
    stops: &'a Stops,
}

/// A direction, and a number of steps in it.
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
            for _ in 0..count {
                path.push(Step::plain(direction), path.last().step(direction));
            }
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

    /// Runs straight from the end of a slanting leg, if that leads to a jump point.
    #[inline(always)]
    fn run(&self, from: Cell, slant: Leg, heading: Direction, visit: &mut impl FnMut(Jump, Cell)) {
        if self.stops.leads(self.grid.index(from)) & heading.bit() != 0 {
            let length = self.stops.run(from.x, from.y, heading);
            visit(Jump { slant, straight: (heading, length) }, from.steps(heading, length));
        }
    }

    /// Slants as far as the walls allow, with a straight run both ways from every cell. Gives
    /// the number of steps.
    #[inline(always)]
    fn slant(
        &self,
        mut cell: Cell,
        heading: Direction,
        [first, second]: [Direction; 2],
        visit: &mut impl FnMut(Jump, Cell),
    ) -> u16 {
        let mut steps = 0;
        while self.grid.moves(cell) & heading.bit() != 0 {
            (cell, steps) = (cell.step(heading), steps + 1);
            self.run(cell, (heading, steps), first, visit);
            self.run(cell, (heading, steps), second, visit);
        }
        steps
    }

    /// The way to the goal if there were no walls. Its slant has a direction even with no steps:
    /// that of the first step.
    #[inline]
    fn to_goal(&self, from: Cell) -> Option<Jump> {
        let to = self.route.to;
        let signs = |from: Cell| [to.x.cmp(&from.x) as i16, to.y.cmp(&from.y) as i16];
        let heading = |signs: [i16; 2]| (signs != [0, 0]).then(|| Direction::of(signs));
        let ([dx, dy], across, down) = (signs(from), to.x.abs_diff(from.x), to.y.abs_diff(from.y));
        let slant = if self.grid.has_diagonals() {
            (heading([dx, dy])?, across.min(down))
        } else {
            (heading([0, dy]).or(heading([dx, 0]))?, down)
        };
        let bend = from.steps(slant.0, slant.1);
        let rest = to.x.abs_diff(bend.x) + to.y.abs_diff(bend.y);
        Some(Jump { slant, straight: (heading(signs(bend)).unwrap_or(slant.0), rest) })
    }

    /// Whether the straight leg of a jump ends no later than a run would stop.
    fn is_clear(&self, from: Cell, Jump { slant, straight: (heading, length) }: Jump) -> bool {
        let bend = from.steps(slant.0, slant.1);
        length == 0
            || (self.grid.moves(bend) & heading.bit() != 0
                && length <= self.stops.run(bend.x, bend.y, heading))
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
            let swim = |way| (Jump { slant: (way, 1), straight: (way, 0) }, cell.step(way));
            let back = last.map_or(0, |jump| jump.slant.0.opposite().bit());
            Direction::each_in(self.grid.moves(cell) & !back)
                .map(swim)
                .for_each(|(jump, next)| visit(jump, next));
            return Ok(());
        }
        let (visit, to_goal) = (&mut visit, self.to_goal(cell));
        for heading in Direction::each_in(self.headings(cell, last) & self.grid.moves(cell)) {
            // Each arm is compiled for its own directions.
            let slanted = match heading {
                UpLeft => self.slant(cell, UpLeft, [Up, Left], visit),
                UpRight => self.slant(cell, UpRight, [Up, Right], visit),
                DownLeft => self.slant(cell, DownLeft, [Left, Down], visit),
                DownRight => self.slant(cell, DownRight, [Right, Down], visit),
                Up | Down if !self.grid.has_diagonals() => {
                    self.slant(cell, heading, [Left, Right], visit)
                }
                Up | Down | Left | Right => {
                    self.run(cell, (heading, 0), heading, visit);
                    0
                }
            };
            if let Some(jump) = to_goal
                && (jump.slant.0 == heading) & (jump.slant.1 <= slanted)
                && self.is_clear(cell, jump)
            {
                visit(jump, self.route.to);
            }
        }
        Ok(())
    }

    #[inline]
    fn cost(&self, Jump { slant, straight }: Jump) -> f64 {
        slant.0.cost() * f64::from(slant.1) + f64::from(straight.1)
    }

    fn is_solvable(&self, monitor: &Monitor) -> Option<bool> {
        self.route.is_solvable(monitor)
    }
}
