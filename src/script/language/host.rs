//! Tells the compiler in advance what each name will mean when a function runs.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::functions::lookup_of;
use super::names::{Defined, File, Resolver, home_of};
use crate::jit::{Host, Layout, Libraries, Lookup, Record, RecordKind, Script, Values};
use crate::script::runtime::Session;

/// The libraries that this gives out hold one module, the functions of the imported file in which
/// the code is written. For the main script they are empty.
pub(crate) struct Names<'a> {
    pub(crate) context: &'a NativeCallContext<'a>,
    pub(crate) session: &'a Session,
}

impl Names<'_> {
    fn resolver(&self, within: &Libraries) -> Resolver<'_> {
        let files = self.session.imported.borrow();
        let number = |own| files.iter().position(|file| Rc::ptr_eq(&file.functions, own));
        Resolver {
            engine: self.context.engine(),
            session: self.session,
            file: within.last().and_then(number),
        }
    }

    pub(crate) fn script(&self, Defined { definition, file }: Defined) -> Script {
        Script { definition, libraries: self.libraries(file) }
    }

    pub(crate) fn libraries(&self, file: File) -> Libraries {
        Vec::from_iter(file.map(|file| Rc::clone(&self.session.imported.borrow()[file].functions)))
    }

    /// `count` is the number of arguments that a built-in would be given.
    fn called(&self, resolver: Resolver, name: &str, arity: usize, count: usize) -> Option<Script> {
        let inherited =
            || resolver.importers_function(name, arity).filter(|_| !self.has_built_in(name, count));
        resolver.own_function(name, arity).or_else(inherited).map(|found| self.script(found))
    }

    fn has_built_in(&self, name: &str, arity: usize) -> bool {
        self.session.has_native(self.context.engine(), name, arity)
    }
}

impl Host for Names<'_> {
    fn function(
        &self,
        within: &Libraries,
        module: Option<&str>,
        name: &str,
        arity: usize,
        is_method: bool,
    ) -> Option<Script> {
        let resolver = self.resolver(within);
        match module {
            Some(path) => Some(self.script(resolver.exported_function(
                &*resolver.module(path)?,
                name,
                arity,
            )?)),
            None => self.called(resolver, name, arity, arity + usize::from(is_method)),
        }
    }

    fn target(&self, within: &Libraries, function: &FnPtr, arity: usize) -> Option<Script> {
        let ((file, name), arity) =
            (home_of(function.fn_name(), self.session), function.curry().len() + arity);
        let resolver = Resolver { file, ..self.resolver(within) };
        Some(self.script(resolver.target(name, arity)?))
    }

    fn lookup(&self, function: &FnPtr) -> Option<Lookup> {
        lookup_of(function)?.lookup(self.context)
    }

    fn edition(&self, function: &FnPtr) -> Option<u64> {
        Some(lookup_of(function)?.edition())
    }

    fn value(&self, within: &Libraries, module: Option<&str>, name: &str) -> Option<Dynamic> {
        let resolver = self.resolver(within);
        // If a variable has a built-in's name, the function is left to the evaluator, which gives a note about it.
        let is_hidden = || {
            self.session.catalog.owns(name)
                && self.session.outer_names.borrow().contains_key(name)
                && !self.session.with_names(resolver.file, |names| names.defines(name))
        };
        match module {
            Some(module) => resolver.qualified_value(module, name),
            None => resolver.value(name, true).filter(|_| !is_hidden()),
        }
    }

    fn function_value(&self, within: &Libraries, name: &str) -> Option<FnPtr> {
        self.resolver(within).function_value(name)
    }

    fn has_typed_method(&self, within: &Libraries, name: &str) -> bool {
        !self.resolver(within).typed_methods(name).is_empty()
    }

    fn twin_case(&self, hash: u64) -> Option<u64> {
        self.session.code.twin_cases.borrow().get(&hash).copied()
    }

    fn make(&self, name: &str, argument: Dynamic) -> Option<Record> {
        let make = || self.context.call_native_fn::<Dynamic>(name, (argument,));
        self.record(&self.session.without_counting(make).ok()?)
    }

    fn record(&self, value: &Dynamic) -> Option<Record> {
        self.session.catalog.types.of(value).map(|info| (info.record)(value))
    }

    fn layout(&self, kind: RecordKind) -> Option<Rc<Layout>> {
        Some((self.session.catalog.types.codec(kind)?.layout)(kind.size))
    }

    fn values(&self) -> Option<&dyn Values> {
        self.session.hooks.values.get().map(|values| &**values)
    }

    fn lend(&self, addresses: &[usize]) {
        addresses.clone_into(&mut self.session.hooks.lent.borrow_mut());
    }

    fn is_lent(&self, address: usize) -> bool {
        self.session.hooks.lent.borrow().contains(&address)
    }

    fn scope(&self) -> u64 {
        self.session.generation.get() << 32 ^ self.session.code.imports_version.get()
    }
}
