//! What can be wrong with a scene or with the ends of a route.

use std::fmt;

use crate::domains::graph::Point;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SceneError {
    Obstacle {
        index: usize,
        first_corner: Option<Point>,
        flaw: Flaw,
    },
    /// `end` is "start" or "goal".
    End {
        end: &'static str,
        flaw: Flaw,
    },
    Buried {
        end: &'static str,
        at: Point,
        obstacles: Vec<usize>,
        /// Whether the obstacle may have been meant as the boundary.
        may_be_room: bool,
    },
    /// It is beyond the boundary.
    Outside {
        end: &'static str,
        at: Point,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flaw {
    NotFinite(Point),
    OutOfRange(Point),
    NoArea,
    CrossesItself,
    FlatHole,
    StrayHole,
}

impl SceneError {
    /// The place in the plan of the obstacle that is at fault.
    pub(crate) fn obstacle(&self) -> Option<usize> {
        if let Self::Obstacle { index, .. } = self { Some(*index) } else { None }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Obstacle { index, first_corner: Some(at), flaw } => {
                write!(f, "obstacle {}, which begins at {}, {flaw}", index + 1, Shown(*at))
            }
            Self::Obstacle { index, flaw, .. } => write!(f, "obstacle {} {flaw}", index + 1),
            Self::End { end, flaw } => write!(f, "the {end} {flaw}"),
            Self::Outside { end, at } => {
                write!(f, "the {end} {} is outside the boundary", Shown(*at))
            }
            Self::Buried { end, at, obstacles, may_be_room } => {
                let numbers: Vec<String> = obstacles.iter().map(|i| (i + 1).to_string()).collect();
                let place = if numbers.len() == 1 { "obstacle" } else { "the seam of obstacles" };
                write!(f, "the {end} {} is inside {place} {}", Shown(*at), numbers.join(" and "))?;
                let advice =
                    "\nif that polygon is the room, load the scene with `#{ boundary: true }`";
                f.write_str(if *may_be_room { advice } else { "" })
            }
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotFinite(at) => write!(f, "has a coordinate that is not finite: {}", Shown(at)),
            Self::OutOfRange(at) => write!(
                f,
                "has a coordinate too far in size from the rest of the scene to be exact: {}",
                Shown(at)
            ),
            Self::NoArea => f.write_str("has no area: it needs three corners that are not in line"),
            Self::CrossesItself => {
                f.write_str("crosses itself: list its corners in their order around it")
            }
            Self::FlatHole => f.write_str("has a hole with no area"),
            Self::StrayHole => {
                f.write_str("has a hole that reaches outside it or into another hole")
            }
        }
    }
}

impl std::error::Error for SceneError {}

struct Shown(Point);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.0.map(|c| format!("{c:?}"));
        write!(f, "[{}, {}]", x.trim_end_matches(".0"), y.trim_end_matches(".0"))
    }
}
