//! How a state holds its facts in a few words.
//!
//! A group of facts of which at most one is true shares a *field*, which holds the number of that one,
//! or 0. Any other fact that can change has a bit. A fact that never changes takes no room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{Hash, Hasher};

use super::facts::Fact;
use super::ground::Ground;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum State {
    Short([u64; 2]),
    Long(Box<[u64]>),
}

impl State {
    pub(crate) fn new(words: &[u64]) -> Self {
        match *words {
            [only] => Self::Short([only, 0]),
            [first, second] => Self::Short([first, second]),
            _ => Self::Long(words.into()),
        }
    }

    /// There are at least two.
    #[inline(always)]
    pub(crate) fn words(&self) -> &[u64] {
        match self {
            Self::Short(words) => words,
            Self::Long(words) => words,
        }
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Short(words) => words,
            Self::Long(words) => words,
        }
    }
}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words().iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// Some bits of one word, and values for them. A fact is true if a state has the bits of its place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub(crate) word: usize,
    pub(crate) mask: u64,
    pub(crate) bits: u64,
}

impl Place {
    pub(super) const ALWAYS: Self = Self { word: 0, mask: 0, bits: 0 };
    pub(crate) const NEVER: Self = Self { word: 0, mask: 0, bits: 1 };

    #[inline(always)]
    pub(crate) fn is_in(&self, words: &[u64]) -> bool {
        words[self.word] & self.mask == self.bits
    }

    #[inline(always)]
    pub(super) fn write(&self, words: &mut [u64]) {
        words[self.word] = words[self.word] & !self.mask | self.bits;
    }

    /// The same bits, with no fact in them.
    pub(super) fn cleared(self) -> Self {
        Self { bits: 0, ..self }
    }

    pub(super) fn is_bit(&self) -> bool {
        self.mask.is_power_of_two()
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.word == other.word && self.mask & other.mask != 0
    }
}

/// The place of every fact, and the number of bits that a state needs.
pub(super) fn pack(ground: &Ground, groups: &[Vec<Fact>]) -> (Vec<Place>, usize) {
    let fixed = |&is_true: &bool| if is_true { Place::ALWAYS } else { Place::NEVER };
    let mut places: Vec<Place> = ground.is_initial.iter().map(fixed).collect();
    // By word: how many of its bits are taken. Those before `first_open` are full.
    let (mut taken, mut first_open) = (vec![0], 0);
    for field in fields(ground, groups) {
        let width = field.len().ilog2() + 1;
        let word = (first_open..taken.len()).find(|&word| taken[word] + width <= u64::BITS);
        let word = word.unwrap_or_else(|| {
            taken.push(0);
            taken.len() - 1
        });
        let shift = taken[word];
        for (&fact, value) in field.iter().zip(1..) {
            let mask = ((1 << width) - 1) << shift;
            places[fact as usize] = Place { word, mask, bits: value << shift };
        }
        taken[word] += width;
        first_open += taken[first_open..].iter().take_while(|&&bits| bits == u64::BITS).count();
    }
    (places, 64 * (taken.len() - 1) + taken[taken.len() - 1] as usize)
}

/// Shares out the facts that vary, always to the group that has the most left. The largest come first.
fn fields(ground: &Ground, groups: &[Vec<Fact>]) -> Vec<Vec<Fact>> {
    let (mut is_left, mut fields) = (ground.varies.clone(), Vec::new());
    let mut queue: BinaryHeap<_> = groups.iter().map(Vec::len).zip((0..).map(Reverse)).collect();
    while let Some((len @ 3.., Reverse(number))) = queue.pop() {
        let group: &Vec<Fact> = &groups[number];
        let left: Vec<Fact> = group.iter().copied().filter(|&it| is_left[it as usize]).collect();
        if left.len() < len {
            queue.push((left.len(), Reverse(number)));
        } else {
            left.iter().for_each(|&fact| is_left[fact as usize] = false);
            fields.push(left);
        }
    }
    fields.extend((0..).zip(is_left).filter(|it| it.1).map(|(fact, _)| vec![fact]));
    fields
}

/// Finds which of some chosen facts are true in a state, without a look at each. It gives the number
/// that each was chosen with.
#[derive(Default)]
pub(crate) struct Scanner {
    fields: Vec<Field>,
    /// For each word that has some of the facts as bits. Its items are by bit.
    words: Vec<Field>,
    items: Vec<u32>,
}

struct Field {
    word: usize,
    mask: u64,
    /// Where its items begin.
    first: usize,
}

const NO_ITEM: u32 = u32::MAX;

impl Scanner {
    /// The places must be those of facts that vary.
    pub(super) fn new(mut chosen: Vec<(Place, u32)>) -> Self {
        let field_of = |(place, _): &(Place, u32)| {
            (place.word, if place.is_bit() { u64::MAX } else { place.mask })
        };
        chosen.sort_by_key(field_of);
        let mut scanner = Self::default();
        for alike in chosen.chunk_by(|a, b| field_of(a) == field_of(b)) {
            let (place, first) = (alike[0].0, scanner.items.len());
            let mask = alike.iter().fold(0, |mask, (place, _)| mask | place.mask);
            let shift = mask.trailing_zeros();
            let (list, len) = match place.is_bit() {
                true => (&mut scanner.words, 64 - mask.leading_zeros() as usize),
                false => (&mut scanner.fields, 1 << mask.count_ones()),
            };
            list.push(Field { word: place.word, mask, first });
            scanner.items.resize(first + len, NO_ITEM);
            for &(Place { bits, .. }, item) in alike {
                let at = if place.is_bit() { bits.trailing_zeros().into() } else { bits >> shift };
                scanner.items[first + at as usize] = item;
            }
        }
        scanner
    }

    #[inline(always)]
    pub(super) fn scan(&self, words: &[u64], mut visit: impl FnMut(u32)) {
        for &Field { word, mask, first } in &self.fields {
            let item = self.items[first + ((words[word] & mask) >> mask.trailing_zeros()) as usize];
            if item != NO_ITEM {
                visit(item);
            }
        }
        for &Field { word, mask, first } in &self.words {
            let mut bits = words[word] & mask;
            while bits != 0 {
                visit(self.items[first + bits.trailing_zeros() as usize]);
                bits &= bits - 1;
            }
        }
    }
}
