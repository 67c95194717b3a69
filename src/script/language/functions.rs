//! Functions as values: those that Rust code makes, and the definitions behind those that a user
//! wrote.

use std::any::Any;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext, ScriptFuncDef};

use super::names::home_of;
use crate::jit::Lookup;
use crate::script::runtime::{Fallible, Session, Types};

/// Makes a function value that scripts can call and pass like any other. It carries the data in
/// `recipe`, by which Rust code can recognise it later with `made_of`.
pub(crate) fn made_function<R: 'static>(
    label: &str,
    recipe: Rc<R>,
    run: impl Fn(&NativeCallContext, &R, &mut [&mut Dynamic]) -> Fallible<Dynamic> + 'static,
) -> FnPtr {
    let kept = Rc::clone(&recipe);
    let call = move |context: NativeCallContext, args: &mut [&mut Dynamic]| {
        run(&context, &kept, args.get_mut(2..).unwrap_or_default())
    };
    #[allow(deprecated, reason = "Rhai marks its unstable interface so; its version is pinned")]
    let mut function = FnPtr::from_fn(Types::MADE_FUNCTION, call).expect("the name is valid");
    function.set_curry([label.into(), Dynamic::from(recipe)]);
    function
}

/// The data that `made_function` stored in a function, if it has any of type `R`.
pub(crate) fn made_of<R: 'static>(function: &FnPtr) -> Option<Rc<R>> {
    let stored = function.curry().get(1)?;
    match stored.read_lock::<WithLookup>() {
        Some(both) => Rc::clone(&both.recipe).downcast().ok(),
        None => stored.read_lock::<Rc<R>>().map(|recipe| Rc::clone(&recipe)),
    }
}

/// What lets compiled code call a made function.
pub(crate) trait Tabled {
    /// What the function does now.
    fn lookup(&self, context: &NativeCallContext) -> Option<Lookup>;

    /// A number that changes whenever that may have.
    fn edition(&self) -> u64;
}

/// What a made function carries if compiled code can call it.
#[derive(Clone)]
struct WithLookup {
    recipe: Rc<dyn Any>,
    lookup: Rc<dyn Tabled>,
}

/// Tells the compiler that a function which was made of an `R` does the same as `lookup`.
pub(crate) fn with_lookup<R: 'static>(mut function: FnPtr, lookup: Rc<dyn Tabled>) -> FnPtr {
    let recipe = made_of::<R>(&function).expect("it was made of one");
    let label = function.curry()[0].clone();
    function.set_curry([label, Dynamic::from(WithLookup { recipe, lookup })]);
    function
}

pub(super) fn lookup_of(function: &FnPtr) -> Option<Rc<dyn Tabled>> {
    Some(function.curry().get(1)?.read_lock::<WithLookup>()?.lookup.clone())
}

/// What a function value stands for.
pub(crate) struct Definitions<'a> {
    /// One for each number of parameters; none for a built-in.
    pub(crate) overloads: Vec<Rc<ScriptFuncDef>>,
    /// The values of the leading parameters: a closure's captures, or what was curried in.
    pub(crate) bound: &'a [Dynamic],
}

pub(crate) fn definitions<'a>(function: &'a FnPtr, session: &Session) -> Definitions<'a> {
    let (file, name) = home_of(function.fn_name(), session);
    let mut overloads = session.with_names(file, |names| names.overloads(name));
    overloads.dedup_by_key(|definition| definition.params.len());
    Definitions { overloads, bound: function.curry() }
}
