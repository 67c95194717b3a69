//! All the permutations that some moves can make, by the Schreier-Sims algorithm as Knuth gives it
//! in "Efficient representation of perm groups", 1991.

use super::moves::{Moves, Permutation, after, inverse, unmoved};
use crate::search::{Monitor, Searched, Stop};

/// The time grows with the fifth power of the number of places.
const MAX_PLACES: usize = 64;

/// Level `k` describes the permutations that leave every place after `k` alone.
pub(super) struct Group(Vec<Level>);

struct Level {
    generators: Vec<Permutation>,
    /// For each place, one permutation that brings its item to `k`, and the inverse of that.
    bringing: Vec<Option<[Permutation; 2]>>,
}

impl Group {
    /// `None` if there are too many places.
    pub(super) fn of(moves: &Moves, monitor: &mut Monitor) -> Searched<Option<Self>> {
        let len = moves.places();
        if len > MAX_PLACES {
            return Ok(None);
        }
        let level = |k: usize| Level {
            generators: Vec::new(),
            bringing: (0..=k)
                .map(|from| (from == k).then(|| [unmoved(len), unmoved(len)]))
                .collect(),
        };
        let mut group = Self((0..len).map(level).collect());
        moves
            .forward
            .iter()
            .try_for_each(|sources| group.add(len - 1, sources.clone(), monitor))?;
        Ok(Some(group))
    }

    /// How many permutations it has.
    pub(super) fn order(&self) -> f64 {
        self.0.iter().map(|level| level.bringing.iter().flatten().count() as f64).product()
    }

    fn contains(&self, mut sources: Permutation) -> bool {
        for (k, level) in self.0.iter().enumerate().rev() {
            if sources[k] as usize != k {
                let Some([_, undo]) = &level.bringing[sources[k] as usize] else { return false };
                sources.iter_mut().for_each(|from| *from = undo[*from as usize]);
            }
        }
        true
    }

    fn add(&mut self, k: usize, generator: Permutation, monitor: &mut Monitor) -> Searched<()> {
        if self.contains(generator.clone()) {
            return Ok(());
        }
        let level = &mut self.0[k];
        let mut pending: Vec<Permutation> =
            level.bringing.iter().flatten().map(|[known, _]| after(&generator, known)).collect();
        level.generators.push(generator);
        while let Some(product) = pending.pop() {
            monitor.pulse()?;
            let (level, from) = (&mut self.0[k], product[k] as usize);
            if let Some([_, undo]) = &level.bringing[from] {
                let rest = after(undo, &product);
                self.add(k - 1, rest, monitor)?;
            } else {
                pending.extend(level.generators.iter().map(|generator| after(generator, &product)));
                let undo = inverse(&product);
                level.bringing[from] = Some([product, undo]);
            }
        }
        Ok(())
    }
}

/// Stops with `Exhausted` if the goal is known to be out of reach. That is always known if the two
/// states hold different items, or if no two items are alike.
pub(super) fn check_reachable(
    moves: &Moves,
    start: &[u8],
    goal: &[u8],
    monitor: &mut Monitor,
) -> Searched<()> {
    let [items, wanted] = [start, goal].map(|state| {
        let mut items = state.to_vec();
        items.sort_unstable();
        items
    });
    let needed = || {
        goal.iter()
            .filter_map(|item| start.iter().position(|own| own == item))
            .map(|place| place as u8)
            .collect()
    };
    let are_distinct = items.windows(2).all(|pair| pair[0] != pair[1]);
    if items != wanted
        || (are_distinct
            && Group::of(moves, monitor)?.is_some_and(|group| !group.contains(needed())))
    {
        return Err(Stop::Exhausted);
    }
    Ok(())
}
