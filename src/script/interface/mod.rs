//! How a Rust function becomes a script function, and a script function a callback.

mod arguments;
mod binding;
mod call;
mod callback;
mod callbacks;
mod numeric;
mod options;
mod origin;
mod registry;

pub(super) use arguments::{Argument, List, Param, Real, Returned, Text, index, one_or_many};
pub(super) use binding::{Binding, functions};
pub(super) use call::Call;
pub(super) use callback::Callback;
pub(super) use numeric::{Compiled, Numeric};
pub(super) use options::{OPTIONS, Options};
pub(super) use origin::Origin;
pub(super) use registry::Registry;
