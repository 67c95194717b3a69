//! What the characters of a grid stand for.

use crate::domains::grid::Terrain;

/// What the user says of a grid's characters. It overrides the format's own legend.
#[derive(Default)]
pub(crate) struct Characters {
    /// If these are given, all others are open.
    pub(crate) walls: Option<String>,
    pub(crate) start: Option<String>,
    pub(crate) goal: Option<String>,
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
    walls: &'a str,
    water: &'a str,
    /// Besides the ends. `None` is for all other characters.
    open: Option<&'a str>,
    pub(super) ends: [End<'a>; 2],
    /// Completes "... means nothing in".
    explanation: &'static str,
}

const fn end(marks: &str, rule: Rule) -> End<'_> {
    End { marks, rule }
}

pub(super) const MAZE: Legend = Legend {
    walls: "#@%1",
    water: "",
    open: Some(".0 \u{a0}SsGg"),
    ends: [end("Ss", Rule::AtMostOne), end("Gg", Rule::AtMostOne)],
    explanation: "a maze: walls are # @ % 1, open cells are . 0 or a space, and S and G are the \
                  start and the goal",
};

/// Berkeley's Pacman layouts, in which `.` is food, `o` a capsule, and `G` or a digit a ghost.
pub(super) const BERKELEY: Legend = Legend {
    walls: "%",
    open: Some(" \u{a0}P.oG1234"),
    ends: [end("P", Rule::AtMostOne), end(".", Rule::Any)],
    ..MAZE
};

pub(super) const CS50: Legend = Legend {
    walls: "#█",
    open: Some(" \u{a0}.AB"),
    ends: [end("A", Rule::AtMostOne), end("B", Rule::AtMostOne)],
    ..MAZE
};

pub(super) const MOVING_AI: Legend = Legend {
    walls: "@OoTt",
    water: "Ww",
    open: Some(".GgSs"),
    ends: [end("", Rule::Any); 2],
    explanation: "a map: . G S are open, @ O T are not, W is water",
};

impl<'a> Legend<'a> {
    pub(super) fn with(mut self, given: &'a Characters) -> Self {
        if let Some(walls) = &given.walls {
            (self.walls, self.water, self.open) = (walls, "", None);
            self.ends.iter_mut().for_each(|end| end.rule = Rule::Any);
        }
        for (own, marks) in self.ends.iter_mut().zip([&given.start, &given.goal]) {
            *own = marks.as_ref().map_or(*own, |marks| end(marks, Rule::ExactlyOne));
        }
        self
    }

    /// Whether a character is one that the user named as an end.
    fn is_named_end(&self, mark: char) -> bool {
        self.ends.iter().any(|end| end.rule == Rule::ExactlyOne && end.marks.contains(mark))
    }

    /// Whether a character marks the start, which is 0, or the goal, which is 1.
    pub(super) fn end_of(&self, mark: char) -> Option<usize> {
        let is_taken = self.is_named_end(mark) || self.walls.contains(mark);
        self.ends
            .iter()
            .position(|end| end.marks.contains(mark) && (end.rule == Rule::ExactlyOne || !is_taken))
    }

    /// Whether the legend lists a character, as opposed to taking it for open with all others.
    pub(super) fn lists(&self, mark: char) -> bool {
        [self.walls, self.water, self.open.unwrap_or_default()]
            .iter()
            .any(|marks| marks.contains(mark))
            || self.end_of(mark).is_some()
    }

    pub(super) fn allows_any(&self) -> bool {
        self.open.is_none()
    }

    pub(super) fn terrain(&self, mark: char) -> Result<Terrain, String> {
        match mark {
            _ if self.is_named_end(mark) => Ok(Terrain::Land),
            _ if self.walls.contains(mark) => Ok(Terrain::Wall),
            _ if self.water.contains(mark) => Ok(Terrain::Water),
            _ if self.allows_any() || self.lists(mark) => Ok(Terrain::Land),
            _ => Err(format!(
                "{mark:?} means nothing in {}\n\
                 for other characters, give options such as `#{{ walls: \"X\", start: \"A\", goal: \"B\" }}`",
                self.explanation
            )),
        }
    }
}
