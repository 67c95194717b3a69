//! The result of the search of a game, as scripts see it.

use std::fmt::Write;
use std::rc::Rc;

use rhai::{Array, Dynamic};

use crate::jit::Accessor;
use crate::report::rounded;
use crate::script::interface::{Call, Origin};
use crate::script::runtime::{Fallible, Property, Types, Value, count, fail, number, property};
use crate::search::trace::{MAX_PRUNED_MOVES, Visit};

#[derive(Clone)]
pub(crate) struct Analysis {
    pub(crate) algorithm: String,
    pub(crate) value: f64,
    pub(crate) exact: bool,
    /// Only from the solver of Connect Four.
    pub(crate) score: Option<i32>,
    pub(crate) line: Array,
    /// Whether the line is empty because chance is to move.
    pub(crate) awaits_chance: bool,
    pub(crate) pruned: Pruned,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: u64,
    /// Whether `nodes` depends on what was solved before, as it may for `solve`.
    pub(crate) nodes_vary: bool,
    pub(crate) seconds: f64,
    pub(crate) compiled: bool,
    pub(crate) origin: Origin,
    /// With the option `trace`: the top of the tree, each position before those below it.
    pub(crate) tree: Option<Rc<[Visited]>>,
}

/// The subtrees that a search cut off.
#[derive(Clone)]
pub(crate) enum Pruned {
    /// Each as an array of the moves that lead to it.
    Lines(Rc<[Dynamic]>),
    NotRecorded,
    TooMany,
    /// The search does not go through the tree in order.
    Undefined,
}

/// A position that a search visited, and the move that led to it.
pub(crate) type Visited = Visit<Dynamic, Dynamic>;

impl Analysis {
    pub(crate) fn best_move(&self) -> Dynamic {
        self.line.first().cloned().unwrap_or_default()
    }

    /// Itself if it was traced, or else the same search done again with a trace. `None` if that cannot be
    /// done, or ends otherwise.
    pub(crate) fn traced(&self, call: &Call) -> Fallible<Option<Self>> {
        if self.tree.is_some() {
            return Ok(Some(self.clone()));
        }
        Ok(self
            .origin
            .traced::<Self>(call)?
            .filter(|again| again.tree.is_some() && again.equals(self, call.types())))
    }

    /// The property `pruned`.
    pub(crate) fn pruned(&self, call: &Call) -> Fallible<Dynamic> {
        match &self.pruned {
            Pruned::Lines(lines) => Ok(lines.to_vec().into()),
            Pruned::Undefined => Ok(Dynamic::UNIT),
            Pruned::TooMany => fail(format!(
                "this search pruned too much to list: the lines hold more than {MAX_PRUNED_MOVES} moves\nsearch to a smaller `depth`"
            )),
            Pruned::NotRecorded => match self.traced(call)? {
                Some(again) => again.pruned(call),
                None => fail(
                    "this search did not record what it pruned, and cannot be repeated\ngive it the option `trace: true`",
                ),
            },
        }
    }
}

impl Value for Analysis {
    const NAME: &'static str = "analysis";
    const DOC: &'static str = r#"What the search of a game found.
```
let found = alpha_beta(tictactoe("xoo.x...."));
assert_eq([found.value, found.best_move, found.line], [1, 8, [8]]);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![
            property(
                "value",
                "the outcome of best play, or an estimate of it, from the first player's side",
                |a| number(a.value),
            ),
            property(
                "exact",
                "whether the value is proved; false if it rests on an evaluation, a depth limit or playouts",
                |a| a.exact.into(),
            ),
            property(
                "best_move",
                "among the moves of that value, the one that wins soonest or loses latest; `()` if the game is over, or chance is to move",
                Self::best_move,
            ),
            property(
                "line",
                "the moves of best play, as far as the search saw, or until chance moves",
                |a| a.line.clone().into(),
            ),
            Property::installed_apart(
                "pruned",
                "each subtree that `alpha_beta` cut off, in order, as the array of the moves that lead to it; `()` for `mcts` and `solve`. Without the option `trace`, reading it repeats the search",
            ),
            property(
                "score",
                "`solve` on Connect Four: 0 for a draw, else 22 less the stones that the winner plays in all, negative if the mover loses",
                |a| a.score.map_or(Dynamic::UNIT, |score| i64::from(score).into()),
            ),
            property("depth", "how many moves ahead it looked; `()` if there was no limit", |a| {
                a.depth.map_or(Dynamic::UNIT, count)
            }),
            property("nodes", "the positions visited to find the value, the root included", |a| {
                count(a.nodes)
            }),
            property("algorithm", "the name of the function that searched", |a| {
                a.algorithm.as_str().into()
            }),
            property("seconds", "the time taken", |a| a.seconds.into()),
            property(
                "compiled",
                "false if one of your functions could not be compiled; a short start on the evaluator does not count",
                |a| a.compiled.into(),
            ),
        ]
    }

    fn show(&self, types: &Types) -> String {
        let value = rounded(self.value + 0.0);
        let mut text = format!("{}: value {value}", self.algorithm);
        text.push_str(if self.exact { "" } else { " (not exact)" });
        text.extend(self.score.map(|score| format!(", score {score}")));
        let _ = match self.line.first() {
            Some(best) => write!(text, ", best move {}", types.mention(best)),
            None if self.awaits_chance => write!(text, ", chance is to move"),
            None => write!(text, ", the game is over"),
        };
        text.extend(self.depth.map(|depth| format!(", depth {depth}")));
        text.extend((!self.varies("nodes")).then(|| format!(", nodes {}", self.nodes)));
        text
    }

    /// Compiled code cannot repeat a search, so it leaves `pruned` to the evaluator.
    fn constant_property(&self, name: &str) -> Option<Accessor> {
        let property =
            Self::properties().into_iter().find(|it| it.name == name && name != "pruned")?;
        Some(Accessor::Constant((property.get)(self)))
    }

    fn varies(&self, property: &str) -> bool {
        matches!(property, "seconds" | "compiled")
            || (matches!(property, "nodes" | "pruned") && self.nodes_vary)
    }
}
