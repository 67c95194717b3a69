//! The compiler's entry point, and its cache of machine code.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, Position};

use super::data::Shape;
use super::host::{Host, Refusal};
use super::ir::Program;
use super::layout::{Input, Passing};
use super::lower::{Observed, Signature, Translation, lower};
use super::machine::Code;
pub(crate) use super::machine::{Memory, Prepared, Proof, Runner};
use super::outer::sources_of;
use super::specialiser::Versions;

const PROGRAMS_KEPT: usize = 16;

/// A program with more words of constants than this is not cached, so that its memory is freed when
/// its search ends.
const MAX_KEPT_WORDS: usize = 1 << 16;

/// Compiles functions, and caches the latest programs, since experiments use a few heuristics on
/// many problems. The cache's key is the IR, which holds every constant that was folded in, so an
/// entry cannot become out of date.
#[derive(Default)]
pub(crate) struct Compiler {
    recent: RefCell<VecDeque<(Program, Arc<Code>)>>,
    pub(super) versions: Versions,
    programs_made: Cell<u64>,
}

impl Compiler {
    /// Gives the code, and the values from which that has taken constants.
    pub(crate) fn compile(
        &self,
        function: &FnPtr,
        inputs: &[Input],
        host: &dyn Host,
    ) -> Result<(Runner, Vec<Dynamic>), Refusal> {
        let lowered = lower(function, Signature::Numeric(inputs), host)?;
        let sources = sources_of(function, &lowered.outer, host);
        Ok((self.runner(lowered, Vec::new())?, sources))
    }

    /// Readies a function of one argument for proofs, on any argument of a shape that covers the `examples`.
    pub(crate) fn proof(
        &self,
        function: &FnPtr,
        examples: &[&[u8]],
        host: &dyn Host,
    ) -> Option<Proof> {
        let mut observed = Observed::default();
        examples.iter().try_for_each(|&it| observed.add(&[it], host)).ok()?;
        let Translation { program, result, .. } =
            lower(function, Signature::Observed(&observed, Passing::OneEach), host).ok()?;
        Some(Proof::new(program, observed.shapes().next()?, result?))
    }

    /// How many programs have been turned into machine code.
    pub(crate) fn programs_made(&self) -> u64 {
        self.programs_made.get()
    }

    /// `parameters` are the shapes of the packed arguments, if the function takes such.
    pub(super) fn runner(
        &self,
        translation: Translation,
        parameters: Vec<Arc<Shape>>,
    ) -> Result<Runner, Refusal> {
        let Translation { program, natives, plan, environment, result, draws, .. } = translation;
        let mut recent = self.recent.borrow_mut();
        let known = recent.iter().position(|(known, _)| *known == program);
        self.programs_made.set(self.programs_made.get() + u64::from(known.is_none()));
        let code = match known.and_then(|index| recent.remove(index)) {
            Some((_, code)) => code,
            None => Arc::new(Code::new(&program).map_err(|cause| {
                Refusal::new(format!("this system cannot run new code ({cause})"), Position::NONE)
            })?),
        };
        if program.table_words() <= MAX_KEPT_WORDS {
            recent.truncate(PROGRAMS_KEPT - 1);
            recent.push_front((program, Arc::clone(&code)));
        }
        Ok(Runner::new(code, natives, (plan, environment), parameters, result, draws))
    }
}
