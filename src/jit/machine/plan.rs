//! The shapes that a program's services need.

use rhai::Position;

use crate::jit::data::Shape;
use crate::jit::values::ContainerKind;

#[derive(Default)]
pub(in crate::jit) struct Plan {
    /// For each type of container.
    pub(in crate::jit) containers: Vec<ContainerShape>,
    /// For each place at which a key is looked up.
    pub(in crate::jit) keys: Vec<Shape>,
    /// For each type of link, the node that it leads to.
    pub(in crate::jit) links: Vec<Shape>,
    /// For each place at which garbage is collected, the values that are still needed there.
    pub(in crate::jit) roots: Vec<Shape>,
    pub(in crate::jit) questions: Vec<Question>,
    /// For each of the values that the code is given, besides a rule's arguments.
    pub(in crate::jit) inputs: Vec<Shape>,
    /// For the items that a `for` goes through, if that is the program.
    pub(in crate::jit) item: Option<Shape>,
    /// The addresses of the variables and the containers that the tables which it reads are made from.
    pub(in crate::jit) table_sources: Vec<usize>,
}

pub(in crate::jit) struct ContainerShape {
    pub(in crate::jit) kind: ContainerKind,
    pub(in crate::jit) key: Shape,
    pub(in crate::jit) item: Shape,
}

impl ContainerShape {
    /// The words of a row that come before its item.
    #[inline]
    pub(super) fn item_offset(&self) -> usize {
        if self.kind == ContainerKind::Heap { self.key.words } else { 0 }
    }
}

/// A call of a built-in that compiled code leaves to the host.
pub(in crate::jit) struct Question {
    pub(in crate::jit) name: String,
    pub(in crate::jit) position: Position,
    pub(in crate::jit) arguments: Shape,
    /// It covers the answers that such questions have had so far.
    pub(in crate::jit) answer: Shape,
    /// Questions with the same topic are expected to have answers of the same type.
    pub(in crate::jit) topic: String,
}

/// What a value is that running code takes from the script.
pub(in crate::jit) enum Subject {
    /// The answer to a question with this topic.
    Answer(String),
    /// What a `for` goes through.
    Turn,
    /// A key, or an item, in a container of the type with this number.
    Key(usize),
    Item(usize),
}
