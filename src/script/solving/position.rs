//! A position of any game, as scripts hold it.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use rhai::{Array, Dynamic};
use serde_json::Value as Json;

use super::game::GameJob;
use super::results::Analysis;
use crate::script::interface::{Call, Key};
use crate::script::runtime::{Fallible, Types, fail};
use crate::search::game::{Player, by_lot};
use crate::search::{Rng, Searched, Supervisor};

#[derive(Clone)]
pub(crate) struct Position(pub(crate) Rc<dyn AnyPosition>);

/// How a game ended, from the first player's side, and its moves.
pub(crate) type Played = (f64, Vec<Key>);

/// Is given the game's seed. Like a `Task`, it gives up wherever it would need the evaluator.
pub(crate) type Match = Box<dyn FnOnce(u64, &dyn Supervisor) -> Searched<Played> + Send>;

/// What scripts can ask of a position. A built-in game gets this from `BuiltInGame`.
pub(crate) trait AnyPosition: Any {
    fn turn(&self) -> Player;

    /// `None` while the game goes on.
    fn outcome(&self) -> Option<f64>;

    /// The legal moves; none once the game is over.
    fn moves(&self) -> Array;

    /// Whether chance makes some of the game's moves.
    fn has_chance(&self) -> bool {
        false
    }

    /// The probability of each of the `moves`, if chance is to move.
    fn probabilities(&self) -> Vec<f64> {
        Vec::new()
    }

    /// The position after a move, or an error that says why it is not legal. The game is not over.
    fn after(&self, chosen: &Dynamic, call: &Call) -> Fallible<Position>;

    fn search(&self, job: &GameJob) -> Fallible<Analysis>;

    /// A game from this position that any thread can play, between two searches, of which the first
    /// moves first. `None` if that needs the script's thread.
    fn match_between(&self, _players: [&GameJob; 2]) -> Option<Match> {
        None
    }

    /// The same position with another player to move, if the game allows that.
    fn with_turn(&self, _mover: Player) -> Option<Position> {
        None
    }

    /// The rows and the columns, if the game has a board.
    fn size(&self) -> Option<[usize; 2]> {
        None
    }

    /// Whose mark is in a cell of the board.
    fn mark(&self, _cell: usize) -> Option<Player> {
        None
    }

    /// Whether marks are drawn as discs, and not as x and o.
    fn has_discs(&self) -> bool {
        false
    }

    /// Whether it is a `game_tree`, whose state is its nested arrays.
    fn is_tree(&self) -> bool {
        false
    }

    /// The state of a game written in script.
    fn state(&self) -> Dynamic {
        Dynamic::UNIT
    }

    fn is(&self, other: &dyn AnyPosition) -> bool;

    fn show(&self, types: &Types) -> String;

    /// What a game's own `show` makes of it, if the game has one.
    fn own_text(&self, _call: &Call) -> Fallible<Option<String>> {
        Ok(None)
    }

    fn brief(&self, types: &Types) -> String;

    fn to_json(&self, types: &Types) -> Fallible<Json>;

    /// For a person at the prompt: the position, and what they may type.
    fn with_choices(&self, call: &Call) -> Fallible<String>;

    /// What a person calls the player who is to move.
    fn mover(&self) -> String;

    /// The move that a person's answer names, or what they should have typed.
    fn read_move(&self, answer: &str, types: &Types) -> Result<Dynamic, String>;
}

impl Deref for Position {
    type Target = dyn AnyPosition;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Position {
    pub(crate) fn winner(&self) -> Option<Player> {
        let decisive = self.outcome().filter(|&value| value != 0.0);
        decisive.map(|value| if value > 0.0 { Player::Max } else { Player::Min })
    }

    /// The player to move; the first player if chance is to move.
    pub(crate) fn first_mover(&self) -> Player {
        if self.turn() == Player::Min { Player::Min } else { Player::Max }
    }

    /// The move of chance, whose turn it must be.
    pub(crate) fn roll(&self, rng: &mut Rng) -> Dynamic {
        by_lot(self.moves().into_iter().zip(self.probabilities()), rng)
    }

    /// The number of cells; 0 without a board.
    pub(crate) fn len(&self) -> usize {
        self.size().map_or(0, |[rows, cols]| rows * cols)
    }

    /// The position after a move, or an error that says why it is not legal.
    pub(crate) fn play(&self, chosen: &Dynamic, call: &Call) -> Fallible<Self> {
        if self.outcome().is_some() {
            return fail("the game is over, so there is no move to make");
        }
        self.after(chosen, call)
    }
}
