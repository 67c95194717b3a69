//! A person plays at the prompt.

use std::f64::consts::SQRT_2;

use rand::RngExt;
use rhai::{Dynamic, EvalAltResult, FnPtr};

use super::player::Contestant;
use super::positions::rows_of;
use crate::domains::mnk::symbol;
use crate::script::interface::{Call, Registry, functions};
use crate::script::runtime::{Fallible, Value};
use crate::script::solving::{GameJob, GameMethod, Position};
use crate::search::Limits;
use crate::search::game::{Lookahead, Player};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// The position, and what the person may type.
fn with_choices(position: &Position, call: &Call) -> String {
    let shown = position.show(call.types());
    match position {
        Position::Mnk(board) => {
            let (cols, width) = (board.shape()[1], (position.len() - 1).to_string().len());
            let number =
                |cell: usize| position.mark(cell).map_or(cell.to_string(), |_| String::new());
            let numbers: Vec<String> =
                (0..position.len()).map(|cell| format!("{:>width$}", number(cell))).collect();
            let rows = rows_of(position, " ").into_iter().zip(numbers.chunks(cols));
            rows.map(|(marks, free)| {
                format!("{marks}      {}", free.join(" ")).trim_end().to_owned() + "\n"
            })
            .collect()
        }
        Position::ConnectFour(_) => format!("{shown}\n1 2 3 4 5 6 7\n"),
        Position::Script(_) => {
            let moves: Vec<String> =
                position.moves().iter().map(|m| call.types().show(m)).collect();
            format!("{shown}\nmoves: {}\n", moves.join(", "))
        }
    }
}

fn mover(position: &Position) -> String {
    match (position, position.turn()) {
        (Position::Script(_), Player::Max) => "the first player".to_owned(),
        (Position::Script(_), Player::Min) => "the second player".to_owned(),
        (_, turn) => symbol(Some(turn)).into(),
    }
}

/// The move that a person's answer names, or what they should have typed.
fn read_move(answer: &str, position: &Position, call: &Call) -> Result<Dynamic, &'static str> {
    match position {
        Position::Mnk(_) => {
            answer.parse().map(Dynamic::from_int).or(Err("type the number of a free cell"))
        }
        Position::ConnectFour(_) => {
            answer.parse().map(Dynamic::from_int).or(Err("type the number of a column"))
        }
        Position::Script(_) => {
            let bare = |text: &str| text.replace([' ', '"', '\'', '[', ']', ','], "");
            let moves = position.moves();
            let text = |chosen: &Dynamic| call.types().show(chosen);
            let exact = moves.iter().find(|chosen| text(chosen) == answer);
            let alike: Vec<&Dynamic> =
                moves.iter().filter(|chosen| bare(&text(chosen)) == bare(answer)).collect();
            let only = (alike.len() == 1).then(|| alike[0]);
            exact.or(only).cloned().ok_or("type one of the moves as it is shown")
        }
    }
}

/// The position after the person's move; `None` if they give up.
fn ask_move(position: &Position, call: &Call) -> Fallible<Option<Position>> {
    let prompt = format!("your move as {} (q to stop): ", mover(position));
    while let Some(answer) = call.session.console.ask(&prompt) {
        let complaint =
            match read_move(answer.trim(), position, call).map(|m| position.play(&m, call)) {
                Ok(Ok(next)) => return Ok(Some(next)),
                Ok(Err(error)) => match *error {
                    EvalAltResult::ErrorRuntime(why, _) => why.to_string(),
                    // A fault in the game's own rules, which no other answer would mend.
                    _ => return Err(error),
                },
                Err(_) if ["q", "quit", "exit"].contains(&answer.trim()) => break,
                Err(advice) => advice.to_owned(),
            };
        call.session.print(&complaint);
    }
    Ok(None)
}

/// A perfect move if one can be found in a second, and else the pick of a second's playouts.
fn own_move(position: &Position, call: &Call) -> Fallible<Dynamic> {
    let limits = Limits { seconds: Some(1.0), ..Limits::default() };
    let lookahead = Lookahead { deepening: true, table: true, ..Lookahead::default() };
    let method = GameMethod::AlphaBeta { evaluation: None, lookahead };
    let looked = GameJob { call, method, limits, trace: false }.run(position)?;
    if looked.exact || looked.value != 0.0 {
        return Ok(looked.best_move());
    }
    let seed = call.session.rng.borrow_mut().random();
    let method = GameMethod::Mcts { playouts: u64::MAX, exploration: SQRT_2, seed };
    Ok(GameJob { call, method, limits, trace: false }.run(position)?.best_move())
}

functions!(
    /// You play the side to move, at the prompt, in any game. The opponent is an algorithm, or a
    /// function from a position to a move. Without one it plays perfectly where it can see to the end
    /// in a second, and else by `mcts`.
    /// ```
    /// play_against(tictactoe(), |pos| choice(pos.moves));
    /// ```
    fn play_against(call: &Call, position: Position, opponent: Option<FnPtr>) -> Fallible<()> {
        let opponent = opponent.map(|f| Contestant::new(f, "an opponent", call)).transpose()?;
        let (person, mut position) = (position.turn(), position);
        while position.outcome().is_none() {
            call.session.check()?;
            if position.turn() == person {
                call.session.print(&with_choices(&position, call));
                let Some(next) = ask_move(&position, call)? else {
                    call.session.print("The game was left unfinished.");
                    return Ok(());
                };
                position = next;
                continue;
            }
            let (chosen, next) = match &opponent {
                Some(opponent) => opponent.play(&position, call)?,
                None => {
                    let chosen = own_move(&position, call)?;
                    (chosen.clone(), position.play(&chosen, call)?)
                }
            };
            call.session.print(&format!(
                "{} plays {}",
                mover(&position),
                call.types().show(&chosen)
            ));
            position = next;
        }
        let verdict = position
            .winner()
            .map_or("A draw.", |w| if w == person { "You win." } else { "You lose." });
        call.session.print(&format!("{}\n{verdict}", position.show(call.types())));
        Ok(())
    }
);
