//! Runs the rules of a game written in script, for a search or to make a position.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Array, Dynamic};

use super::definition::Rule;
use super::executor::Executor;
use super::function::Function;
use super::game::{Facts, Rules, RunningGame};
use super::tuned::Subtrees;
use crate::jit::{Passing, Runner};
use crate::script::interface::{Call, Callback, Key};
use crate::script::solving::{Playable, Position, Readable, interpret_evaluation};
use crate::search::game::{Chances, Evaluation, Found, Game, Player, Subtree};
use crate::search::{Monitor, Searched};

/// A state with what the rules say of it, so that its properties can be read without a call.
pub(crate) struct ScriptPosition {
    pub(super) rules: Rc<Rules<Rule>>,
    pub(super) state: Key,
    /// The state as a script value.
    pub(super) value: Dynamic,
    pub(super) turn: Player,
    pub(super) outcome: Option<f64>,
    pub(super) moves: Array,
    pub(super) chances: Chances<Key>,
}

/// A running game, which on the script's thread can also make positions.
pub(super) struct Referee<'a> {
    pub(super) game: RunningGame<'a>,
    /// `None` on a worker's thread.
    defined: Option<Rc<Rules<Rule>>>,
    /// The largest size of an outcome so far, and of an evaluation.
    pub(super) largest: [Cell<f64>; 2],
    subtrees: Subtrees<'a>,
}

impl<'a> Referee<'a> {
    pub(super) fn new(rules: &Rc<Rules<Rule>>, call: &'a Call<'a>) -> Self {
        Self {
            game: RunningGame::new(Executor::new(call), rules, Executor::rule),
            defined: Some(Rc::clone(rules)),
            largest: Default::default(),
            subtrees: Subtrees::default(),
        }
    }

    pub(super) fn on_worker(executor: Rc<Executor<'a>>, rules: &Rules<Arc<Runner>>) -> Self {
        Self {
            game: RunningGame::new(executor, rules, Executor::compiled_rule),
            defined: None,
            largest: Default::default(),
            subtrees: Subtrees::default(),
        }
    }

    pub(super) fn position(&self, state: &Key) -> Searched<ScriptPosition> {
        Ok(self.position_from(state, &self.game.facts(state)?))
    }

    fn position_from(&self, state: &Key, facts: &Facts) -> ScriptPosition {
        let types = self.game.executor.script_call().types();
        let moves = facts
            .moves
            .as_ref()
            .and_then(|moves| moves.value(types).try_cast())
            .unwrap_or_default();
        let rules = self.defined.clone().expect("a worker makes no positions");
        ScriptPosition {
            rules,
            state: state.clone(),
            value: state.value(types),
            turn: facts.turn,
            outcome: facts.outcome,
            moves,
            chances: facts.chances.clone(),
        }
    }

    pub(super) fn evaluator(&self, function: Rc<Function<'a>>) -> Box<Evaluation<'_, Key>> {
        self.subtrees.evaluation.replace(Some(Rc::clone(&function)));
        Box::new(move |state| {
            self.game
                .evaluate(&function, state, &|facts| {
                    let interpreted =
                        &function.script.as_ref().expect("a worker interprets nothing").interpreted;
                    let position =
                        Dynamic::from(Position(Rc::new(self.position_from(state, facts))));
                    interpret_evaluation(&interpreted.callback, &position, interpreted.call)
                })
                .inspect(|value| self.largest[1].set(self.largest[1].get().max(value.abs())))
        })
    }
}

impl Game for Referee<'_> {
    type Position = Key;
    type Move = Key;

    const WINS_ARE_EQUAL: bool = false;

    #[inline]
    fn turn(&self, state: &Key) -> Searched<Player> {
        self.game.turn(state)
    }

    #[inline]
    fn outcome(&self, state: &Key) -> Searched<Option<f64>> {
        let outcome = self.game.outcome(state)?;
        Ok(outcome.inspect(|value| self.largest[0].set(self.largest[0].get().max(value.abs()))))
    }

    #[inline]
    fn has_chance(&self) -> bool {
        self.game.has_chance()
    }

    fn chances(&self, state: &Key) -> Searched<Chances<Key>> {
        self.game.chances(state)
    }

    #[inline]
    fn is_scored(&self) -> bool {
        self.game.is_scored()
    }

    #[inline]
    fn moves(&self, state: &Key) -> Searched<impl Iterator<Item = Key>> {
        self.game.moves(state)
    }

    #[inline]
    fn play(&self, state: &Key, chosen: &Key) -> Searched<Key> {
        self.game.play(state, chosen)
    }

    fn search_subtree(
        &self,
        state: &Key,
        subtree: &Subtree,
        monitor: &mut Monitor,
    ) -> Option<Searched<Found<Key>>> {
        self.subtrees.search(&self.game, state, subtree, monitor)
    }
}

impl Readable for Referee<'_> {
    fn position_value(&self, state: &Key) -> Searched<Dynamic> {
        Ok(Dynamic::from(Position(Rc::new(self.position(state)?))))
    }

    fn evaluation(&self, callback: &Callback) -> Option<Box<Evaluation<'_, Key>>> {
        Some(self.evaluator(self.game.executor.estimate(callback, Passing::AsPosition)))
    }
}

impl Playable for Referee<'_> {
    fn move_value(&self, chosen: &Key) -> Dynamic {
        chosen.value(self.game.executor.script_call().types())
    }
}
