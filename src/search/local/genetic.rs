//! A genetic algorithm: breed each generation from the fitter states of the last (Holland,
//! *Adaptation in Natural and Artificial Systems*, 1975).

use rand::RngExt;

use super::landscape::{Climber, Landscape, Scored};
use crate::search::Rng;
use crate::search::stop::Searched;

/// Begins with the current state and `size - 1` random ones; an iteration is a generation. Each
/// child is a crossover of two parents, followed by one random move with probability `mutation`.
/// The best state so far always survives, and the landscape is left there if the search fails.
pub(crate) fn genetic<L: Landscape>(
    landscape: &mut L,
    size: usize,
    mutation: f64,
    climber: &mut Climber,
) -> Searched<()> {
    let mut best = Scored::current(landscape);
    let ended = climber.populate(landscape, size, &mut best).and_then(|mut population| {
        climber.climb(landscape, |climber, landscape| {
            climber.monitor.bound = Some(best.value);
            let mut next = vec![Scored { state: best.state.clone(), value: best.value }];
            while next.len() < size && !landscape.is_goal()? {
                climber.monitor.pulse()?;
                climber.monitor.counts.generated += 1;
                breed(landscape, &population, mutation, climber.rng)?;
                best.keep_best(landscape);
                next.push(Scored::current(landscape));
            }
            population = next;
            Ok(())
        })
    });
    best.unless_solved(ended, landscape)
}

/// Breeds a child, and makes it the landscape's current state.
fn breed<L: Landscape>(
    landscape: &mut L,
    population: &[Scored<L>],
    mutation: f64,
    rng: &mut Rng,
) -> Searched<()> {
    let (first, second) = (select(population, rng), select(population, rng));
    landscape.jump(&landscape.crossover(first, second, rng)?)?;
    if rng.random_bool(mutation)
        && let Some(step) = landscape.random_move(rng)?
    {
        let value = landscape.value_after(&step)?;
        if value.is_finite() {
            landscape.apply(step, value)?;
        }
    }
    Ok(())
}

/// The better of two random members. Only the order of values matters, so they may be of any scale
/// and sign.
fn select<'a, L: Landscape>(population: &'a [Scored<L>], rng: &mut Rng) -> &'a L::State {
    let [a, b] = [(); 2].map(|()| &population[rng.random_range(0..population.len())]);
    if b.value < a.value { &b.state } else { &a.state }
}
