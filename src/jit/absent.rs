//! The compiler's interface in a build without the feature `jit`. It refuses every function.

use std::sync::Arc;

use rhai::{Dynamic, FnPtr, Position};

use super::data::{Argument, Output, Shape};
use super::door::{Caller, Effects, Given, Setback, Unit};
use super::host::{Context, Fault, Host, Refusal};
use super::layout::{Input, Passing};

fn refuse<T>() -> Result<T, Refusal> {
    Err(Refusal::new("heurpad was built without its `jit` feature", Position::NONE))
}

#[derive(Default)]
pub(crate) struct Compiler {}

impl Compiler {
    pub(crate) fn compile(
        &self,
        _: &FnPtr,
        _: &[Input],
        _: &dyn Host,
    ) -> Result<(Runner, Vec<Dynamic>), Refusal> {
        refuse()
    }

    pub(crate) fn proof(&self, _: &FnPtr, _: &[&[u8]], _: &dyn Host) -> Option<Proof> {
        None
    }

    pub(crate) fn programs_made(&self) -> u64 {
        0
    }
}

pub(crate) struct Specialiser {}

impl Specialiser {
    pub(crate) fn new(_: FnPtr, _: Passing) -> Self {
        Self {}
    }

    pub(crate) fn observe(&mut self, _: &[&[u8]], _: &dyn Host) -> Result<(), Refusal> {
        refuse()
    }

    pub(crate) fn check(
        &mut self,
        _: &Compiler,
        _: &dyn Host,
    ) -> Result<Option<Arc<Runner>>, Refusal> {
        refuse()
    }

    pub(crate) fn is_pure(&mut self, _: &dyn Host) -> bool {
        false
    }

    pub(crate) fn sources(&self, _: &dyn Host) -> Vec<Dynamic> {
        Vec::new()
    }

    pub(crate) fn captured_entries(&self, _: &dyn Host) -> usize {
        0
    }

    pub(crate) fn captures(&self) -> Option<u128> {
        None
    }

    pub(crate) fn find(&mut self, _: &Compiler, _: &dyn Host) -> Option<Arc<Runner>> {
        None
    }

    pub(crate) fn find_general(&mut self, _: &Compiler, _: &dyn Host) -> Option<Arc<Runner>> {
        None
    }

    pub(crate) fn compile_general(&mut self, _: &Compiler, _: &dyn Host) -> Option<Arc<Runner>> {
        None
    }

    pub(crate) fn compile(&mut self, _: &Compiler, _: &dyn Host) -> Result<Arc<Runner>, Refusal> {
        refuse()
    }
}

#[derive(Default)]
pub(crate) struct Memory {}

pub(crate) enum Runner {}

impl Runner {
    pub(crate) fn call(&self, _: &[i64], _: &dyn Fn() -> bool) -> Result<f64, Fault> {
        match *self {}
    }

    pub(crate) fn run<'a>(
        &'a self,
        _: &[&'a Argument],
        _: &'a mut Memory,
        _: Context,
    ) -> Result<Output<'a>, Fault> {
        match *self {}
    }

    pub(crate) fn run_after<'a>(
        &'a self,
        _: Output<'a>,
        _: &'a mut Memory,
        _: Context,
    ) -> Option<Output<'a>> {
        match *self {}
    }

    pub(crate) fn parameters(&self) -> &[Arc<Shape>] {
        match *self {}
    }

    pub(crate) fn draws(&self) -> bool {
        match *self {}
    }
}

pub(crate) struct Prepared<'r, const N: usize>(&'r Runner);

impl<'r, const N: usize> Prepared<'r, N> {
    pub(crate) fn new(runner: &'r Runner, _: &'r dyn Fn() -> bool) -> Self {
        Self(runner)
    }

    pub(crate) fn in_context(runner: &'r Runner, _: Context<'r>) -> Self {
        Self(runner)
    }

    pub(crate) fn unpacked<'a>(
        &self,
        _: usize,
        _: &[u8],
        _: &mut &'a mut [i64],
    ) -> Option<Output<'a>> {
        match *self.0 {}
    }

    pub(crate) fn call<'a>(
        &mut self,
        _: [Output<'a>; N],
        _: &mut &'a mut [i64],
    ) -> Option<Output<'a>> {
        match *self.0 {}
    }
}

#[derive(Default)]
pub(crate) struct Procedure {}

impl Procedure {
    pub(crate) fn take_compiling_time(&mut self) -> std::time::Duration {
        std::time::Duration::ZERO
    }

    pub(crate) fn run(
        &mut self,
        _: &dyn Fn() -> Unit,
        _: &Given,
        _: Option<&Compiler>,
        _: &mut Memory,
        _: &Caller,
    ) -> Result<Effects, Setback> {
        refuse().map_err(Setback::Refused)
    }
}

pub(crate) enum Proof {}

type ReadTraced<'a> = dyn FnMut(Output, &dyn Fn(&i64) -> Option<usize>) -> Option<()> + 'a;

impl Proof {
    pub(crate) fn only_copies(
        &self,
        _: &[u8],
        _: &mut dyn FnMut(Output) -> Option<()>,
    ) -> Option<()> {
        match *self {}
    }

    pub(crate) fn trace(&self, _: &[u8], _: &mut ReadTraced) -> Option<()> {
        match *self {}
    }
}
