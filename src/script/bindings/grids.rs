//! Grids, and routes across them.

use std::sync::Arc;

use rhai::{Array, Dynamic};
use serde_json::{Value as Json, json};

use super::points::{NEEDS_A_ROUTE, point_of, point_value};
use crate::domains::grid::{
    Cell, Grid, GridRoute, JumpRoute, Metric, Movement, Scaled, Step, Terrain, ToGoal,
};
use crate::formats::grids::{self, Scenario};
use crate::script::interface::{Call, Options, Registry, Text, functions, option};
use crate::script::runtime::{
    Fallible, OrFail, Property, Types, Value, count, fail, map_of, property,
};
use crate::script::solving::{BuiltIn, Domain, SharedHeuristic, Trail};
use crate::search::path::{FromFn, Heuristic, Path, TieBreak, astar};
use crate::search::{Monitor, Searched};

pub(super) type SharedGrid = Arc<Grid>;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<SharedGrid>();
    registry.functions(bindings());
}

impl Value for SharedGrid {
    const NAME: &'static str = "grid";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&[]);
    const DOC: &'static str = r#"Open cells and walls. A cell is `[x, y]`: its column and its row, from the top left.
```
let maze = grid("S#G\n...");
assert_eq([maze.width, maze.height, maze.goal], [3, 2, [2, 0]]);
```"#;

    const SEARCH_ADVICE: Option<&'static str> = Some(NEEDS_A_ROUTE);

    fn properties() -> Vec<Property<Self>> {
        fn end(cell: Option<Cell>) -> Dynamic {
            cell.map_or(Dynamic::UNIT, cell_value)
        }
        vec![
            property("width", "the number of columns", |grid| count(grid.width())),
            property("height", "the number of rows", |grid| count(grid.height())),
            property("start", "the cell marked `S`, or `()`", |grid| end(grid.start)),
            property("goal", "the cell marked `G`, or `()`", |grid| end(grid.goal)),
        ]
    }

    fn show(&self, _: &Types) -> String {
        grids::draw(self, [self.start, self.goal], &[])
    }

    fn brief(&self, _: &Types) -> String {
        let moves = if self.has_diagonals() { "eight" } else { "four" };
        let corners = if self.cuts_corners() { " that cut corners" } else { "" };
        let costs = if self.has_costs() { " and costs" } else { "" };
        format!("grid of {} by {} with {moves} moves{corners}{costs}", self.width(), self.height())
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        let rows: Json = self.show(types).lines().collect();
        let mut json = json!({ "diagonals": self.has_diagonals(), "rows": rows });
        if self.cuts_corners() {
            json["cut_corners"] = true.into();
        }
        if self.has_costs() {
            json["terrain"] = grids::write_in_full(self).into();
        }
        Ok(json)
    }

    fn to_file(&self, extension: &str, _: &Types) -> Fallible<Option<String>> {
        grids::write(self, extension).map(Some).or_fail()
    }
}

impl Domain for GridRoute {
    const NAME: &'static str = "grids";

    fn state_value(&self, &state: &Cell) -> Dynamic {
        cell_value(state)
    }

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<Cell> {
        open_cell(&self.grid, value, "cell", call)
    }

    fn label(&self, step: Step, _: &Cell) -> Dynamic {
        step.way.name().into()
    }

    fn goal_value(&self) -> Dynamic {
        cell_value(self.to)
    }

    fn is_consistent(&self, which: BuiltIn) -> bool {
        which != BuiltIn::Manhattan || !self.grid.has_diagonals()
    }

    fn is_undirected(&self) -> bool {
        !self.grid.has_costs()
    }

    fn standard_heuristic(&self) -> BuiltIn {
        if self.grid.has_diagonals() { BuiltIn::Octile } else { BuiltIn::Manhattan }
    }

    fn built_in(&self, which: BuiltIn, call: &Call) -> Fallible<Option<SharedHeuristic<Self>>> {
        let metric = match which {
            BuiltIn::Octile => Metric::Octile,
            BuiltIn::Manhattan => Metric::Manhattan,
            BuiltIn::StraightLine => Metric::StraightLine,
            _ => return Ok(None),
        };
        if which == BuiltIn::Manhattan && self.grid.has_diagonals() {
            call.note("manhattan overestimates on a grid with diagonal moves; octile does not");
        }
        let distance = ToGoal(metric, self.to);
        Ok(Some(match self.grid.has_costs() {
            true => Arc::new(Scaled(distance, self.grid.least_cost())),
            false => Arc::new(distance),
        }))
    }

    fn trail(&self, path: &Path<Self>) -> Option<Box<dyn Trail>> {
        let path = Path { states: path.states.clone(), actions: path.actions.clone() };
        Some(Box::new(GridTrail { route: self.clone(), path }))
    }

    fn fastest(
        &self,
        _: usize,
        _: Option<&Call>,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        // A limit on steps would count jumps.
        if monitor.limits.steps.is_some() {
            return None;
        }
        self.jump_points(&ToGoal(Metric::Octile, self.to), TieBreak::default(), true, monitor)
    }

    fn jump_points(
        &self,
        heuristic: &dyn Heuristic<Self>,
        tie_break: TieBreak,
        reopen: bool,
        monitor: &mut Monitor,
    ) -> Option<Searched<Path<Self>>> {
        // The rules for jumping hold only where a path must go round a corner, and all cells cost the same.
        if self.grid.cuts_corners() || self.grid.has_costs() {
            return None;
        }
        let (jumps, heuristic) =
            (JumpRoute::new(self), FromFn(|cell: &Cell| heuristic.estimate(cell)));
        Some(astar(&jumps, &heuristic, tie_break, reopen, monitor).map(|path| jumps.fill_in(&path)))
    }
}

struct GridTrail {
    route: GridRoute,
    path: Path<GridRoute>,
}

impl Trail for GridTrail {
    fn states(&self) -> Array {
        self.path.states.iter().copied().map(cell_value).collect()
    }

    fn moves(&self) -> Array {
        self.path.actions.iter().map(|step| step.way.name().into()).collect()
    }

    fn draw(&self) -> String {
        let GridRoute { grid, from, to, .. } = &self.route;
        grids::draw(grid, [Some(*from), Some(*to)], &self.path.states)
    }
}

fn cell_value(cell: Cell) -> Dynamic {
    point_value([cell.x, cell.y].map(i64::from))
}

fn coordinates(value: &Dynamic, call: &Call) -> Fallible<[i64; 2]> {
    match point_of(value).filter(|at| at.iter().all(|c| c.fract() == 0.0)) {
        Some(at) => Ok(at.map(|c| c as i64)),
        None => call.reject("a cell is [x, y], in whole numbers", value),
    }
}

fn open_cell(grid: &Grid, value: &Dynamic, what: &str, call: &Call) -> Fallible<Cell> {
    let [x, y] = coordinates(value, call)?;
    match grid.cell(x, y) {
        Some(cell) if grid.terrain(cell) != Terrain::Wall => Ok(cell),
        Some(_) => fail(format!(
            "the {what} [{x}, {y}] is a wall\na cell is [column, row], from the top left"
        )),
        None => fail(format!(
            "the {what} [{x}, {y}] is off the grid\nits columns x are 0 to {}, and its rows y are 0 to {}",
            grid.width() - 1,
            grid.height() - 1
        )),
    }
}

pub(super) fn route(
    grid: SharedGrid,
    [from, to]: [Option<&Dynamic>; 2],
    call: &Call,
) -> Fallible<GridRoute> {
    let end = |given: Option<&Dynamic>, marked: Option<Cell>, what: &str| match (given, marked) {
        (Some(value), _) => open_cell(&grid, value, what, call),
        (None, Some(cell)) => Ok(cell),
        (None, None) => fail(format!(
            "this grid has no {what} of its own\nmark S and G in it, name its own marks with the options `start` and `goal`, or give both ends: `route(grid, [x, y], [x, y])`"
        )),
    };
    let (from, to) = (end(from, grid.start, "start")?, end(to, grid.goal, "goal")?);
    Ok(GridRoute::new(grid, from, to))
}

/// What the options say of a grid's characters and moves.
fn settings(options: &Options) -> Fallible<grids::Options> {
    let goal = options.get(&option::goal)?.map(|value| {
        let reject = || options.call.reject("the option `goal` must be a character", &value);
        option::characters(&value).map_or_else(reject, Ok)
    });
    let movement = match (options.get(&option::diagonals)?, options.get(&option::cut_corners)?) {
        (Some(false), Some(true)) => {
            return fail("the option `cut_corners` would be ignored without diagonals");
        }
        (Some(false), _) => Some(Movement::Straight),
        (_, Some(true)) => Some(Movement::CuttingCorners),
        (Some(true), _) => Some(Movement::Diagonal),
        (None, _) => None,
    };
    let given = grids::Options {
        walls: options.get(&option::walls)?,
        start: options.get(&option::start)?,
        goal: goal.transpose()?,
        costs: options.get(&option::costs)?,
        movement,
    };
    let named: Vec<&String> =
        [&given.walls, &given.start, &given.goal].into_iter().flatten().collect();
    let is_shared = |&mark: &char| named.iter().filter(|marks| marks.contains(mark)).count() > 1;
    if let Some(mark) = named.iter().flat_map(|marks| marks.chars()).find(is_shared) {
        return fail(format!("{mark:?} can be only one of `walls`, `start` and `goal`"));
    }
    let mut priced = given.costs.iter().flatten().map(|&(mark, _)| mark);
    if let Some(mark) =
        priced.find(|&mark| given.walls.as_ref().is_some_and(|it| it.contains(mark)))
    {
        return fail(format!("{mark:?} is one of the `walls`, so it can have no cost"));
    }
    Ok(given)
}

fn scenario_value(Scenario { start, goal, optimal }: Scenario) -> Dynamic {
    map_of([
        ("start", point_value(start)),
        ("goal", point_value(goal)),
        ("optimal", optimal.into()),
    ])
}

functions!(
    /// A grid from its text, a row a line. `#`, `@`, `%` and `1` are walls; `.`, `0` and a space are
    /// open; `S` and `G` mark the start and the goal. Berkeley's and CS50's mazes are read too, and
    /// the options name any other characters. A diagonal move cuts no wall's corner, unless `cut_corners`.
    /// ```
    /// let maze = grid("S#G\n...", #{ diagonals: false });
    /// assert_eq(bfs(route(maze)).moves, ["down", "right", "right", "up"]);
    /// assert_eq(astar(route(grid("Sf.G", #{ costs: #{ f: 5 } }))).cost, 7);
    /// ```
    #[options(diagonals, cut_corners, walls, start, goal, costs)]
    fn grid(call: &Call, text: Text, options: Options) -> Fallible<SharedGrid> {
        call.session.reserve(text.len(), 16)?;
        let given = settings(&options)?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        grids::parse(&text, &given).map(Arc::new).or_fail()
    }

    /// Reads a maze as `grid` takes it, or a Moving AI `.map` file.
    /// ```
    /// save("type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n", "tree.map");
    /// assert_eq(astar(route(load_grid("tree.map"), [0, 0], [2, 0])).cost, 4);
    /// ```
    #[options(diagonals, cut_corners, walls, start, goal, costs)]
    fn load_grid(call: &Call, path: Text, options: Options) -> Fallible<SharedGrid> {
        let given = settings(&options)?;
        call.load(&path, move |text| grids::parse(text, &given)).map(Arc::new)
    }

    /// Whether a cell is on the grid, and is no wall.
    /// ```
    /// let maze = grid("S#G");
    /// assert(maze.is_open([0, 0]) && !maze.is_open([1, 0]) && !maze.is_open([-1, 0]));
    /// ```
    fn is_open(call: &Call, grid: SharedGrid, cell: &Dynamic) -> Fallible<bool> {
        let [x, y] = coordinates(cell, call)?;
        Ok(grid.is_open(x, y))
    }

    /// The cells that were typed as this character, in reading order.
    /// ```
    /// assert_eq(grid("%P.%\n%. %").find('.'), [[2, 0], [1, 1]]);
    /// ```
    fn find(call: &Call, grid: SharedGrid, character: &Dynamic) -> Fallible<Array> {
        let Some(mark) = option::characters(character).and_then(|text| text.parse().ok()) else {
            return call.reject("a grid finds one character", character);
        };
        call.session.reserve(grid.find(mark).count(), 100)?;
        Ok(grid.find(mark).map(cell_value).collect())
    }

    /// Reads a Moving AI `.scen` file, as an array of `#{ start, goal, optimal }`.
    /// ```
    /// save("version 1\n0 tree.map 3 2 0 0 2 0 4\n", "tree.scen");
    /// assert_eq(load_scenarios("tree.scen"), [#{ start: [0, 0], goal: [2, 0], optimal: 4.0 }]);
    /// ```
    fn load_scenarios(call: &Call, path: Text) -> Fallible<Array> {
        let scenarios = call.load(&path, grids::parse_scenarios)?;
        call.session.reserve(scenarios.len(), 700)?;
        Ok(scenarios.into_iter().map(scenario_value).collect())
    }
);
