//! The steps between numbered states, and the distances along them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::byte_set::make_room;
use crate::search::{Monitor, Searched};

/// The steps from each state, listed one state after another.
#[derive(Default)]
pub(crate) struct StepGraph {
    /// Where each state's steps end.
    ends: Vec<usize>,
    targets: Vec<u32>,
    /// Empty while every step costs 1.
    costs: Vec<f64>,
}

impl StepGraph {
    /// Adds a step from the state that is being listed.
    pub(crate) fn add(&mut self, target: usize, cost: f64, monitor: &Monitor) -> Searched<()> {
        if cost != 1.0 || !self.costs.is_empty() {
            let missing = self.targets.len() + 1 - self.costs.len();
            make_room(&mut self.costs, missing, monitor)?;
            self.costs.resize(self.targets.len(), 1.0);
            self.costs.push(cost);
        }
        make_room(&mut self.targets, 1, monitor)?;
        self.targets.push(target as u32);
        Ok(())
    }

    /// Goes on to the next state.
    pub(crate) fn end_state(&mut self, monitor: &Monitor) -> Searched<()> {
        make_room(&mut self.ends, 1, monitor)?;
        self.ends.push(self.targets.len());
        Ok(())
    }

    fn leaving(&self, state: usize) -> std::ops::Range<usize> {
        state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]
    }

    /// The same steps, each turned round.
    pub(crate) fn reversed(self, monitor: &mut Monitor) -> Searched<Self> {
        monitor.reserve(8 * self.ends.len() + 4 * self.targets.len() + 8 * self.costs.len())?;
        // Each entry is at first where its state's steps begin, and moves on as they are written.
        let (mut ends, mut total) = (vec![0; self.ends.len()], 0);
        self.targets.iter().for_each(|&target| ends[target as usize] += 1);
        ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        let (mut targets, mut costs) = (vec![0; self.targets.len()], vec![0.0; self.costs.len()]);
        for state in 0..self.ends.len() {
            monitor.pulse()?;
            for step in self.leaving(state) {
                let at = &mut ends[self.targets[step] as usize];
                targets[*at] = state as u32;
                if let Some(&cost) = self.costs.get(step) {
                    costs[*at] = cost;
                }
                *at += 1;
            }
        }
        Ok(Self { ends, targets, costs })
    }

    /// The distance to each state from the nearest source, by Dijkstra's algorithm.
    pub(crate) fn distances(self, sources: &[usize], monitor: &mut Monitor) -> Searched<Vec<f64>> {
        monitor.reserve(24 * self.ends.len())?;
        let mut distances = vec![f64::INFINITY; self.ends.len()];
        sources.iter().for_each(|&source| distances[source] = 0.0);
        // The bits of floats that are not negative are in the order of their values.
        let mut frontier: BinaryHeap<_> =
            sources.iter().map(|&source| Reverse((0, source))).collect();
        while let Some(Reverse((bits, state))) = frontier.pop() {
            monitor.pulse()?;
            if bits != distances[state].to_bits() {
                continue;
            }
            for step in self.leaving(state) {
                let target = self.targets[step] as usize;
                let distance = distances[state] + self.costs.get(step).unwrap_or(&1.0);
                if distance < distances[target] {
                    distances[target] = distance;
                    frontier.push(Reverse((distance.to_bits(), target)));
                }
            }
        }
        Ok(distances)
    }
}
