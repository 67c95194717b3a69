//! A checked and triangulated scene.

use super::error::SceneError;
use super::exact::{REACH, Scale, cross, is_within};
use super::mesh::Mesh;
use super::obstacle::{Numbering, Obstacle};
use super::plan::Plan;
use super::sight;
use super::surroundings::Surroundings;
use crate::domains::graph::Point;
use crate::search::{Monitor, Searched};

pub(crate) struct Scene {
    plan: Plan,
    scale: Scale,
    obstacles: Vec<Obstacle>,
    /// Each corner once, in the order of first mention.
    corners: Vec<Point>,
    scaled: Numbering,
    mesh: Mesh,
}

/// A point on free ground, which need not be a corner.
pub(super) struct Lookout {
    scaled: Point,
    around: Surroundings,
    /// The corners that it sees, in ascending order.
    pub(super) sees: Vec<u32>,
}

impl Scene {
    /// The outer error is a limit or an interruption.
    pub(crate) fn new(plan: Plan, monitor: &mut Monitor) -> Searched<Result<Self, SceneError>> {
        let given = || plan.polygons.iter().flatten().flatten().copied();
        let frame = plan.frame();
        let scale = Scale::fitting(given().chain(frame.into_iter().flatten()));
        let mut obstacles = Vec::with_capacity(plan.polygons.len());
        for (index, polygon) in plan.polygons.iter().enumerate() {
            monitor.pulse()?;
            let first_corner = polygon.iter().flatten().next().copied();
            match Obstacle::new(polygon, scale, monitor)? {
                Ok(obstacle) => obstacles.push(obstacle),
                Err(flaw) => return Ok(Err(SceneError::Obstacle { index, first_corner, flaw })),
            }
        }
        // The frame's corners are numbered after the given ones, and no free point sees them.
        if let Some(Err(flaw)) = frame.map(|frame| obstacles[0].invert(&frame, scale)) {
            return Ok(Err(SceneError::Obstacle { index: 0, first_corner: None, flaw }));
        }
        let (mut corners, mut scaled) = (Vec::new(), Numbering::default());
        for corner in given() {
            if scale.apply(corner).is_ok_and(|p| scaled.number(p) as usize == corners.len()) {
                corners.push(corner);
            }
        }
        let sides = obstacles.iter().flat_map(Obstacle::sides);
        let sides: Vec<_> = sides.map(|side| side.map(|p| scaled.number(p))).collect();
        let mesh = Mesh::new(&scaled.points, &sides, REACH, monitor)?;
        Ok(Ok(Self { plan, scale, obstacles, corners, scaled, mesh }))
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn corners(&self) -> &[Point] {
        &self.corners
    }

    pub(super) fn corner_at(&self, p: Point) -> Option<u32> {
        self.scaled
            .find(self.scale.apply(p).ok()?)
            .filter(|&corner| (corner as usize) < self.corners.len())
    }

    pub(super) fn seen_from(&self, corner: u32) -> Vec<u32> {
        sight::from_corner(&self.mesh, corner)
    }

    /// `end` says what the point is for, in an error.
    pub(super) fn lookout(&self, at: Point, end: &'static str) -> Result<Lookout, SceneError> {
        let scaled = self.scale.apply(at).map_err(|flaw| SceneError::End { end, flaw })?;
        let around = Surroundings::of(scaled, &self.obstacles);
        let buried = around.buried_in();
        let is_in_first = buried.as_deref() == Some(&[0]);
        if self.plan.has_boundary && (is_in_first || !self.obstacles[0].frames(scaled)) {
            return Err(SceneError::Outside { end, at });
        }
        match buried {
            Some(obstacles) => {
                let may_be_room = is_in_first && self.plan.may_have_boundary();
                Err(SceneError::Buried { end, at, obstacles, may_be_room })
            }
            None => Ok(Lookout { scaled, around, sees: sight::from_point(&self.mesh, scaled) }),
        }
    }

    /// Whether two different points see each other.
    pub(super) fn in_sight(&self, a: &Lookout, b: &Lookout) -> bool {
        let line = [a.scaled, b.scaled];
        if self.mesh.pieces.iter().any(|piece| cross(line, piece.ends)) {
            return false;
        }
        match self.scaled.points.iter().position(|&corner| is_within(corner, line)) {
            Some(between) => a.can_see(between as u32) && b.can_see(between as u32),
            None => a.around.is_open_towards(b.scaled),
        }
    }
}

impl Lookout {
    pub(super) fn can_see(&self, corner: u32) -> bool {
        self.sees.binary_search(&corner).is_ok()
    }
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.plan == other.plan
    }
}
