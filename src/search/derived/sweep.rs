//! Dijkstra's algorithm within the table that it fills, on any number of threads.
//!
//! An entry holds the code of its distance so far, and a bit beside it says whether it is yet to be expanded.
//! For each distance in turn, those bits are scanned for the entries that have it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::arrangements::places_in;
use super::codes::{Codes, Writers, zero_words};
use super::distances::Unbuilt;
use crate::search::{Heartbeat, Monitor, in_parallel};

/// The words of bits that a thread takes at a time, and that each takes between reports of progress.
const CHUNK: usize = 1 << 8;
const SEGMENT: usize = 1 << 13;
/// Threads are started if each is likely to have this many entries of a segment to expand.
const LEAST_SHARE: usize = 500;
/// So many steps are listed before any is followed, so that the reads of their entries overlap.
const STEPS_AHEAD: usize = 64;

/// Storing the states is quicker if there are more different distances than this, or if the scans come to more
/// than so many words for each state, beyond a few scans of the whole.
const MAX_DISTANCES: usize = u16::MAX as usize;
const MAX_SCANNED_PER_STATE: usize = 2000;
const FREE_SCANS: usize = 256;

/// Entries, each with the cost of the step to it.
pub(super) type Steps = Vec<(usize, f64)>;

/// Adds the steps from an entry. `None` leaves the entry to `Space::steps`.
pub(super) type Lister<'a> = dyn FnMut(usize, &mut Steps) -> Option<()> + 'a;

/// Lends a `Lister` on any thread.
pub(super) type SharedLister<'a> = Box<dyn Fn(&mut dyn FnMut(&mut Lister)) + Sync + 'a>;

/// The states that a table is made of.
pub(super) trait Space {
    /// Adds the steps from an entry. It gives false if it had to move the sweep's entries instead.
    fn steps(
        &mut self,
        entry: usize,
        steps: &mut Steps,
        sweep: &mut Sweep,
        monitor: &mut Monitor,
    ) -> Result<bool, Unbuilt>;

    /// A faster way to the steps, if there is one now.
    fn shared(&self) -> Option<SharedLister<'_>>;
}

pub(super) struct Sweep {
    pub(super) codes: Codes,
    open: Vec<AtomicU64>,
    /// The distance for each code. Code 0 is infinite.
    pub(super) distances: Vec<f64>,
    /// The code for the bits of each distance, which have the order of the distances.
    by_distance: BTreeMap<u64, usize>,
    /// How many entries have been expanded.
    pub(super) states: usize,
    /// Whether the steps lead away from the roots, so that each entry must prove to have a way back that is as cheap.
    needs_way_back: bool,
    /// Whether a step has led to another entry at the same distance.
    has_free_steps: bool,
    writers: Writers,
    scanned: AtomicUsize,
}

/// Why the steps from an entry were not all followed.
enum Obstacle {
    /// No code stands for this distance yet.
    NewDistance(f64),
    FirstFreeStep,
    NoWayBack,
}

/// Fails unless the memory has room for so many entries with codes up to `largest`, and for their bits.
pub(super) fn reserve(entries: f64, largest: usize, monitor: &Monitor) -> Result<(), Unbuilt> {
    let bytes = Codes::bytes_for(entries, largest) + entries / 8.0;
    let fits = bytes < (isize::MAX / 16) as f64 && monitor.reserve(bytes as usize).is_ok();
    fits.then_some(()).ok_or(Unbuilt::TooLarge { entries, bytes })
}

impl Sweep {
    pub(super) fn new(
        entries: f64,
        needs_way_back: bool,
        monitor: &Monitor,
    ) -> Result<Self, Unbuilt> {
        reserve(entries, 1, monitor)?;
        Ok(Self {
            codes: Codes::zeros(entries as usize, 1),
            open: zero_words((entries as usize).div_ceil(64)),
            distances: vec![f64::INFINITY, 0.0],
            by_distance: BTreeMap::from([(0, 1)]),
            states: 0,
            needs_way_back,
            has_free_steps: false,
            writers: Writers::One,
            scanned: AtomicUsize::new(0),
        })
    }

    pub(super) fn add_root(&mut self, entry: usize) {
        self.codes.fill(entry, 1);
        *self.open[entry / 64].get_mut() |= 1 << (entry % 64);
    }

    /// Moves every entry to its place in a new table, which has room for all codes so far.
    pub(super) fn move_entries(
        &mut self,
        entries: f64,
        new_place: &mut dyn FnMut(usize) -> usize,
        monitor: &mut Monitor,
    ) -> Result<(), Unbuilt> {
        reserve(entries, self.distances.len() - 1, monitor)?;
        let mut codes = Codes::zeros(entries as usize, self.distances.len() - 1);
        let mut open = zero_words(codes.len().div_ceil(64));
        for old in self.codes.filled() {
            monitor.pulse()?;
            let new = new_place(old);
            codes.fill(new, self.codes.get(old));
            *open[new / 64].get_mut() |=
                (*self.open[old / 64].get_mut() >> (old % 64) & 1) << (new % 64);
        }
        (self.codes, self.open) = (codes, open);
        Ok(())
    }

    /// Gives every entry its distance from the nearest root.
    pub(super) fn run(
        &mut self,
        space: &mut dyn Space,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<(), Unbuilt> {
        let (mut least, mut last_size) = (0, 0);
        while let Some((&bits, &code)) = self.by_distance.range(least..).next() {
            let before = self.states;
            let is_large = last_size >= LEAST_SHARE * threads.max(self.open.len() / SEGMENT);
            self.expand_all(code, space, if is_large { threads } else { 1 }, monitor)?;
            last_size = self.states - before;
            // A free step may have led to an entry that the scan had passed.
            least = bits + u64::from(!self.has_free_steps || last_size == 0);
            let allowed = MAX_SCANNED_PER_STATE * self.states + FREE_SCANS * self.open.len();
            if *self.scanned.get_mut() > allowed {
                return Err(Unbuilt::Unsuited);
            }
        }
        Ok(())
    }

    /// Expands the open entries that have this code. Where the faster way fails, this thread takes over, and for
    /// twice as many entries each time.
    fn expand_all(
        &mut self,
        code: usize,
        space: &mut dyn Space,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<(), Unbuilt> {
        let (mut word, mut turn, mut steps) = (0, 1, Steps::new());
        while word < self.open.len() {
            for _ in 0..turn {
                let first = self.open_entries(word..self.open.len(), code).next();
                let Some(entry) = first else {
                    *self.scanned.get_mut() += self.open.len() - word;
                    return Ok(());
                };
                *self.scanned.get_mut() += entry / 64 - word;
                steps.clear();
                word = 0;
                if space.steps(entry, &mut steps, self, monitor)? {
                    self.expand(entry, code, &steps, monitor)?;
                    word = entry / 64;
                }
            }
            turn *= 2;
            let Some(lister) = space.shared() else { continue };
            while word < self.open.len() {
                let end = self.open.len().min(word + SEGMENT * threads);
                word = self.expand_segment(word..end, code, &lister, threads, monitor)?;
                if word < end {
                    break;
                }
            }
        }
        Ok(())
    }

    fn open_entries(&self, words: Range<usize>, code: usize) -> impl Iterator<Item = usize> {
        let used = words.clone().zip(&self.open[words]).map(|(at, word)| (at, word.load(Relaxed)));
        let open = used.filter(|word| word.1 != 0);
        open.flat_map(|(at, bits)| places_in(bits).map(move |bit| 64 * at + bit))
            .filter(move |&entry| self.codes.get(entry) == code)
    }

    fn expand(
        &mut self,
        entry: usize,
        code: usize,
        steps: &[(usize, f64)],
        monitor: &mut Monitor,
    ) -> Result<(), Unbuilt> {
        monitor.pulse()?;
        while let Err(obstacle) = self.follow(entry, code, steps, &mut (f64::NAN, 0)) {
            match obstacle {
                Obstacle::NewDistance(distance) if self.distances.len() <= MAX_DISTANCES => {
                    self.by_distance.insert(distance.to_bits(), self.distances.len());
                    self.distances.push(distance);
                    if self.distances.len() - 1 > self.codes.largest() {
                        self.move_entries(self.codes.len() as f64, &mut |entry| entry, monitor)?;
                    }
                }
                Obstacle::FirstFreeStep => self.has_free_steps = true,
                Obstacle::NewDistance(_) | Obstacle::NoWayBack => return Err(Unbuilt::Unsuited),
            }
        }
        self.count(1, steps.len() as u64, monitor);
        Ok(())
    }

    fn count(&mut self, states: usize, steps: u64, monitor: &mut Monitor) {
        self.states += states;
        monitor.counts.generated += steps;
        monitor.share_done = Some(self.states as f64 / self.codes.len() as f64);
    }

    /// Lowers the entries that the steps lead to, and closes their own. After an obstacle it may be done again.
    /// `latest` is a distance and its code.
    #[inline(always)]
    fn follow(
        &self,
        entry: usize,
        code: usize,
        steps: &[(usize, f64)],
        latest: &mut (f64, usize),
    ) -> Result<(), Obstacle> {
        let own = self.distances[code];
        if self.needs_way_back && code != 1 && self.way_back(own, steps) != own {
            return Err(Obstacle::NoWayBack);
        }
        // Whether a step leads anywhere new is hard to predict, so all are compared first, with no branch.
        let is_cheaper =
            |&(other, cost): &(usize, f64)| own + cost < self.distances[self.codes.get(other)];
        let cheaper = steps.chunks(64).flat_map(|part| {
            let set = part.iter().rev().fold(0, |set, step| set << 1 | u64::from(is_cheaper(step)));
            places_in(set).map(|index| part[index])
        });
        for (other, cost) in cheaper {
            let distance = own + cost;
            if distance != latest.0 {
                if distance == own && !self.has_free_steps {
                    return Err(Obstacle::FirstFreeStep);
                }
                let code = self.by_distance.get(&distance.to_bits());
                *latest = (distance, *code.ok_or(Obstacle::NewDistance(distance))?);
            }
            if self
                .codes
                .replace_if(other, latest.1, self.writers, |old| distance < self.distances[old])
                == Some(0)
            {
                self.writers.update(&self.open[other / 64], |word| Some(word | 1 << (other % 64)));
            }
        }
        self.writers.update(&self.open[entry / 64], |word| Some(word & !(1 << (entry % 64))));
        Ok(())
    }

    /// The least distance by way of a step to an entry that is nearer than `own`.
    fn way_back(&self, own: f64, steps: &[(usize, f64)]) -> f64 {
        steps.iter().fold(f64::INFINITY, |least, &(other, cost)| {
            let known = self.distances[self.codes.get(other)];
            let way = if known < own { known + cost } else { f64::INFINITY };
            if way < least { way } else { least }
        })
    }

    /// Gives the first of the words that may still have such entries, or else their end.
    fn expand_segment(
        &mut self,
        words: Range<usize>,
        code: usize,
        lister: &SharedLister,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<usize, Unbuilt> {
        self.writers = if threads > 1 { Writers::Several } else { Writers::One };
        let (unfinished, states, steps) =
            (AtomicUsize::new(words.end), AtomicUsize::new(0), AtomicU64::new(0));
        let starts = words.clone().step_by(CHUNK).take_while(|&it| it < unfinished.load(Relaxed));
        in_parallel(threads, starts, monitor, |start, heartbeat| {
            let chunk = start..words.end.min(start + CHUNK);
            let waiting = self.open[chunk.clone()].iter().map(|it| it.load(Relaxed));
            let waiting: usize =
                waiting.filter(|&it| it != 0).map(|it| it.count_ones() as usize).sum();
            self.scanned.fetch_add(chunk.len() + waiting, Relaxed);
            if waiting == 0 {
                return;
            }
            let (mut done, mut is_finished) = ((0, 0), false);
            lister(&mut |list| {
                is_finished =
                    self.expand_chunk(chunk.clone(), code, list, &mut done, heartbeat).is_some();
            });
            states.fetch_add(done.0, Relaxed);
            steps.fetch_add(done.1, Relaxed);
            if !is_finished {
                unfinished.fetch_min(start, Relaxed);
            }
        })?;
        self.count(states.into_inner(), steps.into_inner(), monitor);
        Ok(unfinished.into_inner())
    }

    /// Counts the entries and the steps in `done`. `None` if it had to stop.
    fn expand_chunk(
        &self,
        words: Range<usize>,
        code: usize,
        list: &mut Lister,
        done: &mut (usize, u64),
        heartbeat: &mut Heartbeat,
    ) -> Option<()> {
        let (mut entries, mut latest) = (self.open_entries(words, code), (f64::NAN, 0));
        let (mut listed, mut steps) = (Vec::new(), Steps::with_capacity(2 * STEPS_AHEAD));
        loop {
            while steps.len() < STEPS_AHEAD
                && let Some(entry) = entries.next()
            {
                let first = steps.len();
                list(entry, &mut steps)?;
                steps[first..].iter().for_each(|step| self.codes.prefetch(step.0));
                listed.push((entry, first..steps.len()));
            }
            if listed.is_empty() {
                return Some(());
            }
            for (entry, own) in listed.drain(..) {
                *done = (self.follow(entry, code, &steps[own.clone()], &mut latest).ok())
                    .map(|()| (done.0 + 1, done.1 + own.len() as u64))?;
            }
            heartbeat(steps.len() as u64).then_some(())?;
            steps.clear();
        }
    }
}
