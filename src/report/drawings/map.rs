//! A map, and a search on it.

use super::margins::{Key, legend};
use crate::report::picture::{Color, Picture, Point, Shape, Stroke, color};

/// A map in two layers. A search is drawn between them, so that names stay legible.
pub(crate) struct Map {
    pub(in crate::report) under: Picture,
    pub(in crate::report) over: Picture,
    pub(super) view: Viewport,
    /// Half the width of a state's mark.
    pub(in crate::report) radius: f64,
    pub(in crate::report) is_tiled: bool,
}

/// From the map's own coordinates to the picture's.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    /// The point of the map that is at `offset`.
    pub(super) corner: Point,
    pub(super) offset: Point,
    pub(super) scale: Point,
}

impl Viewport {
    /// Fits points into a size, with y upwards and a margin. Also gives the size that it takes.
    pub(super) fn fitting(points: &[Point], most: Point, margin: Point) -> (Self, Point) {
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        };
        let (low, high) = (extreme(f64::min), extreme(f64::max));
        let [across, up] = [0, 1].map(|axis| most[axis] / (high[axis] - low[axis]));
        let scale = Some(across.min(up)).filter(|scale| scale.is_finite()).unwrap_or(0.0);
        let size = [0, 1].map(|axis| (high[axis] - low[axis]) * scale + 2.0 * margin[axis]);
        (Self { corner: [low[0], high[1]], offset: margin, scale: [scale, -scale] }, size)
    }

    pub(super) fn at(&self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - self.corner[axis]) * self.scale[axis] + self.offset[axis])
    }
}

/// What to draw of a search, in the map's own coordinates.
#[derive(Default)]
pub(crate) struct Search {
    pub(crate) start: Option<Point>,
    pub(crate) goal: Option<Point>,
    pub(crate) path: Vec<Point>,
    pub(crate) expanded: Vec<Point>,
    pub(crate) frontier: Vec<Point>,
}

impl Map {
    /// Where a point of the map is in its picture.
    pub(crate) fn at(&self, point: Point) -> Point {
        self.view.at(point)
    }

    pub(in crate::report) fn path_stroke(&self) -> Stroke {
        Stroke::solid(color::BLUE, (self.radius * 0.6).clamp(2.0, 4.0))
    }

    /// Rings the start and the goal.
    pub(crate) fn mark_ends(&mut self, start: Option<Point>, goal: Option<Point>) {
        let radius =
            if self.is_tiled { (self.view.scale[0] * 0.35).max(6.0) } else { self.radius + 3.0 };
        for (end, rim) in [(start, color::GREEN), (goal, color::RED)] {
            let ring = end.map(|end| Shape::Circle(self.at(end), radius));
            self.over.stroke(ring, Stroke::solid(rim, 3.0));
        }
    }

    fn marks(&self, points: &[Point], fill: Color) -> Picture {
        let mut picture = Picture::default();
        let mark = |&point: &Point| match (self.at(point), self.radius) {
            (at, half) if self.is_tiled => Shape::Rect(at.map(|c| c - half), [2.0 * half; 2]),
            (at, radius) => Shape::Circle(at, radius),
        };
        // The stroke closes the seams between cells.
        let seam = self.is_tiled.then_some(Stroke::solid(fill, 0.5));
        picture.paint(points.iter().map(mark), Some(fill), seam);
        picture
    }

    pub(crate) fn with(mut self, search: &Search) -> Picture {
        self.mark_ends(search.start, search.goal);
        let mut path = Picture::default();
        path.stroke(
            [Shape::Line(search.path.iter().map(|&p| self.at(p)).collect())],
            self.path_stroke(),
        );
        let mut layers = vec![
            self.marks(&search.expanded, color::PALE_BLUE),
            self.marks(&search.frontier, color::PALE_ORANGE),
        ];
        // A path runs over cells, but under vertices.
        if self.is_tiled {
            layers.push(path);
        } else {
            layers.splice(0..0, [path, self.marks(&search.path, color::PAPER)]);
        }
        let mark = if self.is_tiled { Key::Square } else { Key::Dot };
        let keys = [
            (search.start.is_some(), Key::Ring(color::GREEN), "start"),
            (search.goal.is_some(), Key::Ring(color::RED), "goal"),
            (search.path.len() > 1, Key::Line(self.path_stroke()), "path"),
            (!search.expanded.is_empty(), mark(color::PALE_BLUE), "expanded"),
            (!search.frontier.is_empty(), mark(color::PALE_ORANGE), "frontier"),
        ];
        let keys: Vec<(Key, &str)> = keys.into_iter().filter(|k| k.0).map(|k| (k.1, k.2)).collect();
        let mut picture = self.under;
        layers.into_iter().chain([self.over]).for_each(|layer| picture.place(layer, [0.0; 2]));
        let width = picture.size[0].max(480.0);
        picture.above(legend(&keys, width))
    }
}
