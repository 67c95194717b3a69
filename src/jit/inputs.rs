//! The values that compiled code is given. Besides its own, they are all that the closures among them have captured, so
//! the same code serves closures that have captured other values.

use rhai::{Dynamic, FnPtr};
use xxhash_rust::xxh3::xxh3_128;

use super::door::Role;
use super::host::Host;
use super::values::variable_address;
use crate::cow::{bound, copy, inside, is_captured_constant, peek, pointers, variable_in};

#[derive(Default)]
pub(super) struct Inputs {
    /// A captured variable is here as itself, and only once.
    pub(super) values: Vec<(Dynamic, Role)>,
}

/// What a value or a captured variable holds now. `None` while that is being changed.
pub(super) fn current(value: &Dynamic) -> Option<Dynamic> {
    match variable_in(value) {
        Some(variable) => variable.try_borrow().ok().map(|it| copy(&it)),
        None => Some(copy(value)),
    }
}

impl Inputs {
    /// `None` if one captured variable comes twice.
    pub(super) fn new<'a>(values: impl IntoIterator<Item = (&'a Dynamic, Role)>) -> Option<Self> {
        let mut inputs = Self { values: Vec::with_capacity(8) };
        for (value, role) in values {
            inputs.index_of(value).is_none().then(|| inputs.values.push((bound(value), role)))?;
        }
        Some(inputs)
    }

    fn index_of(&self, variable: &Dynamic) -> Option<usize> {
        let address = Some(variable_address(variable)?);
        self.values.iter().position(|it| variable_address(&it.0) == address)
    }

    /// The addresses of the captured variables among them.
    pub(super) fn variables(&self) -> impl Iterator<Item = usize> {
        self.values.iter().filter_map(|it| variable_address(&it.0))
    }

    /// The index of a function's curried value, which is added unless it is a variable that is here already.
    fn add(&mut self, curried: &Dynamic) -> usize {
        self.index_of(curried).unwrap_or_else(|| {
            let role = match variable_in(curried) {
                None => Role::Parameter,
                Some(_) if is_captured_constant(curried) => Role::Constant,
                Some(_) => Role::Variable,
            };
            self.values.push((bound(curried), role));
            self.values.len() - 1
        })
    }
}

/// What code that calls a function value rests on.
pub(super) struct Signature {
    /// For each curried value, its index among the inputs and whether it is a captured variable. It is `None` for a
    /// function that reads one of the host's tables, which is known by its address.
    pub(super) captures: Option<Vec<(usize, bool)>>,
    pub(super) digest: u128,
}

impl Signature {
    /// Adds what the function has captured to the inputs. `None` if there are none to add that to.
    pub(super) fn of(
        value: &Dynamic,
        mut inputs: Option<&mut Inputs>,
        host: &dyn Host,
    ) -> Option<Self> {
        let function: &FnPtr = inside(peek(value))?;
        let mut bytes = [function.fn_name().as_bytes(), &[0xFF]].concat();
        if let Some(edition) = host.edition(function) {
            bytes
                .extend([edition, pointers(value)?.0.addr() as u64].map(u64::to_le_bytes).concat());
            return Some(Self { captures: None, digest: xxh3_128(&bytes) });
        }
        let capture =
            |curried| Some((inputs.as_mut()?.add(curried), variable_in(curried).is_some()));
        let captures: Vec<_> = function.iter_curry().map(capture).collect::<Option<_>>()?;
        for &(index, is_variable) in &captures {
            bytes.extend((2 * index + usize::from(is_variable)).to_le_bytes());
        }
        Some(Self { captures: Some(captures), digest: !xxh3_128(&bytes) })
    }
}
