//! A scene as it is given, before any check.

use crate::domains::graph::Point;

/// The corners of an outline, then those of each hole.
pub(crate) type Polygon = Vec<Vec<Point>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) start: Option<Point>,
    pub(crate) goal: Option<Point>,
}
