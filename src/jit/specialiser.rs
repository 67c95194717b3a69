//! A function of any states, compiled for the shapes that they turn out to have.
//!
//! Nothing proves that states keep their shape. Each argument is checked as it is unpacked, and
//! when one does not fit, the function is compiled again for a wider shape.
//!
//! The fastest code has all that the function has captured as constants. *General* code is given those values as inputs
//! instead, and so serves the next instance of a problem too.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, Position};

use super::compiler::Compiler;
use super::data::Shape;
use super::digest::digest;
use super::door::{Given, Role};
use super::host::{Host, OuterName, Refusal};
use super::layout::Passing;
use super::lower::{
    Arguments, Observed, Signature, Translation, lower, lower_general, lower_on_trial,
};
use super::machine::{Environment, Runner};
use super::outer::{OuterValues, sources_of};

/// How often a function may be compiled for one search.
const MAX_COMPILATIONS: usize = 24;
const VERSIONS_KEPT: usize = 64;

/// The most parts of captured values that are read only in the hope of finding code.
const QUICK_DIGEST: usize = 2000;

/// The most parts of captured values that are loaded for general code, as they are for each search.
const MAX_LOADED: usize = 20_000;
/// Translating so many words of constants takes about as long as making machine code.
const LARGE_TABLES: usize = 50_000;

/// The code that has been compiled lately, with all that it rests on.
#[derive(Default)]
pub(super) struct Versions(RefCell<VecDeque<Rc<Version>>>, RefCell<VecDeque<General>>);

struct General {
    /// The function's name.
    name: (String, Passing),
    observed: Observed,
    arguments: Arguments,
    code: Option<(Runner, OuterValues)>,
}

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

impl Versions {
    /// Functions that share a shape can share an unpacked argument.
    fn shared(&self, shape: Arc<Shape>) -> Arc<Shape> {
        let (constant, general) = (self.0.borrow(), self.1.borrow());
        let runners = constant
            .iter()
            .map(|it| &*it.runner)
            .chain(general.iter().flat_map(|it| &it.code).map(|it| &it.0));
        runners
            .flat_map(Runner::parameters)
            .find(|known| **known == shape)
            .cloned()
            .unwrap_or(shape)
    }
}

pub(crate) struct Specialiser {
    function: FnPtr,
    passing: Passing,
    observed: Observed,
    /// While it uses general code: the types of the arguments that it has noted in this search.
    own: Option<Observed>,
    captures: Option<u128>,
    /// The names from outside the function that its latest code reads.
    outer: Vec<OuterName>,
    /// The arguments for which it has been found to have no side effects.
    pure_for: Option<Observed>,
    compilations: usize,
}

impl Specialiser {
    pub(crate) fn new(function: FnPtr, passing: Passing) -> Self {
        Self {
            function,
            passing,
            observed: Observed::default(),
            own: None,
            captures: None,
            outer: Vec::new(),
            pure_for: None,
            compilations: 0,
        }
    }

    /// Takes note of the shapes of some packed arguments.
    pub(crate) fn observe(&mut self, args: &[&[u8]], host: &dyn Host) -> Result<(), Refusal> {
        self.own.iter_mut().chain([&mut self.observed]).try_for_each(|it| it.add(args, host))?;
        // The first position to be evaluated says little about the others, and their numbers of moves are sure to vary.
        if self.passing == Passing::AsPosition {
            self.own.iter_mut().chain([&mut self.observed]).for_each(Observed::loosen);
        }
        Ok(())
    }

    /// Whether the function can be compiled for the arguments so far. Code is made only if it reads large constants: those
    /// are then most of the work, which is not worth doing twice.
    pub(crate) fn check(
        &mut self,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<Option<Arc<Runner>>, Refusal> {
        let lowered = lower_on_trial(&self.function, self.signature(), host)?;
        let is_large = lowered.left_out == 0 && lowered.program.table_words() >= LARGE_TABLES;
        is_large.then(|| self.finish(lowered, compiler, host)).transpose()
    }

    /// Whether it is sure to have no side effects, for the arguments so far.
    pub(crate) fn is_pure(&mut self, host: &dyn Host) -> bool {
        if !self.pure_for.as_ref().is_some_and(|it| it.covers(&self.observed)) {
            let lowered = lower_on_trial(&self.function, self.signature(), host);
            self.pure_for = lowered.is_ok_and(|it| it.left_out == 0).then(|| self.observed.clone());
        }
        self.pure_for.is_some()
    }

    /// The values from which its latest code has taken constants.
    pub(crate) fn sources(&self, host: &dyn Host) -> Vec<Dynamic> {
        sources_of(&self.function, &self.outer, host)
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
        (self.observed, self.outer) = (found.observed.clone(), found.outer.0.clone());
        Some(Arc::clone(&found.runner))
    }

    fn name(&self) -> (String, Passing) {
        (self.function.fn_name().to_owned(), self.passing)
    }

    /// General code for the arguments so far, if some has been compiled already.
    pub(crate) fn find_general(
        &mut self,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Option<Arc<Runner>> {
        let (all, name) = (compiler.versions.1.borrow(), self.name());
        let General { observed, arguments, code, .. } = all.iter().find(|it| it.name == name)?;
        let (runner, outer) =
            code.as_ref().filter(|it| observed.covers(&self.observed) && it.1.are_current(host))?;
        let function = Dynamic::from(self.function.clone()).into_shared();
        let mut inputs = arguments.inputs(&[(&function, Role::Constant)], host)?;
        let environment = Environment::new(
            &runner.plan,
            &[],
            (&mut inputs, &runner.plan.inputs),
            MAX_LOADED,
            host,
        )?;
        self.outer = outer.names().cloned().collect();
        self.own.get_or_insert(std::mem::replace(&mut self.observed, observed.clone()));
        Some(Arc::new(runner.with_environment(environment)))
    }

    /// General code for the arguments so far, and for all that the function has had before.
    pub(crate) fn compile_general(
        &mut self,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Option<Arc<Runner>> {
        let (all, name) = (&compiler.versions.1, self.name());
        let known = all.borrow().iter().position(|it| it.name == name);
        let mut general =
            known.and_then(|index| all.borrow_mut().remove(index)).unwrap_or_else(|| General {
                name,
                observed: Observed::default(),
                arguments: Arguments::default(),
                code: None,
            });
        self.compilations += 1;
        general
            .observed
            .include(&self.observed)
            .filter(|()| self.compilations <= MAX_COMPILATIONS)?;
        let function = Dynamic::from(self.function.clone()).into_shared();
        let given = Given {
            values: &[(&function, Role::Constant)],
            turns: 0..0,
            most_parts: MAX_LOADED,
            deadline: None,
        };
        let mut lower = |arguments: &Arguments| {
            lower_general(arguments, (&general.observed, self.passing), host)
        };
        let mut lowered = general.arguments.translate(&given, None, host, &mut lower).ok()?;
        // A table of the host's is made for one instance.
        (lowered.plan.table_sources.is_empty() && lowered.environment.is_empty()).then_some(())?;
        let outer = OuterValues::of(std::mem::take(&mut lowered.outer), host)?;
        let shapes =
            general.observed.shapes().map(|shape| compiler.versions.shared(shape)).collect();
        general.code = Some((compiler.runner(lowered, shapes).ok()?, outer));
        all.borrow_mut().truncate(VERSIONS_KEPT - 1);
        all.borrow_mut().push_front(general);
        self.find_general(compiler, host)
    }

    /// Code for the arguments so far, with all that the function has captured as constants.
    pub(crate) fn compile(
        &mut self,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<Arc<Runner>, Refusal> {
        self.observed = self.own.take().unwrap_or_else(|| self.observed.clone());
        if let Some(runner) = self.find(compiler, host) {
            return Ok(runner);
        }
        self.compilations += 1;
        if self.compilations > MAX_COMPILATIONS {
            return Err(Refusal::new("the form of its states keeps changing", Position::NONE));
        }
        let lowered = lower(&self.function, self.signature(), host)?;
        self.finish(lowered, compiler, host)
    }

    fn finish(
        &mut self,
        mut lowered: Translation,
        compiler: &Compiler,
        host: &dyn Host,
    ) -> Result<Arc<Runner>, Refusal> {
        let (names, versions) = (std::mem::take(&mut lowered.outer), &compiler.versions.0);
        self.outer.clone_from(&names);
        let shared = |shape| compiler.versions.shared(shape);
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
    let value = |name: &OuterName| name.value(host);
    digest(&names.iter().map(value).collect::<Option<Vec<_>>>()?, QUICK_DIGEST, host)
}
