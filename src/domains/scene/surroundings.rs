//! The ground right next to one point: in which directions is it free?

use std::cmp::Ordering;

use super::exact::{is_within, side};
use super::obstacle::Obstacle;
use crate::domains::graph::Point;

pub(super) struct Surroundings {
    centre: Point,
    /// How many obstacles cover the direction just anticlockwise of +x.
    first_cover: i32,
    /// The sides that meet the centre, anticlockwise from there: a point on each, and what passing
    /// it adds to the cover.
    spokes: Vec<(Point, i32)>,
    /// An obstacle that has the centre strictly inside it.
    holder: Option<usize>,
    touching: Vec<usize>,
}

impl Surroundings {
    pub(super) fn of(centre: Point, obstacles: &[Obstacle]) -> Self {
        let mut around =
            Self { centre, first_cover: 0, spokes: Vec::new(), holder: None, touching: Vec::new() };
        for (index, obstacle) in obstacles.iter().enumerate().filter(|(_, o)| o.may_hold(centre)) {
            let spokes = around.spokes.len();
            let cover: i32 = obstacle.sides().iter().map(|&side| around.add(side)).sum();
            around.first_cover += cover;
            if around.spokes.len() > spokes {
                around.touching.push(index);
            } else if cover != 0 {
                around.holder.get_or_insert(index);
            }
        }
        around.spokes.sort_by(|a, b| by_angle(centre, a.0, b.0));
        around
    }

    /// Notes a side's spokes, and gives its share of the winding number.
    fn add(&mut self, [from, to]: [Point; 2]) -> i32 {
        let centre = self.centre;
        let passes = is_within(centre, [from, to]);
        self.spokes.extend((passes || from == centre).then_some((to, 1)));
        self.spokes.extend((passes || to == centre).then_some((from, -1)));
        match (from[1] > centre[1], to[1] > centre[1]) {
            (false, true) if side(from, to, centre) > 0.0 => 1,
            (true, false) if side(from, to, centre) < 0.0 => -1,
            _ => 0,
        }
    }

    /// The obstacles to blame, if no direction is free.
    pub(super) fn buried_in(&self) -> Option<Vec<usize>> {
        let mut cover = self.first_cover;
        let mut directions = self.spokes.chunk_by(|a, b| by_angle(self.centre, a.0, b.0).is_eq());
        let is_buried = cover != 0
            && directions.all(|spokes| {
                cover += spokes.iter().map(|spoke| spoke.1).sum::<i32>();
                cover != 0
            });
        is_buried.then(|| self.holder.map_or_else(|| self.touching.clone(), |index| vec![index]))
    }

    /// Whether there is free ground on at least one side of the way to `target`.
    pub(super) fn is_open_towards(&self, target: Point) -> bool {
        [Ordering::is_lt, Ordering::is_le].into_iter().any(|is_passed| {
            let passed =
                self.spokes.iter().filter(|s| is_passed(by_angle(self.centre, s.0, target)));
            self.first_cover + passed.map(|spoke| spoke.1).sum::<i32>() == 0
        })
    }
}

/// Orders directions by their angle from +x, taken as more than none and at most a full turn.
fn by_angle(centre: Point, a: Point, b: Point) -> Ordering {
    let is_late = |p: Point| p[1] < centre[1] || (p[1] == centre[1] && p[0] > centre[0]);
    let turn = || 0.0_f64.total_cmp(&(side(centre, a, b) + 0.0));
    is_late(a).cmp(&is_late(b)).then_with(turn)
}
