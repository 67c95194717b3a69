//! Grids, and routes across them.

use std::sync::Arc;

use rhai::{Array, Dynamic, Map};
use serde_json::{Value as Json, json};

use super::points::{NEEDS_A_ROUTE, point_of, point_value};
use crate::domains::grid::{Cell, Direction, Grid, GridRoute, JumpRoute, Metric, Terrain, ToGoal};
use crate::formats::grids::{self, Scenario};
use crate::script::interface::{Call, Options, Registry, Text, functions, option};
use crate::script::runtime::{Fallible, OrFail, Property, Types, Value, count, fail, property};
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
        format!("grid of {} by {} with {moves} moves", self.width(), self.height())
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        let rows: Json = self.show(types).lines().collect();
        Ok(json!({ "diagonals": self.has_diagonals(), "rows": rows }))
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

    fn label(&self, way: Direction, _: &Cell) -> Dynamic {
        way.name().into()
    }

    fn goal_value(&self) -> Dynamic {
        cell_value(self.to)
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
        Ok(Some(Arc::new(ToGoal(metric, self.to))))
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
        self.path.actions.iter().map(|way| way.name().into()).collect()
    }

    fn draw(&self) -> String {
        let GridRoute { grid, from, to } = &self.route;
        grids::draw(grid, [Some(*from), Some(*to)], &self.path.states)
    }
}

fn cell_value(cell: Cell) -> Dynamic {
    point_value([cell.x, cell.y].map(i64::from))
}

fn open_cell(grid: &Grid, value: &Dynamic, what: &str, call: &Call) -> Fallible<Cell> {
    let Some(at) = point_of(value).filter(|at| at.iter().all(|c| c.fract() == 0.0)) else {
        return call.reject("a cell is [x, y], in whole numbers", value);
    };
    let [x, y] = at.map(|c| c as i64);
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
            "this grid has no {what} of its own\nmark S and G in it, or give both ends: `route(grid, [x, y], [x, y])`"
        )),
    };
    Ok(GridRoute { from: end(from, grid.start, "start")?, to: end(to, grid.goal, "goal")?, grid })
}

fn scenario_value(Scenario { start, goal, optimal }: Scenario) -> Dynamic {
    let entries =
        [("start", point_value(start)), ("goal", point_value(goal)), ("optimal", optimal.into())];
    Map::from(entries.map(|(key, value)| (key.into(), value))).into()
}

functions!(
    /// A grid from its text, a row a line. `#`, `@`, `%` and `1` are walls; `.`, `0` and a space are
    /// open; `S` and `G` mark the start and the goal. A diagonal move never cuts a wall's corner.
    /// ```
    /// let maze = grid("S#G\n...", #{ diagonals: false });
    /// assert_eq(bfs(route(maze)).moves, ["down", "right", "right", "up"]);
    /// ```
    #[options(diagonals)]
    fn grid(call: &Call, text: Text, options: Options) -> Fallible<SharedGrid> {
        call.session.reserve(text.len(), 16)?;
        let diagonals = options.get(&option::diagonals)?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        grids::parse(&text, diagonals).map(Arc::new).or_fail()
    }

    /// Reads a maze as `grid` takes it, or a Moving AI `.map` file.
    /// ```
    /// save("type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n", "tree.map");
    /// assert_eq(astar(route(load_grid("tree.map"), [0, 0], [2, 0])).cost, 4);
    /// ```
    #[options(diagonals)]
    fn load_grid(call: &Call, path: Text, options: Options) -> Fallible<SharedGrid> {
        let diagonals = options.get(&option::diagonals)?;
        call.load(&path, move |text| grids::parse(text, diagonals)).map(Arc::new)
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
