//! Rhai's own functions, where they need mending. Each override is registered under Rhai's name,
//! and so takes the place of the original.
//!
//! `ordering` and `sorting` put arrays in order, `equality` compares them, `printing` turns them into text, and `habits` gives
//! a note where a method differs from Python's of the same name. The rest are in `library`.

mod equality;
mod habits;
mod library;
mod ordering;
mod printing;
mod sorting;

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Dynamic, Engine, FuncRegistration, Module, NativeCallContext, RhaiFunc};

pub(super) use self::ordering::{compared, sorted_places};

use super::interface::Registry;
use super::runtime::{Fallible, Session};

pub(super) fn register(registry: &mut Registry) {
    sorting::register(registry);
    ordering::register(registry);
    equality::register(registry);
    library::register(registry);
    habits::register(registry);
    printing::register(registry);
}

/// A method that may not be called on a constant.
fn changing(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_purity(false)
}

/// Registers a function that takes no lock on its arguments, so that they may be parts of each other.
fn reading(
    engine: &mut Engine,
    session: &Rc<Session>,
    name: &str,
    types: &[TypeId],
    read: fn(&NativeCallContext, &Session, &[&mut Dynamic]) -> Fallible<Dynamic>,
) {
    let (session, mut module) = (Rc::clone(session), Module::new());
    let func = Rc::new(move |context: Option<NativeCallContext>, args: &mut [&mut Dynamic]| {
        read(&context.expect("it is registered as needing one"), &session, args)
    });
    let function = RhaiFunc::Method { func, has_context: true, is_pure: true, is_volatile: false };
    FuncRegistration::new(name).set_into_module_raw(&mut module, types, function);
    engine.register_global_module(module.into());
}
