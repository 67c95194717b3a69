//! A game written in script.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult};

use super::definition::{Definition, Field, Rule};
use super::key::Key;
use crate::script::interface::Call;
use crate::script::runtime::{Fallible, fail, real_of};
use crate::search::game::{Game, Player};
use crate::search::{Searched, Stop};

const FIELDS: &[Field] = &[
    ("start", &[]),
    ("turn", &["state"]),
    ("moves", &["state"]),
    ("play", &["state", "move"]),
    ("outcome", &["state"]),
];

struct Rules {
    turn: Rule,
    moves: Rule,
    play: Rule,
    outcome: Rule,
}

/// A state with what the rules say of it, so that its properties can be read without a call.
#[derive(Clone)]
pub(crate) struct ScriptPosition {
    rules: Rc<Rules>,
    pub(crate) state: Key,
    pub(crate) turn: Player,
    pub(crate) outcome: Option<f64>,
    pub(crate) moves: Rc<[Key]>,
}

impl ScriptPosition {
    /// The start of a game.
    pub(crate) fn new(definition: &Dynamic, call: &Call) -> Fallible<Self> {
        let definition = Definition::new(definition, FIELDS, call)?;
        let start = definition.start()?;
        let rules = Rc::new(Rules {
            turn: definition.required_rule("turn")?,
            moves: definition.required_rule("moves")?,
            play: definition.required_rule("play")?,
            outcome: definition.required_rule("outcome")?,
        });
        Ok(call.to_the_end(|_| Referee { rules: &rules, call }.position(&start))?.0)
    }

    pub(crate) fn referee<'a>(&'a self, call: &'a Call<'a>) -> Referee<'a> {
        Referee { rules: &self.rules, call }
    }
}

impl PartialEq for ScriptPosition {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.rules, &other.rules) && self.state == other.state
    }
}

/// The rules, joined with a call through which they can be run.
pub(crate) struct Referee<'a> {
    rules: &'a Rc<Rules>,
    call: &'a Call<'a>,
}

impl Referee<'_> {
    pub(crate) fn position(&self, state: &Key) -> Searched<ScriptPosition> {
        let outcome = self.outcome(state)?;
        Ok(ScriptPosition {
            rules: Rc::clone(self.rules),
            state: state.clone(),
            turn: self.turn(state)?,
            outcome,
            moves: if outcome.is_some() { Rc::default() } else { self.moves(state)?.collect() },
        })
    }
}

impl Game for Referee<'_> {
    type Position = Key;
    type Move = Key;

    const WINS_ARE_EQUAL: bool = false;

    fn turn(&self, state: &Key) -> Searched<Player> {
        self.rules.turn.ask([state], self.call, |answer| match real_of(&answer.value) {
            Some(1.0) => Ok(Player::Max),
            Some(-1.0) => Ok(Player::Min),
            _ => answer.reject("1 for the first player or -1 for the second"),
        })
    }

    fn outcome(&self, state: &Key) -> Searched<Option<f64>> {
        self.rules.outcome.ask([state], self.call, |answer| match real_of(&answer.value) {
            Some(value) if value.is_finite() => Ok(Some(value)),
            _ if answer.value.is_unit() => Ok(None),
            _ => answer.reject("a number, or () while the game goes on"),
        })
    }

    fn moves(&self, state: &Key) -> Searched<impl Iterator<Item = Key>> {
        self.rules.moves.ask([state], self.call, |answer| {
            let moves = answer.items("moves", |item| Key::of(item, "a move", self.call))?;
            if moves.is_empty() {
                return fail(
                    "there is no move, yet `outcome` says that the game goes on\n\
                     give this state an outcome, or a move that passes the turn",
                );
            }
            Ok(moves.into_iter())
        })
    }

    fn play(&self, state: &Key, chosen: &Key) -> Searched<Key> {
        // A search goes one call deeper for each move, and these games may be of any length.
        let room = self.call.session.check_stack();
        room.map_err(|halt| Stop::Abort(Box::<EvalAltResult>::from(halt)))?;
        self.rules.play.ask([state, chosen], self.call, |answer| answer.state())
    }
}
