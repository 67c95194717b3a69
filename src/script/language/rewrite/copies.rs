//! Copies that Rhai makes and should not, and copies that it should make and does not.

use std::mem::take;

use rhai::{Dynamic, Engine, Expr, FnCallHashes, NativeCallContext, Stmt};

use super::Rewriter;
use crate::script::language::methods::{CHANGING, LOOKING, TAKING};
use crate::script::language::tree::{
    Chain, Link, Pass, Use, action, captures, copied, is_outer, method_of, name_of,
};
use crate::script::runtime::Code;

/// A type that remembers no arrays gives its property in the usual way.
pub(super) fn install(engine: &mut Engine) {
    for property in Code::LONG_PROPERTIES {
        let get = move |context: NativeCallContext, mut value: Dynamic| {
            context.call_native_fn_raw(format!("get${property}"), false, &mut [&mut value])
        };
        engine.register_fn(Code::remembering_getter(property), get);
    }
}

/// Looks at a large value where it is.
pub(super) struct ReadInPlace<'a>(pub(super) &'a Rewriter<'a>);

impl Pass for ReadInPlace<'_> {
    fn expression(&mut self, expression: &mut Expr, usage: Use) {
        match expression {
            Expr::FnCall(..) => self.call_as_method(expression),
            Expr::Dot(..) | Expr::Index(..) if usage != Use::Assigned => {
                self.remember_property(expression)
            }
            _ => {}
        }
    }
}

impl ReadInPlace<'_> {
    /// Turns `contains(m, k)`, which is what `k in m` means, into `m.contains(k)`. In the style of a
    /// function, Rhai works on a copy of a constant or of a captured variable. That is slow, and it
    /// would lose the item of `push(items, x)`.
    fn call_as_method(&self, expression: &mut Expr) {
        let Expr::FnCall(call, position) = expression else { return };
        let Some(first) =
            call.args.first().filter(|_| !call.is_qualified() && !call.capture_parent_scope)
        else {
            return;
        };
        let is_constant = matches!(first, Expr::Variable(..))
            && name_of(first).is_none_or(|name| self.0.variables.get(name) == Some(&true));
        let is_among = |methods| self.0.is_among(&call.name, methods);
        let is_copied = if is_constant {
            is_among(&LOOKING)
        } else {
            self.0.may_be_shared(first)
                && (is_among(&LOOKING) || is_among(&CHANGING) || is_among(&TAKING))
        };
        if is_copied {
            let (mut call, position) = (call.clone(), *position);
            let root = call.args.remove(0);
            (call.hashes, call.op_token) =
                (FnCallHashes::from_native_only(call.hashes.native()), None);
            let link = Link {
                step: Expr::MethodCall(call, position),
                is_index: false,
                is_optional: false,
                position,
            };
            *expression = Chain { root, links: vec![link] }.into_expression();
        }
    }

    /// In `run.path[i]`, asks for an array that is made once. That is shared, so the rest of the
    /// chain must read a part of it and change nothing.
    fn remember_property(&self, expression: &mut Expr) {
        let mut chain = Chain::of(take(expression));
        let mut is_followed = false;
        for link in chain.links.iter_mut().rev() {
            match &mut link.step {
                Expr::MethodCall(call, _) if !self.0.only_reads(&call.name) => break,
                Expr::Property(property, _)
                    if is_followed && Code::LONG_PROPERTIES.contains(&property.2.as_str()) =>
                {
                    property.0.1 = self.0.hash_of(&Code::remembering_getter(&property.2), 1);
                }
                _ => {}
            }
            is_followed =
                method_of(&link.step).is_none_or(|call| LOOKING.contains(&call.name.as_str()));
        }
        *expression = chain.into_expression();
    }
}

/// Makes each value that may be kept a plain copy of its own.
pub(super) struct Unshare<'a> {
    pub(super) rewriter: &'a Rewriter<'a>,
    pub(super) is_closure: bool,
}

impl Unshare<'_> {
    /// Rhai hands on a captured variable itself in a few places, and whoever changed the value
    /// would change the variable.
    fn copy_if_shared(&self, expression: &mut Expr) {
        let is_shared = match &*expression {
            Expr::Coalesce(..) | Expr::ThisPtr(_) => true,
            Expr::Variable(..) => {
                name_of(expression).is_none() || self.rewriter.may_be_shared(expression)
            }
            _ => false,
        };
        if is_shared {
            *expression = copied(take(expression));
        }
    }

    /// Rhai marks a value that a name such as `INF` gives as read-only, and the mark would follow
    /// the value into an array. Inside a closure, such a name is a parameter.
    fn is_read_only(&self, expression: &Expr) -> bool {
        !self.is_closure
            && is_outer(expression)
            && name_of(expression).is_some_and(|name| {
                !self
                    .rewriter
                    .session
                    .outer_names
                    .borrow()
                    .iter()
                    .any(|outer| outer.0 == name.as_str())
                    || self.rewriter.declarations.defines(name)
            })
    }
}

impl Pass for Unshare<'_> {
    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Switch(parts, _) => {
                parts.1.expressions.iter_mut().for_each(|case| self.copy_if_shared(&mut case.rhs))
            }
            Stmt::BreakLoop(Some(value), ..) => self.copy_if_shared(value),
            _ => {}
        }
    }

    fn expression(&mut self, expression: &mut Expr, usage: Use) {
        match expression {
            Expr::FnCall(call, _) if call.name == "call" => {
                call.args.iter_mut().skip(1).for_each(|arg| self.copy_if_shared(arg))
            }
            // The first argument of a function is lent to it, and a closure's captures are copied.
            Expr::FnCall(call, _)
                if call.name == "curry" && call.args.first().and_then(captures).is_some() =>
            {
                call.args.iter_mut().for_each(unwrap)
            }
            Expr::FnCall(call, _) if !call.is_operator_call() => {
                call.args.iter_mut().take(1).for_each(unwrap)
            }
            Expr::Variable(.., at) if usage == Use::Kept => {
                let at = *at;
                if self.is_read_only(expression) {
                    *expression = action(vec![take(expression)], at, |context, inputs| {
                        let value = context.eval_expression_tree(&inputs[0])?;
                        // A copy does not have the mark.
                        Ok(if value.is_read_only() { value.flatten_clone() } else { value })
                    });
                }
            }
            _ => {}
        }
    }
}

/// Takes back the copying of a read-only name.
fn unwrap(expression: &mut Expr) {
    if let Expr::Custom(node, _) = expression
        && let [name @ Expr::Variable(..)] = &mut node.inputs[..]
    {
        *expression = take(name);
    }
}
