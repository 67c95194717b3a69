//! What scripts can do with a position of a game written in script.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use rhai::{Array, Dynamic};
use serde_json::{Value as Json, json};

use super::definition::{Definition, Field};
use super::game::Rules;
use super::portable_game::{PortablePlayer, play_out};
use super::referee::{Referee, ScriptPosition};
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, Types, fail};
use crate::script::solving::{Analysis, AnyPosition, GameJob, Match, Position};
use crate::search::game::{Game, Player};

const FIELDS: &[Field] = &[
    ("start", &[]),
    ("turn", &["state"]),
    ("moves", &["state"]),
    ("play", &["state", "move"]),
    ("outcome", &["state"]),
    ("chances", &["state"]),
    ("scored", &[]),
    ("show", &["state"]),
];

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
            chances: definition.rule("chances")?,
            show: definition.rule("show")?,
            is_scored: definition.get("scored").map_or(Ok(false), |given| {
                given.as_bool().or_else(|_| call.reject("`scored` must be true or false", given))
            })?,
        });
        Ok(call.to_the_end(|_| Referee::new(&rules, call).position(&start))?.0)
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
        self.moves.clone()
    }

    fn has_chance(&self) -> bool {
        self.rules.chances.is_some()
    }

    fn probabilities(&self) -> Vec<f64> {
        self.chances.iter().map(|chance| chance.1).collect()
    }

    fn after(&self, chosen: &Dynamic, call: &Call) -> Fallible<Position> {
        let key = Key::of(chosen, "a move", call)?;
        let mut legal = self.moves.iter().filter_map(|legal| Key::of(legal, "a move", call).ok());
        let Some(legal) = legal.find(|legal| *legal == key) else {
            let [chosen, all] = [chosen, &self.moves().into()].map(|v| call.types().mention(v));
            return fail(format!("{chosen} is not a legal move: the moves are {all}"));
        };
        let referee = Referee::new(&self.rules, call);
        let (next, _) =
            call.to_the_end(|_| referee.position(&referee.play(&self.state, &legal)?))?;
        Ok(Position(Rc::new(next)))
    }

    fn search(&self, job: &GameJob) -> Fallible<Analysis> {
        let referee = Referee::new(&self.rules, job.call);
        let analysis = job.search(&referee, &self.state)?;
        let [outcome, estimate] = referee.largest.each_ref().map(Cell::get);
        if self.has_chance() && !self.rules.is_scored && 0.0 < outcome && outcome < estimate {
            job.call.note(
                "the evaluation gave a larger number than any outcome, so the search may prefer a guess to a win: \
                 scale it down, or give the game `scored: true` if that is meant");
        }
        Ok(Analysis { awaits_chance: !self.chances.is_empty(), ..analysis })
    }

    fn match_between(&self, players: [&GameJob; 2]) -> Option<Match> {
        if self.has_chance() && !players.iter().all(|job| job.spec.method.handles_chance()) {
            return None;
        }
        let [first, second] = players
            .map(|job| PortablePlayer::new(&Referee::new(&self.rules, job.call), &self.state, job));
        let (players, state, turn) = ([first?, second?], self.state.clone(), self.turn);
        let chances = self.chances.clone();
        Some(Box::new(move |seed, supervisor| {
            play_out(&players, (state, turn, chances), seed, supervisor)
        }))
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

    fn own_text(&self, call: &Call) -> Fallible<Option<String>> {
        self.rules.show.as_ref().map(|rule| rule.as_show().text(&self.value, call)).transpose()
    }

    fn brief(&self, types: &Types) -> String {
        format!("game at {}", types.mention(&self.value))
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        Ok(json!({ "state": types.to_json(&self.value)? }))
    }

    fn with_choices(&self, call: &Call) -> Fallible<String> {
        let types = call.types();
        let moves: Vec<String> = self.moves.iter().map(|chosen| types.show(chosen)).collect();
        let text = self.own_text(call)?.unwrap_or_else(|| self.show(types));
        Ok(format!("{text}\nmoves: {}\n", moves.join(", ")))
    }

    fn mover(&self) -> String {
        match self.turn {
            Player::Max => "the first player",
            Player::Min => "the second player",
            Player::Chance => "chance",
        }
        .to_owned()
    }

    fn read_move(&self, answer: &str, types: &Types) -> Result<Dynamic, String> {
        let bare = |text: &str| text.replace([' ', '"', '\'', '[', ']', ','], "");
        let exact = self.moves.iter().find(|chosen| types.show(chosen) == answer);
        let alike: Vec<&Dynamic> =
            self.moves.iter().filter(|chosen| bare(&types.show(chosen)) == bare(answer)).collect();
        let only = (alike.len() == 1).then(|| alike[0]);
        exact.or(only).cloned().ok_or_else(|| "type one of the moves as it is shown".to_owned())
    }
}
