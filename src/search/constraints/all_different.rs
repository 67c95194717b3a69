//! Removes every value that no solution of one `all_different` uses.
//!
//! The method is that of Régin, "A filtering algorithm for constraints of difference in CSPs", AAAI 1994, on
//! bit sets. Each variable is matched with a value of its own. It can take another's value just if that one
//! can move on in turn, along a chain that ends at a free value or comes back to the first variable.

use std::rc::Rc;

use foldhash::{HashMap, HashMapExt};

use super::bits;
use super::csp::Value;
use super::network::Network;

/// A constraint whose variables' sets would take more words than this gets no matching.
const MAX_WORDS: usize = 1 << 22;
const NONE: usize = usize::MAX;

struct Member {
    variable: usize,
    /// The matching's own number for the value at each index; `None` if that is the index itself.
    numbers: Option<Rc<[usize]>>,
    /// The value that it was last matched with, which often still serves.
    value: usize,
}

pub(super) struct Matching {
    members: Vec<Member>,
    /// The words in a set of values.
    words: usize,
    /// The members that have several values.
    open: Vec<usize>,
    /// The set of each member, end to end.
    sets: Vec<u64>,
    /// The member that is matched with each value.
    owners: Vec<usize>,
    /// In the search for a free value: the member from which each value was reached.
    reached_from: Vec<usize>,
    /// Two sets of values, and a list of members, to work in.
    scratch: (Vec<u64>, Vec<usize>),
}

impl Matching {
    /// `None` if a "not equal" on each pair does as much, or if the constraint is too large.
    pub(super) fn new(group: &[usize], network: &Network) -> Option<Box<Self>> {
        let open = || group.iter().copied().filter(|&x| network.domains.size(x) > 1);
        // With so many values each, the variables never run short until the last moment.
        if open().count() < 3 || open().all(|x| network.domains.size(x) > 64 * group.len()) {
            return None;
        }
        let mut numbers: HashMap<Value, usize> = HashMap::new();
        let mut of_lists: HashMap<usize, Option<Rc<[usize]>>> = HashMap::new();
        let mut member = |variable: usize| {
            let own = of_lists.entry(network.nodes[variable].list).or_insert_with(|| {
                let number = |&value: &Value| {
                    let next = numbers.len();
                    *numbers.entry(network.csp.first_equal[value as usize]).or_insert(next)
                };
                let own: Rc<[usize]> = network.values(variable).iter().map(number).collect();
                (!own.iter().copied().eq(0..own.len())).then_some(own)
            });
            Member { variable, numbers: own.clone(), value: 0 }
        };
        let members: Vec<Member> = open().map(&mut member).collect();
        let words = bits::words_for(numbers.len());
        (members.len() * words <= MAX_WORDS).then(|| {
            Box::new(Self {
                words,
                open: Vec::new(),
                sets: vec![0; members.len() * words],
                owners: vec![NONE; numbers.len()],
                reached_from: vec![NONE; numbers.len()],
                scratch: (vec![0; 2 * words], Vec::new()),
                members,
            })
        })
    }

    /// The value of each fixed variable must have been removed from the others. Fails with a variable for
    /// which no value is left over.
    pub(super) fn filter(&mut self, network: &mut Network) -> Result<(), usize> {
        if !self.may_run_short(network) {
            return Ok(());
        }
        // With a constant here, the compiler turns the usual case's sets into plain words.
        if self.words == 1 {
            self.filter_by(1, network)
        } else {
            self.filter_by(self.words, network)
        }
    }

    /// Lists the open members, and says whether some k of them, short of all, have at most k values each.
    /// Otherwise no values can be used up.
    fn may_run_short(&mut self, network: &Network) -> bool {
        let (len, of_size) = (self.members.len(), &mut self.scratch.1);
        of_size.clear();
        of_size.resize(len + 1, 0);
        self.open.clear();
        for (at, member) in self.members.iter().enumerate() {
            let size = network.domains.size(member.variable);
            of_size[size.min(len)] += 1;
            if size > 1 {
                self.open.push(at);
            }
        }
        let mut small = 0;
        (2..self.open.len()).any(|size| {
            small += of_size[size];
            small >= size
        })
    }

    #[inline(always)]
    fn filter_by(&mut self, words: usize, network: &mut Network) -> Result<(), usize> {
        self.load(words, network);
        for at in 0..self.open.len() {
            let member = self.open[at];
            if self.owners[self.members[member].value] != member && !self.augment(member, words) {
                return Err(self.members[member].variable);
            }
        }
        let Self { members, open, sets, scratch: (scratch, _), .. } = self;
        let set = |member: usize| &sets[member * words..][..words];
        let (ends, ahead) = scratch[..2 * words].split_at_mut(words);
        // The first chains to follow are those that end at a free value.
        ahead.fill(0);
        open.iter().for_each(|&member| bits::insert(ahead, members[member].value));
        ends.iter_mut().zip(&*ahead).for_each(|(free, matched)| *free = !matched);
        let (mut rest, mut among) = (&mut open[..], usize::MAX);
        loop {
            let among_len = among.min(rest.len());
            let len = gather(&mut rest[..among_len], 0, |member| {
                let joins = bits::overlap(set(member), ends);
                if joins {
                    bits::insert(ends, members[member].value);
                }
                joins
            });
            for &member in &rest[..len] {
                if set(member).iter().zip(&*ends).any(|(own, kept)| own & !kept != 0) {
                    members[member].keep(ends, network);
                }
            }
            rest = &mut rest[len..];
            // Next come the cycles through one member: they pass through those that it can reach.
            let Some(&first) = rest.first() else { return Ok(()) };
            ahead.copy_from_slice(set(first));
            among = gather(rest, 1, |member| {
                let joins = bits::contains(ahead, members[member].value);
                if joins {
                    bits::unite(ahead, set(member));
                }
                joins
            });
            ends.fill(0);
            bits::insert(ends, members[first].value);
        }
    }

    /// Copies the open members' domains, and matches each with its old value if it can be.
    #[inline(always)]
    fn load(&mut self, words: usize, network: &Network) {
        self.owners.fill(NONE);
        for &at in &self.open {
            let (member, set) = (&self.members[at], &mut self.sets[at * words..][..words]);
            let domain = network.domains.set(member.variable);
            set.fill(0);
            match &member.numbers {
                None => bits::unite(set, domain),
                Some(numbers) => bits::members(domain).for_each(|i| bits::insert(set, numbers[i])),
            }
            if bits::contains(set, member.value) && self.owners[member.value] == NONE {
                self.owners[member.value] = at;
            }
        }
    }

    /// Matches one more member, by a breadth-first search for a chain of members that ends at a free value.
    #[inline(always)]
    fn augment(&mut self, first: usize, words: usize) -> bool {
        let (seen, queue) = (&mut self.scratch.0[..words], &mut self.scratch.1);
        seen.fill(0);
        queue.clear();
        queue.push(first);
        let mut next = 0;
        while let Some(&member) = queue.get(next) {
            next += 1;
            for (word, seen) in seen.iter_mut().enumerate() {
                let new = self.sets[member * words + word] & !*seen;
                *seen |= new;
                for mut value in bits::in_word(word, new) {
                    self.reached_from[value] = member;
                    if self.owners[value] != NONE {
                        queue.push(self.owners[value]);
                        continue;
                    }
                    loop {
                        let taker = self.reached_from[value];
                        self.owners[value] = taker;
                        value = std::mem::replace(&mut self.members[taker].value, value);
                        if taker == first {
                            return true;
                        }
                    }
                }
            }
        }
        false
    }
}

impl Member {
    /// Removes its values that are not in a set. The matched one always is.
    fn keep(&self, values: &[u64], network: &mut Network) {
        for word in 0..network.domains.set(self.variable).len() {
            let allowed = self.numbers.as_ref().map_or_else(
                || values[word],
                |numbers| {
                    let indexes = bits::in_word(word, network.domains.set(self.variable)[word]);
                    let kept = indexes.filter(|&index| bits::contains(values, numbers[index]));
                    kept.fold(0, |allowed, index| allowed | 1 << (index % 64))
                },
            );
            network.domains.restrict(self.variable, word, allowed);
        }
    }
}

/// Moves members to the front, behind the `len` that are there, until no more will join. Gives their number.
#[inline(always)]
fn gather(members: &mut [usize], mut len: usize, mut joins: impl FnMut(usize) -> bool) -> usize {
    loop {
        let before = len;
        for at in before..members.len() {
            if joins(members[at]) {
                members.swap(len, at);
                len += 1;
            }
        }
        if len == before {
            return len;
        }
    }
}
