//! One search of a game, from its settings to its result.

use rand::SeedableRng;
use rhai::Dynamic;

use super::evaluation::{Readable, evaluation};
use super::results::{Analysis, watched};
use crate::script::interface::{Call, Callback, Origin};
use crate::script::runtime::{Fallible, fail};
use crate::search::game::{self, Decision, Lookahead, MAX_PLIES};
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

/// A game whose positions and moves scripts can see.
pub(crate) trait Playable: Readable {
    fn move_value(&self, chosen: &Self::Move) -> Dynamic;
}

impl GameJob<'_> {
    pub(crate) fn search<G: Playable>(
        &self,
        game: &G,
        position: &G::Position,
    ) -> Fallible<Analysis> {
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

    /// Runs any search of a game under this job's limits, and makes its result.
    pub(crate) fn analyse<G: Playable>(
        &self,
        game: &G,
        search: impl FnOnce(&mut Monitor) -> Searched<Decision<G::Move>>,
    ) -> Fallible<Analysis> {
        let mut recorder = None;
        let (ended, monitor) = self.call.monitored(self.limits, |monitor| {
            recorder =
                self.trace.then(|| watched(TreeRecorder::<G::Position, G::Move>::new(), monitor));
            search(monitor)
        })?;
        let Decision { value, exact, line, depth } = ended.or_else(|stop| match stop {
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
            nodes_vary: matches!(self.method, GameMethod::Solve),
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
