//! What a heuristic or a rule has captured, loaded once for all its calls.

use rhai::Dynamic;

use super::blocks::Blocks;
use super::container::{Container, Origin};
use super::loader::Loader;
use super::plan::Plan;
use super::store::Store;
use crate::jit::data::Shape;
use crate::jit::host::Host;
use crate::jit::inputs::Inputs;

#[derive(Default)]
pub(in crate::jit) struct Environment {
    /// Copies of the containers. The code knows the first as -1, the second as -2, and so on.
    pub(super) containers: Vec<Container>,
    /// The address of each input.
    pub(super) inputs: Vec<i64>,
    /// The arrays and the records in all these.
    _memory: Blocks,
}

impl Environment {
    pub(in crate::jit) fn is_empty(&self) -> bool {
        self.containers.is_empty()
    }

    /// `named` are the containers that the code knows by their numbers, each with the number of its type. `None` if a value
    /// does not have its shape, or they have more than `most_parts`.
    pub(in crate::jit) fn new(
        plan: &Plan,
        named: &[(Dynamic, usize)],
        (inputs, shapes): (&mut Inputs, &[Shape]),
        most_parts: usize,
        host: &dyn Host,
    ) -> Option<Self> {
        let mut store = Store::default();
        let mut loader = Loader::of_constants(plan, host, &mut store, most_parts);
        named.iter().try_for_each(|(container, of)| loader.container(container, *of).map(drop))?;
        let addresses = loader.inputs(inputs, shapes)?;
        let memory = loader.into_constants()?;
        let originals = store.outside.iter().map(|it| it.address);
        (!inputs.variables().chain(originals).any(|it| host.is_lent(it))).then_some(())?;
        let constant = |(mut container, index): (Container, usize)| {
            container.sort();
            let has_changed = host.values()?.watch(&store.outside[index].original)?;
            Some(Container { origin: Origin::Constant(has_changed), ..container })
        };
        let containers = store
            .containers
            .into_items()
            .map(|it| *it)
            .zip(0..)
            .map(constant)
            .collect::<Option<_>>()?;
        Some(Self { containers, inputs: addresses, _memory: memory })
    }
}
