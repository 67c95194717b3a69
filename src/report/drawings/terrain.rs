//! Scenes and grids as maps.

use super::map::{Map, Viewport};
use super::margins::MARGIN;
use crate::report::picture::{Picture, Point, Shape, Stroke, color};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ground {
    Open,
    Water,
    Wall,
}

impl Map {
    /// Each obstacle is its outline, then its holes. The picture also has room for `others`.
    pub(crate) fn of_scene(obstacles: &[Vec<Vec<Point>>], others: &[Point]) -> Self {
        let points: Vec<Point> =
            obstacles.iter().flatten().flatten().chain(others).copied().collect();
        let (view, size) = Viewport::fitting(&points, [700.0, 520.0], [24.0; 2]);
        let radius = (90.0 / (points.len() as f64).sqrt()).clamp(1.0, 6.0);
        let mut under = Picture::new(size, "A scene of polygons");
        let placed = |ring: &Vec<Point>| ring.iter().map(|&corner| view.at(corner)).collect();
        let shapes =
            || obstacles.iter().map(|rings| Shape::Polygon(rings.iter().map(placed).collect()));
        // Fill the obstacles one by one, since two that overlap and wind in opposite directions
        // would cancel out.
        shapes().for_each(|shape| under.fill([shape], 0xcfd5dc));
        under.stroke(shapes(), Stroke::solid(color::MUTED, (radius / 5.0).min(1.0)));
        Self { under, over: Picture::default(), view, radius, is_tiled: false }
    }

    /// The cells are in row order.
    pub(crate) fn of_grid(width: usize, cells: &[Ground]) -> Self {
        let height = cells.len() / width;
        let side = (800.0 / width.max(height) as f64).min(32.0);
        let side = if side < 3.0 { side } else { side.floor() };
        let inner = [width, height].map(|n| n as f64 * side);
        let mut under = Picture::new(inner.map(|side| side + 2.0 * MARGIN), "A grid");
        let corner = |x: usize, y: usize| [x, y].map(|n| MARGIN + n as f64 * side);
        for (ground, fill) in [(Ground::Water, 0xcdeee6), (Ground::Wall, 0x4a5561)] {
            let mut runs = Vec::new();
            for (y, row) in cells.chunks(width).enumerate() {
                let mut x = 0;
                for run in row.chunk_by(|a, b| a == b) {
                    let size = [run.len() as f64 * side, side];
                    runs.extend((run[0] == ground).then(|| Shape::Rect(corner(x, y), size)));
                    x += run.len();
                }
            }
            under.paint(runs, Some(fill), Some(Stroke::solid(fill, (side / 4.0).min(0.5))));
        }
        let mut over = Picture::default();
        if side >= 12.0 {
            let across = (1..height).map(|y| Shape::Line(vec![corner(0, y), corner(width, y)]));
            let down = (1..width).map(|x| Shape::Line(vec![corner(x, 0), corner(x, height)]));
            over.stroke(across.chain(down), Stroke::solid(color::RULE, 0.4));
        }
        over.stroke([Shape::Rect([MARGIN; 2], inner)], Stroke::solid(color::MUTED, 1.0));
        let view = Viewport { corner: [-0.5; 2], offset: [MARGIN; 2], scale: [side; 2] };
        Self { under, over, view, radius: side / 2.0, is_tiled: true }
    }
}
