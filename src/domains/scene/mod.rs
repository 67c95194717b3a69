//! Polygonal obstacles in the plane, and routes from corner to corner among them.
//!
//! The inside of the union of the obstacles is solid; edges and corners may be touched. Every
//! decision is the exact sign of a determinant of given points. No point is ever constructed, not
//! even where two edges cross, so there is no tolerance anywhere.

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
