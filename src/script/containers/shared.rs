//! The pointer by which scripts share a container, and what all four kinds have in common.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rhai::{Array, Dynamic};

use super::{Dict, Heap, OrderedMap, PriorityQueue, Queue, Set, Share, unpacked};
use crate::cow::{inside, peek, pointers};
use crate::script::runtime::{Fallible, Session, Types};

/// An item as `for` gives it, with its priority in a heap or its value in a dict.
pub(super) type Entry = (Dynamic, Option<Dynamic>);

pub(crate) trait Contents: Default + 'static {
    const BYTES_PER_ENTRY: usize;
    const MAY_HOLD_CONTAINERS: bool = true;

    fn len(&self) -> usize;

    /// Whether one more entry would make it allocate.
    fn is_full(&self) -> bool;

    /// Copies of the entries, in order.
    fn entries<'a>(&'a self, types: &'a Types) -> impl Iterator<Item = Entry> + 'a;
}

impl Contents for PriorityQueue {
    const BYTES_PER_ENTRY: usize = Self::BYTES_PER_ENTRY;

    fn len(&self) -> usize {
        self.len()
    }

    fn is_full(&self) -> bool {
        self.is_full()
    }

    fn entries<'a>(&'a self, _: &'a Types) -> impl Iterator<Item = Entry> + 'a {
        self.iter().map(|(priority, item)| (item.clone(), Some(priority.0.clone())))
    }
}

impl Contents for VecDeque<Dynamic> {
    const BYTES_PER_ENTRY: usize = size_of::<Dynamic>();

    fn len(&self) -> usize {
        self.len()
    }

    fn is_full(&self) -> bool {
        self.len() == self.capacity()
    }

    fn entries<'a>(&'a self, _: &'a Types) -> impl Iterator<Item = Entry> + 'a {
        self.iter().map(|item| (item.clone(), None))
    }
}

impl Contents for OrderedMap<()> {
    const MAY_HOLD_CONTAINERS: bool = false;
    const BYTES_PER_ENTRY: usize = Self::BYTES_PER_ENTRY;

    fn len(&self) -> usize {
        self.len()
    }

    fn is_full(&self) -> bool {
        self.is_full()
    }

    fn entries<'a>(&'a self, types: &'a Types) -> impl Iterator<Item = Entry> + 'a {
        self.iter().map(|(member, ())| (unpacked(member, types), None))
    }
}

impl Contents for OrderedMap<Dynamic> {
    const BYTES_PER_ENTRY: usize = Self::BYTES_PER_ENTRY;

    fn len(&self) -> usize {
        self.len()
    }

    fn is_full(&self) -> bool {
        self.is_full()
    }

    fn entries<'a>(&'a self, types: &'a Types) -> impl Iterator<Item = Entry> + 'a {
        self.iter().map(|(key, value)| (unpacked(key, types), Some(value.clone())))
    }
}

/// Cloning it gives the same container. No script code may run while its contents are borrowed.
#[derive(Default)]
pub(crate) struct Shared<C: Contents>(Rc<Inner<C>>);

#[derive(Default)]
struct Inner<C: Contents> {
    contents: RefCell<C>,
    resizes: Cell<u64>,
    /// The flag that compiled code with a copy of the contents looks at.
    watched: Cell<Option<Arc<AtomicBool>>>,
}

/// A pointer that does not keep its container alive.
pub(super) struct Watched<C: Contents>(Weak<Inner<C>>);

impl<C: Contents> Watched<C> {
    pub(super) fn upgrade(&self) -> Option<Shared<C>> {
        self.0.upgrade().map(Shared)
    }
}

impl<C: Contents> Clone for Shared<C> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<C: Contents> Shared<C> {
    pub(crate) fn new(contents: C) -> Self {
        Self(Rc::new(Inner {
            contents: RefCell::new(contents),
            resizes: Cell::new(0),
            watched: Cell::new(None),
        }))
    }

    /// The same for two values only if they are one container.
    pub(crate) fn address(&self) -> *const () {
        Rc::as_ptr(&self.0).cast()
    }

    pub(super) fn pointers(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    pub(super) fn watched(&self) -> Watched<C> {
        Watched(Rc::downgrade(&self.0))
    }

    pub(crate) fn read(&self) -> Ref<'_, C> {
        self.0.contents.borrow()
    }

    /// How often an entry has come or gone. A `for` loop over the container fails if this changes.
    pub(crate) fn resizes(&self) -> u64 {
        self.0.resizes.get()
    }

    /// A flag that is raised at the next change.
    pub(crate) fn watch(&self) -> Arc<AtomicBool> {
        let flag = self.0.watched.take().unwrap_or_default();
        self.0.watched.set(Some(Arc::clone(&flag)));
        flag
    }

    /// Puts other contents in place, as if entries had come and gone.
    pub(crate) fn replace(&self, contents: C) {
        self.change(|own| std::mem::replace(own, contents));
        self.0.resizes.set(self.resizes() + 1);
    }

    pub(crate) fn change<R>(&self, change: impl FnOnce(&mut C) -> R) -> R {
        self.0.watched.take().inspect(|flag| flag.store(true, Ordering::Relaxed));
        let mut contents = self.0.contents.borrow_mut();
        let len = contents.len();
        let result = change(&mut contents);
        self.0.resizes.set(self.resizes() + u64::from(contents.len() != len));
        result
    }

    /// A change that may add an entry, once there is known to be room for it.
    pub(crate) fn grow<R>(&self, session: &Session, add: impl FnOnce(&mut C) -> R) -> Fallible<R> {
        if self.read().is_full() {
            session.reserve(self.read().len(), C::BYTES_PER_ENTRY)?;
        }
        Ok(self.change(add))
    }

    /// Copies of its items, as `for` gives them.
    pub(crate) fn items(&self, session: &Session) -> Fallible<Array> {
        session.collect(self.read().entries(&session.catalog.types).map(|entry| entry.0))
    }

    /// Copies of its items in order, each followed by its priority or its value if it has one.
    pub(crate) fn flattened(&self, session: &Session) -> Fallible<Array> {
        let contents = self.read();
        let entries = contents.entries(&session.catalog.types);
        session.collect(entries.flat_map(|(item, more)| std::iter::once(item).chain(more)))
    }
}

/// If a value is a container: its address, and a function that gives it `flattened`.
pub(crate) fn contents_of(value: &Dynamic) -> Option<(*const (), Flatten)> {
    fn of<C: Contents>(shared: &Shared<C>) -> (*const (), Flatten) {
        let shared = shared.clone();
        (shared.address(), Box::new(move |session| shared.flattened(session)))
    }
    (value.read_lock::<Heap>().map(|heap| of(&heap)))
        .or_else(|| value.read_lock::<Queue>().map(|queue| of(&queue)))
        .or_else(|| value.read_lock::<Set>().map(|set| of(&set)))
        .or_else(|| value.read_lock::<Dict>().map(|dict| of(&dict)))
        .or_else(|| value.read_lock::<Share>().map(|share| of(&share)))
}

/// If a value is a heap, a queue, a set or a dict: its address, and its `resizes`.
pub(crate) fn resizes_of(value: &Dynamic) -> Option<(*const (), u64)> {
    fn of<C: Contents>(shared: &Shared<C>) -> (*const (), u64) {
        (shared.address(), shared.resizes())
    }
    let value = peek(value);
    (inside::<Set>(value).map(of))
        .or_else(|| inside::<Dict>(value).map(of))
        .or_else(|| inside::<Queue>(value).map(of))
        .or_else(|| inside::<Heap>(value).map(of))
}

/// False if the value is a container that something else holds too.
pub(crate) fn is_sole_holder(value: &Dynamic) -> bool {
    let count = (value.read_lock::<Heap>().map(|it| it.pointers()))
        .or_else(|| value.read_lock::<Queue>().map(|it| it.pointers()))
        .or_else(|| value.read_lock::<Set>().map(|it| it.pointers()))
        .or_else(|| value.read_lock::<Dict>().map(|it| it.pointers()))
        .or_else(|| value.read_lock::<Share>().map(|it| it.pointers()));
    count.is_none_or(|count| count == 1 && pointers(value).is_none_or(|cell| cell.1 == 1))
}

type Flatten = Box<dyn Fn(&Session) -> Fallible<Array>>;

thread_local! {
    /// While a container is being freed: the contents of those that it held, which wait their turn.
    static TO_FREE: RefCell<Option<Vec<Box<dyn Any>>>> = const { RefCell::new(None) };
}

impl<C: Contents> Drop for Inner<C> {
    fn drop(&mut self) {
        if C::MAY_HOLD_CONTAINERS && self.contents.get_mut().len() > 0 {
            free(Box::new(self.contents.take()));
        }
    }
}

/// Frees by a loop what would otherwise take a stack as deep as the longest chain of containers.
fn free(contents: Box<dyn Any>) {
    // This fails only as the thread ends, and then the contents are dropped in the ordinary way.
    let _ = TO_FREE.try_with(|waiting| {
        let is_outermost = waiting.borrow().is_none();
        waiting.borrow_mut().get_or_insert_default().push(contents);
        if is_outermost {
            let next = || waiting.borrow_mut().as_mut()?.pop();
            std::iter::from_fn(next).for_each(drop);
            waiting.take();
        }
    });
}
