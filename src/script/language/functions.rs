//! Functions as values: those that Rust code makes, and the definitions behind those that a user
//! wrote.

use std::any::Any;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, Module, NativeCallContext, ScriptFuncDef};

use crate::jit::Lookup;
use crate::script::runtime::{Fallible, Imported, Session, Types, own_name, split_own_name};

/// The most parameters that a function is looked up with.
const MAX_PARAMETERS: usize = 64;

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

/// What a made function carries if compiled code can call it.
#[derive(Clone)]
struct WithLookup {
    recipe: Rc<dyn Any>,
    lookup: Lookup,
}

/// Tells the compiler that a function which was made of an `R` does the same as `lookup`.
pub(crate) fn with_lookup<R: 'static>(mut function: FnPtr, lookup: Lookup) -> FnPtr {
    let recipe = made_of::<R>(&function).expect("it was made of one");
    let label = function.curry()[0].clone();
    function.set_curry([label, Dynamic::from(WithLookup { recipe, lookup })]);
    function
}

pub(super) fn lookup_of(function: &FnPtr) -> Option<Lookup> {
    Some(function.curry().get(1)?.read_lock::<WithLookup>()?.lookup.clone())
}

/// A function of an imported file, which keeps its meaning wherever it is passed.
struct ImportedFunction {
    /// The name under which Rhai knows it.
    own_name: String,
    file: Rc<Imported>,
}

pub(super) fn imported_function(name: &str, file: &Rc<Imported>) -> FnPtr {
    let recipe =
        Rc::new(ImportedFunction { own_name: own_name(name, file.number), file: Rc::clone(file) });
    made_function(name, recipe, |context, function, args| {
        let (name, mut global) = (&function.own_name, context.global_runtime_state().clone());
        if !function.file.is_entered(&global) {
            function.file.enter(&mut global);
        }
        let at = context.call_position();
        let inside =
            NativeCallContext::new_with_all_fields(context.engine(), name, None, &global, at);
        // The file may have replaced a built-in for one number of arguments only.
        let written = split_own_name(name).map_or(name.as_str(), |own| own.0);
        match function.file.functions.get_script_fn(written, args.len()) {
            Some(_) => inside.call_fn_raw(name, false, false, args),
            None => inside.call_native_fn_raw(written, false, args),
        }
    })
}

/// A function value that was written in an imported file.
pub(super) struct InFile<'a> {
    pub(super) file: Rc<Imported>,
    /// The name as it was written.
    pub(super) name: String,
    /// The values of its leading parameters.
    pub(super) bound: &'a [Dynamic],
}

pub(super) fn in_file<'a>(function: &'a FnPtr, session: &Session) -> Option<InFile<'a>> {
    let (files, name) = (session.imported.borrow(), function.fn_name());
    if let Some(imported) = made_of::<ImportedFunction>(function) {
        let name = split_own_name(&imported.own_name)?.0.to_owned();
        return Some(InFile {
            file: Rc::clone(&imported.file),
            name,
            bound: &function.curry()[2..],
        });
    }
    let (name, file) = match split_own_name(name) {
        Some((name, file)) => (name, files.get(file)?),
        // A closure's name is unique, so it may be looked for in every file.
        None if function.is_anonymous() => {
            (name, files.iter().rfind(|file| defines(&file.functions, name))?)
        }
        None => return None,
    };
    Some(InFile { file: Rc::clone(file), name: name.to_owned(), bound: function.curry() })
}

/// Whether a module has a script function of this name, with any number of parameters.
pub(crate) fn defines(module: &Module, name: &str) -> bool {
    module.iter_script_fn_info().any(|info| info.2 == name)
}

/// What a function value stands for.
pub(crate) struct Definitions<'a> {
    /// One for each number of parameters; none for a built-in.
    pub(crate) overloads: Vec<Rc<ScriptFuncDef>>,
    /// The values of the leading parameters: a closure's captures, or what was curried in.
    pub(crate) bound: &'a [Dynamic],
}

pub(crate) fn definitions<'a>(
    function: &'a FnPtr,
    namespaces: &[Rc<Module>],
    session: &Session,
) -> Definitions<'a> {
    let named = |module: &Module, name: &str| -> Vec<Rc<ScriptFuncDef>> {
        (0..=MAX_PARAMETERS)
            .filter_map(|arity| Some(session.code.as_written(module.get_script_fn(name, arity)?)))
            .collect()
    };
    if let Some(InFile { file, name, bound }) = in_file(function, session) {
        return Definitions { overloads: named(&file.functions, &name), bound };
    }
    let mut found = namespaces.iter().rev().map(|module| named(module, function.fn_name()));
    let overloads = found.find(|overloads| !overloads.is_empty()).unwrap_or_default();
    Definitions { overloads, bound: function.curry() }
}
