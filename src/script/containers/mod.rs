//! The containers that a search of one's own needs: a heap, a queue, a set and a dict.
//!
//! Unlike Rhai's arrays and maps they are shared: a `Shared` is a counted pointer to its `Contents`,
//! which are a `PriorityQueue`, a `VecDeque`, or an `OrderedMap` from `Key`s. Each kind of contents
//! can be read in order and collected from an iterator, and `Shared::change` can put new ones in place.
//! `order` says which of two script values is the lesser, for priorities and for sorting, and `equality` whether they are
//! equal. A `Key` is a value that can be hashed and stored. A `Share` is an array or a map that is shared in the same way.
//!
//! A container may hold itself, or be a link in a chain of any length. So freeing one does not recurse,
//! and whatever else goes through them does so by `visit`.

mod cursor;
mod equality;
mod key;
mod order;
mod share;
mod shared;
mod visit;

use std::collections::VecDeque;

use rhai::Dynamic;

pub(super) use crate::jit::OrderedMap;
pub(super) use cursor::{Cursor, cursor};
pub(super) use equality::Equality;
pub(super) use key::{Key, unpacked};
pub(super) use order::{Priority, Unordered, is_ordered, numeric_order, order, total_order};
pub(super) use share::{Aliased, free_cycles, share_in};
pub(super) use shared::{Contents, Shared, contents_of, is_sole_holder, resizes_of};
pub(super) use visit::{assuming_equal, visit};

pub(super) type PriorityQueue = crate::jit::PriorityQueue<Priority, Dynamic>;
pub(super) type Heap = Shared<PriorityQueue>;
pub(super) type Queue = Shared<VecDeque<Dynamic>>;
pub(super) type Set = Shared<OrderedMap<()>>;
pub(super) type Dict = Shared<OrderedMap<Dynamic>>;
pub(super) type Share = Shared<Aliased>;
