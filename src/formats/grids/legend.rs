//! What the characters of a grid stand for.

use crate::domains::grid::{Movement, Terrain};

/// What the user says of a grid. It overrides what the file or its format says.
#[derive(Clone, Default)]
pub(crate) struct Options {
    /// If these are given, all others are open.
    pub(crate) walls: Option<String>,
    pub(crate) start: Option<String>,
    pub(crate) goal: Option<String>,
    /// These characters are open, and cost so much to enter.
    pub(crate) costs: Option<Vec<(char, f64)>>,
    pub(crate) movement: Option<Movement>,
}

/// The characters that mark the start, or those that mark the goal.
#[derive(Clone, Copy)]
pub(super) struct End<'a> {
    pub(super) marks: &'a str,
    pub(super) rule: Rule,
}

/// How many cells may have an end's mark.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    AtMostOne,
    ExactlyOne,
    /// Any number may, but the mark is the end only if it is alone.
    Any,
}

#[derive(Clone, Copy)]
pub(super) struct Legend<'a> {
    pub(super) walls: &'a str,
    pub(super) water: &'a str,
    /// Besides the ends. `None` is for all other characters.
    pub(super) open: Option<&'a str>,
    pub(super) ends: [End<'a>; 2],
    pub(super) costs: &'a [(char, f64)],
    pub(super) movement: Movement,
    /// Completes "... means nothing in".
    pub(super) explanation: &'static str,
}

const fn end(marks: &str, rule: Rule) -> End<'_> {
    End { marks, rule }
}

pub(super) const MAZE: Legend = Legend {
    walls: "#@%1",
    water: "",
    open: Some(".0 \u{a0}SsGg"),
    ends: [end("Ss", Rule::AtMostOne), end("Gg", Rule::AtMostOne)],
    costs: &[],
    movement: Movement::Diagonal,
    explanation: "a maze: walls are # @ % 1, open cells are . 0 or a space, and S and G are the \
                  start and the goal",
};

/// Berkeley's Pacman layouts, in which `.` is food, `o` a capsule, and `G` or a digit a ghost.
pub(super) const BERKELEY: Legend = Legend {
    walls: "%",
    open: Some(" \u{a0}P.oG1234"),
    ends: [end("P", Rule::AtMostOne), end(".", Rule::Any)],
    movement: Movement::Straight,
    explanation: "a Pacman layout: % is a wall, P is the start, and . is food",
    ..MAZE
};

pub(super) const CS50: Legend = Legend {
    walls: "#█",
    open: Some(" \u{a0}.AB"),
    ends: [end("A", Rule::AtMostOne), end("B", Rule::AtMostOne)],
    explanation: "a maze whose walls are #, and whose start and goal are A and B",
    ..MAZE
};

pub(super) const MOVING_AI: Legend = Legend {
    walls: "@OoTt",
    water: "Ww",
    open: Some(".GgSs"),
    ends: [end("", Rule::Any); 2],
    explanation: "a map: . G S are open, @ O T are not, W is water",
    ..MAZE
};

impl<'a> Legend<'a> {
    pub(super) fn with(mut self, given: &'a Options) -> Self {
        if let Some(walls) = &given.walls {
            (self.walls, self.water, self.open) = (walls, "", None);
            self.ends.iter_mut().for_each(|end| end.rule = Rule::Any);
        }
        self.costs = given.costs.as_deref().unwrap_or(self.costs);
        self.movement = given.movement.unwrap_or(self.movement);
        // `G` may be grass. It is then the goal only if it is alone.
        let has_cost = |end: &&mut End| self.costs.iter().any(|it| end.marks.starts_with(it.0));
        self.ends.iter_mut().filter(has_cost).for_each(|end| end.rule = Rule::Any);
        for (own, marks) in self.ends.iter_mut().zip([&given.start, &given.goal]) {
            *own = marks.as_ref().map_or(*own, |marks| end(marks, Rule::ExactlyOne));
        }
        self
    }

    /// Whether a character is one that the user named as an end.
    fn is_named_end(&self, mark: char) -> bool {
        self.ends.iter().any(|end| end.rule == Rule::ExactlyOne && end.marks.contains(mark))
    }

    fn has_cost(&self, mark: char) -> bool {
        self.costs.iter().any(|cost| cost.0 == mark)
    }

    /// Whether a character marks the start, which is 0, or the goal, which is 1.
    pub(super) fn end_of(&self, mark: char) -> Option<usize> {
        let is_terrain = self.walls.contains(mark) || (mark.is_lowercase() && self.has_cost(mark));
        let is_free = !is_terrain && !self.is_named_end(mark);
        let has_it =
            |end: &End| end.marks.contains(mark) && (end.rule == Rule::ExactlyOne || is_free);
        self.ends.iter().position(has_it)
    }

    /// Whether the legend lists a character, as opposed to taking it for open with all others.
    pub(super) fn lists(&self, mark: char) -> bool {
        let listed = [self.walls, self.water, self.open.unwrap_or_default()];
        listed.iter().any(|it| it.contains(mark))
            || self.has_cost(mark)
            || self.end_of(mark).is_some()
    }

    pub(super) fn allows_any(&self) -> bool {
        self.open.is_none()
    }

    pub(super) fn terrain(&self, mark: char) -> Result<Terrain, String> {
        match mark {
            _ if self.is_named_end(mark) || self.has_cost(mark) => Ok(Terrain::Land),
            _ if self.walls.contains(mark) => Ok(Terrain::Wall),
            _ if self.water.contains(mark) => Ok(Terrain::Water),
            _ if self.allows_any() || self.lists(mark) => Ok(Terrain::Land),
            _ => Err(format!(
                "{mark:?} means nothing in {}\n\
                 if it is terrain, give the option `costs`, as in `#{{ costs: #{{ \"{mark}\": 5 }} }}`; \
                 for others, give options such as `#{{ walls: \"X\", start: \"A\", goal: \"B\" }}`",
                self.explanation
            )),
        }
    }
}
