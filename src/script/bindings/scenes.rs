//! Scenes of polygons, and routes among them.

use std::sync::Arc;

use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use super::points::{NEEDS_A_ROUTE, point_of, point_value, required_point};
use crate::domains::graph::Point;
use crate::domains::scene::{Jump, Plan, Polygon, Scene, SceneRoute, StraightLine};
use crate::formats::scenes;
use crate::script::interface::{Call, List, Options, Registry, Text, functions, option};
use crate::script::runtime::{Fallible, OrFail, Property, Types, Value, fail, property};
use crate::script::solving::{BuiltIn, Domain, SharedHeuristic};

pub(super) type SharedScene = Arc<Scene>;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<SharedScene>();
    registry.functions(bindings());
}

impl Value for SharedScene {
    const NAME: &'static str = "scene";
    const FOREIGN_PARTS: Option<&'static [&'static str]> = Some(&[]);
    const DOC: &'static str = r"Polygonal obstacles in the plane. The inside of their union is solid; their edges and corners may be touched.
```
assert_eq(scene([[[0, 0], [4, 0], [0, 3]]]).obstacles[0][1], [4, 0]);
```";

    const SEARCH_ADVICE: Option<&'static str> = Some(NEEDS_A_ROUTE);

    fn address(&self) -> Option<*const ()> {
        Some(Arc::as_ptr(self).cast())
    }

    fn properties() -> Vec<Property<Self>> {
        fn end(at: Option<Point>) -> Dynamic {
            at.map_or(Dynamic::UNIT, point_value)
        }
        vec![
            property(
                "obstacles",
                "an array of them, as `scene` takes them; a boundary comes first",
                |scene| scene.plan().polygons.iter().map(polygon_value).collect(),
            ),
            property("start", "the file's start, or `()`", |scene| end(scene.plan().start)),
            property("goal", "the file's goal, or `()`", |scene| end(scene.plan().goal)),
        ]
    }

    fn show(&self, _: &Types) -> String {
        let has_boundary = self.plan().has_boundary;
        let obstacles = self.plan().polygons.len() - usize::from(has_boundary);
        let room = if has_boundary { "a boundary, " } else { "" };
        let plural = if obstacles == 1 { "" } else { "s" };
        format!("scene of {room}{obstacles} obstacle{plural} and {} corners", self.corners().len())
    }

    fn equals(&self, other: &Self, _: &Types) -> bool {
        self == other
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        Ok(scenes::to_json(self.plan()))
    }

    fn to_file(&self, extension: &str, _: &Types) -> Fallible<Option<String>> {
        scenes::write(self.plan(), extension).map(Some).or_fail()
    }
}

impl Domain for SceneRoute {
    const NAME: &'static str = "scenes";
    const COSTS_ARE_ROUNDED: bool = true;

    fn state_value(&self, &state: &u32) -> Dynamic {
        point_value(self.point(state))
    }

    fn state_of(&self, value: &Dynamic, call: &Call) -> Fallible<u32> {
        let no_state = || call.reject("a state here is a corner, the start or the goal", value);
        self.place_at(required_point(value, call)?).map_or_else(no_state, Ok)
    }

    fn label(&self, _: Jump, state: &u32) -> Dynamic {
        self.state_value(state)
    }

    fn goal_value(&self) -> Dynamic {
        point_value(self.to)
    }

    fn is_undirected(&self) -> bool {
        true
    }

    fn standard_heuristic(&self) -> BuiltIn {
        BuiltIn::StraightLine
    }

    fn built_in(&self, which: BuiltIn, _: &Call) -> Fallible<Option<SharedHeuristic<Self>>> {
        Ok((which == BuiltIn::StraightLine).then(|| Arc::new(StraightLine(self.clone())) as _))
    }
}

pub(super) fn route(
    scene: SharedScene,
    [from, to]: [Option<&Dynamic>; 2],
    call: &Call,
) -> Fallible<SceneRoute> {
    let end = |given: Option<&Dynamic>, default: Option<Point>, what: &str| match (given, default) {
        (Some(value), _) => required_point(value, call),
        (None, Some(at)) => Ok(at),
        (None, None) => fail(format!(
            "this scene has no {what} of its own\ngive both ends: `route(scene, [x, y], [x, y])`"
        )),
    };
    let (from, to) = (end(from, scene.plan().start, "start")?, end(to, scene.plan().goal, "goal")?);
    SceneRoute::new(scene, from, to).or_fail()
}

fn polygon_value(polygon: &Polygon) -> Dynamic {
    let ring = |ring: &Vec<Point>| ring.iter().copied().map(point_value).collect::<Dynamic>();
    match &polygon[..] {
        [outline] => ring(outline),
        rings => rings.iter().map(ring).collect(),
    }
}

fn polygon_of(value: &Dynamic, call: &Call) -> Fallible<Polygon> {
    let ring =
        |value: &Dynamic| value.as_array_ref().ok()?.iter().map(point_of).collect::<Option<_>>();
    let rings = |rings: &Array| rings.iter().map(ring).collect::<Option<Polygon>>();
    let polygon =
        ring(value).map(|outline| vec![outline]).or_else(|| rings(&*value.as_array_ref().ok()?));
    polygon.map_or_else(|| call.reject("an obstacle is an array of corners [x, y]", value), Ok)
}

functions!(
    /// A scene from its obstacles. Each is an array of corners in either winding, convex or not; or,
    /// if it has holes, an array of such rings with its outline first. They may touch and overlap.
    /// ```
    /// let s = scene([[[1, 0], [3, 0], [3, 2], [1, 2]]]);
    /// assert_eq(astar(route(s, [0, 0], [4, 0])).cost, 4);
    /// ```
    fn scene(call: &Call, obstacles: List) -> Fallible<SharedScene> {
        let polygons = obstacles.iter().map(|o| polygon_of(o, call)).collect::<Fallible<_>>()?;
        let plan = Plan { polygons, ..Plan::default() };
        call.to_the_end(|monitor| Scene::new(plan, monitor))?.0.map(Arc::new).or_fail()
    }

    /// Reads a scene from JSON, GeoJSON, WKT or plain text, with its start and goal if it has them.
    /// ```
    /// save("start 0,1\ngoal 4,1\npolygon 1,0 3,0 2,2\n", "cone.txt");
    /// assert_eq(bfs(route(load_scene("cone.txt"))).steps, 2);
    /// ```
    #[options(boundary)]
    fn load_scene(call: &Call, path: Text, options: Options) -> Fallible<SharedScene> {
        let boundary = options.get(&option::boundary)?;
        let scenes::Draft { plan, lines } =
            call.load(&path, move |text| scenes::parse(text, boundary))?;
        let (scene, _) = call.to_the_end(|monitor| Scene::new(plan, monitor))?;
        let located = |error| lines.locate(&error).in_file(path.as_str().as_ref());
        scene.map(Arc::new).map_err(located).or_fail()
    }
);
