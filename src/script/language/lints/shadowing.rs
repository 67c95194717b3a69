//! Calls that reach a built-in which the user probably meant to replace. That happens because a call
//! ignores variables, and functions with another number of parameters.

use rhai::{ASTNode, Stmt};

use super::{Body, Lints};
use crate::script::language::tree::{captures, walk};
use crate::script::runtime::{Namespace, Session};

pub(super) fn record_closures(body: &Body, names: &Namespace, session: &Session) {
    walk(body.statements, &mut |path| {
        if let Some(ASTNode::Stmt(Stmt::Var(variable, ..))) = path.last()
            && captures(&variable.1).is_some()
            && session.catalog.owns(&variable.0.name)
        {
            names.closure_names.borrow_mut().insert(variable.0.name.to_string());
        }
    });
}

impl Lints<'_> {
    pub(super) fn shadowed_built_ins(&mut self, body: &Body) {
        body.for_each_call(|call, position, _| {
            let (name, arity) = (call.name.as_str(), call.args.len());
            // A function that wraps the built-in of its own name does so on purpose.
            if call.is_operator_call() || body.function.is_some_and(|inside| inside.name == name) {
                return;
            }
            let arities = self.arities(name);
            let advice = if arities.contains(&arity) {
                return;
            } else if self.earlier.closure_names.borrow().contains(name) {
                format!("not your closure; to call that, write `{name}.call(...)`")
            } else if let Some(own) =
                arities.iter().min().filter(|_| self.session.catalog.owns(name))
            {
                format!("because yours takes {own} and this call gives {arity} arguments")
            } else {
                return;
            };
            self.notes.push((position, format!("this calls the built-in `{name}`, {advice}")));
        });
    }
}
