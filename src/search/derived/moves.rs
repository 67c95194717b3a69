//! Moves that do the same to every state. A state is a row of bytes here, each of which stands for a value.

use super::cosets::Orbit;
use super::group::{inverse, unmoved};
use super::item_map::{ItemMap, Values};
use crate::search::path::{Problem, bidirectional};
use crate::search::{Monitor, Searched, Stop};

/// A place must fit in a byte.
const MAX_PLACES: usize = 256;

/// The most entries in the tables of all the moves.
const MAX_TABLE_ENTRIES: usize = 1 << 20;

#[derive(Clone, PartialEq)]
pub(super) struct Move {
    /// For each place, the place from which its item comes.
    pub(super) sources: Vec<u8>,
    /// For each place in turn, what each value turns into on its way there. The last value stands for those
    /// that never come that way. It is empty if no value changes.
    pub(super) tables: Vec<u8>,
    /// The length of one table.
    values: usize,
}

impl Move {
    #[inline]
    pub(super) fn arriving(&self, place: usize, value: u8) -> u8 {
        if self.values == 0 { value } else { self.tables[place * self.values + value as usize] }
    }

    pub(super) fn after(&self, items: &[u8]) -> Vec<u8> {
        let mut result = vec![0; items.len()];
        self.write_after(items, &mut result);
        result
    }

    #[inline]
    pub(super) fn write_after(&self, items: &[u8], result: &mut [u8]) {
        let places = result.iter_mut().zip(&self.sources);
        if self.values == 0 {
            return places.for_each(|(item, &from)| *item = items[from as usize]);
        }
        for ((item, &from), table) in places.zip(self.tables.chunks_exact(self.values)) {
            *item = table[items[from as usize] as usize];
        }
    }

    /// The one move that does what this and then `next` do.
    pub(super) fn then(&self, next: &Self) -> Self {
        let mut tables = Vec::with_capacity(self.tables.len());
        for (place, &from) in next.sources.iter().enumerate() {
            let earlier = &self.tables[from as usize * self.values..][..self.values];
            tables.extend(earlier.iter().map(|&value| next.arriving(place, value)));
        }
        let sources = next.sources.iter().map(|&from| self.sources[from as usize]).collect();
        Self { sources, tables, values: self.values }
    }

    /// `None` if the move drops an item, or makes two values alike.
    fn inverse(&self) -> Option<Self> {
        let sources = inverse(&self.sources);
        let undone = self.sources.iter().map(|&from| sources[from as usize] as usize);
        undone.eq(0..sources.len()).then_some(())?;
        let never = self.values.saturating_sub(1) as u8;
        let mut tables = vec![never; self.tables.len()];
        for (place, &from) in self.sources.iter().enumerate() {
            for value in (0..never).filter(|&value| self.arriving(place, value) != never) {
                let entry = from as usize * self.values + self.arriving(place, value) as usize;
                (std::mem::replace(&mut tables[entry], value) == never).then_some(())?;
            }
        }
        Some(Self { sources, tables, values: self.values })
    }
}

/// At least one move, on states of one length. Every move can be made in every state, and can be undone.
#[derive(Clone, PartialEq)]
pub(crate) struct Moves {
    pub(super) forward: Vec<Move>,
    pub(super) backward: Vec<Move>,
    pub(super) costs: Vec<f64>,
    /// If the moves have tables: the number that each byte stands for, in order.
    numbers: Vec<i64>,
}

impl Moves {
    /// Moves that only rearrange, from the sources and the cost of each. `None` unless each is a permutation
    /// of `len` places.
    pub(crate) fn new(len: usize, moves: Vec<(Vec<u8>, f64)>) -> Option<Self> {
        let plain = |(sources, cost)| (Move { sources, tables: Vec::new(), values: 0 }, cost);
        Self::checked(len, moves.into_iter().map(plain).collect(), Vec::new())
    }

    /// From maps that keep each place's item among its `values`. `None` unless each can be undone.
    pub(crate) fn of_maps(maps: &[ItemMap], values: &Values) -> Option<Self> {
        let mut numbers = values.0.concat();
        numbers.sort_unstable();
        numbers.dedup();
        let (len, never) = (values.0.len(), u8::try_from(numbers.len()).ok()?);
        let width = numbers.len() + 1;
        (maps.len() * len * width <= MAX_TABLE_ENTRIES).then_some(())?;
        let byte = |number: i64| numbers.binary_search(&number).ok().map(|byte| byte as u8);
        let mut moves = Vec::new();
        for map in maps {
            let (mut sources, mut tables) = (Vec::new(), Vec::new());
            for item in &map.items {
                sources.push(u8::try_from(item.source).ok()?);
                tables.extend(numbers.iter().map(|&n| item.of(n).and_then(byte).unwrap_or(never)));
                tables.push(never);
            }
            moves.push((Move { sources, tables, values: width }, map.cost));
        }
        Self::checked(len, moves, numbers)
    }

    fn checked(len: usize, moves: Vec<(Move, f64)>, numbers: Vec<i64>) -> Option<Self> {
        let (forward, costs): (Vec<Move>, _) = moves.into_iter().unzip();
        let fits = |it: &Move| {
            it.sources.len() == len && it.sources.iter().all(|&from| (from as usize) < len)
        };
        (len <= MAX_PLACES && !forward.is_empty() && forward.iter().all(fits)).then_some(())?;
        let backward = forward.iter().map(Move::inverse).collect::<Option<_>>()?;
        Some(Self { forward, backward, costs, numbers })
    }

    pub(super) fn places(&self) -> usize {
        self.forward[0].sources.len()
    }

    pub(crate) fn only_rearrange(&self) -> bool {
        self.numbers.is_empty()
    }

    /// The move that changes nothing.
    pub(super) fn standstill(&self) -> Move {
        match self.only_rearrange() {
            true => Move { sources: unmoved(self.places()), tables: Vec::new(), values: 0 },
            false => self.forward[0].then(&self.backward[0]),
        }
    }

    /// What a number turns into as one of the moves brings it to a place; `None` if it never comes that way.
    pub(super) fn turned(&self, by: &Move, place: usize, number: i64) -> Option<i64> {
        if self.only_rearrange() {
            return Some(number);
        }
        let byte = self.numbers.binary_search(&number).ok()? as u8;
        self.numbers.get(by.arriving(place, byte) as usize).copied()
    }

    /// The number that each byte stands for, in the states that can be reached from this one.
    pub(crate) fn numbers_from(&self, state: &[i64]) -> Vec<i64> {
        let mut numbers = if self.only_rearrange() { state } else { &self.numbers }.to_vec();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// A state as bytes, for these `numbers`. `None` if it holds another.
    pub(crate) fn bytes_of(state: &[i64], numbers: &[i64]) -> Option<Vec<u8>> {
        state.iter().map(|n| numbers.binary_search(n).ok().map(|byte| byte as u8)).collect()
    }

    /// What every move costs, if that is the same and more than nothing.
    pub(crate) fn common_cost(&self) -> Option<f64> {
        Some(self.costs[0])
            .filter(|&first| first > 0.0 && self.costs.iter().all(|&cost| cost == first))
    }

    /// Stops with `Exhausted` if the goal is known to be out of reach. That is always known if the moves only
    /// rearrange and the two states hold different items, or if the goal has an `Orbit`.
    pub(super) fn check_reachable(
        &self,
        start: &[u8],
        goal: &[u8],
        monitor: &mut Monitor,
    ) -> Searched<()> {
        let [items, wanted] = [start, goal].map(|state| {
            let mut items = state.to_vec();
            items.sort_unstable();
            items
        });
        let [start, numbers]: [Vec<i64>; 2] =
            [start.iter().map(|&byte| byte.into()).collect(), (0..256).collect()];
        if (self.only_rearrange() && items != wanted)
            || Orbit::of(self, goal, &numbers, monitor)?.is_some_and(|it| !it.cosets.has(&start))
        {
            return Err(Stop::Exhausted);
        }
        Ok(())
    }

    /// The numbers of the moves on a cheapest path, for any costs, by a search from both ends.
    pub(crate) fn cheapest(
        &self,
        start: &[u8],
        goal: &[u8],
        monitor: &mut Monitor,
    ) -> Searched<Vec<usize>> {
        self.check_reachable(start, goal, monitor)?;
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
    moves: &'a [Move],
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
            .for_each(|(next, number)| visit(number, next.after(state).into()));
        Ok(())
    }

    fn skips_parent(&self) -> bool {
        false
    }

    fn cost(&self, number: u32) -> f64 {
        self.costs[number as usize]
    }
}
