//! A grid, and the moves that each cell allows.

use std::sync::OnceLock;

use super::direction::Direction;
use super::stops::Stops;

/// The most cells in a row or a column.
pub(crate) const MAX_SIDE: usize = u16::MAX as usize;

/// The most characters that may have a cost of their own.
pub(crate) const MAX_KINDS: usize = 254;

/// Column and row, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub(crate) struct Cell {
    pub(crate) x: u16,
    pub(crate) y: u16,
}

impl Cell {
    /// A step off the top or the left wraps round to a cell that no grid has.
    #[inline]
    pub(super) fn step(self, direction: Direction) -> Self {
        self.steps(direction, 1)
    }

    #[inline]
    pub(super) fn steps(self, direction: Direction, count: u16) -> Self {
        let [dx, dy] = direction.offset().map(|d| (d as u16).wrapping_mul(count));
        Self { x: self.x.wrapping_add(dx), y: self.y.wrapping_add(dy) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terrain {
    Land,
    /// Can be crossed and left, but not entered from land.
    Water,
    Wall,
}

/// Which moves a grid has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Movement {
    Straight,
    /// A diagonal move needs the two cells beside it to be passable too.
    Diagonal,
    /// A diagonal move needs only the cell that it goes to.
    CuttingCorners,
}

pub(crate) struct Grid {
    width: usize,
    terrain: Vec<Terrain>,
    movement: Movement,
    /// By cell: the set of directions in which it can be left.
    moves: Vec<u8>,
    has_water: bool,
    stops: OnceLock<Stops>,
    pub(crate) start: Option<Cell>,
    pub(crate) goal: Option<Cell>,
    /// The character that each cell was typed as, in reading order. It is no part of equality.
    marks: String,
    /// The characters that have a cost of their own.
    prices: Vec<(char, f64)>,
    /// By cell: its kind, which is 1 if it has no price, and else 2 more than the place of its price.
    /// A grid without prices keeps none.
    kinds: Vec<u8>,
    least_cost: f64,
}

impl Grid {
    /// `terrain` is one or more full rows, and neither side is over `MAX_SIDE`.
    pub(crate) fn new(width: usize, terrain: Vec<Terrain>, movement: Movement) -> Self {
        let (moves, marks) = (moves(width, &terrain, movement), String::new());
        let has_water = terrain.contains(&Terrain::Water);
        Self {
            width,
            terrain,
            movement,
            moves,
            has_water,
            stops: OnceLock::new(),
            start: None,
            goal: None,
            marks,
            prices: Vec::new(),
            kinds: Vec::new(),
            least_cost: 1.0,
        }
    }

    /// Takes the character of each cell, and the costs of entering at most `MAX_KINDS` of them.
    pub(crate) fn set_marks(&mut self, marks: String, prices: &[(char, f64)]) {
        if !prices.is_empty() {
            let kind = |mark: char| {
                prices.iter().position(|price| price.0 == mark).map_or(1, |at| at as u8 + 2)
            };
            (self.kinds, self.prices) = (marks.chars().map(kind).collect(), prices.to_vec());
            let open = self.cells().filter(|&cell| self.terrain(cell) != Terrain::Wall);
            self.least_cost = open.map(|cell| self.cost(cell)).reduce(f64::min).unwrap_or(1.0);
        }
        self.marks = marks;
    }

    pub(crate) fn marks(&self) -> &str {
        &self.marks
    }

    pub(crate) fn prices(&self) -> &[(char, f64)] {
        &self.prices
    }

    #[inline]
    pub(crate) fn has_costs(&self) -> bool {
        !self.kinds.is_empty()
    }

    /// No cell costs less than this to enter.
    pub(crate) fn least_cost(&self) -> f64 {
        self.least_cost
    }

    /// It is 0 in a grid without costs.
    #[inline]
    pub(super) fn kind(&self, cell: Cell) -> u8 {
        self.kinds.get(self.index(cell)).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn cost_of(&self, kind: u8) -> f64 {
        self.price_of(kind).map_or(1.0, |(_, cost)| cost)
    }

    #[inline]
    fn price_of(&self, kind: u8) -> Option<(char, f64)> {
        self.prices.get(usize::from(kind).wrapping_sub(2)).copied()
    }

    /// A cell's character and cost, if it has a cost of its own.
    pub(crate) fn priced(&self, cell: Cell) -> Option<(char, f64)> {
        self.price_of(self.kind(cell))
    }

    fn cost(&self, cell: Cell) -> f64 {
        self.cost_of(self.kind(cell))
    }

    /// In reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width as u16;
        (0..self.height() as u16).flat_map(move |y| (0..width).map(move |x| Cell { x, y }))
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn height(&self) -> usize {
        self.terrain.len() / self.width
    }

    pub(super) fn len(&self) -> usize {
        self.terrain.len()
    }

    pub(super) fn has_water(&self) -> bool {
        self.has_water
    }

    pub(crate) fn has_diagonals(&self) -> bool {
        self.movement != Movement::Straight
    }

    pub(crate) fn cuts_corners(&self) -> bool {
        self.movement == Movement::CuttingCorners
    }

    /// The cells that were typed as this character, in reading order.
    pub(crate) fn find(&self, mark: char) -> impl Iterator<Item = Cell> + Clone {
        let found = self.marks.chars().enumerate().filter(move |&(_, c)| c == mark);
        found.map(|(index, _)| Cell {
            x: (index % self.width) as u16,
            y: (index / self.width) as u16,
        })
    }

    pub(crate) fn cell(&self, x: i64, y: i64) -> Option<Cell> {
        let on_grid = (0..self.width as i64).contains(&x) && (0..self.height() as i64).contains(&y);
        on_grid.then_some(Cell { x: x as u16, y: y as u16 })
    }

    /// Whether a cell is on the grid, and is no wall.
    pub(crate) fn is_open(&self, x: i64, y: i64) -> bool {
        self.cell(x, y).is_some_and(|cell| self.terrain(cell) != Terrain::Wall)
    }

    #[inline]
    pub(crate) fn terrain(&self, cell: Cell) -> Terrain {
        self.terrain[self.index(cell)]
    }

    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * self.width + usize::from(cell.x)
    }

    #[inline]
    pub(super) fn moves(&self, cell: Cell) -> u8 {
        self.moves[self.index(cell)]
    }

    pub(super) fn stops(&self) -> &Stops {
        let is_land = |index: usize| self.terrain[index] == Terrain::Land;
        self.stops.get_or_init(|| Stops::new(self.width, self.height(), is_land))
    }
}

fn moves(width: usize, terrain: &[Terrain], movement: Movement) -> Vec<u8> {
    let rows: Vec<&[Terrain]> = terrain.chunks(width).collect();
    let mut moves = vec![0; terrain.len()];
    for (y, row) in rows.iter().enumerate() {
        for (x, &here) in row.iter().enumerate().filter(|&(_, &here)| here != Terrain::Wall) {
            let passable = |dx: i16, dy: i16| {
                let row = rows.get(y.wrapping_add_signed(dy.into()));
                let there = row.and_then(|row| row.get(x.wrapping_add_signed(dx.into())));
                there.is_some_and(|&there| there == Terrain::Land || there == here)
            };
            for direction in Direction::ALL {
                let [dx, dy] = direction.offset();
                let fits = match movement {
                    _ if !direction.is_diagonal() => true,
                    Movement::Straight => false,
                    Movement::Diagonal => passable(dx, 0) && passable(0, dy),
                    Movement::CuttingCorners => true,
                };
                moves[y * width + x] |= if fits && passable(dx, dy) { direction.bit() } else { 0 };
            }
        }
    }
    moves
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.movement) == (other.width, other.movement)
            && (self.start, self.goal) == (other.start, other.goal)
            && self.terrain == other.terrain
            && (!(self.has_costs() || other.has_costs())
                || self.cells().all(|cell| self.cost(cell) == other.cost(cell)))
    }
}
