//! One search of a game, from its settings to its result.

use std::cell::RefCell;
use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rhai::{Dynamic, FnPtr};

use super::evaluation::{Readable, evaluation};
use super::results::{Analysis, Pruned, watched};
use super::spec::limits;
use crate::script::interface::{Call, Callback, Options, Origin, option};
use crate::script::runtime::{Fallible, fail};
use crate::search::game::{self, Decision, Evaluation, Game, Lookahead, MAX_PLIES};
use crate::search::trace::{TreeRecorder, Visit};
use crate::search::{Limit, Limits, Monitor, Rng, Searched, Stop};

/// What a script function names in its `#[method(...)]`.
#[derive(Clone, Copy)]
pub(crate) enum GameAlgorithm {
    Minimax,
    Expectimax,
    AlphaBeta,
    Mcts,
    Solve,
}

#[derive(Clone, Copy)]
pub(crate) enum GameMethod {
    /// Each with its depth, if it has one.
    Minimax(Option<u32>),
    Expectimax(Option<u32>),
    AlphaBeta(Lookahead),
    /// Without a seed, it draws one when it begins.
    Mcts {
        playouts: u64,
        exploration: f64,
        seed: Option<u64>,
    },
    Solve,
}

impl GameMethod {
    pub(crate) fn handles_chance(self) -> bool {
        matches!(self, Self::Expectimax(_) | Self::Mcts { .. })
    }
}

/// The search of a game as plain data, which any thread can use.
#[derive(Clone, Copy)]
pub(crate) struct GameSpec {
    pub(crate) method: GameMethod,
    pub(crate) limits: Limits,
}

pub(crate) struct GameJob<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) spec: GameSpec,
    pub(crate) evaluation: Option<Callback>,
    pub(crate) trace: bool,
}

impl GameSpec {
    /// Runs the algorithm. A seed is drawn from `rng` if one is needed.
    pub(crate) fn search<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        evaluation: Option<&Evaluation<G::Position>>,
        rng: &RefCell<Rng>,
        monitor: &mut Monitor,
    ) -> Searched<Decision<G::Move>> {
        match self.method {
            GameMethod::Minimax(None) => game::minimax(game, position, monitor),
            GameMethod::Minimax(depth) | GameMethod::Expectimax(depth) => {
                game::expectimax(game, position, evaluation, depth, monitor)
            }
            GameMethod::AlphaBeta(lookahead) => {
                game::alpha_beta(game, position, evaluation, lookahead, monitor)
            }
            GameMethod::Mcts { playouts, exploration, seed } => {
                let own =
                    &mut Rng::seed_from_u64(seed.unwrap_or_else(|| rng.borrow_mut().random()));
                game::mcts(game, position, playouts, exploration, own, monitor)
            }
            GameMethod::Solve => game::alpha_beta(
                game,
                position,
                None,
                Lookahead { table: true, ordering: true, ..Lookahead::default() },
                monitor,
            ),
        }
    }
}

/// A game whose positions and moves scripts can see.
pub(crate) trait Playable: Readable {
    fn move_value(&self, chosen: &Self::Move) -> Dynamic;
}

impl<'a> GameJob<'a> {
    /// A search with no evaluation and no trace.
    pub(crate) fn plain(call: &'a Call<'a>, method: GameMethod, limits: Limits) -> Self {
        Self { call, spec: GameSpec { method, limits }, evaluation: None, trace: false }
    }

    /// The algorithm is the one that the script function names in its `#[method(...)]`.
    pub(crate) fn new(evaluation: Option<FnPtr>, options: &Options<'a>) -> Fallible<Self> {
        let (call, limits) = (options.call, limits(options)?);
        let depth = options
            .get_at_least(&option::depth, 1)?
            .map(|depth| depth.try_into().unwrap_or(u32::MAX));
        let method = match options.method().expect("a search names its method") {
            GameAlgorithm::Minimax => GameMethod::Minimax(depth),
            GameAlgorithm::Expectimax => GameMethod::Expectimax(depth),
            GameAlgorithm::Solve => GameMethod::Solve,
            GameAlgorithm::AlphaBeta => GameMethod::AlphaBeta(Lookahead {
                depth,
                strict: !options.get(&option::prune_equal)?,
                deepening: limits.seconds.is_some() || limits.nodes.is_some(),
                table: options.get(&option::table)?,
                ordering: options.get(&option::ordering)?,
            }),
            GameAlgorithm::Mcts => GameMethod::Mcts {
                playouts: options
                    .get(&option::playouts)?
                    .unwrap_or(limits.seconds.map_or(1000, |_| u64::MAX)),
                exploration: options.get(&option::exploration)?,
                seed: options.get(&option::seed)?.map(|seed| seed as u64),
            },
        };
        let callback = |function| Callback::new(function, "an evaluation", &[&["position"]], call);
        let evaluation = evaluation.map(callback).transpose()?;
        if evaluation.is_some()
            && matches!(
                method,
                GameMethod::AlphaBeta(Lookahead { depth: None, deepening: false, .. })
            )
        {
            call.note("without `depth` or `max_seconds`, alpha_beta plays every game to its end and never calls the evaluation");
        }
        if evaluation.is_some()
            && matches!(method, GameMethod::Minimax(None) | GameMethod::Expectimax(None))
        {
            call.note(&format!(
                "without `depth`, {} plays every game to its end and never calls the evaluation",
                call.name
            ));
        }
        Ok(Self {
            evaluation,
            trace: options.get(&option::trace)?,
            ..Self::plain(call, method, limits)
        })
    }

    pub(crate) fn search<G: Playable>(
        &self,
        game: &G,
        position: &G::Position,
    ) -> Fallible<Analysis> {
        let name = self.call.name;
        if game.has_chance() && !self.spec.method.handles_chance() {
            return fail(format!(
                "{name} cannot search a game of chance\nuse `expectimax` or `mcts`"
            ));
        }
        if !game.has_chance() && matches!(self.spec.method, GameMethod::Expectimax(_)) {
            self.call
                .note("chance makes no move in this game, so expectimax gives what minimax does");
        }
        self.analyse(game, |monitor| {
            let evaluate = self
                .evaluation
                .as_ref()
                .map(|callback| evaluation(game, position, callback, self.call))
                .transpose()?;
            self.spec.search(game, position, evaluate.as_deref(), &self.call.session.rng, monitor)
        })
    }

    /// Runs any search of a game under this job's limits, and makes its result.
    pub(crate) fn analyse<G: Playable>(
        &self,
        game: &G,
        search: impl FnOnce(&mut Monitor) -> Searched<Decision<G::Move>>,
    ) -> Fallible<Analysis> {
        let mut recorder = None;
        let (ended, monitor) = self.call.monitored(self.spec.limits, |monitor| {
            recorder =
                self.trace.then(|| watched(TreeRecorder::<G::Position, G::Move>::new(), monitor));
            search(monitor)
        })?;
        let Decision { value, exact, line, depth } = ended.or_else(|stop| match stop {
            Stop::Limit(Limit::Steps(_)) => endless(game.has_chance()),
            Stop::Limit(Limit::Memory) => {
                fail(format!("{} neared the memory limit", self.call.name))
            }
            stop => fail(format!("{} could not finish. {stop}", self.call.name)),
        })?;
        let compiled = !self.call.callbacks.were_interpreted(self.call.session);
        let origin = Origin::of(self.call, None);
        let values = |line: &Vec<G::Move>| -> Dynamic {
            line.iter().map(|chosen| game.move_value(chosen)).collect()
        };
        let pruned = match (self.spec.method, &recorder) {
            (GameMethod::AlphaBeta(_), None) => Pruned::NotRecorded,
            (GameMethod::AlphaBeta(_), Some(recorder)) => {
                recorder.borrow().pruned.as_ref().map_or(Pruned::TooMany, |lines| {
                    Pruned::Lines(lines.iter().map(values).collect())
                })
            }
            (GameMethod::Minimax(_) | GameMethod::Expectimax(_), _) => Pruned::Lines(Rc::new([])),
            (GameMethod::Mcts { .. } | GameMethod::Solve, _) => Pruned::Undefined,
        };
        let visited = |Visit { position, by, depth, value, truth, window, is_searched }| {
            let (position, by) =
                (game.position_value(&position)?, by.map(|by| game.move_value(&by)));
            Ok(Visit { position, by, depth, value, truth, window, is_searched })
        };
        let tree = recorder.map(|recorder| {
            let visits = std::mem::take(&mut recorder.borrow_mut().finished);
            self.call.to_the_end(|_| visits.into_iter().map(visited).collect()).map(|done| done.0)
        });
        Ok(Analysis {
            origin,
            tree: tree.transpose()?,
            pruned,
            awaits_chance: false,
            algorithm: self.call.name.to_owned(),
            value,
            exact,
            score: None,
            line: line.iter().map(|chosen| game.move_value(chosen)).collect(),
            depth,
            nodes: monitor.counts.generated + 1,
            nodes_vary: matches!(self.spec.method, GameMethod::Solve),
            compiled,
            seconds: monitor.elapsed().as_secs_f64(),
        })
    }
}

pub(crate) fn endless<T>(has_chance: bool) -> Fallible<T> {
    let search = if has_chance { "expectimax" } else { "alpha_beta" };
    fail(format!(
        "the game went on for {MAX_PLIES} moves without an end\n\
         make `outcome` end every game, or search with {search} and a `depth`"
    ))
}
