//! What a call holds outside its arena.

use std::cell::Cell;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rhai::Dynamic;

use super::container::Container;
use super::outside::Outside;
use super::plan::{ContainerShape, Subject};
use crate::jit::data::Packer;
use crate::jit::values::ContainerKind;

/// The words of arena that a container or a foreign value is counted as. Taking them makes the arena's limit and its
/// collector see all of a call's memory.
pub(super) const WORDS_PER_OBJECT: usize = 32;

/// The most sets that are kept for reuse, and the most containers and bytes of key in a store that is.
const MAX_SPARE: usize = 4096;

#[derive(Default)]
pub(super) struct Store {
    pub(super) containers: Pool<Box<Container>>,
    pub(super) spare_sets: SpareSets,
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
    #[inline(always)]
    pub(super) fn of(store: &mut Option<Box<Self>>) -> &mut Self {
        match store {
            Some(store) => store,
            None => store.insert(SPARE.take().unwrap_or_default()),
        }
    }

    /// Empties the store of a rule, and keeps it if it is small.
    pub(super) fn give_back(mut self: Box<Self>) {
        if self.containers.items.len() + self.packer.len() <= MAX_SPARE {
            self.containers.items.drain(..).flatten().for_each(|it| self.spare_sets.keep(it.1));
            self.containers.free.clear();
            SPARE.set(Some(self));
        }
    }
}

/// Sets that are no longer in use. Some scripts make a small one for each step, which should not need the allocator.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "the boxes are what is reused")]
pub(super) struct SpareSets(Vec<Box<Container>>);

impl SpareSets {
    #[inline]
    pub(super) fn keep(&mut self, container: Box<Container>) {
        if self.0.len() < MAX_SPARE && container.is_reusable() {
            self.0.push(container);
        }
    }

    /// An empty container, which is one of these if it can be.
    #[inline(always)]
    pub(super) fn make(&mut self, of: usize, shape: &ContainerShape) -> Box<Container> {
        let Some(mut set) = self.0.pop_if(|_| shape.kind == ContainerKind::Set) else {
            return Box::new(Container::new(of, shape));
        };
        set.reuse(of);
        set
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
    #[inline(always)]
    pub(super) fn add(&mut self, birth: i64, item: T) -> i64 {
        let Some(number) = self.free.pop() else {
            self.items.push(Some((birth, item)));
            return self.items.len() as i64 - 1;
        };
        self.items[number] = Some((birth, item));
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
    pub(super) fn sweep(&mut self, mark: i64, is_needed: &[bool], mut freed: impl FnMut(T)) {
        for (number, item) in self.items.iter_mut().enumerate() {
            match item {
                Some((birth, _)) if *birth >= mark && is_needed[number] => *birth = mark,
                Some((birth, _)) if *birth >= mark => {
                    freed(item.take().expect("it is there").1);
                    self.free.push(number);
                }
                _ => {}
            }
        }
    }
}
