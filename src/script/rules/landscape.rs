//! A landscape written in script, as the searches see it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rhai::Dynamic;

use super::definition::{Answer, placed};
use super::delta::{DeltaCheck, SmallMove, Trusted, agrees, first_wrong};
use super::executor::{Executor, key_of};
use super::function::Function;
use super::tuned::DrawnMoves;
use crate::jit::{Output, Packer};
use crate::script::interface::{Key, abort};
use crate::script::runtime::{INF, fail, number, real_of};
use crate::script::solving::needs_script;
use crate::search::local::Landscape;
use crate::search::{Rng, Searched};

/// How many neighbours of a goal are tried in search of a lower value.
const NEIGHBORS_TRIED: usize = 50;

/// Drawing a move and weighing it in one step needs both rules compiled. After this many failures in
/// a row that is no longer tried. The number exceeds the calls that are interpreted before compiling.
const MAX_MISSES: u32 = 2000;

/// The rules are of the type `F`: as they were defined, as they run, or as machine code. There is at
/// least one of `neighbors`, `random_neighbor` and `by_moves`.
pub(super) struct Rules<F> {
    pub(super) start: Key,
    /// Whether `value` is the user's `score`.
    pub(super) is_maximised: bool,
    pub(super) value: F,
    pub(super) neighbors: Option<F>,
    pub(super) random_neighbor: Option<F>,
    pub(super) by_moves: Option<ByMoves<F>>,
    pub(super) is_goal: Option<F>,
    pub(super) random_state: Option<F>,
    pub(super) crossover: Option<F>,
}

pub(super) struct ByMoves<F> {
    pub(super) random_move: F,
    pub(super) delta: F,
    pub(super) apply: F,
}

impl<F> Rules<F> {
    /// `None` if `convert` gives that for any rule.
    pub(super) fn map<G>(&self, convert: impl Fn(&F) -> Option<G>) -> Option<Rules<G>> {
        let optional =
            |rule: &Option<F>| rule.as_ref().map_or(Some(None), |rule| convert(rule).map(Some));
        let by_moves = match &self.by_moves {
            Some(it) => Some(ByMoves {
                random_move: convert(&it.random_move)?,
                delta: convert(&it.delta)?,
                apply: convert(&it.apply)?,
            }),
            None => None,
        };
        Some(Rules {
            start: self.start.clone(),
            is_maximised: self.is_maximised,
            value: convert(&self.value)?,
            neighbors: optional(&self.neighbors)?,
            random_neighbor: optional(&self.random_neighbor)?,
            by_moves,
            is_goal: optional(&self.is_goal)?,
            random_state: optional(&self.random_state)?,
            crossover: optional(&self.crossover)?,
        })
    }
}

pub(super) enum Move {
    /// To this neighbour.
    To(Key),
    /// To this neighbour, which has this value.
    Valued(Key, f64),
    /// A move that `random_move` gave.
    By(Key),
    /// Such a move, with its `delta` as a number to minimise.
    Weighed(SmallMove, f64),
}

/// The landscape for the length of one search.
pub(super) struct RunningLandscape<'a> {
    pub(super) executor: Rc<Executor<'a>>,
    pub(super) rules: Rules<Rc<Function<'a>>>,
    state: Key,
    value: f64,
    deltas: DeltaCheck,
    drawn_moves: RefCell<DrawnMoves>,
    has_seen_below_zero: Cell<bool>,
    /// How often in a row `measured_move` has given nothing.
    misses: Cell<u32>,
}

impl<'a> RunningLandscape<'a> {
    /// It has no value until it `jump`s to its start.
    pub(super) fn new<F>(
        executor: Rc<Executor<'a>>,
        rules: &Rules<F>,
        function: impl Fn(&Executor<'a>, &F) -> Rc<Function<'a>>,
    ) -> Self {
        let rules =
            rules.map(|rule| Some(function(&executor, rule))).expect("every rule is converted");
        Self {
            state: rules.start.clone(),
            value: f64::INFINITY,
            executor,
            rules,
            deltas: DeltaCheck::default(),
            drawn_moves: RefCell::default(),
            has_seen_below_zero: Cell::new(false),
            misses: Cell::new(0),
        }
    }

    pub(super) fn at_start(mut self) -> Searched<Self> {
        self.jump(&self.rules.start.clone()).map(|()| self)
    }

    /// Calls every rule along a walk of so many steps.
    pub(super) fn explore(&self, steps: usize) -> Searched<()> {
        let (Self { executor, rules, .. }, mut state) = (self, self.rules.start.clone());
        let fresh = self.random_state(&mut Rng::seed_from_u64(0))?;
        for step in 0..steps {
            self.value_of(&state)?;
            rules.is_goal.as_ref().map(|test| executor.ask_truth(test, &state)).transpose()?;
            let mut next = self.neighbors(&state)?;
            next.extend(
                rules
                    .random_neighbor
                    .as_ref()
                    .map(|rule| executor.ask_key(rule, &[&state], "a state"))
                    .transpose()?,
            );
            next.extend(
                rules
                    .crossover
                    .as_ref()
                    .map(|rule| executor.ask_key(rule, &[&state, &fresh], "a state"))
                    .transpose()?,
            );
            if let Some(it) = &rules.by_moves {
                let chosen = executor.ask_key(&it.random_move, &[&state], "a move")?;
                self.measure(&it.delta, &[&state, &chosen])?;
                next.push(executor.ask_key(&it.apply, &[&state, &chosen], "a state")?);
            }
            state = next.get(step % (next.len() + 1)).unwrap_or(&fresh).clone();
        }
        Ok(())
    }

    fn neighbors(&self, state: &Key) -> Searched<Vec<Key>> {
        let Some(rule) = &self.rules.neighbors else { return Ok(Vec::new()) };
        let compiled = |output: Output, packer: &mut Packer| {
            let mut all = Vec::new();
            output.each(|item| key_of(item, packer).map(|state| all.push(state))).map(|()| all)
        };
        self.executor.ask(rule, &[state], compiled, |answer| {
            answer.items("states", |item| Key::of(item, "a state", answer.call))
        })
    }

    /// What `value`, `score` or `delta` gave, as a number to minimise. Infinity marks a dead end.
    #[inline]
    fn to_minimise(&self, x: f64) -> Option<f64> {
        match self.reported(x) {
            x if x >= INF as f64 => Some(f64::INFINITY),
            x => x.is_finite().then_some(x),
        }
    }

    fn measure(&self, rule: &Function, args: &[&Key]) -> Searched<f64> {
        let to_minimise = |x: f64| self.to_minimise(x);
        let interpreted = |answer: Answer| {
            real_of(&answer.value)
                .and_then(to_minimise)
                .map_or_else(|| answer.reject("a number"), Ok)
        };
        self.executor.ask(rule, args, |output, _| to_minimise(output.number()?), interpreted)
    }

    fn value_of(&self, state: &Key) -> Searched<f64> {
        self.measure(&self.rules.value, &[state])
    }

    fn by_moves(&self) -> &ByMoves<Rc<Function<'a>>> {
        self.rules.by_moves.as_ref().expect("it made the move")
    }

    fn after(&self, chosen: &Key) -> Searched<Key> {
        self.executor.ask_key(&self.by_moves().apply, &[&self.state, chosen], "a state")
    }

    /// A random move with its delta, or a random neighbour with its value, if both rules are compiled and the result
    /// of one can go straight to the other.
    #[inline]
    fn measured_move(&self) -> Option<Move> {
        let Self { executor, rules, state, misses, .. } = self;
        (misses.get() < MAX_MISSES).then_some(())?;
        let measured = match &rules.by_moves {
            Some(it) => {
                let drawn_moves = &mut self.drawn_moves.borrow_mut();
                drawn_moves
                    .refill(executor, [&it.random_move, &it.delta], state)
                    .map(|drawn| self.weighed(drawn))
            }
            None => executor.try_both(
                [rules.random_neighbor.as_ref()?, &rules.value],
                state,
                |[next, value], packer| {
                    Some(Move::Valued(key_of(next, packer)?, self.to_minimise(value.number()?)?))
                },
            ),
        };
        misses.set(if measured.is_some() { 0 } else { misses.get() + 1 });
        measured
    }

    /// A delta that is no number is asked for again, which gives the error.
    #[inline(always)]
    fn weighed(&self, (chosen, delta): (SmallMove, f64)) -> Move {
        match self.to_minimise(delta) {
            Some(delta) => Move::Weighed(chosen, delta),
            None => Move::By(chosen.key()),
        }
    }

    #[inline(never)]
    fn fresh_random_move(&self, rng: &mut Rng) -> Searched<Option<Move>> {
        let ask = |rule: &Function, role: &str| self.executor.ask_key(rule, &[&self.state], role);
        Ok(match (&self.rules.by_moves, &self.rules.random_neighbor) {
            _ if let Some(measured) = self.measured_move() => Some(measured),
            (Some(it), _) => Some(Move::By(ask(&it.random_move, "a move")?)),
            (_, Some(rule)) => Some(Move::To(ask(rule, "a state")?)),
            _ => {
                let mut all = self.neighbors(&self.state)?;
                (!all.is_empty()).then(|| Move::To(all.swap_remove(rng.random_range(0..all.len()))))
            }
        })
    }

    /// The value after a move, whose delta may be known already.
    #[inline(never)]
    fn value_by_delta(&self, chosen: &Key, delta: Option<f64>) -> Searched<f64> {
        // No change leads from a dead end to a finite value.
        if self.value == f64::INFINITY {
            return self.value_of(&self.after(chosen)?);
        }
        let delta = delta
            .map_or_else(|| self.measure(&self.by_moves().delta, &[&self.state, chosen]), Ok)?;
        if self.deltas.picks_next() && delta.is_finite() {
            let values = [self.value_of(&self.state)?, self.value_of(&self.after(chosen)?)?];
            if !agrees(delta, values[0], values[1]) {
                return self.reject(
                    &Trusted { from: self.state.clone(), chosen: chosen.clone(), delta },
                    values,
                );
            }
        }
        Ok(self.value + delta)
    }

    /// Checks the sum of the deltas since the last check, and puts the true value in its place.
    fn check_sum(&mut self) -> Searched<()> {
        let made = self.deltas.take();
        if made.is_empty() {
            return Ok(());
        }
        let value = self.value_of(&self.state)?;
        if !agrees(0.0, self.value, value)
            && let Some((wrong, values)) =
                first_wrong(&made, &self.state, |state| self.value_of(state))?
        {
            return self.reject(wrong, values);
        }
        self.value = value;
        Ok(())
    }

    fn reject<T>(&self, wrong: &Trusted, [before, after]: [f64; 2]) -> Searched<T> {
        let script = self.by_moves().delta.script.as_ref().ok_or_else(needs_script)?;
        let (types, name) = (
            script.interpreted.call.types(),
            if self.rules.is_maximised { "score" } else { "value" },
        );
        let [state, chosen] =
            [&wrong.from, &wrong.chosen].map(|key| types.mention(&key.value(types)));
        let [delta, change, before, after]: [Dynamic; 4] =
            [wrong.delta, after - before, before, after].map(|x| number(self.reported(x)));
        let message = format!(
            "`delta` says {delta} for the move {chosen}, but the {name} changes by {change}, from {before} to {after}\n\
             the state was {state}; `delta` must give the {name} after `apply`, less the {name} before"
        );
        fail(message).map_err(|error| {
            abort(placed(error, script.rule.as_ref().expect("it is a rule").place))
        })
    }

    /// Whether a value below 0 has been met, or a neighbour of the current state has one.
    fn can_go_below_zero(&self) -> bool {
        let try_neighbors = || {
            if self.rules.neighbors.is_some() {
                return self
                    .neighbors(&self.state)?
                    .into_iter()
                    .try_for_each(|state| self.value_after(&Move::To(state)).map(drop));
            }
            let rng = &mut Rng::seed_from_u64(0);
            (0..NEIGHBORS_TRIED).try_for_each(|_| {
                self.random_move(rng)?.map_or(Ok(()), |step| self.value_after(&step).map(drop))
            })
        };
        // The search is over, so an error here is none of the user's concern.
        let _ = self.has_seen_below_zero.get() || self.executor.inquire(try_neighbors).is_ok();
        self.has_seen_below_zero.get()
    }
}

impl Landscape for RunningLandscape<'_> {
    type Move = Move;
    type State = Key;

    #[inline]
    fn value(&self) -> f64 {
        self.value
    }

    #[inline]
    fn is_goal(&self) -> Searched<bool> {
        match &self.rules.is_goal {
            Some(test) => self.executor.ask_truth(test, &self.state),
            None => Ok(self.value == 0.0 && !self.rules.is_maximised),
        }
    }

    fn moves(&self, visit: impl FnMut(Move) -> Searched<()>) -> Searched<()> {
        self.neighbors(&self.state)?.into_iter().map(Move::To).try_for_each(visit)
    }

    #[inline(always)]
    fn random_move(&self, rng: &mut Rng) -> Searched<Option<Move>> {
        let drawn = self.drawn_moves.borrow_mut().next(&self.executor);
        match drawn {
            Some(drawn) => Ok(Some(self.weighed(drawn))),
            None => self.fresh_random_move(rng),
        }
    }

    #[inline(always)]
    fn value_after(&self, step: &Move) -> Searched<f64> {
        let value = match step {
            Move::To(state) => self.value_of(state)?,
            Move::Valued(_, value) => *value,
            Move::By(chosen) => self.value_by_delta(chosen, None)?,
            Move::Weighed(_, delta) if self.value < f64::INFINITY && self.deltas.try_passing() => {
                self.value + delta
            }
            Move::Weighed(chosen, delta) => self.value_by_delta(&chosen.key(), Some(*delta))?,
        };
        if value < 0.0 {
            self.has_seen_below_zero.set(true);
        }
        Ok(value)
    }

    fn apply(&mut self, step: Move, value: f64) -> Searched<()> {
        let (next, chosen) = match step {
            Move::To(state) | Move::Valued(state, _) => {
                self.check_sum()?;
                (state, None)
            }
            Move::Weighed(chosen, _) => return self.apply(Move::By(chosen.key()), value),
            Move::By(chosen) => (self.after(&chosen)?, Some(chosen)),
        };
        self.drawn_moves.get_mut().forget();
        let (from, delta) = (
            std::mem::replace(&mut self.state, next),
            value - std::mem::replace(&mut self.value, value),
        );
        let Some(chosen) = chosen.filter(|_| delta.is_finite()) else { return Ok(()) };
        // Near 0 the rounding of the sum would decide whether this is a goal.
        if self.deltas.trust(Trusted { from, chosen, delta }) || value.abs() < 1e-6 {
            self.check_sum()
        } else {
            Ok(())
        }
    }

    fn state_after(&self, step: &Move) -> Searched<Key> {
        match step {
            Move::To(state) | Move::Valued(state, _) => Ok(state.clone()),
            Move::Weighed(chosen, _) => self.after(&chosen.key()),
            Move::By(chosen) => self.after(chosen),
        }
    }

    fn state(&self) -> Key {
        self.state.clone()
    }

    fn jump(&mut self, state: &Key) -> Searched<()> {
        let step = Move::To(state.clone());
        let value = self.value_after(&step)?;
        self.apply(step, value)
    }

    fn random_state(&self, _: &mut Rng) -> Searched<Key> {
        self.rules.random_state.as_ref().map_or_else(
            || Ok(self.rules.start.clone()),
            |rule| self.executor.ask_key(rule, &[], "a state"),
        )
    }

    fn crossover(&self, first: &Key, second: &Key, _: &mut Rng) -> Searched<Key> {
        self.rules.crossover.as_ref().map_or_else(
            || Ok(first.clone()),
            |rule| self.executor.ask_key(rule, &[first, second], "a state"),
        )
    }

    #[inline]
    fn is_maximised(&self) -> bool {
        self.rules.is_maximised
    }

    fn confirm(&mut self) -> Searched<()> {
        self.check_sum()?;
        if self.rules.is_goal.is_none() && self.is_goal()? && self.can_go_below_zero() {
            self.executor.call.ok_or_else(needs_script)?.note("the search stopped at the value 0, which is the default goal, but there are lower values; to optimise, write `score`, to be maximised, in place of `value`, or add `is_goal: |state| false`");
        }
        Ok(())
    }
}
