//! What the compiler needs to know about the host's own values, to take them in and give them back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rhai::Dynamic;

use super::data::{OrderedMap, RecordKind};
use crate::cow::variable_in;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ContainerKind {
    Heap,
    Queue,
    Set,
    Dict,
    /// What `share` makes. It has one item, which is an array or a map.
    Share,
}

impl ContainerKind {
    pub(crate) const ALL: [Self; 5] = [Self::Heap, Self::Queue, Self::Set, Self::Dict, Self::Share];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Heap => "heap",
            Self::Queue => "queue",
            Self::Set => "set",
            Self::Dict => "dict",
            Self::Share => "share",
        }
    }
}

/// One entry of a container, as a key and an item. A heap's key is the priority, a queue's is `()`,
/// and a set's item is `()`.
pub(crate) type Entry = [Dynamic; 2];

pub(crate) type RowOf<'a> = dyn FnMut(&[u8], &Dynamic) -> Option<u32> + 'a;

/// What a container is to hold.
pub(crate) enum Contents {
    /// A set's, in place of those that it has or besides them.
    Members(OrderedMap<()>),
    MoreMembers(OrderedMap<()>),
    /// A dict's, likewise. An entry that has no value stays as it is.
    Entries(OrderedMap<Dynamic>),
    Updates(OrderedMap<Option<Dynamic>>),
    /// A queue's.
    Items(VecDeque<Dynamic>),
    /// A heap's, in order.
    Ranked(Vec<Entry>),
    /// A shared value's.
    Value(Dynamic),
}

/// One of the host's values, taken apart.
pub(crate) enum View {
    Record(RecordKind, Vec<i64>),
    /// The state, the label and the cost.
    Step([Dynamic; 3]),
    Container {
        kind: ContainerKind,
        address: usize,
        len: usize,
    },
    /// A value that never changes, and that compiled code hands back to the host with its questions.
    /// It has its type's name, and the parts that the code may read by itself.
    Foreign(&'static str, Vec<(&'static str, Dynamic)>),
}

/// The parts of a problem written in script that hold its rules. No script can spell these names.
pub(crate) const SUCCESSORS: &str = "$successors";
pub(crate) const GOAL_TEST: &str = "$is_goal";

pub(crate) trait Values {
    fn type_name(&self, value: &Dynamic) -> &'static str;

    /// `None` if compiled code cannot hold the value.
    fn view(&self, value: &Dynamic) -> Option<View>;

    /// A container's entries: all of them in order, or else about `most` from all over it.
    fn entries(&self, container: &Dynamic, most: usize) -> Vec<Entry>;

    /// The value for a packed key in a dict, or `()` for a member of a set.
    fn get(&self, container: &Dynamic, key: &[u8]) -> Option<Dynamic>;

    /// The keys of a set or a dict, each with the number that `row_of` gives for it and its value.
    fn rows(&self, container: &Dynamic, row_of: &mut RowOf) -> Option<OrderedMap<u32>>;

    /// The value of a packed key.
    fn key(&self, packed: &[u8]) -> Dynamic;

    fn fill(&self, container: &Dynamic, contents: Contents);

    /// A flag that is raised when the container next changes.
    fn watch(&self, container: &Dynamic) -> Option<Arc<AtomicBool>>;

    fn record(&self, kind: RecordKind, words: &[i64]) -> Option<Dynamic>;

    fn step(&self, parts: [Dynamic; 3]) -> Option<Dynamic>;

    fn empty(&self, kind: ContainerKind) -> Dynamic;

    /// What `is_open` gives. `None` if the value is no grid.
    fn is_open(&self, grid: &Dynamic, cell: [i64; 2]) -> Option<bool>;
}

/// The address of a variable that a closure has captured.
pub(super) fn variable_address(value: &Dynamic) -> Option<usize> {
    variable_in(value).map(|variable| variable.as_ptr().addr())
}
