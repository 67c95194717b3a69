//! A function of any states, compiled for the shapes that they turn out to have.
//!
//! Nothing proves that states keep their shape. Each argument is checked as it is unpacked, and
//! when one does not fit, the function is compiled again for a wider shape.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, Position};

use super::compiler::Compiler;
use super::data::Shape;
use super::digest::digest;
use super::host::{Host, Refusal};
use super::layout::Passing;
use super::lower::{Observed, OuterName, Signature, Translation, lower, lower_on_trial};
use super::machine::Runner;

/// How often a function may be compiled for one search.
const MAX_COMPILATIONS: usize = 24;
const VERSIONS_KEPT: usize = 64;

/// The most parts of captured values that are read only in the hope of finding code.
const QUICK_DIGEST: usize = 2000;

/// Translating so many words of constants takes about as long as making machine code.
const LARGE_TABLES: usize = 50_000;

/// The code that has been compiled lately, with all that it rests on.
#[derive(Default)]
pub(super) struct Versions(RefCell<VecDeque<Rc<Version>>>);

struct Version {
    identity: Identity,
    observed: Observed,
    /// The names from outside the function that it reads, and a digest of their values.
    outer: (Vec<OuterName>, u128),
    runner: Arc<Runner>,
}

#[derive(Clone, Copy, PartialEq)]
struct Identity {
    /// Of the function's name and of what it captures.
    function: u128,
    /// `Host::scope`, on which the meaning of that name and of all others depends.
    scope: u64,
    passing: Passing,
}

pub(crate) struct Specialiser {
    function: FnPtr,
    passing: Passing,
    observed: Observed,
    captures: Option<u128>,
    compilations: usize,
}

impl Specialiser {
    pub(crate) fn new(function: FnPtr, passing: Passing) -> Self {
        Self { function, passing, observed: Observed::default(), captures: None, compilations: 0 }
    }

    /// Takes note of the shapes of some packed arguments.
    pub(crate) fn observe(&mut self, args: &[&[u8]], host: &dyn Host) -> Result<(), Refusal> {
        self.observed.add(args, host)?;
        // The first position to be evaluated says little about the others, and their numbers of moves are sure to vary.
        if self.passing == Passing::AsPosition {
            self.observed.loosen();
        }
        Ok(())
    }

    /// Whether the function can be compiled for the arguments so far. Code is made only if it reads large constants: those
    /// are then most of the work, which is not worth doing twice.
    pub(crate) fn check(
        &self,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<Option<Arc<Runner>>, Refusal> {
        let lowered = lower_on_trial(&self.function, self.signature(), host)?;
        let is_large = lowered.left_out == 0 && lowered.program.table_words() >= LARGE_TABLES;
        is_large.then(|| self.finish(lowered, compiler, host)).transpose()
    }

    /// The entries of large containers that compiling would have to copy.
    pub(crate) fn captured_entries(&self, host: &dyn Host) -> usize {
        let on_trial = || lower_on_trial(&self.function, self.signature(), host).ok();
        self.captures.is_none().then(on_trial).flatten().map_or(0, |lowered| lowered.left_out)
    }

    /// A digest of what the function captured when `find` last looked, unless that was large.
    pub(crate) fn captures(&self) -> Option<u128> {
        self.captures
    }

    /// Code for the arguments so far, if some has been compiled already.
    pub(crate) fn find(&mut self, compiler: &Compiler, host: &dyn Host) -> Option<Arc<Runner>> {
        let identity = self.identity(host);
        self.captures = identity.map(|identity| identity.function);
        let identity = identity?;
        let is_it = |it: &&Rc<Version>| {
            it.identity == identity
                && it.observed.covers(&self.observed)
                && outer_digest(&it.outer.0, host) == Some(it.outer.1)
        };
        let found = compiler.versions.0.borrow().iter().find(is_it).cloned()?;
        self.observed = found.observed.clone();
        Some(Arc::clone(&found.runner))
    }

    /// Code for the arguments so far.
    pub(crate) fn compile(
        &mut self,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<Arc<Runner>, Refusal> {
        if let Some(runner) = self.find(compiler, host) {
            return Ok(runner);
        }
        self.compilations += 1;
        if self.compilations > MAX_COMPILATIONS {
            return Err(Refusal::new("the form of its states keeps changing", Position::NONE));
        }
        self.finish(lower(&self.function, self.signature(), host)?, compiler, host)
    }

    fn finish(
        &self,
        mut lowered: Translation,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<Arc<Runner>, Refusal> {
        let (names, versions) = (std::mem::take(&mut lowered.outer), &compiler.versions.0);
        // Functions that share a shape can share an unpacked argument.
        let shared = |shape: Arc<Shape>| {
            versions
                .borrow()
                .iter()
                .flat_map(|it| it.runner.parameters())
                .find(|known| **known == shape)
                .cloned()
                .unwrap_or(shape)
        };
        let runner =
            Arc::new(compiler.runner(lowered, self.observed.shapes().map(shared).collect())?);
        if let (Some(identity), Some(values)) = (self.identity(host), outer_digest(&names, host)) {
            let version = Version {
                identity,
                observed: self.observed.clone(),
                outer: (names, values),
                runner: Arc::clone(&runner),
            };
            versions.borrow_mut().truncate(VERSIONS_KEPT - 1);
            versions.borrow_mut().push_front(Rc::new(version));
        }
        Ok(runner)
    }

    fn signature(&self) -> Signature<'_> {
        Signature::Observed(&self.observed, self.passing)
    }

    fn identity(&self, host: &dyn Host) -> Option<Identity> {
        let function = digest([&Dynamic::from(self.function.clone())], QUICK_DIGEST, host)?;
        Some(Identity { function, scope: host.scope(), passing: self.passing })
    }
}

fn outer_digest(names: &[OuterName], host: &dyn Host) -> Option<u128> {
    let value = |(within, module, name): &OuterName| host.value(within, module.as_deref(), name);
    digest(&names.iter().map(value).collect::<Option<Vec<_>>>()?, QUICK_DIGEST, host)
}
