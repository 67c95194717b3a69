//! A position of any game, and the one step from there into code that is generic over games.

use std::rc::Rc;

use rhai::{Array, Dynamic};

use super::scripted::{Key, Referee, ScriptPosition};
use crate::domains::connect_four::{self, ConnectFour};
use crate::domains::mnk::{self, Mnk};
use crate::script::interface::{Call, index};
use crate::script::runtime::{Fallible, count, fail};
use crate::search::game::{Game, Player};
use crate::search::{Monitor, Searched};

#[derive(Clone, PartialEq)]
pub(crate) enum Position {
    Mnk(mnk::Position),
    ConnectFour(connect_four::Position),
    Script(Rc<ScriptPosition>),
}

/// What a game needs in order to meet scripts.
pub(super) trait Playable: Game {
    fn position_value(&self, position: &Self::Position) -> Searched<Position>;

    fn move_value(&self, chosen: &Self::Move) -> Dynamic;
}

impl Playable for Mnk {
    fn position_value(&self, position: &mnk::Position) -> Searched<Position> {
        Ok(Position::Mnk(*position))
    }

    fn move_value(&self, &cell: &usize) -> Dynamic {
        count(cell)
    }
}

impl Playable for ConnectFour {
    fn position_value(&self, position: &connect_four::Position) -> Searched<Position> {
        Ok(Position::ConnectFour(*position))
    }

    fn move_value(&self, &column: &usize) -> Dynamic {
        count(column)
    }
}

impl Playable for Referee<'_> {
    fn position_value(&self, state: &Key) -> Searched<Position> {
        Ok(Position::Script(Rc::new(self.position(state)?)))
    }

    fn move_value(&self, chosen: &Key) -> Dynamic {
        chosen.value()
    }
}

const INFALLIBLE: &str = "the rules of a built-in game cannot fail";

fn legal_moves<G: Playable>(game: &G, position: &G::Position) -> Array {
    let moves = game.moves(position).expect(INFALLIBLE);
    moves.map(|chosen| game.move_value(&chosen)).collect()
}

impl Position {
    pub(crate) fn turn(&self) -> Player {
        match self {
            Self::Mnk(position) => position.turn(),
            Self::ConnectFour(position) => position.turn(),
            Self::Script(position) => position.turn,
        }
    }

    /// `None` while the game goes on.
    pub(crate) fn outcome(&self) -> Option<f64> {
        match self {
            Self::Mnk(position) => Mnk.outcome(position).expect(INFALLIBLE),
            Self::ConnectFour(position) => ConnectFour.outcome(position).expect(INFALLIBLE),
            Self::Script(position) => position.outcome,
        }
    }

    pub(crate) fn winner(&self) -> Option<Player> {
        let decisive = self.outcome().filter(|&value| value != 0.0);
        decisive.map(|value| if value > 0.0 { Player::Max } else { Player::Min })
    }

    pub(crate) fn moves(&self) -> Array {
        match self {
            _ if self.outcome().is_some() => Array::new(),
            Self::Mnk(position) => legal_moves(&Mnk, position),
            Self::ConnectFour(position) => legal_moves(&ConnectFour, position),
            Self::Script(position) => position.moves.iter().map(Key::value).collect(),
        }
    }

    /// The rows and the columns, if the game has a board.
    pub(crate) fn size(&self) -> Option<[usize; 2]> {
        match self {
            Self::Mnk(position) => Some([position.shape()[0], position.shape()[1]]),
            Self::ConnectFour(_) => Some([connect_four::ROWS, connect_four::COLS]),
            Self::Script(_) => None,
        }
    }

    /// The number of cells; 0 without a board.
    pub(crate) fn len(&self) -> usize {
        self.size().map_or(0, |[rows, cols]| rows * cols)
    }

    /// `cell` must be below `len`.
    pub(crate) fn mark(&self, cell: usize) -> Option<Player> {
        match self {
            Self::Mnk(position) => position.mark(cell),
            Self::ConnectFour(position) => position.mark(cell),
            Self::Script(_) => None,
        }
    }

    /// The position after a move, or an error that says why it is not legal.
    pub(crate) fn play(&self, chosen: &Dynamic, call: &Call) -> Fallible<Self> {
        if self.outcome().is_some() {
            return fail("the game is over, so there is no move to make");
        }
        let number = |wanted: &str| chosen.as_int().or_else(|_| call.reject(wanted, chosen));
        match self {
            Self::Mnk(position) => {
                let cell = index("cell", number("a move is the number of a cell")?, self.len())?;
                if position.mark(cell).is_some() {
                    return fail(format!("cell {cell} is taken"));
                }
                Ok(Self::Mnk(Mnk.play(position, &cell).expect(INFALLIBLE)))
            }
            Self::ConnectFour(position) => match number("a move is the number of a column")? {
                column @ 1..=7 if position.mark(column as usize - 1).is_none() => {
                    let next = ConnectFour.play(position, &(column as usize));
                    Ok(Self::ConnectFour(next.expect(INFALLIBLE)))
                }
                column @ 1..=7 => fail(format!("column {column} is full")),
                column => fail(format!("there is no column {column}: the columns are 1 to 7")),
            },
            Self::Script(position) => {
                let key = Key::of(chosen, "a move", call)?;
                let Some(legal) = position.moves.iter().find(|&legal| *legal == key) else {
                    let [chosen, all] =
                        [chosen, &self.moves().into()].map(|v| call.types().mention(v));
                    return fail(format!("{chosen} is not a legal move: the moves are {all}"));
                };
                let referee = position.referee(call);
                let next = |_: &mut Monitor| {
                    referee.position_value(&referee.play(&position.state, legal)?)
                };
                Ok(call.to_the_end(next)?.0)
            }
        }
    }
}
