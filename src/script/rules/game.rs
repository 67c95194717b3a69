//! A game written in script.

use std::any::Any;
use std::rc::Rc;

use rhai::{Array, Dynamic, EvalAltResult};
use serde_json::{Value as Json, json};

use super::definition::{Definition, Field, Rule};
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, Types, fail, real_of};
use crate::script::solving::{Analysis, AnyPosition, GameJob, Playable, Position, Readable};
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
    state: Key,
    /// The state as a script value.
    value: Dynamic,
    turn: Player,
    outcome: Option<f64>,
    moves: Vec<(Key, Dynamic)>,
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

    fn referee<'a>(&'a self, call: &'a Call<'a>) -> Referee<'a> {
        Referee { rules: &self.rules, call }
    }
}

impl AnyPosition for ScriptPosition {
    fn turn(&self) -> Player {
        self.turn
    }

    fn outcome(&self) -> Option<f64> {
        self.outcome
    }

    fn moves(&self) -> Array {
        self.moves.iter().map(|(_, value)| value.clone()).collect()
    }

    fn after(&self, chosen: &Dynamic, call: &Call) -> Fallible<Position> {
        let key = Key::of(chosen, "a move", call)?;
        let Some((legal, _)) = self.moves.iter().find(|legal| legal.0 == key) else {
            let [chosen, all] = [chosen, &self.moves().into()].map(|v| call.types().mention(v));
            return fail(format!("{chosen} is not a legal move: the moves are {all}"));
        };
        let referee = self.referee(call);
        let (next, _) =
            call.to_the_end(|_| referee.position(&referee.play(&self.state, legal)?))?;
        Ok(Position(Rc::new(next)))
    }

    fn search(&self, job: &GameJob) -> Fallible<Analysis> {
        job.search(&self.referee(job.call), &self.state)
    }

    fn state(&self) -> Dynamic {
        self.value.clone()
    }

    fn is(&self, other: &dyn AnyPosition) -> bool {
        let other = (other as &dyn Any).downcast_ref::<Self>();
        other
            .is_some_and(|other| Rc::ptr_eq(&self.rules, &other.rules) && self.state == other.state)
    }

    fn show(&self, types: &Types) -> String {
        types.show(&self.value)
    }

    fn brief(&self, types: &Types) -> String {
        format!("game at {}", types.mention(&self.value))
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        Ok(json!({ "state": types.to_json(&self.value)? }))
    }

    fn with_choices(&self, types: &Types) -> String {
        let moves: Vec<String> = self.moves().iter().map(|chosen| types.show(chosen)).collect();
        format!("{}\nmoves: {}\n", self.show(types), moves.join(", "))
    }

    fn mover(&self) -> String {
        if self.turn == Player::Max { "the first player" } else { "the second player" }.to_owned()
    }

    fn read_move(&self, answer: &str, types: &Types) -> Result<Dynamic, String> {
        let bare = |text: &str| text.replace([' ', '"', '\'', '[', ']', ','], "");
        let moves = self.moves();
        let exact = moves.iter().find(|chosen| types.show(chosen) == answer);
        let alike: Vec<&Dynamic> =
            moves.iter().filter(|chosen| bare(&types.show(chosen)) == bare(answer)).collect();
        let only = (alike.len() == 1).then(|| alike[0]);
        exact.or(only).cloned().ok_or_else(|| "type one of the moves as it is shown".to_owned())
    }
}

impl Readable for Referee<'_> {
    fn position_value(&self, state: &Key) -> Searched<Dynamic> {
        Ok(Dynamic::from(Position(Rc::new(self.position(state)?))))
    }
}

impl Playable for Referee<'_> {
    fn move_value(&self, chosen: &Key) -> Dynamic {
        chosen.value(self.call.types())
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
            value: state.value(self.call.types()),
            turn: self.turn(state)?,
            outcome,
            moves: if outcome.is_some() {
                Vec::new()
            } else {
                self.moves(state)?
                    .map(|chosen| (chosen.clone(), self.move_value(&chosen)))
                    .collect()
            },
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
