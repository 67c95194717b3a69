//! What the compiler needs to know about the host's own values, to take them in and give them back.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rhai::Dynamic;

use super::data::RecordKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ContainerKind {
    Heap,
    Queue,
    Set,
    Dict,
}

impl ContainerKind {
    pub(crate) const ALL: [Self; 4] = [Self::Heap, Self::Queue, Self::Set, Self::Dict];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Heap => "heap",
            Self::Queue => "queue",
            Self::Set => "set",
            Self::Dict => "dict",
        }
    }
}

/// One entry of a container, as a key and an item. A heap's key is the priority, a queue's is `()`,
/// and a set's item is `()`.
pub(crate) type Entry = [Dynamic; 2];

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

    /// Whether a shared value has other pointers than this one.
    fn has_other_holders(&self, value: &Dynamic) -> bool;

    /// `None` if compiled code cannot hold the value.
    fn view(&self, value: &Dynamic) -> Option<View>;

    /// A container's entries, in order.
    fn entries(&self, container: &Dynamic, most: usize) -> Vec<Entry>;

    /// A flag that is raised when the container next changes.
    fn watch(&self, container: &Dynamic) -> Option<Arc<AtomicBool>>;

    fn record(&self, kind: RecordKind, words: &[i64]) -> Option<Dynamic>;

    fn step(&self, parts: [Dynamic; 3]) -> Option<Dynamic>;

    fn empty(&self, kind: ContainerKind) -> Dynamic;

    /// What `is_open` gives. `None` if the value is no grid.
    fn is_open(&self, grid: &Dynamic, cell: [i64; 2]) -> Option<bool>;
}

/// The address of a variable that a closure has captured, which is a shared value with a tag. Any other shared value is
/// only held so that it is cheap to copy.
pub(super) fn variable_address(value: &Dynamic) -> Option<usize> {
    let inner = value.read_lock::<Dynamic>().filter(|_| value.is_shared() && value.tag() != 0)?;
    Some(std::ptr::from_ref::<Dynamic>(&inner).addr())
}

/// The tag of a captured variable that is a constant.
pub(crate) const CONSTANT_TAG: i32 = 2;

pub(super) fn is_captured_constant(value: &Dynamic) -> bool {
    value.is_shared() && value.tag() == CONSTANT_TAG
}
