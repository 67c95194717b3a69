//! A scene as it is given, before any check.

use crate::domains::graph::Point;

/// The corners of an outline, then those of each hole.
pub(crate) type Polygon = Vec<Vec<Point>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) start: Option<Point>,
    pub(crate) goal: Option<Point>,
    /// Whether the first polygon is a room, whose outside is solid.
    pub(crate) has_boundary: bool,
}

impl Plan {
    /// A rectangle around all the polygons, anticlockwise, if there is a boundary. The room's solid
    /// outside ends there, since a scene is finite.
    pub(crate) fn frame(&self) -> Option<[Point; 4]> {
        let [low, high] = bounds(self.polygons.iter().filter(|_| self.has_boundary))?;
        let margin = (high[0] - low[0]).max(high[1] - low[1]) / 32.0;
        let [left, bottom] = low.map(|c| (c - margin).next_down());
        let [right, top] = high.map(|c| (c + margin).next_up());
        Some([[left, bottom], [right, bottom], [right, top], [left, top]])
    }

    /// Whether the first polygon is an obstacle, but reaches as far as all of them do, as a room would.
    pub(super) fn may_have_boundary(&self) -> bool {
        !self.has_boundary && bounds(self.polygons.iter().take(1)) == bounds(self.polygons.iter())
    }
}

/// The least and the greatest coordinates, if there are any corners.
fn bounds<'a>(polygons: impl Iterator<Item = &'a Polygon>) -> Option<[Point; 2]> {
    let widen = |[low, high]: [Point; 2], [p, _]: [Point; 2]| {
        [[low[0].min(p[0]), low[1].min(p[1])], [high[0].max(p[0]), high[1].max(p[1])]]
    };
    polygons.flatten().flatten().map(|&p| [p, p]).reduce(widen)
}
