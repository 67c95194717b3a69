//! The table of distances for proved moves, which are undone from the goal with no call of the rules.

use super::arrangements::{Arrangements, places_in};
use super::cosets::Orbit;
use super::digits::Fraction;
use super::distances::{Distances, MAX_SPARSENESS, Reader, Unbuilt};
use super::group::Group;
use super::moves::Moves;
use super::ranking::Ranking;
use super::sweep::{self, Lister, SharedLister, Space, Steps, Sweep};
use crate::search::Monitor;

/// Adds the steps that lead to an entry, on any thread.
struct Undoing<'a>(&'a (dyn Fn(usize, &mut Steps) + Sync));

impl Space for Undoing<'_> {
    fn steps(
        &mut self,
        entry: usize,
        steps: &mut Steps,
        _: &mut Sweep,
        _: &mut Monitor,
    ) -> Result<bool, Unbuilt> {
        self.0(entry, steps);
        Ok(true)
    }

    fn shared(&self) -> Option<SharedLister<'_>> {
        Some(Box::new(|work: &mut dyn FnMut(&mut Lister)| {
            work(&mut |entry, steps| {
                self.0(entry, steps);
                Some(())
            })
        }))
    }
}

impl Distances {
    /// The distances to a goal of at most `MAX_NUMBERS` items, which the moves must know.
    pub(crate) fn of_moves(
        moves: &Moves,
        goal: &[i64],
        read: Reader,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<Self, Unbuilt> {
        let numbers = moves.numbers_from(goal);
        let bytes = Moves::bytes_of(goal, &numbers).ok_or(Unbuilt::Unsuited)?;
        let swept = |sweep, ranking| {
            let mut table = Self::swept(sweep, ranking, true, read);
            table.is_of_moves = true;
            table
        };
        if let Some(orbit) = Orbit::of(moves, &bytes, &numbers, monitor)? {
            let mut sweep = Sweep::new(orbit.cosets.count(), false, monitor)?;
            let entries = sweep.codes.len();
            sweep.add_root(orbit.cosets.rank(goal).expect("the goal is in its orbit"));
            let undo = |entry: usize, steps: &mut Steps| {
                let mut costs = moves.costs.iter();
                let add = |other| steps.push((other, *costs.next().expect("each move has one")));
                orbit.predecessors(Fraction::new(entry, entries), add);
            };
            sweep.run(&mut Undoing(&undo), threads, monitor)?;
            return Ok(swept(sweep, Ranking::Cosets(orbit.cosets)));
        }
        let orders = dense_orders(moves, goal, monitor)?;
        let mut sweep = Sweep::new(orders.count(), false, monitor)?;
        let entries = sweep.codes.len();
        sweep.add_root(orders.number_of(goal).expect("they are its values"));
        let undo = |entry: usize, steps: &mut Steps| {
            let sets = &mut [0; Arrangements::MAX_SETS][..orders.sets()];
            sets.iter_mut()
                .zip(orders.unrank(Fraction::new(entry, entries)))
                .for_each(|it| *it.0 = it.1);
            for (next, &cost) in moves.forward.iter().zip(&moves.costs) {
                let before = |&set: &u64| {
                    places_in(set).fold(0_u64, |set, place| set | 1 << next.sources[place])
                };
                steps.push((orders.rank(sets.iter().map(before)), cost));
            }
        };
        sweep.run(&mut Undoing(&undo), threads, monitor)?;
        Ok(swept(sweep, Ranking::Orders(orders)))
    }
}

/// The orders of the goal's values, if the moves only rearrange them, and reach a good part of those.
fn dense_orders(
    moves: &Moves,
    goal: &[i64],
    monitor: &mut Monitor,
) -> Result<Arrangements, Unbuilt> {
    if !moves.only_rearrange() {
        return Err(Unbuilt::Unsuited);
    }
    let generators: Vec<_> = moves.forward.iter().map(|it| it.sources.clone()).collect();
    let (orders, all) =
        (Arrangements::of(goal), (1..=goal.len()).map(|n| n as f64).product::<f64>());
    // The moves reach at least the same share of the orders as they do of all permutations.
    let share = Group::of(&generators, monitor)?.order() / all;
    sweep::reserve((share * orders.count()).round(), 1, monitor)?;
    if share * MAX_SPARSENESS < 1.0 { Err(Unbuilt::Unsuited) } else { Ok(orders) }
}
