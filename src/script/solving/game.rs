//! One search of a game, from its settings to its result.

use std::cell::RefCell;

use rand::SeedableRng;

use super::analysis::Analysis;
use super::evaluation::evaluation;
use super::position::{Playable, Position};
use super::trace::watched;
use crate::domains::connect_four::{self, ConnectFour, Solver};
use crate::domains::mnk::Mnk;
use crate::script::interface::{Call, Callback, Origin};
use crate::script::runtime::{Fallible, fail};
use crate::search::game::{self, Lookahead, MAX_PLIES, Verdict};
use crate::search::trace::{TreeRecorder, Visit};
use crate::search::{Limit, Limits, Monitor, Rng, Searched, Stop};

pub(crate) enum GameMethod {
    Minimax,
    AlphaBeta { evaluation: Option<Callback>, lookahead: Lookahead },
    Mcts { playouts: u64, exploration: f64, seed: u64 },
    Solve,
}

pub(crate) struct GameJob<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) method: GameMethod,
    pub(crate) limits: Limits,
    pub(crate) trace: bool,
}

/// Large enough for the empty board, and small enough to stay mostly in a processor's cache.
const SOLVER_BYTES: usize = 16 << 20;

thread_local! {
    /// Kept between calls, since the positions of one game share most of their work.
    static SOLVER: RefCell<Option<Solver>> = const { RefCell::new(None) };
}

impl GameJob<'_> {
    pub(crate) fn run(&self, position: &Position) -> Fallible<Analysis> {
        match position {
            Position::ConnectFour(position) if matches!(self.method, GameMethod::Solve) => {
                self.solve_connect_four(*position)
            }
            Position::ConnectFour(position) => self.search(&ConnectFour, position),
            Position::Mnk(position) => self.search(&Mnk, position),
            Position::Script(position) => {
                self.search(&position.referee(self.call), &position.state)
            }
        }
    }

    fn search<G: Playable>(&self, game: &G, position: &G::Position) -> Fallible<Analysis> {
        self.analyse(game, |monitor| match &self.method {
            GameMethod::Minimax => game::minimax(game, position, monitor),
            GameMethod::AlphaBeta { evaluation: callback, lookahead } => {
                let ready = |callback| evaluation(game, position, callback, self.call);
                let evaluate = callback.as_ref().map(ready).transpose()?;
                game::alpha_beta(game, position, evaluate.as_deref(), *lookahead, monitor)
            }
            &GameMethod::Mcts { playouts, exploration, seed } => game::mcts(
                game,
                position,
                playouts,
                exploration,
                &mut Rng::seed_from_u64(seed),
                monitor,
            ),
            GameMethod::Solve => {
                let lookahead = Lookahead { table: true, ordering: true, ..Lookahead::default() };
                game::alpha_beta(game, position, None, lookahead, monitor)
            }
        })
    }

    fn solve_connect_four(&self, position: connect_four::Position) -> Fallible<Analysis> {
        let mut score = 0;
        let analysis = self.analyse(&ConnectFour, |monitor| {
            let line;
            (score, line) = SOLVER.with_borrow_mut(|kept| match kept {
                Some(solver) => solver.solve(position, monitor),
                None if monitor.reserve(2 * SOLVER_BYTES).is_ok() => {
                    kept.insert(Solver::new(SOLVER_BYTES)).solve(position, monitor)
                }
                None => Solver::new(SOLVER_BYTES / 64).solve(position, monitor),
            })?;
            let value = (score.signum() * i32::from(position.turn().sign())).into();
            Ok(Verdict { value, exact: true, line, depth: None })
        })?;
        Ok(Analysis { score: Some(score), ..analysis })
    }

    fn analyse<G: Playable>(
        &self,
        game: &G,
        search: impl FnOnce(&mut Monitor) -> Searched<Verdict<G::Move>>,
    ) -> Fallible<Analysis> {
        let mut recorder = None;
        let (ended, monitor) = self.call.monitored(self.limits, |monitor| {
            recorder =
                self.trace.then(|| watched(TreeRecorder::<G::Position, G::Move>::new(), monitor));
            search(monitor)
        })?;
        let Verdict { value, exact, line, depth } = ended.or_else(|stop| match stop {
            Stop::Limit(Limit::Steps(_)) => endless(),
            Stop::Limit(Limit::Memory) => {
                fail(format!("{} neared the memory limit", self.call.name))
            }
            stop => fail(format!("{} could not finish. {stop}", self.call.name)),
        })?;
        let origin = Origin::of(self.call, None);
        let visited = |Visit { position, by, depth, value, truth, is_searched }| {
            let (position, by) =
                (game.position_value(&position)?, by.map(|by| game.move_value(&by)));
            Ok(Visit { position, by, depth, value, truth, is_searched })
        };
        let tree = recorder.map(|recorder| {
            let visits = std::mem::take(&mut recorder.borrow_mut().finished);
            self.call.to_the_end(|_| visits.into_iter().map(visited).collect()).map(|done| done.0)
        });
        Ok(Analysis {
            origin,
            tree: tree.transpose()?,
            algorithm: self.call.name.to_owned(),
            value,
            exact,
            score: None,
            line: line.iter().map(|chosen| game.move_value(chosen)).collect(),
            depth,
            nodes: monitor.counts.generated + 1,
            seconds: monitor.elapsed().as_secs_f64(),
        })
    }
}

pub(crate) fn endless<T>() -> Fallible<T> {
    fail(format!(
        "the game went on for {MAX_PLIES} moves without an end\n\
         make `outcome` end every game, or search with alpha_beta and a `depth`"
    ))
}
