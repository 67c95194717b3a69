//! All the permutations that some others generate, by the Schreier-Sims algorithm as Knuth gives it
//! in "Efficient representation of perm groups", 1991.

use crate::search::{Monitor, Searched};

/// The time grows with the fifth power of the number of points.
pub(super) const MAX_POINTS: usize = 64;

/// For each point, the point to which it goes.
pub(super) type Permutation = Vec<u8>;

/// The permutation that does `first`, and then `second`.
fn after(second: &[u8], first: &[u8]) -> Permutation {
    first.iter().map(|&point| second[point as usize]).collect()
}

pub(super) fn unmoved(len: usize) -> Permutation {
    (0..len).map(|point| point as u8).collect()
}

pub(super) fn inverse(images: &[u8]) -> Permutation {
    let mut inverse = vec![0; images.len()];
    images.iter().enumerate().for_each(|(point, &image)| inverse[image as usize] = point as u8);
    inverse
}

/// Level `k` describes the permutations that leave every point after `k` alone.
pub(super) struct Group(Vec<Level>);

struct Level {
    generators: Vec<Permutation>,
    /// For each point, one permutation that brings `k` there, and the inverse of that.
    bringing: Vec<Option<[Permutation; 2]>>,
}

impl Group {
    /// From at least one permutation of at most `MAX_POINTS`.
    pub(super) fn of(generators: &[Permutation], monitor: &mut Monitor) -> Searched<Self> {
        let len = generators[0].len();
        let level = |k: usize| Level {
            generators: Vec::new(),
            bringing: (0..=k).map(|to| (to == k).then(|| [unmoved(len), unmoved(len)])).collect(),
        };
        let mut group = Self((0..len).map(level).collect());
        generators.iter().try_for_each(|it| group.add(len - 1, it.clone(), monitor))?;
        Ok(group)
    }

    /// The permutations of level `k` that bring `k` to each point that it can reach, with their inverses.
    pub(super) fn transversal(&self, k: usize) -> impl Iterator<Item = &[Permutation; 2]> {
        self.0[k].bringing.iter().flatten()
    }

    /// How many permutations it has.
    pub(super) fn order(&self) -> f64 {
        self.0.iter().map(|level| level.bringing.iter().flatten().count() as f64).product()
    }

    fn contains(&self, mut images: Permutation) -> bool {
        for (k, level) in self.0.iter().enumerate().rev() {
            if images[k] as usize != k {
                let Some([_, undo]) = &level.bringing[images[k] as usize] else { return false };
                images.iter_mut().for_each(|image| *image = undo[*image as usize]);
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
            let (level, to) = (&mut self.0[k], product[k] as usize);
            if let Some([_, undo]) = &level.bringing[to] {
                let rest = after(undo, &product);
                self.add(k - 1, rest, monitor)?;
            } else {
                pending.extend(level.generators.iter().map(|generator| after(generator, &product)));
                let undo = inverse(&product);
                level.bringing[to] = Some([product, undo]);
            }
        }
        Ok(())
    }
}
