//! Gathers the bindings, and installs them in an engine.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Dynamic, Engine, FuncRegistration, Map, Module, NativeCallContext, RhaiFunc};

use super::arguments::Arguments;
use super::binding::Binding;
use super::call::Call;
use crate::script::runtime::{
    Catalog, Code, Description, Parameter, Property, Session, TypeInfo, Types, Value,
};

type Installer = fn(&mut Engine, &Rc<Session>);

#[derive(Default)]
pub(crate) struct Registry {
    /// The heading under which the next functions are listed.
    pub(crate) topic: &'static str,
    bindings: Vec<Binding>,
    descriptions: Vec<Description>,
    types: Vec<TypeInfo>,
    type_installers: Vec<fn(&mut Module, &Rc<Session>)>,
    installers: Vec<Installer>,
}

impl Registry {
    pub(crate) fn functions(&mut self, bindings: Vec<Binding>) {
        for mut binding in bindings {
            binding.description.topic = self.topic;
            self.descriptions.push(binding.description.clone());
            self.bindings.push(binding);
        }
    }

    /// The help on a function that `syntax` installs.
    pub(crate) fn describe(&mut self, description: Description) {
        self.descriptions.push(description);
    }

    pub(crate) fn value<T: Value>(&mut self) -> &mut TypeInfo {
        self.type_installers.push(install_value::<T>);
        self.types.push(TypeInfo::of::<T>());
        self.types.last_mut().expect("it was just added")
    }

    /// For what has no name of its own: indexing, iteration, and overloads of Rhai's functions.
    pub(crate) fn syntax(&mut self, install: Installer) {
        self.installers.push(install);
    }

    pub(crate) fn take_catalog(&mut self) -> Catalog {
        let functions = std::mem::take(&mut self.descriptions);
        let mut catalog = Catalog { functions, ..Catalog::default() };
        catalog.types.0.append(&mut self.types);
        catalog
    }

    pub(crate) fn install(self, engine: &mut Engine, session: &Rc<Session>) {
        let mut module = Module::new();
        for Binding { description, run } in self.bindings {
            let (name, shapes, session) =
                (description.name, call_shapes(&description.parameters), Rc::clone(session));
            let func =
                Rc::new(move |context: Option<NativeCallContext>, args: &mut [&mut Dynamic]| {
                    let context =
                        context.expect("the function is registered as needing its context");
                    let call = Call { args, ..Call::new(name, &context, &session) };
                    run(&mut Arguments { call: &call, function: &description, rest: args })
                });
            // A pure method borrows its first argument, where a plain function would copy it.
            let function =
                RhaiFunc::Method { func, has_context: true, is_pure: true, is_volatile: true };
            for types in shapes {
                FuncRegistration::new(name).set_into_module_raw(
                    &mut module,
                    types,
                    function.clone(),
                );
            }
        }
        self.type_installers.into_iter().for_each(|install| install(&mut module, session));
        engine.register_global_module(module.into());
        self.installers.into_iter().for_each(|install| install(engine, session));
    }
}

/// The lists of argument types that a function accepts: optional ones are left off from the end,
/// but options may follow wherever the list stops.
fn call_shapes(parameters: &[Parameter]) -> Vec<Vec<TypeId>> {
    let has_options = parameters.last().is_some_and(|last| last.kind == Parameter::OPTIONS);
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

/// Only this much is compiled anew for each type.
fn install_value<T: Value>(module: &mut Module, session: &Rc<Session>) {
    module.set_custom_type::<T>(T::NAME);
    let id = TypeId::of::<T>();
    install_common(module, session, id);
    for Property { name, get, .. } in T::properties() {
        let mut get: Method =
            Rc::new(move |args| get(&args[0].read_lock().expect("Rhai has matched its type")));
        if Code::LONG_PROPERTIES.contains(&name) {
            get = remembering(session, name, |value| value.read_lock::<T>()?.address(), get);
        }
        install_method(module, session, &format!("get${name}"), &[id], &get);
        if name == "len" {
            install_method(module, session, name, &[id], &get);
        }
    }
}

fn remembering(
    session: &Rc<Session>,
    name: &'static str,
    address: fn(&Dynamic) -> Option<*const ()>,
    get: Method,
) -> Method {
    let session = Rc::clone(session);
    Rc::new(move |args| match address(args[0]) {
        Some(address) => session.code.remembered(args[0], (address, name), || get(args)),
        None => get(args),
    })
}

/// The functions that every one of our types has.
fn install_common(module: &mut Module, session: &Rc<Session>, id: TypeId) {
    type Common = fn(&Types, &[&mut Dynamic]) -> Dynamic;
    let all: [(&str, usize, Common); 4] = [
        ("to_string", 1, |types, args| types.show(args[0]).into()),
        ("to_debug", 1, |types, args| types.brief(args[0], usize::MAX).into()),
        ("==", 2, |types, args| types.are_equal(args[0], args[1]).into()),
        ("!=", 2, |types, args| (!types.are_equal(args[0], args[1])).into()),
    ];
    for (name, arity, run) in all {
        let shared = Rc::clone(session);
        let method: Method = Rc::new(move |args| run(&shared.catalog.types, args));
        install_method(module, session, name, &vec![id; arity], &method);
    }
}

type Method = Rc<dyn Fn(&[&mut Dynamic]) -> Dynamic>;

fn install_method(
    module: &mut Module,
    session: &Session,
    name: &str,
    types: &[TypeId],
    method: &Method,
) {
    let (method, alarm) = (Rc::clone(method), session.settings.alarm.clone());
    let func = Rc::new(move |_: Option<NativeCallContext>, args: &mut [&mut Dynamic]| {
        let result = method(args);
        // The alarm may have cut a text short.
        alarm.check()?;
        Ok(result)
    });
    let function = RhaiFunc::Method { func, has_context: false, is_pure: true, is_volatile: false };
    FuncRegistration::new(name).set_into_module_raw(module, types, function);
}
