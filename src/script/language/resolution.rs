//! Tells the compiler in advance what each name will mean when a function runs.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::fast::FixedState;
use rhai::{Dynamic, FnPtr, Module, NativeCallContext, ScriptFuncDef};

use super::functions::{ImportedFunction, defines, imported_function, made_of};
use super::names::constant;
use crate::jit::{Host, Layout, Libraries, Record, RecordKind, Script};
use crate::script::runtime::{Imported, Session};

pub(crate) struct Names<'a> {
    pub(crate) context: &'a NativeCallContext<'a>,
    pub(crate) session: &'a Session,
}

impl Names<'_> {
    /// The modules that may define a function, in the order in which Rhai searches them.
    fn namespaces<'s>(&'s self, within: &'s Libraries) -> impl Iterator<Item = &'s Rc<Module>> {
        self.context.namespaces().iter().chain(within).rev()
    }

    fn file(&self, is_it: impl Fn(&Imported) -> bool) -> Option<Rc<Imported>> {
        self.session.imported.borrow().iter().rfind(|file| is_it(file)).cloned()
    }

    /// A module that the running script imported. Inside an imported file this gives `None`, since
    /// Rhai does not expose that file's own imports and constants.
    fn import(&self, within: &Libraries, name: &str) -> Option<Rc<Module>> {
        let global = self.context.global_runtime_state();
        global.get_shared_import(global.find_import(name).filter(|_| within.is_empty())?)
    }
}

/// A module's function, other than a method for one type, such as `fn int.twice()`.
fn plain_function<'m>(
    module: &'m Module,
    name: &str,
    arity: usize,
) -> Option<&'m Rc<ScriptFuncDef>> {
    let mut definitions = module.iter_script_fn_info().map(|info| info.4);
    definitions.find(|found| {
        found.name == name && found.params.len() == arity && found.this_type.is_none()
    })
}

fn in_file(file: &Imported, within: &Libraries, name: &str, arity: usize) -> Option<Script> {
    let definition = Rc::clone(plain_function(&file.functions, name, arity)?);
    Some(Script { definition, libraries: [&within[..], &[Rc::clone(&file.functions)]].concat() })
}

impl Host for Names<'_> {
    fn function(
        &self,
        within: &Libraries,
        module: Option<&str>,
        name: &str,
        arity: usize,
    ) -> Option<Script> {
        let Some(module) = module else {
            let definition =
                self.namespaces(within).find_map(|space| plain_function(space, name, arity))?;
            return Some(Script { definition: Rc::clone(definition), libraries: within.clone() });
        };
        let module = self.import(within, module)?;
        let public =
            plain_function(&module, name, arity).filter(|found| found.access.is_public())?;
        let holds = |file: &Imported| {
            plain_function(&file.functions, name, arity).is_some_and(|own| Rc::ptr_eq(own, public))
        };
        in_file(&*self.file(holds)?, within, name, arity)
    }

    fn target(&self, within: &Libraries, function: &FnPtr, arity: usize) -> Option<Script> {
        let (name, arity) = (function.fn_name(), function.curry().len() + arity);
        if let Some(imported) = made_of::<ImportedFunction>(function) {
            // The first two curried values are not arguments.
            return in_file(&imported.file, within, &imported.name, arity - 2);
        }
        self.function(within, None, name, arity).or_else(|| {
            let holds = |file: &Imported| file.functions.get_script_fn(name, arity).is_some();
            in_file(&*self.file(holds).filter(|_| function.is_anonymous())?, within, name, arity)
        })
    }

    fn value(&self, within: &Libraries, module: Option<&str>, name: &str) -> Option<Dynamic> {
        if let Some(module) = module {
            if let Some(imported) = self.import(within, module) {
                return imported.get_var(name);
            }
            let constants = self.context.global_runtime_state().constants.as_ref()?;
            return constants
                .borrow()
                .get(name)
                .filter(|_| module == "global" && within.is_empty())
                .cloned();
        }
        if let Some(home) = self.namespaces(within).find(|space| defines(space, name)) {
            let is_home = |file: &Imported| {
                [Some(&file.functions), file.module.get()]
                    .into_iter()
                    .flatten()
                    .any(|m| Rc::ptr_eq(m, home))
            };
            return self
                .file(is_home)
                .map(|file| imported_function(name, &file))
                .or_else(|| FnPtr::new(name).ok())
                .map(Dynamic::from);
        }
        // If a variable has a built-in's name, leave the function to the interpreter, which gives a
        // note about it.
        let is_hidden = || {
            self.session.outer_names.borrow().iter().any(|outer| outer.0 == name)
                || self.session.variable_names.borrow().contains(name)
        };
        constant(name, self.session).or_else(|| {
            FnPtr::new(name)
                .ok()
                .filter(|_| self.session.catalog.has(name) && !is_hidden())
                .map(Dynamic::from)
        })
    }

    fn has_typed_method(&self, within: &Libraries, name: &str) -> bool {
        let mut definitions = self.namespaces(within).flat_map(|space| space.iter_script_fn_info());
        definitions.any(|info| info.2 == name && info.4.this_type.is_some())
    }

    fn has_built_in(&self, name: &str, arity: usize) -> bool {
        let is_it = |info: rhai::FuncInfo| {
            (info.metadata.name == name && info.metadata.num_params == arity).then_some(())
        };
        !self.context.engine().collect_fn_metadata(None, is_it, true).is_empty()
    }

    fn make(&self, name: &str, argument: Dynamic) -> Option<Record> {
        self.record(&self.context.call_native_fn::<Dynamic>(name, (argument,)).ok()?)
    }

    fn record(&self, value: &Dynamic) -> Option<Record> {
        self.session.catalog.types.of(value).map(|info| (info.record)(value))
    }

    fn layout(&self, kind: RecordKind) -> Option<Rc<Layout>> {
        Some((self.session.catalog.types.codec(kind)?.layout)(kind.size))
    }

    fn scope(&self) -> u64 {
        let imports = self
            .context
            .global_runtime_state()
            .iter_imports()
            .map(|(_, module)| std::ptr::from_ref(module));
        let modules: Vec<*const Module> =
            self.context.namespaces().iter().map(Rc::as_ptr).chain(imports).collect();
        FixedState::default().hash_one((self.session.generation.get(), modules))
    }
}
