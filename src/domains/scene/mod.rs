//! Polygonal obstacles in the plane, and routes from corner to corner among them.
//!
//! The inside of the union of the obstacles is solid; edges and corners may be touched. Every
//! decision is the exact sign of a determinant of given points. No point is ever constructed, not
//! even where two edges cross, so there is no tolerance anywhere.
//!
//! A [`Plan`] is the polygons as they were given. [`Scene::new`] checks each as an `Obstacle`, or
//! fails with a [`SceneError`], and builds a `Mesh`: a triangulation that knows which ground is
//! covered. `sight` finds the corners that a point sees by walking that mesh. A [`SceneRoute`] is
//! the path problem whose [`Jump`]s follow those lines of sight, and [`StraightLine`] is its
//! heuristic. This is a search of the visibility graph (Lozano-Pérez and Wesley, "An algorithm for
//! planning collision-free paths among polyhedral obstacles", 1979), built only as far as it is
//! needed.
//!
//! In these files the *cover* of a point is the number of obstacles that contain it.

mod error;
mod exact;
mod mesh;
mod obstacle;
mod plan;
mod route;
mod sight;
mod surroundings;
mod triangulation;
mod world;

pub(crate) use error::SceneError;
pub(crate) use plan::{Plan, Polygon};
pub(crate) use route::{Jump, SceneRoute, StraightLine};
pub(crate) use world::Scene;
