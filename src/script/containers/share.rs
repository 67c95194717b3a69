//! An array or a map that is shared as in Python, and the freeing of those that only hold each other.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use rhai::{Array, Dynamic, FnPtr, Map};

use super::shared::{Contents, Entry, Watched};
use super::{Dict, Heap, Queue, Share};
use crate::cow::{copy, inside, peek, pointers, variable_in};
use crate::script::runtime::{Types, bytes_in_use};

/// The contents of a [`Share`].
#[derive(Default)]
pub(crate) struct Aliased(pub(crate) Dynamic);

impl Contents for Aliased {
    const BYTES_PER_ENTRY: usize = size_of::<Dynamic>();

    fn len(&self) -> usize {
        usize::from(!self.0.is_unit())
    }

    fn is_full(&self) -> bool {
        false
    }

    fn entries<'a>(&'a self, _: &'a Types) -> impl Iterator<Item = Entry> + 'a {
        [(copy(&self.0), None)].into_iter()
    }
}

#[inline]
pub(crate) fn share_in(value: &Dynamic) -> Option<&Share> {
    inside(peek(value))
}

impl Share {
    /// `value` must be held.
    pub(crate) fn of(value: Dynamic) -> Self {
        let share = Self::new(Aliased(value));
        let is_due = LIVE.with_borrow_mut(|live| {
            live.shares.push(share.watched());
            live.shares.len() > live.due_at_count || bytes_in_use() > live.due_at_bytes
        });
        if is_due {
            free_cycles();
        }
        share
    }

    /// A copy of what it holds now.
    pub(crate) fn value(&self) -> Dynamic {
        copy(&self.read().0)
    }
}

#[derive(Default)]
struct Live {
    shares: Vec<Watched<Aliased>>,
    due_at_count: usize,
    due_at_bytes: usize,
}

thread_local! {
    static LIVE: RefCell<Live> = RefCell::default();
}

/// Frees the shared values that nothing reaches but each other, as CPython does. It counts the pointers to each object
/// from the objects that shared values lead to. An object with more pointers than that is held from outside, and so it is
/// kept, with all that it leads to.
pub(crate) fn free_cycles() {
    let watched = LIVE.with_borrow_mut(|live| std::mem::take(&mut live.shares));
    let shares: Vec<Share> = watched.iter().filter_map(Watched::upgrade).collect();
    let mut graph = Graph::default();
    for share in &shares {
        // The pointer in `shares` is one that is accounted for.
        graph.point_to(share.address(), share.pointers(), || Dynamic::from(share.clone()));
    }
    while let Some((address, object)) = graph.unread.pop() {
        graph.from = Some(address);
        graph.read(&object);
    }
    let kept = graph.kept();
    let (alive, dead): (Vec<_>, Vec<_>) =
        shares.into_iter().partition(|it| kept.contains(&it.address()));
    dead.iter().for_each(|share| drop(share.change(std::mem::take)));
    drop(dead);
    LIVE.with_borrow_mut(|live| {
        live.shares = alive.iter().map(Share::watched).collect();
        live.due_at_count = alive.len() + alive.len().max(graph.parts / 4).max(10_000);
        live.due_at_bytes = bytes_in_use() / 2 * 3 + (4 << 20);
    });
}

type Address = *const ();

#[derive(Default)]
struct Graph {
    /// For each object, the pointers to it that have not been found, and the objects that it points to.
    objects: HashMap<Address, (usize, Vec<Address>)>,
    unread: Vec<(Address, Dynamic)>,
    /// The object that is being read.
    from: Option<Address>,
    parts: usize,
}

impl Graph {
    /// `pointers` is the count from before `object` is called, which happens only for one that is new.
    fn point_to(&mut self, address: Address, pointers: usize, object: impl FnOnce() -> Dynamic) {
        let unread = &mut self.unread;
        let entry = self.objects.entry(address).or_insert_with(|| {
            unread.push((address, object()));
            (pointers, Vec::new())
        });
        entry.0 -= 1;
        if let Some(from) = self.from.and_then(|from| self.objects.get_mut(&from)) {
            from.1.push(address);
        }
    }

    /// Reads an object of the graph: a cell, or a pointer to a container.
    fn read(&mut self, object: &Dynamic) {
        if let Some(variable) = variable_in(object) {
            variable.try_borrow().iter().for_each(|value| self.part(value));
        } else if object.is_shared() {
            Some(peek(object))
                .filter(|it| !it.is_shared())
                .into_iter()
                .for_each(|it| self.part(it));
        } else if let Some(share) = inside::<Share>(object) {
            self.part(&share.read().0);
        } else if let Some(dict) = inside::<Dict>(object) {
            dict.read().iter().for_each(|(_, value)| self.part(value));
        } else if let Some(queue) = inside::<Queue>(object) {
            queue.read().iter().for_each(|item| self.part(item));
        } else if let Some(heap) = inside::<Heap>(object) {
            heap.read().unordered().for_each(|entry| self.part(entry.1));
        }
    }

    fn part(&mut self, value: &Dynamic) {
        self.parts += 1;
        let container = || {
            (inside::<Share>(value).map(|it| (it.address(), it.pointers())))
                .or_else(|| inside::<Dict>(value).map(|it| (it.address(), it.pointers())))
                .or_else(|| inside::<Queue>(value).map(|it| (it.address(), it.pointers())))
                .or_else(|| inside::<Heap>(value).map(|it| (it.address(), it.pointers())))
        };
        if let Some((address, count)) =
            pointers(value).or_else(|| value.is_variant().then(container)?)
        {
            self.point_to(address, count, || value.clone());
        } else if let Some(items) = inside::<Array>(value) {
            items.iter().for_each(|item| self.part(item));
        } else if let Some(map) = inside::<Map>(value) {
            map.values().for_each(|item| self.part(item));
        } else if let Some(function) = inside::<FnPtr>(value) {
            function.iter_curry().for_each(|item| self.part(item));
        }
    }

    fn kept(&self) -> HashSet<Address> {
        let held_outside = self.objects.iter().filter(|(_, (unfound, _))| *unfound > 0);
        let mut open: Vec<Address> = held_outside.map(|(&address, _)| address).collect();
        let mut kept: HashSet<Address> = open.iter().copied().collect();
        while let Some(address) = open.pop() {
            open.extend(self.objects[&address].1.iter().filter(|&&next| kept.insert(next)));
        }
        kept
    }
}
