//! A graph as a map.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::layout::layout;
use super::map::{Map, Viewport};
use super::placing::Taken;
use crate::report::picture::{
    Anchor, Picture, Point, Shape, Stroke, Text, clipped, color, width_of,
};
use crate::report::table::writer_for;

/// A graph larger than these limits is drawn without names, costs or arrows, which would only hide
/// it.
const MAX_NAMED: usize = 80;
const MAX_COSTS: usize = 40;
const MAX_ARROWS: usize = 500;
const NAME_SIZE: f64 = 12.0;

pub(crate) struct Network {
    names: Vec<String>,
    /// Each vertex's coordinates on the map.
    pub(crate) places: Vec<Point>,
    edges: Vec<(usize, usize, f64)>,
    is_directed: bool,
}

fn towards(from: Point, angle: f64, length: f64) -> Point {
    [from[0] + length * angle.cos(), from[1] + length * angle.sin()]
}

fn bearing(from: Point, to: Point) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0])
}

impl Network {
    pub(crate) fn new(
        names: Vec<String>,
        places: Option<Vec<Point>>,
        edges: Vec<(usize, usize, f64)>,
        is_directed: bool,
    ) -> Self {
        let places = places.unwrap_or_else(|| layout(names.len(), &edges));
        Self { names, places, edges, is_directed }
    }

    pub(crate) fn map(&self) -> Map {
        let n = self.names.len();
        let names = self.names.iter().filter(|_| n <= MAX_NAMED);
        let names: Vec<String> = names.map(|name| clipped(name, NAME_SIZE, 160.0)).collect();
        let widest = names.iter().map(|name| width_of(name, NAME_SIZE)).fold(0.0, f64::max);
        let are_inside = !names.is_empty() && widest <= 17.0;
        let radius = if are_inside { 11.0 } else { (60.0 / (n as f64).sqrt()).clamp(0.8, 7.0) };
        let margin = if are_inside { [32.0; 2] } else { [24.0 + widest, 36.0] };
        let width = (150.0 * (n as f64).sqrt()).min(720.0);
        let (view, size) = Viewport::fitting(&self.places, [width, width * 0.75], margin);
        let spots: Vec<Point> = self.places.iter().map(|&place| view.at(place)).collect();

        let (mut under, mut over) = (Picture::new(size, "A graph"), Picture::default());
        self.draw_edges(&spots, radius, &mut under, &mut over);
        let mut taken = Taken::by_discs(&spots, radius + 1.0);
        self.write_costs(&spots, &mut taken, &mut over);
        let circles = || spots.iter().map(|&spot| Shape::Circle(spot, radius));
        if radius >= 3.0 {
            under.fill(circles(), color::PAPER);
            over.stroke(circles(), Stroke::solid(color::MUTED, 1.0));
        } else {
            under.fill(spots.iter().map(|&spot| Shape::Circle(spot, radius / 2.0)), color::MUTED);
        }
        for (vertex, name) in names.iter().enumerate() {
            over.write(match are_inside {
                true => Text::new(name, spots[vertex], NAME_SIZE),
                false => self.name_beside(vertex, name, &spots, radius, &mut taken),
            });
        }
        Map { under, over, view, radius, is_tiled: false }
    }

    fn draw_edges(&self, spots: &[Point], radius: f64, under: &mut Picture, over: &mut Picture) {
        let line = |&(from, to, _): &(usize, usize, f64)| match from == to {
            true => Shape::Circle(towards(spots[from], -TAU / 4.0, radius * 1.3), radius * 0.9),
            false => Shape::Line(vec![spots[from], spots[to]]),
        };
        under.stroke(
            self.edges.iter().map(line),
            Stroke::solid(color::RULE, (radius / 5.0).clamp(0.4, 1.2)),
        );
        let between = || self.edges.iter().filter(|edge| edge.0 != edge.1);
        if self.is_directed && self.edges.len() <= MAX_ARROWS {
            let arrow = |&(from, to, _): &(usize, usize, f64)| {
                let back = bearing(spots[to], spots[from]);
                let tip = towards(spots[to], back, radius + 1.0);
                let [left, right] =
                    [-0.4, 0.4].map(|turn| towards(tip, back + turn, radius.min(7.0) + 4.0));
                Shape::Polygon(vec![vec![tip, left, right]])
            };
            over.fill(between().map(arrow), color::MUTED);
        }
    }

    fn write_costs(&self, spots: &[Point], taken: &mut Taken, over: &mut Picture) {
        if self.edges.len() > MAX_COSTS || self.edges.iter().all(|edge| edge.2 == 1.0) {
            return;
        }
        let write = writer_for(self.edges.iter().map(|edge| edge.2));
        let mut costs: BTreeMap<(usize, usize), Vec<String>> = BTreeMap::new();
        for &(from, to, cost) in self.edges.iter().filter(|edge| edge.0 != edge.1) {
            let ends = if self.is_directed { (from, to) } else { (from.min(to), from.max(to)) };
            costs.entry(ends).or_default().push(write(cost));
        }
        for (&(from, to), all) in &costs {
            // Of two edges that go opposite ways, each has its cost nearer its head.
            let share = if costs.contains_key(&(to, from)) { 0.68 } else { 0.5 };
            let shifted = |shift: f64| {
                let at = [0, 1].map(|axis| {
                    spots[from][axis] + (spots[to][axis] - spots[from][axis]) * (share + shift)
                });
                Text {
                    has_halo: true,
                    ..Text::new(&all.join(", "), at, 10.5).colored(color::MUTED)
                }
            };
            over.write(taken.place(&mut [0.0, 0.08, -0.08, 0.16, -0.16].into_iter().map(shifted)));
        }
    }

    /// Places a vertex's name in the widest gap between its edges or, if it would hide something there, as
    /// far from its edges as it can.
    fn name_beside(
        &self,
        vertex: usize,
        name: &str,
        spots: &[Point],
        radius: f64,
        taken: &mut Taken,
    ) -> Text {
        let ends = self.edges.iter().flat_map(|&(from, to, _)| [(from, to), (to, from)]);
        let others = ends.filter(|&(from, to)| from == vertex && to != vertex);
        let mut angles: Vec<f64> =
            others.map(|(_, to)| bearing(spots[vertex], spots[to])).collect();
        angles.sort_by(f64::total_cmp);
        angles.extend(angles.first().map(|first| first + TAU));
        let gap = angles.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let angle = gap.map_or(-TAU / 4.0, |gap| gap[0].midpoint(gap[1]));
        let nearness =
            |angle: f64| angles.iter().map(|edge| (edge - angle).cos()).fold(-1.0, f64::max);
        let mut choices: Vec<f64> = (0..24).map(|n| angle + f64::from(n) * TAU / 24.0).collect();
        choices[1..].sort_by(|&a, &b| nearness(a).total_cmp(&nearness(b)));
        let beside = |angle: f64| {
            let anchor = match angle.cos() {
                0.35.. => Anchor::Start,
                ..-0.35 => Anchor::End,
                _ => Anchor::Middle,
            };
            let at = towards(spots[vertex], angle, radius + 8.0 + 5.0 * angle.sin().abs());
            Text { has_halo: true, ..Text::new(name, at, NAME_SIZE).anchored(anchor) }
        };
        taken.place(&mut choices.into_iter().map(beside))
    }
}
