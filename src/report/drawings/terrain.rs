//! Scenes and grids as maps.

use super::map::{Map, Viewport};
use super::margins::{Key, MARGIN, legend};
use crate::report::picture::{Anchor, Color, Picture, Point, Shape, Stroke, Text, color, width_of};
use crate::report::table::rounded;

/// Round coordinates from `low` to `high` that are at least `gap` apart, each with its label.
fn ticks([low, high]: Point, gap: f64) -> Vec<(f64, String)> {
    if !gap.is_normal() {
        return vec![(low, rounded(low))];
    }
    let power = 10_f64.powf(gap.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|times| times * power)
        .into_iter()
        .find(|&step| step >= gap)
        .unwrap_or(10.0 * power);
    let first = (low / step).ceil();
    let values = (0..=((high - low) / step) as usize).map(|n| (first + n as f64) * step + 0.0);
    values.filter(|&value| value <= high).map(|value| (value, rounded(value))).collect()
}

fn coordinate(label: &str, at: Point, size: f64, anchor: Anchor) -> Text {
    Text::new(label, at, size).colored(color::MUTED).anchored(anchor)
}

/// A large map may be shown reduced, so its coordinates are written larger.
fn coordinate_size(size: Point) -> f64 {
    (size[0].max(size[1]) / 45.0).clamp(11.0, 16.0).round()
}

fn widest(ticks: &[(f64, String)], size: f64) -> f64 {
    ticks.iter().map(|tick| width_of(&tick.1, size)).fold(0.0, f64::max)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ground {
    Open,
    /// It has a cost of its own, which is at this place in the list of prices.
    Priced(u8),
    Water,
    Wall,
}

/// From pale sand for the cheapest of `count` costs to brown for the dearest.
fn shade(rank: usize, count: usize) -> Color {
    let share = (rank + 1) as f64 / count as f64;
    let channel = |[pale, dark]: [f64; 2]| (pale + (dark - pale) * share) as Color;
    [[250.0, 166.0], [245.0, 124.0], [228.0, 82.0]]
        .map(channel)
        .into_iter()
        .fold(0, |color, next| color << 8 | next)
}

impl Map {
    /// Each obstacle is its outline, then its holes. The picture also has room for `others`.
    pub(crate) fn of_scene(obstacles: &[Vec<Vec<Point>>], others: &[Point]) -> Self {
        let points: Vec<Point> =
            obstacles.iter().flatten().flatten().chain(others).copied().collect();
        let (mut view, size) = Viewport::fitting(&points, [700.0, 520.0], [24.0; 2]);
        let (font, scale) = (coordinate_size(size), view.scale[0]);
        let span = |axis: usize| {
            [f64::min, f64::max]
                .map(|pick| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        };
        let up = ticks(span(1), 3.0 * font / scale);
        let room = widest(&ticks(span(0), 3.0 * font / scale), font);
        let across = ticks(span(0), (room + font).max(3.0 * font) / scale);
        let left = (widest(&up, font) + 6.0).max(room / 2.0).ceil();
        view.offset[0] += left;
        let [right, bottom] = [left + size[0] - 12.0, size[1] - 12.0];
        let size = [left + size[0] + (room / 2.0 - 20.0).max(0.0), size[1] + font];
        let radius = (90.0 / (points.len() as f64).sqrt()).clamp(1.0, 6.0);
        let mut under = Picture::new(size, "A scene of polygons");
        let faint = Stroke::solid(color::FAINT, 1.0);
        for (value, label) in &across {
            let x = view.at([*value, 0.0])[0];
            under.stroke([Shape::Line(vec![[x, 12.0], [x, bottom]])], faint);
            under.write(coordinate(label, [x, bottom + 4.0 + font / 2.0], font, Anchor::Middle));
        }
        for (value, label) in &up {
            let y = view.at([0.0, *value])[1];
            under.stroke([Shape::Line(vec![[left + 12.0, y], [right, y]])], faint);
            under.write(coordinate(label, [left + 8.0, y], font, Anchor::End));
        }
        let placed = |ring: &Vec<Point>| ring.iter().map(|&corner| view.at(corner)).collect();
        let shapes =
            || obstacles.iter().map(|rings| Shape::Polygon(rings.iter().map(placed).collect()));
        // Fill the obstacles one by one, since two that overlap and wind in opposite directions
        // would cancel out.
        shapes().for_each(|shape| under.fill([shape], 0xcfd5dc));
        under.stroke(shapes(), Stroke::solid(color::MUTED, (radius / 5.0).min(1.0)));
        Self { under, over: Picture::default(), view, radius, is_tiled: false }
    }

    /// The cells are in row order. `prices` are the characters that have a cost of their own.
    pub(crate) fn of_grid(width: usize, cells: &[Ground], prices: &[(char, f64)]) -> Self {
        let height = cells.len() / width;
        let side = (800.0 / width.max(height) as f64).min(32.0);
        let side = if side < 3.0 { side } else { side.floor() };
        let inner = [width, height].map(|n| n as f64 * side);
        let font = coordinate_size(inner);
        let room = width_of(&width.to_string(), font) + font / 2.0;
        let [across, down] = [(width, room), (height, 1.4 * font)]
            .map(|(len, room)| ticks([0.0, len as f64 - 1.0], (room / side).max(1.0)));
        let offset = [MARGIN + widest(&down, font).ceil(), MARGIN + font];
        let mut under = Picture::new(
            [offset[0] + inner[0] + MARGIN.max(room / 2.0), offset[1] + inner[1] + MARGIN],
            "A grid",
        );
        let corner =
            |x: usize, y: usize| [offset[0] + x as f64 * side, offset[1] + y as f64 * side];
        let view = Viewport { corner: [-0.5; 2], offset, scale: [side; 2] };
        for (x, label) in &across {
            under.write(coordinate(
                label,
                [view.at([*x, 0.0])[0], offset[1] - 3.0 - font / 2.0],
                font,
                Anchor::Middle,
            ));
        }
        for (y, label) in &down {
            under.write(coordinate(
                label,
                [offset[0] - 5.0, view.at([0.0, *y])[1]],
                font,
                Anchor::End,
            ));
        }
        let mut used: Vec<(Ground, char, f64)> =
            (0..).zip(prices).map(|(at, &(mark, cost))| (Ground::Priced(at), mark, cost)).collect();
        used.retain(|price| cells.contains(&price.0));
        used.sort_by(|a, b| a.2.total_cmp(&b.2));
        let mut costs: Vec<f64> = used.iter().map(|price| price.2).collect();
        costs.dedup();
        let fill_of = |cost: f64| shade(costs.partition_point(|&less| less < cost), costs.len());
        let priced = used.iter().map(|&(ground, _, cost)| (ground, fill_of(cost)));
        for (ground, fill) in priced.chain([(Ground::Water, 0xcdeee6), (Ground::Wall, 0x4a5561)]) {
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
        over.stroke([Shape::Rect(offset, inner)], Stroke::solid(color::MUTED, 1.0));
        if !used.is_empty() {
            let labels: Vec<String> = used
                .iter()
                .map(|(_, mark, cost)| format!("{mark} costs {}", rounded(*cost)))
                .collect();
            let keys: Vec<(Key, &str)> = used
                .iter()
                .zip(&labels)
                .map(|(price, label)| (Key::Square(fill_of(price.2)), &**label))
                .collect();
            let [width, height] = under.size;
            under.place(legend(&keys, width.max(320.0)), [0.0, height - MARGIN / 2.0]);
        }
        // A search's marks leave the rim of each cell free, so that its terrain still shows.
        let radius = side * if used.is_empty() { 0.5 } else { 0.3 };
        Self { under, over, view, radius, is_tiled: true }
    }
}
