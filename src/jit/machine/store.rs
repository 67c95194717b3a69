//! What a call holds outside its arena.

use std::cell::Cell;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rhai::Dynamic;

use super::container::Container;
use super::outside::Outside;
use super::plan::Subject;
use crate::jit::data::Packer;

/// The words of arena that a container or a foreign value is counted as. Taking them makes the arena's limit and its
/// collector see all of a call's memory.
pub(super) const WORDS_PER_OBJECT: usize = 32;

/// A store is kept for the next call if it has no more containers and bytes of key than this.
const MAX_SPARE: usize = 4096;

#[derive(Default)]
pub(super) struct Store {
    pub(super) containers: Pool<Container>,
    pub(super) packer: Packer,
    /// The script's containers that the code has been given, and the number of each by its address.
    pub(super) outside: Vec<Outside>,
    pub(super) numbers: HashMap<usize, i64>,
    /// The addresses of the captured variables that the code may change, and of the containers that it has changed.
    pub(super) lent: Vec<usize>,
    pub(super) foreign: Pool<Dynamic>,
    /// The functions that the code has been given, each with its digest.
    pub(super) functions: Vec<(u128, Dynamic)>,
    /// A value from the script, of a type that the code was not made for.
    pub(super) unexpected: Option<(Subject, Dynamic)>,
    /// The words in long copies since the last poll.
    pub(super) copied: usize,
    /// The time that has gone into loading whole containers.
    pub(super) loading: Duration,
    /// When a procedure began to run, and the start of its arena.
    pub(super) began: Option<(Instant, i64)>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Store>>> = const { Cell::new(None) };
}

/// A rule that makes containers needs a store for each of its many calls.
impl Store {
    pub(super) fn spare() -> Box<Self> {
        SPARE.take().unwrap_or_default()
    }

    /// Empties the store of a rule, and keeps it if it is small.
    pub(super) fn give_back(mut self: Box<Self>) {
        if self.containers.items.len() + self.packer.len() <= MAX_SPARE {
            self.containers.items.clear();
            self.containers.free.clear();
            SPARE.set(Some(self));
        }
    }
}

/// Numbered things, each with its *birth*: the arena's top when it was made.
pub(super) struct Pool<T> {
    pub(super) items: Vec<Option<(i64, T)>>,
    free: Vec<usize>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Pool<T> {
    /// The item is made where it is to lie, since a container is large.
    #[inline(always)]
    pub(super) fn add(&mut self, birth: i64, make: impl FnOnce() -> T) -> i64 {
        let number = self.free.pop().unwrap_or_else(|| {
            self.items.resize_with(self.items.len() + 1, || None);
            self.items.len() - 1
        });
        self.items[number].get_or_insert_with(|| (birth, make()));
        number as i64
    }

    #[inline]
    pub(super) fn get(&self, number: i64) -> Option<&T> {
        Some(&self.items.get(number as usize)?.as_ref()?.1)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, number: i64) -> Option<&mut T> {
        Some(&mut self.items.get_mut(number as usize)?.as_mut()?.1)
    }

    pub(super) fn into_items(self) -> impl Iterator<Item = T> {
        self.items.into_iter().flatten().map(|item| item.1)
    }

    /// Frees what was born since `mark` and is not needed. The rest of that counts as born at `mark`.
    pub(super) fn sweep(&mut self, mark: i64, is_needed: &[bool]) {
        for (number, item) in self.items.iter_mut().enumerate() {
            match item {
                Some((birth, _)) if *birth >= mark && is_needed[number] => *birth = mark,
                Some((birth, _)) if *birth >= mark => {
                    *item = None;
                    self.free.push(number);
                }
                _ => {}
            }
        }
    }
}
