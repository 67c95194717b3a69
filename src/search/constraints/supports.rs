//! Revises a relation that has no links, by looking for a combination that supports each value.

use super::csp::Value;
use super::network::Network;
use crate::search::Searched;

#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    /// The first value that is equal to it.
    value: Value,
    is_supported: bool,
}

/// A variable of the relation that has several values.
#[derive(Default)]
struct Open {
    /// Its place in the scope.
    place: usize,
    candidates: Vec<Candidate>,
    /// The candidate in the last support. The next search begins there, since with a test such as `a < b`
    /// the next support is near.
    last: usize,
    /// The other open variables from which it must differ.
    rivals: Vec<usize>,
    /// Its value in the combination that is being made.
    value: Option<Value>,
}

#[derive(Default)]
pub(super) struct Supports {
    relation: usize,
    open: Vec<Open>,
    /// How many of `open` are in use. The rest keep their memory for later.
    len: usize,
    /// The combination that is being made.
    indexes: Vec<usize>,
}

impl Supports {
    /// Says whether all the variables have values left. With `skips_repeats`, a combination that breaks an
    /// `all_different` is no support.
    pub(super) fn revise(
        &mut self,
        relation: usize,
        skips_repeats: bool,
        network: &mut Network,
    ) -> Searched<bool> {
        self.load(relation, skips_repeats, network);
        for given in 0..self.len {
            let place = self.open[given].place;
            let x = network.relations[relation].scope[place];
            for at in 0..self.open[given].candidates.len() {
                let Candidate { index, value, is_supported } = self.open[given].candidates[at];
                (self.indexes[place], self.open[given].value) = (index, Some(value));
                if is_supported || self.complete(given, 0, network)? {
                    self.open[given].candidates[at].is_supported = true;
                } else if !network.domains.remove(x, index) {
                    return Ok(false);
                }
            }
            let open = &mut self.open[given];
            open.candidates.retain(|candidate| candidate.is_supported);
            (open.last, open.value) = (0, None);
        }
        Ok(true)
    }

    fn load(&mut self, relation: usize, skips_repeats: bool, network: &Network) {
        (self.relation, self.len) = (relation, 0);
        self.indexes.clear();
        let relation = &network.relations[relation];
        for (place, &x) in relation.scope.iter().enumerate() {
            self.indexes.push(network.domains.first(x));
            // If all are fixed, the last one's value is put to the test.
            if network.domains.size(x) == 1 && (self.len > 0 || place + 1 < relation.scope.len()) {
                continue;
            }
            self.open.resize_with(self.open.len().max(self.len + 1), Open::default);
            let open = &mut self.open[self.len];
            (open.place, open.last, open.value) = (place, 0, None);
            open.rivals.clear();
            open.candidates.clear();
            open.candidates.extend(network.domains.indexes(x).map(|index| {
                let value = network.csp.first_equal[network.values(x)[index] as usize];
                Candidate { index, value, is_supported: false }
            }));
            self.len += 1;
        }
        let open = &mut self.open[..self.len];
        for pair in relation.apart.iter().filter(|_| skips_repeats) {
            if let [Some(a), Some(b)] =
                pair.map(|place| open.iter().position(|it| it.place == place))
            {
                open[a].rivals.push(b);
                open[b].rivals.push(a);
            }
        }
    }

    /// Looks for values of the open variables from `next` on, but for the `given` one, that the relation allows.
    fn complete(&mut self, given: usize, next: usize, network: &mut Network) -> Searched<bool> {
        let next = next + usize::from(next == given);
        if next == self.len {
            return network.allows(self.relation, &self.indexes);
        }
        network.monitor.pulse()?;
        let Open { place, last, .. } = self.open[next];
        let mut is_found = false;
        for at in (last..self.open[next].candidates.len()).chain(0..last) {
            let Candidate { index, value, .. } = self.open[next].candidates[at];
            if self.open[next].rivals.iter().any(|&rival| self.open[rival].value == Some(value)) {
                continue;
            }
            (self.indexes[place], self.open[next].value) = (index, Some(value));
            is_found = self.complete(given, next + 1, network)?;
            if is_found {
                (self.open[next].last, self.open[next].candidates[at].is_supported) = (at, true);
                break;
            }
        }
        self.open[next].value = None;
        Ok(is_found)
    }
}
