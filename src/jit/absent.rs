//! The compiler's interface in a build without the feature `jit`. It refuses every function.

use rhai::{FnPtr, Position};

use super::host::{Fault, Host, Refusal};
use super::layout::Input;

#[derive(Default)]
pub(crate) struct Compiler {}

impl Compiler {
    pub(crate) fn compile(&self, _: &FnPtr, _: &[Input], _: &dyn Host) -> Result<Runner, Refusal> {
        Err(Refusal::new("heurpad was built without its `jit` feature", Position::NONE))
    }
}

pub(crate) enum Runner {}

impl Runner {
    pub(crate) fn call(&self, _: &[i64], _: &dyn Fn() -> bool) -> Result<f64, Fault> {
        match *self {}
    }
}
