//! The algorithms that keep a state, or a few, and try to improve on them.

use crate::script::interface::{Call, Options, Real, Registry, functions};
use crate::script::runtime::Fallible;
use crate::script::solving::AnyLandscape;
use crate::script::solving::{Heuristic, LocalAlgorithm, LocalJob, Run};
use crate::search::local;

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// Hill climbing that moves to the best neighbour, breaking ties at random, and is stuck when
    /// none is better. On a path problem it descends the heuristic.
    /// ```
    /// assert_eq(steepest_descent(puzzle("x13425786"), misplaced).steps, 4);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, sideways, escape, restarts, seed, compile, trace)]
    #[method(LocalAlgorithm::SteepestDescent)]
    fn steepest_descent(
        subject: AnyLandscape,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        subject.search_locally(&LocalJob::new(heuristic, &options)?)
    }

    /// Hill climbing that tries one random neighbour an iteration, and moves there if it is better.
    /// It cannot tell a local minimum, so it fails with the status `"limit"`.
    /// ```
    /// let start = random_queens(8);
    /// assert(first_choice(start, #{ sideways: true }).value <= attack_score(start));
    /// ```
    #[options(max_steps, max_nodes, max_seconds, sideways, restarts, seed, compile, trace)]
    #[method(LocalAlgorithm::FirstChoice)]
    fn first_choice(
        subject: AnyLandscape,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        subject.search_locally(&LocalJob::new(heuristic, &options)?)
    }

    /// Tries one random neighbour an iteration, and moves there if `accept_next` agrees at the
    /// schedule's temperature.
    /// ```
    /// let run = simulated_annealing(random_queens(8), #{ max_steps: 50000, t0: 4 });
    /// assert_eq(attack_score(run.state), 0);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, t0, schedule, restarts, seed, compile, trace)]
    #[method(LocalAlgorithm::Annealing)]
    fn simulated_annealing(
        subject: AnyLandscape,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        subject.search_locally(&LocalJob::new(heuristic, &options)?)
    }

    /// Tabu search: moves to the best neighbour, even if it is worse, but never to one of the last
    /// `tenure` states that it has left. If it fails, it gives the best state that it met.
    /// ```
    /// assert(tabu(random_queens(8), #{ tenure: 200 }).solved);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, tenure, restarts, seed, compile, trace)]
    #[method(LocalAlgorithm::Tabu)]
    fn tabu(
        subject: AnyLandscape,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        subject.search_locally(&LocalJob::new(heuristic, &options)?)
    }

    /// Local beam search: begins with the subject and random states, `width` in all, and keeps the
    /// best `width` different states among all their neighbours. If it fails, it gives the best state
    /// that it met.
    /// ```
    /// assert(local_beam(random_queens(8), #{ width: 20 }).solved);
    /// ```
    #[options(max_steps, max_nodes, max_seconds, width, restarts, seed, compile, trace)]
    #[method(LocalAlgorithm::LocalBeam)]
    fn local_beam(
        subject: AnyLandscape,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        subject.search_locally(&LocalJob::new(heuristic, &options)?)
    }

    /// A genetic algorithm; an iteration is a generation. Each parent is the better of two random
    /// members, and a child is their crossover, perhaps moved to a random neighbour. The best state
    /// always survives. Paths cannot be crossed, so on a path problem children only mutate.
    /// ```
    /// assert(genetic(random_queens(8), #{ population: 200 }).solved);
    /// ```
    #[options(
        max_steps,
        max_nodes,
        max_seconds,
        population,
        mutation,
        restarts,
        seed,
        compile,
        trace
    )]
    #[method(LocalAlgorithm::Genetic)]
    fn genetic(
        subject: AnyLandscape,
        heuristic: Option<Heuristic>,
        options: Options,
    ) -> Fallible<Run> {
        subject.search_locally(&LocalJob::new(heuristic, &options)?)
    }

    /// True with probability e^(delta_e / t), where `delta_e` is the old score less the new. So it
    /// is always true for a move that is no worse, and never for a worse one once `t` <= 0.
    /// ```
    /// assert(accept_next(0, 0) && !accept_next(-1, 0));
    /// ```
    fn accept_next(call: &Call, delta_e: Real, t: Real) -> bool {
        local::accept_next(delta_e.0, t.0, &mut call.session.rng.borrow_mut())
    }
);
