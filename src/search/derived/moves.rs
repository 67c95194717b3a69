//! Moves that rearrange a state's items, whatever those are.

use foldhash::HashSet;

use crate::search::path::{Problem, bidirectional};
use crate::search::{Monitor, Searched};

/// For each place, the place from which its item comes.
pub(super) type Permutation = Vec<u8>;

/// `items` after the move.
pub(super) fn after(items: &[u8], sources: &[u8]) -> Vec<u8> {
    sources.iter().map(|&from| items[from as usize]).collect()
}

#[inline]
pub(super) fn write_after(items: &[u8], sources: &[u8], result: &mut [u8]) {
    for (item, &from) in result.iter_mut().zip(sources) {
        *item = items[from as usize];
    }
}

pub(super) fn unmoved(len: usize) -> Permutation {
    (0..len).map(|place| place as u8).collect()
}

pub(super) fn inverse(sources: &[u8]) -> Permutation {
    let mut inverse = vec![0; sources.len()];
    sources.iter().enumerate().for_each(|(place, &from)| inverse[from as usize] = place as u8);
    inverse
}

/// At least one move, on states of one length. Every move can be made in every state.
#[derive(Clone, PartialEq)]
pub(crate) struct Moves {
    pub(super) forward: Vec<Permutation>,
    pub(super) backward: Vec<Permutation>,
    costs: Vec<f64>,
}

impl Moves {
    /// From the sources and the cost of each move. `None` unless each is a permutation of `len` places.
    pub(crate) fn new(len: usize, moves: Vec<(Vec<u8>, f64)>) -> Option<Self> {
        let (forward, costs): (Vec<Permutation>, _) = moves.into_iter().unzip();
        let is_permutation = |sources: &Permutation| {
            sources.len() == len
                && (0..len).all(|place| sources.iter().any(|&from| from as usize == place))
        };
        (!forward.is_empty() && forward.iter().all(is_permutation)).then(|| Self {
            backward: forward.iter().map(|sources| inverse(sources)).collect(),
            forward,
            costs,
        })
    }

    pub(super) fn places(&self) -> usize {
        self.forward[0].len()
    }

    /// What every move costs, if that is the same and more than nothing.
    pub(crate) fn common_cost(&self) -> Option<f64> {
        Some(self.costs[0])
            .filter(|&first| first > 0.0 && self.costs.iter().all(|&cost| cost == first))
    }

    /// For each move, and last for the start, the moves that may come next. A move or a pair is left out
    /// if fewer moves, or as many that come earlier in order, have the same effect. So the first of the
    /// shortest paths is never lost (Taylor and Korf, "Pruning duplicate nodes in depth-first search", 1993).
    pub(super) fn followers(&self) -> Vec<Vec<usize>> {
        let mut effects = HashSet::from_iter([unmoved(self.places())]);
        let mut followers = vec![Vec::new(); self.forward.len()];
        let useful: Vec<usize> = (0..self.forward.len())
            .filter(|&it| effects.insert(self.forward[it].clone()))
            .collect();
        for &first in &useful {
            let is_new = |&second: &usize| {
                effects.insert(after(&self.forward[first], &self.forward[second]))
            };
            followers[first] = useful.iter().copied().filter(is_new).collect();
        }
        followers.push(useful);
        followers
    }

    /// The numbers of the moves on a cheapest path, for any costs, by a search from both ends.
    pub(crate) fn cheapest(
        &self,
        start: &[u8],
        goal: &[u8],
        monitor: &mut Monitor,
    ) -> Searched<Vec<usize>> {
        super::group::check_reachable(self, start, goal, monitor)?;
        let forward = Rearranging { moves: &self.forward, costs: &self.costs, start, goal };
        let backward =
            Rearranging { moves: &self.backward, costs: &self.costs, start: goal, goal: start };
        match bidirectional(&forward, &backward, monitor)? {
            Ok(path) => Ok(path.actions.into_iter().map(|number| number as usize).collect()),
            Err(_) => unreachable!("each move undoes its inverse"),
        }
    }
}

struct Rearranging<'a> {
    moves: &'a [Permutation],
    costs: &'a [f64],
    start: &'a [u8],
    goal: &'a [u8],
}

impl Problem for Rearranging<'_> {
    type State = Box<[u8]>;
    type Action = u32;
    type Cost = f64;

    fn start(&self) -> Box<[u8]> {
        self.start.into()
    }

    fn is_goal(&self, state: &Box<[u8]>) -> Searched<bool> {
        Ok(**state == *self.goal)
    }

    fn successors(
        &self,
        state: &Box<[u8]>,
        _: Option<u32>,
        mut visit: impl FnMut(u32, Box<[u8]>),
    ) -> Searched<()> {
        self.moves
            .iter()
            .zip(0..)
            .for_each(|(sources, number)| visit(number, after(state, sources).into()));
        Ok(())
    }

    fn skips_parent(&self) -> bool {
        false
    }

    fn cost(&self, number: u32) -> f64 {
        self.costs[number as usize]
    }
}
