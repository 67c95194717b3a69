//! A scene that has been read, but whose geometry has not been checked.

use crate::domains::graph::Point;
use crate::domains::scene::{Plan, Polygon, SceneError};
use crate::formats::error::InputError;

#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) plan: Plan,
    pub(crate) lines: ObstacleLines,
}

/// Where each obstacle begins in its file, if the format tells.
#[derive(Default)]
pub(crate) struct ObstacleLines(Vec<usize>);

impl ObstacleLines {
    pub(crate) fn locate(&self, error: &SceneError) -> InputError {
        match error.obstacle().and_then(|index| self.0.get(index)) {
            Some(&line) => InputError::at(line, error),
            None => InputError::new(error),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Start,
    Goal,
}

impl End {
    pub(super) fn named(word: &str) -> Option<Self> {
        match word.to_lowercase().as_str() {
            "start" => Some(Self::Start),
            "goal" | "end" => Some(Self::Goal),
            _ => None,
        }
    }
}

impl Draft {
    pub(super) fn add(&mut self, polygon: Polygon, line: usize) {
        self.plan.polygons.push(polygon);
        self.lines.0.push(line);
    }

    /// Points that are not said to be either are the start and then the goal.
    pub(super) fn mark(&mut self, end: Option<End>, at: Point) -> Result<(), &'static str> {
        let (slot, complaint) = match end {
            Some(End::Start) => (&mut self.plan.start, "there is a second start"),
            Some(End::Goal) => (&mut self.plan.goal, "there is a second goal"),
            None if self.plan.start.is_none() => (&mut self.plan.start, ""),
            None => (&mut self.plan.goal, "there is a third point, after the start and the goal"),
        };
        slot.replace(at).map_or(Ok(()), |_| Err(complaint))
    }
}
