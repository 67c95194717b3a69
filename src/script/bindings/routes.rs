//! The problem of getting from one place to another, in a graph, a scene or a grid.

use std::sync::Arc;

use rhai::Dynamic;

use super::graphs::{self, SharedGraph};
use super::grids::{self, SharedGrid};
use super::scenes::{self, SharedScene};
use crate::domains::graph::Route;
use crate::domains::grid::GridRoute;
use crate::domains::scene::SceneRoute;
use crate::formats;
use crate::script::interface::{Call, Options, Registry, functions};
use crate::script::runtime::{Fallible, OrFail, Property, Types, Value, fail, property};
use crate::script::solving::{
    Domain, Heuristic, Identity, PathAlgorithm, PathJob, Run, Searchable, Subject, register_subject,
};

#[derive(Clone, PartialEq)]
pub(super) enum AnyRoute {
    Graph(Route),
    Scene(SceneRoute),
    Grid(GridRoute),
}

pub(super) fn register(registry: &mut Registry) {
    register_subject::<AnyRoute>(registry);
    registry.functions(bindings());
}

impl Subject for AnyRoute {
    fn searchable(&self) -> Searchable {
        Searchable::Problem(match self.clone() {
            Self::Graph(route) => Box::new(route),
            Self::Scene(route) => Box::new(route),
            Self::Grid(route) => Box::new(route),
        })
    }

    fn identity(&self) -> Identity {
        fn on<T: 'static>(map: &Arc<T>) -> Identity {
            Identity::OnMap(Arc::as_ptr(map).cast(), Dynamic::from(Arc::clone(map)))
        }
        match self {
            Self::Graph(route) => on(&route.graph),
            Self::Scene(route) => on(&route.scene),
            Self::Grid(route) => on(&route.grid),
        }
    }
}

impl AnyRoute {
    pub(super) fn ends(&self) -> (Dynamic, Dynamic) {
        fn of(route: &impl Domain) -> (Dynamic, Dynamic) {
            (route.state_value(&route.start()), route.goal_value())
        }
        match self {
            Self::Graph(route) => of(route),
            Self::Scene(route) => of(route),
            Self::Grid(route) => of(route),
        }
    }

    /// The graph, scene or grid, in a few words.
    fn setting(&self, types: &Types) -> String {
        match self {
            Self::Graph(route) => route.graph.brief(types),
            Self::Scene(route) => route.scene.brief(types),
            Self::Grid(route) => route.grid.brief(types),
        }
    }
}

impl Value for AnyRoute {
    const NAME: &'static str = "route";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&["start", "goal"]);
    const DOC: &'static str = r#"The problem of getting from one place to another. A move is named for the vertex or point that it
reaches; on a grid, for its direction, such as `"up-left"`.
```
assert_eq(bfs(route(graph([[0, 1], [1, 2]]))).moves, [1, 2]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("start", "where it begins", |route| route.ends().0),
            property("goal", "where it ends", |route| route.ends().1),
        ]
    }

    fn show(&self, types: &Types) -> String {
        let mut text = self.brief(types);
        if let Self::Grid(GridRoute { grid, from, to, .. }) = self {
            text = format!("{text}\n{}", formats::grids::draw(grid, [Some(*from), Some(*to)], &[]));
        }
        text
    }

    fn brief(&self, types: &Types) -> String {
        let (from, to) = self.ends();
        format!(
            "route from {} to {} in a {}",
            types.show(&from),
            types.show(&to),
            self.setting(types)
        )
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }
}

functions!(
    /// The problem of getting from one place to another in a graph, a scene or a grid. By default
    /// it goes from a graph's first vertex to its last, or between the ends that a scene or a grid
    /// has marked.
    /// ```
    /// assert_eq(bfs(route(graph([[0, 1], [1, 2]]), 2, 1)).path, [2, 1]);
    /// assert_eq(bfs(route(grid("S.G"))).path, [[0, 0], [1, 0], [2, 0]]);
    /// ```
    fn route(
        call: &Call,
        map: &Dynamic,
        from: Option<&Dynamic>,
        to: Option<&Dynamic>,
    ) -> Fallible<AnyRoute> {
        if let Some(graph) = map.read_lock::<SharedGraph>() {
            graphs::route(graph.clone(), [from, to], call).map(AnyRoute::Graph)
        } else if let Some(scene) = map.read_lock::<SharedScene>() {
            scenes::route(scene.clone(), [from, to], call).map(AnyRoute::Scene)
        } else if let Some(grid) = map.read_lock::<SharedGrid>() {
            grids::route(grid.clone(), [from, to], call).map(AnyRoute::Grid)
        } else {
            call.reject("route needs a graph, a scene or a grid", map)
        }
    }

    /// The graph of every pair of points that see each other in a scene. Vertex 0 is the route's
    /// start, the corners follow, and the goal is last. Saved as `.txt`, it is an exercise in the
    /// course's format.
    /// ```
    /// let trip = route(scene([[[1, 0], [3, 0], [2, 2]]]), [0, 1], [4, 1]);
    /// save(visibility_graph(trip), "exercise.txt");
    /// assert_eq(astar(route(load_graph("exercise.txt"))).cost, astar(trip).cost);
    /// ```
    fn visibility_graph(call: &Call, route: AnyRoute) -> Fallible<SharedGraph> {
        let AnyRoute::Scene(route) = route else {
            return fail(format!(
                "visibility_graph needs a route in a scene, not in a {}",
                route.setting(call.types())
            ));
        };
        call.to_the_end(|monitor| route.visibility_graph(monitor))?.0.map(Arc::new).or_fail()
    }

    /// Jump point search: A* on a grid, passing over the cells where no cheapest path needs to
    /// turn. It finds the same cost many times faster, and gives the path cell by cell. Its counts
    /// are of jump points.
    /// ```
    /// let trip = route(grid("S....\n..#..\n..#.G"));
    /// assert_eq(jps(trip).cost, astar(trip).cost);
    /// assert(jps(trip).expanded < astar(trip).expanded);
    /// ```
    #[options(max_nodes, max_seconds, weight, tie_break, reopen, compile, trace)]
    #[method(PathAlgorithm::JumpPoints)]
    fn jps(
        call: &Call,
        route: AnyRoute,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        let AnyRoute::Grid(route) = route else {
            return fail(format!(
                "jps needs a route on a grid, not in a {}\ntry `astar`",
                route.setting(call.types())
            ));
        };
        PathJob::new(heuristic, &options)?.run(&route)
    }
);
