//! The table of distances for any rules on arrays of whole numbers.
//!
//! Nothing says beforehand which arrays there are. So the table begins with room for those that have been seen,
//! and its entries are moved to a larger one whenever a step leads outside.

use super::distances::{Distances, MAX_NUMBERS, MAX_SPARSENESS, Reader, Unbuilt};
use super::ranking::{Extent, Ranking};
use super::sweep::{self, Lister, SharedLister, Space, Steps, Sweep};
use crate::search::{Monitor, Searched};

/// A table grows only while it then has at most this many entries for each state that is known.
const MAX_ENTRIES_PER_STATE: f64 = 1024.0;

/// So many states that have filled their ranges are taken to go on filling them, all the way to the start.
const CONVINCING_STATES: usize = 1 << 20;

/// Takes the states next to one.
pub(crate) struct Neighbors<'a> {
    ranking: &'a Ranking,
    steps: &'a mut Steps,
}

impl Neighbors<'_> {
    /// `None` if the table has no entry for the state.
    #[inline(always)]
    pub(crate) fn add(&mut self, state: &[i64], cost: f64) -> Option<()> {
        self.steps.push((self.ranking.rank(state)?, cost));
        Some(())
    }
}

/// Adds the neighbours of a state. `None` leaves the state to `Rules::neighbors`.
pub(crate) type Expander<'a> = dyn FnMut(&[i64], &mut Neighbors) -> Option<()> + 'a;

/// Lends an `Expander` on any thread.
pub(crate) type SharedRules<'a> = Box<dyn Fn(&mut dyn FnMut(&mut Expander)) + Sync + 'a>;

/// A state, and the cost of the step to it.
type Neighbor = (Vec<i64>, f64);

pub(crate) trait Rules {
    /// The states next to one. `None` if one is no array of whole numbers.
    fn neighbors(&self, state: &[i64]) -> Searched<Option<Vec<Neighbor>>>;

    /// The same for any thread, if that can be had now.
    fn shared(&self) -> Option<SharedRules<'_>>;
}

pub(crate) struct Ends<'a> {
    pub(crate) start: &'a [i64],
    pub(crate) goal: Goal<'a>,
}

/// The goal, and which way the rules run.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    /// They give predecessors, so the table is of the states that can reach this one.
    Behind(&'a [i64]),
    /// They give successors, so the table is of the states that the ends can reach. That needs every distance from
    /// the goal to be the distance to it too, which is checked.
    Ahead(&'a [i64]),
    /// Likewise, for all states that pass this test.
    Test(&'a dyn Fn(&[i64]) -> Searched<bool>),
}

struct Growing<'a> {
    rules: &'a dyn Rules,
    start: &'a [i64],
    extent: &'a mut Extent,
    ranking: Ranking,
    entries: usize,
    /// How many states were known before the sweep.
    known: usize,
}

impl Growing<'_> {
    fn state_at<'v>(&self, entry: usize, values: &'v mut [i64; MAX_NUMBERS]) -> &'v [i64] {
        let state = &mut values[..self.extent.len()];
        self.ranking.unrank(entry, self.entries, state);
        state
    }

    fn entry_of(&self, state: &[i64]) -> Result<usize, Unbuilt> {
        self.ranking.rank(state).ok_or(Unbuilt::Unsuited)
    }

    fn sweep_from(
        &mut self,
        root: &[i64],
        needs_way_back: bool,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<Sweep, Unbuilt> {
        let mut sweep = Sweep::new(self.ranking.count(), needs_way_back, monitor)?;
        sweep.add_root(self.entry_of(root)?);
        sweep.run(self, threads, monitor).map(|()| sweep)
    }

    /// Moves the entries to a table for the whole extent.
    fn grow(&mut self, sweep: &mut Sweep, monitor: &mut Monitor) -> Result<(), Unbuilt> {
        let allowed = MAX_ENTRIES_PER_STATE * self.known.max(sweep.states) as f64;
        let mut with_start = self.extent.clone();
        with_start.cover(self.start);
        if with_start.entries() <= allowed {
            *self.extent = with_start;
        } else if sweep.states >= CONVINCING_STATES && self.extent.entries() <= allowed / 4.0 {
            sweep::reserve(with_start.entries(), sweep.distances.len() - 1, monitor)?;
        }
        let (wider, values) = (self.extent.ranking(), &mut [0; MAX_NUMBERS]);
        if wider.count() > allowed {
            return Err(Unbuilt::Sparse);
        }
        let new_place =
            &mut |entry| wider.rank(self.state_at(entry, values)).expect("the extent covers it");
        match sweep.move_entries(wider.count(), new_place, monitor) {
            // The states themselves may take less room.
            Err(Unbuilt::TooLarge { entries, .. })
                if entries > 4.0 * MAX_SPARSENESS * sweep.states as f64 =>
            {
                Err(Unbuilt::Sparse)
            }
            moved => moved,
        }?;
        (self.ranking, self.entries) = (wider, sweep.codes.len());
        Ok(())
    }
}

impl Space for Growing<'_> {
    fn steps(
        &mut self,
        entry: usize,
        steps: &mut Steps,
        sweep: &mut Sweep,
        monitor: &mut Monitor,
    ) -> Result<bool, Unbuilt> {
        let next = self.rules.neighbors(self.state_at(entry, &mut [0; MAX_NUMBERS]))?;
        let next = next.ok_or(Unbuilt::Unsuited)?;
        let mut neighbors = Neighbors { ranking: &self.ranking, steps };
        if next.iter().all(|(state, cost)| neighbors.add(state, *cost).is_some()) {
            return Ok(true);
        }
        // The ranking may have had room for states outside the extent, and those must keep theirs.
        for old in sweep.codes.filled() {
            monitor.pulse()?;
            let values = &mut [0; MAX_NUMBERS];
            let state = self.state_at(old, values);
            self.extent.cover(state);
        }
        next.iter().try_for_each(|step| self.extent.stretch(&step.0)).ok_or(Unbuilt::Unsuited)?;
        self.grow(sweep, monitor).map(|()| false)
    }

    fn shared(&self) -> Option<SharedLister<'_>> {
        let (rules, len) = (self.rules.shared()?, self.extent.len());
        let (ranking, entries) = (&self.ranking, self.entries);
        Some(Box::new(move |work: &mut dyn FnMut(&mut Lister)| {
            let state = &mut [0; MAX_NUMBERS][..len];
            rules(&mut |expand| {
                work(&mut |entry, steps| {
                    ranking.unrank(entry, entries, state);
                    expand(state, &mut Neighbors { ranking, steps })
                })
            })
        }))
    }
}

impl Distances {
    /// `extent` covers the `known` number of states, among which is the goal or else the start. It takes in those that are met.
    pub(crate) fn of_rules(
        rules: &dyn Rules,
        Ends { start, goal }: Ends,
        (extent, known): (&mut Extent, usize),
        read: Reader,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<Self, Unbuilt> {
        let ranking = extent.ranking();
        let mut space =
            Growing { rules, start, extent, entries: ranking.count() as usize, ranking, known };
        let sweep = match goal {
            Goal::Behind(goal) => space.sweep_from(goal, false, threads, monitor)?,
            Goal::Ahead(goal) => {
                let sweep = space.sweep_from(goal, true, threads, monitor)?;
                let has_start = sweep.codes.get(space.entry_of(start)?) != 0;
                has_start.then_some(sweep).ok_or(Unbuilt::Unsuited)?
            }
            Goal::Test(is_goal) => {
                let reached = space.sweep_from(start, false, threads, monitor)?;
                let mut sweep = Sweep::new(space.ranking.count(), true, monitor)?;
                for entry in reached.codes.filled() {
                    monitor.pulse()?;
                    if is_goal(space.state_at(entry, &mut [0; MAX_NUMBERS]))? {
                        sweep.add_root(entry);
                    }
                }
                let states = { reached }.states;
                sweep.run(&mut space, threads, monitor)?;
                (sweep.states == states).then_some(sweep).ok_or(Unbuilt::Unsuited)?
            }
        };
        Ok(Self::swept(sweep, space.ranking, matches!(goal, Goal::Behind(_)), read))
    }
}
