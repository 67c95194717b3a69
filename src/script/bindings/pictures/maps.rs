//! Graphs, scenes and grids as maps, and where their states are.

use rhai::Dynamic;

use crate::domains::grid::Terrain;
use crate::report::Point;
use crate::report::drawings::{Ground, Map, Network, Search};
use crate::script::bindings::graphs::{SharedGraph, find_vertex};
use crate::script::bindings::grids::SharedGrid;
use crate::script::bindings::points::point_of;
use crate::script::bindings::routes::AnyRoute;
use crate::script::bindings::scenes::SharedScene;
use crate::script::interface::Call;
use crate::script::runtime::Fallible;

pub(super) struct Setting {
    pub(super) map: Map,
    /// Its start and its goal, and nothing else yet.
    pub(super) search: Search,
    /// For a graph, whose states are not points.
    vertices: Option<(SharedGraph, Vec<Point>)>,
}

impl Setting {
    /// `None` unless the value is a graph, a scene, a grid or a route.
    pub(super) fn of(value: &Dynamic, call: &Call) -> Fallible<Option<Self>> {
        let Some(route) = value.read_lock::<AnyRoute>() else {
            let scene = value
                .read_lock::<SharedScene>()
                .map(|scene| Self::of_scene(&scene, [scene.plan().start, scene.plan().goal], call));
            let grid = value.read_lock::<SharedGrid>().map(|grid| Self::of_grid(&grid, call));
            let graph = value.read_lock::<SharedGraph>().map(|graph| Self::of_graph(&graph, call));
            return scene.or(grid).or(graph).transpose();
        };
        let mut setting = match &*route {
            AnyRoute::Graph(route) => Self::of_graph(&route.graph, call)?,
            AnyRoute::Scene(route) => {
                Self::of_scene(&route.scene, [Some(route.from), Some(route.to)], call)?
            }
            AnyRoute::Grid(route) => Self::of_grid(&route.grid, call)?,
        };
        let (start, goal) = route.ends();
        [setting.search.start, setting.search.goal] =
            [start, goal].map(|end| Some(setting.place(&end, call)));
        Ok(Some(setting))
    }

    fn of_graph(graph: &SharedGraph, call: &Call) -> Fallible<Self> {
        call.session.reserve(graph.len() + graph.edge_count(), BYTES_PER_SHAPE)?;
        let shared = graph.clone();
        let (map, places) =
            call.types().alarm().wait_if_large(graph.len() + graph.edge_count(), move || {
                let names = shared.vertices().map(ToString::to_string).collect();
                let edges = shared
                    .edges()
                    .map(|(from, to, cost)| (from as usize, to as usize, cost))
                    .collect();
                let network =
                    Network::new(names, shared.all_positions().ok(), edges, shared.is_directed());
                (network.map(), network.places)
            })?;
        Ok(Self { map, search: Search::default(), vertices: Some((graph.clone(), places)) })
    }

    fn of_scene(
        scene: &SharedScene,
        [start, goal]: [Option<Point>; 2],
        call: &Call,
    ) -> Fallible<Self> {
        let ends: Vec<Point> = start.into_iter().chain(goal).collect();
        let mut solids = scene.plan().polygons.clone();
        // A room is drawn as a hole in its frame.
        scene.plan().frame().inspect(|frame| solids[0].insert(0, frame.to_vec()));
        let map = call
            .types()
            .alarm()
            .wait_if_large(scene.corners().len(), move || Map::of_scene(&solids, &ends))?;
        Ok(Self { map, search: Search { start, goal, ..Search::default() }, vertices: None })
    }

    fn of_grid(grid: &SharedGrid, call: &Call) -> Fallible<Self> {
        let len = grid.width() * grid.height();
        call.session.reserve(len, BYTES_PER_SHAPE / 8)?;
        let shared = grid.clone();
        let map = call.types().alarm().wait_if_large(len, move || {
            let place = |price| shared.prices().iter().position(|&other| other == price);
            let ground = |cell| match (shared.terrain(cell), shared.priced(cell).and_then(place)) {
                (Terrain::Land, Some(place)) => Ground::Priced(place as u8),
                (Terrain::Land, None) => Ground::Open,
                (Terrain::Water, _) => Ground::Water,
                (Terrain::Wall, _) => Ground::Wall,
            };
            let cells: Vec<Ground> = shared.cells().map(ground).collect();
            Map::of_grid(shared.width(), &cells, shared.prices())
        })?;
        let [start, goal] =
            [grid.start, grid.goal].map(|end| end.map(|c| [c.x, c.y].map(f64::from)));
        Ok(Self { map, search: Search { start, goal, ..Search::default() }, vertices: None })
    }

    /// Where a state of this map is, in the map's own coordinates.
    pub(super) fn place(&self, state: &Dynamic, call: &Call) -> Point {
        let place = match &self.vertices {
            Some((graph, places)) => {
                find_vertex(graph, state, call).ok().map(|id| places[id as usize])
            }
            None => point_of(state),
        };
        place.expect("it is a state of this map")
    }
}

const BYTES_PER_SHAPE: usize = 300;
