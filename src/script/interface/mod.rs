//! How a Rust function becomes a script function, and a script function a callback.
//!
//! The macro `functions!` makes a `Binding` of each Rust function, and the `Registry` installs
//! those in an engine. When a script calls one, its values are read as the Rust parameters' types
//! (`Argument`), its last map becomes `Options`, and a `Call` gives it the session. Each option is
//! declared once, in `option`.
//!
//! In the other direction, a `Callback` is a user's function that the core calls, and `Numeric` is
//! one that runs as machine code where it can.

mod arguments;
mod binding;
mod call;
mod callback;
mod callbacks;
mod given;
mod interpreted;
mod numeric;
pub(super) mod option;
mod options;
mod origin;
mod premises;
mod registry;

pub(super) use super::containers::Key;
pub(super) use arguments::{Argument, List, Param, Real, Returned, Text, index, one_or_many};
pub(super) use binding::{Binding, functions};
pub(super) use call::{Call, abort};
pub(super) use callback::Callback;
pub(super) use callbacks::GRACE_SECONDS;
pub(super) use interpreted::Interpreted;
pub(super) use numeric::Numeric;
pub(super) use options::Options;
pub(super) use origin::Origin;
pub(super) use premises::CodeSlot;
pub(super) use registry::Registry;
