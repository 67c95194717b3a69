//! Memory for loaded values that outlast a call.

use std::mem::MaybeUninit;

use rhai::Dynamic;

use crate::cow::{Unchanged, pointers};
use crate::hardware::prefer_huge_pages;
use crate::jit::data::{Serial, Shape};

const LEAST_BLOCK: usize = 256;
const MAX_BLOCK: usize = 1 << 17;
const MAX_RESIDENTS: usize = 64;

/// Words that never move, and are freed all at once.
#[derive(Default)]
pub(super) struct Blocks {
    all: Vec<Vec<MaybeUninit<i64>>>,
    /// How many words of the last are taken.
    taken: usize,
}

impl Blocks {
    /// Gives the address of so many words, which hold anything.
    pub(super) fn allocate(&mut self, words: usize) -> i64 {
        let size = self.all.last().map_or(0, Vec::capacity);
        if self.taken + words > size || size == 0 {
            self.all.push(Vec::with_capacity((2 * size).clamp(LEAST_BLOCK, MAX_BLOCK).max(words)));
            self.all.last().inspect(|block| prefer_huge_pages(block));
            self.taken = 0;
        }
        self.taken += words;
        self.all.last_mut().map_or(0, |block| block.as_mut_ptr() as i64)
            + 8 * (self.taken - words) as i64
    }
}

/// The large arrays, maps and blobs that have been loaded lately. Compiled code only reads them, as it does constants. So
/// one that the script has not changed since costs nothing when it is given again.
#[derive(Default)]
pub(super) struct Residents(Vec<Resident>);

struct Resident {
    original: Unchanged,
    shape: Serial,
    /// The words of the value itself, which lead into `_memory`.
    words: Vec<i64>,
    _memory: Blocks,
    is_in_use: bool,
}

impl Residents {
    /// Frees those that cannot be given again, and makes room for more. No code may be running.
    pub(super) fn tidy(&mut self) {
        let is_full = self.is_full();
        self.0.retain_mut(|it| {
            (std::mem::take(&mut it.is_in_use) || !is_full) && it.original.exists()
        });
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() == MAX_RESIDENTS
    }

    pub(super) fn words_of(&mut self, value: &Dynamic, shape: &Shape) -> Option<&[i64]> {
        let address = pointers(value)?.0;
        let is_it = |it: &&mut Resident| it.original.address() == address && it.shape.is_of(shape);
        let found = self.0.iter_mut().find(is_it)?;
        found.is_in_use = true;
        Some(&found.words)
    }

    pub(super) fn add(
        &mut self,
        original: Unchanged,
        shape: &Shape,
        words: &[i64],
        memory: Blocks,
    ) {
        let (shape, words) = (shape.serial, words.to_vec());
        self.0.push(Resident { original, shape, words, _memory: memory, is_in_use: true });
    }

    /// The script's value, if these are all the words of one.
    pub(super) fn original(&self, words: &[i64]) -> Option<Dynamic> {
        self.0.iter().find(|it| it.words == words)?.original.value()
    }
}
