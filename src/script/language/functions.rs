//! Functions as values: those that Rust code makes, and the definitions behind those that a user
//! wrote.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, Module, NativeCallContext, ScriptFuncDef};

use crate::script::runtime::{Fallible, Imported, Session, Types};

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
    function.curry().get(1)?.read_lock::<Rc<R>>().map(|recipe| Rc::clone(&recipe))
}

/// A function of an imported file, which keeps its meaning wherever it is passed.
pub(super) struct ImportedFunction {
    pub(super) name: String,
    pub(super) file: Rc<Imported>,
}

pub(super) fn imported_function(name: &str, file: &Rc<Imported>) -> FnPtr {
    let recipe = Rc::new(ImportedFunction { name: name.to_owned(), file: Rc::clone(file) });
    made_function(name, recipe, |context, function, args| {
        let mut global = context.global_runtime_state().clone();
        global.lib.push(Rc::clone(&function.file.functions));
        global.lib.extend(function.file.module.get().cloned());
        let at = context.call_position();
        NativeCallContext::new_with_all_fields(context.engine(), &function.name, None, &global, at)
            .call_fn_raw(&function.name, false, false, args)
    })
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
            .filter_map(|arity| module.get_script_fn(name, arity).cloned())
            .collect()
    };
    if let Some(imported) = made_of::<ImportedFunction>(function) {
        let overloads = named(&imported.file.functions, &imported.name);
        return Definitions { overloads, bound: &function.curry()[2..] };
    }
    // A closure's name is unique, so it may be looked for in every file.
    let files = session.imported.borrow();
    let elsewhere = files.iter().map(|file| &file.functions).filter(|_| function.is_anonymous());
    let mut found = namespaces.iter().rev().chain(elsewhere).map(|m| named(m, function.fn_name()));
    let overloads = found.find(|overloads| !overloads.is_empty()).unwrap_or_default();
    Definitions { overloads, bound: function.curry() }
}
