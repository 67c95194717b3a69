//! Plays a whole game between two searches on a worker's thread, with the rules as machine code.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Instant;

use super::executor::Executor;
use super::game::Rules;
use super::referee::Referee;
use crate::jit::{Passing, Runner};
use crate::script::interface::{GRACE_SECONDS, Key};
use crate::script::solving::{GameJob, GameSpec, Played, needs_script, rules_generator};
use crate::search::game::{Chances, Game, MAX_PLIES, Player, by_lot};
use crate::search::{Monitor, Progress, Searched, Supervisor};

/// A search of a game, with the rules and its evaluation function as machine code.
pub(super) struct PortablePlayer {
    spec: GameSpec,
    rules: Rules<Arc<Runner>>,
    evaluation: Option<Arc<Runner>>,
}

impl PortablePlayer {
    /// `None` if some function needs the evaluator.
    pub(super) fn new(referee: &Referee, start: &Key, job: &GameJob) -> Option<Self> {
        let function = job
            .evaluation
            .as_ref()
            .map(|callback| referee.game.executor.estimate(callback, Passing::AsPosition));
        let evaluate = function.clone().map(|function| referee.evaluator(function));
        referee.game.executor.compile_by(|steps| {
            let mut state = start.clone();
            for step in 0..steps {
                referee.turn(&state)?;
                if referee.outcome(&state)?.is_some() {
                    state = start.clone();
                }
                evaluate.as_ref().map(|evaluate| evaluate(&state)).transpose()?;
                let moves: Vec<Key> = match referee.turn(&state)? {
                    Player::Chance => {
                        referee.chances(&state)?.into_iter().map(|chance| chance.0).collect()
                    }
                    _ => referee.moves(&state)?.collect(),
                };
                state = referee.play(&state, &moves[step * step / 3 % moves.len()])?;
            }
            Ok(())
        });
        let evaluation = match function {
            Some(function) => Some(function.compiled()?),
            None => None,
        };
        Some(Self {
            spec: job.spec,
            rules: referee.game.rules.map(|function| function.compiled())?,
            evaluation,
        })
    }
}

/// Plays a whole game, with the very calls to the rules that a tournament makes on the script's thread.
pub(super) fn play_out(
    players: &[PortablePlayer; 2],
    (mut state, mut turn, mut chances): (Key, Player, Chances<Key>),
    seed: u64,
    supervisor: &dyn Supervisor,
) -> Searched<Played> {
    let (rng, clock) =
        (RefCell::new(rules_generator(seed)), MoveClock { supervisor, turn: Cell::new(None) });
    let (second, mut moves) =
        (if turn == Player::Min { Player::Max } else { Player::Min }, Vec::new());
    while moves.len() < MAX_PLIES as usize {
        let player = &players[usize::from(turn == second)];
        let referee = Referee::on_worker(Executor::on_worker(&clock, &rng), &player.rules);
        let evaluate = player
            .evaluation
            .as_ref()
            .map(|code| referee.evaluator(referee.game.executor.compiled_rule(code)));
        clock.turn.set(player.spec.limits.seconds.map(|seconds| (Instant::now(), seconds)));
        let chosen = if turn == Player::Chance {
            by_lot(chances, &mut rng.borrow_mut())
        } else {
            let monitor = &mut Monitor::new(player.spec.limits, supervisor);
            let decision =
                player.spec.search(&referee, &state, evaluate.as_deref(), &rng, monitor)?;
            decision.line.into_iter().next().ok_or_else(needs_script)?
        };
        state = referee.play(&state, &chosen)?;
        moves.push(chosen);
        let facts = referee.game.facts(&state)?;
        if let Some(outcome) = facts.outcome {
            return Ok((outcome, moves));
        }
        (turn, chances) = (facts.turn, facts.chances);
    }
    Err(needs_script())
}

/// Stops a compiled function that outlasts the time for a move.
struct MoveClock<'a> {
    supervisor: &'a dyn Supervisor,
    /// When the player's turn began, and its `max_seconds`.
    turn: Cell<Option<(Instant, f64)>>,
}

impl Supervisor for MoveClock<'_> {
    fn poll(&self, progress: Progress) -> Searched<()> {
        self.supervisor.poll(progress)
    }

    fn may_go_on(&self) -> bool {
        self.supervisor.may_go_on()
            && self
                .turn
                .get()
                .is_none_or(|(began, limit)| began.elapsed().as_secs_f64() < limit + GRACE_SECONDS)
    }

    fn has_room(&self, bytes: usize) -> bool {
        self.supervisor.has_room(bytes)
    }
}
