//! Gathers the bindings, and installs them in an engine.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Dynamic, Engine, FuncRegistration, Map, Module, NativeCallContext, RhaiFunc};

use super::arguments::Arguments;
use super::binding::Binding;
use super::call::Call;
use crate::script::runtime::{Catalog, Parameter, Session, TypeInfo, Value};

type Installer = fn(&mut Engine, &Rc<Session>);

#[derive(Default)]
pub(crate) struct Registry {
    /// The heading under which the next functions are listed.
    pub(crate) topic: &'static str,
    bindings: Vec<Binding>,
    types: Vec<TypeInfo>,
    installers: Vec<Installer>,
}

impl Registry {
    pub(crate) fn functions(&mut self, bindings: Vec<Binding>) {
        for mut binding in bindings {
            binding.description.topic = self.topic;
            self.bindings.push(binding);
        }
    }

    pub(crate) fn value<T: Value>(&mut self) {
        self.types.push(TypeInfo::of::<T>());
        self.installers.push(install_value::<T>);
    }

    /// For what has no name of its own: indexing, iteration, and overloads of Rhai's functions.
    pub(crate) fn syntax(&mut self, install: Installer) {
        self.installers.push(install);
    }

    pub(crate) fn take_catalog(&mut self) -> Catalog {
        let functions = self.bindings.iter().map(|binding| binding.description.clone()).collect();
        let mut catalog = Catalog { functions, ..Catalog::default() };
        catalog.types.0.append(&mut self.types);
        catalog
    }

    pub(crate) fn install(self, engine: &mut Engine, session: &Rc<Session>) {
        let mut module = Module::new();
        for Binding { description, run } in self.bindings {
            let (name, options, session) =
                (description.name, description.options, Rc::clone(session));
            let func =
                Rc::new(move |context: Option<NativeCallContext>, args: &mut [&mut Dynamic]| {
                    let context =
                        context.expect("the function is registered as needing its context");
                    let call = Call { args, ..Call::new(name, &context, &session) };
                    run(&mut Arguments { call: &call, options, rest: args })
                });
            // A pure method borrows its first argument, where a plain function would copy it.
            let function =
                RhaiFunc::Method { func, has_context: true, is_pure: true, is_volatile: true };
            for types in call_shapes(&description.parameters) {
                FuncRegistration::new(name).set_into_module_raw(
                    &mut module,
                    types,
                    function.clone(),
                );
            }
        }
        engine.register_global_module(module.into());
        self.installers.into_iter().for_each(|install| install(engine, session));
    }
}

/// The lists of argument types that a function accepts: optional ones are left off from the end,
/// but options may follow wherever the list stops.
fn call_shapes(parameters: &[Parameter]) -> Vec<Vec<TypeId>> {
    let has_options = parameters.last().is_some_and(|last| last.kind == "options");
    let plain = &parameters[..parameters.len() - usize::from(has_options)];
    let required = plain.iter().filter(|parameter| !parameter.optional).count();
    let mut shapes = Vec::new();
    for len in required..=plain.len() {
        let types: Vec<TypeId> = plain[..len].iter().map(|parameter| parameter.dispatch).collect();
        shapes.extend(has_options.then(|| [&types[..], &[TypeId::of::<Map>()]].concat()));
        shapes.push(types);
    }
    shapes
}

fn install_value<T: Value>(engine: &mut Engine, session: &Rc<Session>) {
    let [showing, briefing, equal, unequal] = std::array::from_fn(|_| Rc::clone(session));
    engine
        .register_type_with_name::<T>(T::NAME)
        .register_fn("to_string", move |value: &mut T| value.show(&showing.catalog.types))
        .register_fn("to_debug", move |value: &mut T| value.brief(&briefing.catalog.types))
        .register_fn("==", move |a: &mut T, b: T| a.equals(&b, &equal.catalog.types))
        .register_fn("!=", move |a: &mut T, b: T| !a.equals(&b, &unequal.catalog.types));
    for property in T::properties() {
        let get = move |value: &mut T| (property.get)(value);
        engine.register_get(property.name, get);
        if property.name == "len" {
            engine.register_fn("len", get);
        }
    }
}
