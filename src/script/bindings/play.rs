//! A person plays at the prompt.

use rhai::{Dynamic, EvalAltResult, FnPtr};

use super::games::{Analysis, checked_play};
use crate::domains::tictactoe::{CELLS, Position, TicTacToe, symbol};
use crate::script::interface::{Call, Callback, Registry, functions};
use crate::script::runtime::{Fallible, Value, context};
use crate::search::game::best_line;

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

/// The board, and beside it the numbers of its free cells.
fn with_numbers(position: Position, call: &Call) -> String {
    let number = |cell: usize| position.mark(cell).map_or(cell.to_string(), |_| " ".to_owned());
    let numbers: Vec<String> = (0..CELLS).map(number).collect();
    let board = position.show(call.types());
    let rows = board.lines().zip(numbers.chunks(3));
    rows.map(|(marks, free)| {
        format!("{marks}      {}", free.join(" ")).trim_end().to_owned() + "\n"
    })
    .collect()
}

/// `None` if the person gives up.
fn ask_move(position: Position, call: &Call) -> Option<Position> {
    let prompt = format!("your move as {} (q to stop): ", symbol(Some(position.turn())));
    loop {
        let answer = call.session.console.ask(&prompt)?;
        let complaint = match answer.trim().parse().map(|cell| checked_play(position, cell)) {
            Ok(Ok(next)) => return Some(next),
            Ok(Err(error)) => match *error {
                EvalAltResult::ErrorRuntime(why, _) => why.to_string(),
                other => other.to_string(),
            },
            Err(_) if ["q", "quit", "exit"].contains(&answer.trim()) => return None,
            Err(_) => "type the number of a free cell".to_owned(),
        };
        call.session.print(&complaint);
    }
}

fn reply(position: Position, opponent: Option<&Callback>, call: &Call) -> Fallible<i64> {
    let Some(opponent) = opponent else {
        return Ok(
            call.to_the_end(|monitor| best_line(&TicTacToe, &position, monitor))?.0[0] as i64
        );
    };
    let chosen = opponent.call(call.context, [Dynamic::from(position)])?;
    match chosen.read_lock::<Analysis>().and_then(|analysis| analysis.line.first().copied()) {
        Some(cell) => Ok(cell as i64),
        None => chosen.as_int().or_else(|_| call.reject("an opponent must return a move", &chosen)),
    }
}

functions!(
    /// You play the side to move, at the prompt. The opponent plays perfectly, unless it is given:
    /// an algorithm, or a function from a position to a move.
    /// ```
    /// play_against(tictactoe(), |pos| choice(pos.moves));
    /// ```
    fn play_against(call: &Call, position: Position, opponent: Option<FnPtr>) -> Fallible<()> {
        let opponent = opponent
            .map(|f| Callback::new(f, "an opponent", &[&["position"]], call))
            .transpose()?;
        let (person, mut position) = (position.turn(), position);
        while !position.is_over() {
            call.session.check()?;
            if position.turn() == person {
                call.session.print(&with_numbers(position, call));
                let Some(next) = ask_move(position, call) else {
                    call.session.print("The game was left unfinished.");
                    return Ok(());
                };
                position = next;
            } else {
                let chosen = reply(position, opponent.as_ref(), call)?;
                let mark = symbol(Some(position.turn()));
                position = checked_play(position, chosen)
                    .map_err(|error| context(error, "the opponent chose this move".to_owned()))?;
                call.session.print(&format!("{mark} plays {chosen}"));
            }
        }
        let verdict = position
            .winner()
            .map_or("A draw.", |w| if w == person { "You win." } else { "You lose." });
        call.session.print(&format!("{}\n{verdict}", position.show(call.types())));
        Ok(())
    }
);
