//! The shapes and constants that a program's services need.

use rhai::Position;

use super::container::Container;
use super::loader::Loader;
use super::store::Store;
use crate::jit::data::{Shape, Snapshot};
use crate::jit::values::{ContainerKind, Values};

#[derive(Default)]
pub(in crate::jit) struct Plan {
    /// For each type of container.
    pub(in crate::jit) containers: Vec<ContainerShape>,
    /// For each type of link, the map that it leads to.
    pub(in crate::jit) links: Vec<Shape>,
    /// For each place at which garbage is collected, the values that are still needed there.
    pub(in crate::jit) roots: Vec<Shape>,
    pub(in crate::jit) questions: Vec<Question>,
    /// Copies of the containers that the function has captured. The code knows the first as -1, the
    /// second as -2, and so on.
    pub(super) constants: Vec<Container>,
    /// The arrays and records in them.
    memory: Vec<Box<[i64]>>,
}

pub(in crate::jit) struct ContainerShape {
    pub(in crate::jit) kind: ContainerKind,
    pub(in crate::jit) key: Shape,
    pub(in crate::jit) item: Shape,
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

impl Plan {
    /// Copies in the containers of a snapshot, given the number of each one's type.
    pub(in crate::jit) fn capture(
        &mut self,
        snapshot: &Snapshot,
        types: &[usize],
        values: &dyn Values,
    ) -> Option<()> {
        let (mut memory, mut store) = (Vec::new(), Store::default());
        let mut allocate = |words: usize| {
            memory.push(vec![0; words].into_boxed_slice());
            memory.last_mut().map(|block| block.as_mut_ptr() as i64)
        };
        let mut loader = Loader::new(self, snapshot, &mut store, &mut allocate, true);
        for (index, &of) in types.iter().enumerate() {
            loader.container(index, of)?;
        }
        loader.finish()?;
        for (mut container, copied) in store.containers.into_items().zip(&snapshot.containers) {
            container.is_stale = Some(values.watch(&copied.original)?);
            self.constants.push(container);
        }
        self.memory = memory;
        Some(())
    }
}
