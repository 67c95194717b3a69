//! The compiler's entry point, and its cache of machine code.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use rhai::{FnPtr, Position};

use super::host::{Host, Refusal};
use super::ir::Program;
use super::layout::Input;
use super::lower::lower;
use super::machine::Code;
pub(crate) use super::machine::Runner;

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
}

impl Compiler {
    pub(crate) fn compile(
        &self,
        function: &FnPtr,
        inputs: &[Input],
        host: &dyn Host,
    ) -> Result<Runner, Refusal> {
        let (program, natives) = lower(function, inputs, host)?;
        let mut recent = self.recent.borrow_mut();
        let known = recent.iter().position(|(known, _)| *known == program);
        let code = match known.and_then(|index| recent.remove(index)) {
            Some((_, code)) => code,
            None => Arc::new(Code::new(&program).map_err(|cause| {
                Refusal::new(format!("this system cannot run new code ({cause})"), Position::NONE)
            })?),
        };
        if program.tables.iter().map(Vec::len).sum::<usize>() <= MAX_KEPT_WORDS {
            recent.truncate(PROGRAMS_KEPT - 1);
            recent.push_front((program, Arc::clone(&code)));
        }
        Ok(Runner::new(code, natives))
    }
}
