//! What a bare name means: the user's variable, else the user's function, else the built-in.

use std::rc::Rc;

use rhai::{Array, Dynamic, EvalContext, FnPtr};

use super::functions::{defines, imported_function};
use crate::script::runtime::{INF, Session};

/// The constants that every script and function sees, and what each holds.
pub(crate) const CONSTANTS: [(&str, &str); 3] = [
    (
        "INF",
        "the integer 10^15, larger than any cost; an estimate of `INF` or more marks a dead end",
    ),
    ("ARGS", "the arguments after the script's name, as an array of strings"),
    ("SCRIPT_DIR", "the folder of the script that was run; `\".\"` if there is none"),
];

/// The value of a bare name. `None` leaves the name to Rhai, because it is a variable or is
/// unknown.
pub(crate) fn resolve_name(
    name: &str,
    context: &EvalContext,
    session: &Session,
) -> Option<Dynamic> {
    if context.scope().contains(name) {
        return None;
    }
    user_function(name, context, session)
        .map(Dynamic::from)
        .or_else(|| constant(name, session))
        .or_else(|| builtin(name, context, session).map(Dynamic::from))
}

fn user_function(name: &str, context: &EvalContext, session: &Session) -> Option<FnPtr> {
    let mut namespaces = context.namespaces().iter().rev();
    let home = namespaces.find(|module| defines(module, name))?;
    let files = session.imported.borrow();
    let is_home = |module: &Rc<rhai::Module>| Rc::ptr_eq(module, home);
    match files
        .iter()
        .find(|file| is_home(&file.functions) || file.module.get().is_some_and(is_home))
    {
        Some(file) => Some(imported_function(name, file)),
        None => FnPtr::new(name).ok(),
    }
}

pub(super) fn constant(name: &str, session: &Session) -> Option<Dynamic> {
    match name {
        "INF" => Some(INF.into()),
        "ARGS" => {
            Some(session.settings.args.iter().cloned().map(Dynamic::from).collect::<Array>().into())
        }
        "SCRIPT_DIR" => Some(session.script_dir.borrow().display().to_string().into()),
        _ => None,
    }
}

fn builtin(name: &str, context: &EvalContext, session: &Session) -> Option<FnPtr> {
    // After `if found { let result = 1; }`, `print(result)` must fail, and not print a function.
    if session.variable_names.borrow().contains(name) {
        return None;
    }
    let is_ours = session.catalog.owns(name);
    let is_hidden_variable = context.call_level() > 0
        && session.outer_names.borrow().iter().any(|(outer, _)| outer == name);
    if is_hidden_variable && is_ours {
        session.note(format!(
            "inside a `fn`, `{name}` is the built-in function: a `fn` cannot see your variable `{name}`"
        ));
    }
    // If the user has a variable named `max` or `values`, they did not mean Rhai's function.
    let is_rhais = || !is_hidden_variable && session.native_names(context.engine()).contains(name);
    (is_ours || is_rhais()).then(|| FnPtr::new(name).ok()).flatten()
}
