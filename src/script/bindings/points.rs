//! Points `[x, y]`, between scripts and the core.

use rhai::Dynamic;

use crate::domains::graph::Point;
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, real_of};

/// For a user who has given a scene or a grid to a search.
pub(super) const NEEDS_A_ROUTE: &str =
    "make a problem of it with `route(map)` or `route(map, [x, y], [x, y])`";

pub(super) fn point_of(value: &Dynamic) -> Option<Point> {
    match &value.as_array_ref().ok()?[..] {
        [x, y] => Some([real_of(x)?, real_of(y)?]),
        _ => None,
    }
}

pub(super) fn required_point(value: &Dynamic, call: &Call) -> Fallible<Point> {
    point_of(value).map_or_else(|| call.reject("a point is [x, y]", value), Ok)
}

pub(super) fn point_value<T: Into<Dynamic>>([x, y]: [T; 2]) -> Dynamic {
    Dynamic::from_array(vec![x.into(), y.into()])
}
