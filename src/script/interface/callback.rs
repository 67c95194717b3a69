//! A user's function, as the core calls it.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr};

use super::call::Call;
use crate::script::evaluate;
use crate::script::language::definitions;
use crate::script::runtime::{Account, Fallible, fail, function_label};

#[derive(Clone)]
pub(crate) struct Callback {
    pub(super) function: FnPtr,
    /// How many arguments it is given.
    pub(super) arity: usize,
    /// A built-in has a new one each time.
    pub(crate) account: Rc<Account>,
}

impl Callback {
    /// Picks the first of the `forms`, each a list of parameters, that the function has. A
    /// built-in is taken to have the first.
    pub(crate) fn new(
        function: FnPtr,
        role: &str,
        forms: &[&[&str]],
        call: &Call,
    ) -> Fallible<Self> {
        let found = definitions(&function, call.session);
        let own = |definition: &rhai::ScriptFuncDef| {
            definition.params.len().saturating_sub(found.bound.len())
        };
        let fits = |form: &&&[&str]| {
            found.overloads.is_empty()
                || found.overloads.iter().any(|d| d.params.len() == found.bound.len() + form.len())
        };
        if let Some(form) = forms.iter().find(fits) {
            let account =
                found.overloads.first().map(|it| call.session.accounts.of(it)).unwrap_or_default();
            return Ok(Self { arity: form.len(), account, function });
        }
        let forms: Vec<String> =
            forms.iter().map(|form| format!("({})", form.join(", "))).collect();
        let parameters = &found.overloads[0].params;
        let given: Vec<&str> = parameters[parameters.len() - own(&found.overloads[0])..]
            .iter()
            .map(|p| p.as_str())
            .collect();
        fail(format!(
            "{role} takes {}, but {} takes ({})",
            forms.join(" or "),
            title(&function),
            given.join(", ")
        ))
    }

    /// Whether a function value is the user's own.
    pub(crate) fn is_scripted(function: &FnPtr, call: &Call) -> bool {
        !definitions(function, call.session).overloads.is_empty()
    }

    /// For messages.
    pub(super) fn title(&self) -> String {
        title(&self.function)
    }

    pub(crate) fn function(&self) -> &FnPtr {
        &self.function
    }

    pub(crate) fn arity(&self) -> usize {
        self.arity
    }

    pub(crate) fn label(&self) -> String {
        function_label(&self.function)
    }

    /// Calls it with as many of the arguments as it takes.
    pub(crate) fn call<const N: usize>(
        &self,
        context: &rhai::NativeCallContext,
        mut args: [Dynamic; N],
    ) -> Fallible<Dynamic> {
        evaluate::call(context, &self.function, &mut args[..self.arity]).map(Dynamic::flatten)
    }
}

fn title(function: &FnPtr) -> String {
    if function.is_anonymous() {
        "this closure".to_owned()
    } else {
        format!("`{}`", function_label(function))
    }
}
