//! Decides what a method is: the user's function, a function in a map, or a built-in that reads or
//! changes the value on which it is called, its receiver.

use rhai::{ASTNode, Expr, Stmt};

use super::calls::{CallArgument, walk};
use super::chains::{Link, nodes_of};
use super::container_types::ITEM;
use super::maps::field;
use super::state::{Access, Lowered, Lowering};
use super::types::{Fixed, Type};
use super::updates::Update;
use super::value::Value;
use crate::jit::host::Script;
use crate::jit::ir::Operation;

/// The built-in methods that change their receiver. `split` does so only if it is given an index.
const MUTATORS: &[&str] = &[
    "append",
    "chop",
    "clear",
    "crop",
    "dedup",
    "drain",
    "fill_with",
    "insert",
    "make_lower",
    "make_upper",
    "mixin",
    "pad",
    "pop",
    "push",
    "remove",
    "replace",
    "retain",
    "reverse",
    "set",
    "shift",
    "sort",
    "sort_by",
    "sort_desc",
    "splice",
    "swap",
    "trim",
    "truncate",
];

/// How far to follow the methods that a method calls on `this`.
const MAX_METHOD_DEPTH: usize = 4;

/// Whether a built-in changes its first argument, given the others.
pub(super) fn is_mutator(name: &str, args: &[Value]) -> bool {
    MUTATORS.contains(&name) || matches!((name, args), ("split", [Value::Int(_)]))
}

impl Lowering<'_> {
    /// Rhai calls a user's function as a method if it has as many parameters as the method has
    /// arguments. The receiver is then `this`.
    fn users_method(&self, name: &str, arity: usize) -> Option<Script> {
        self.host.function(&self.frame.libraries, None, name, arity, true)
    }

    pub(super) fn is_users_method(&self, name: &str, arity: usize) -> bool {
        self.users_method(name, arity).is_some()
            || self.host.has_typed_method(&self.frame.libraries, name)
    }

    pub(super) fn changes_receiver(&self, name: &str, args: &[Value]) -> bool {
        match self.users_method(name, args.len()) {
            Some(script) => self.changes_this(&script, MAX_METHOD_DEPTH),
            None => is_mutator(name, args),
        }
    }

    /// Whether a function seems to change `this`. One that does so unnoticed is refused later.
    fn changes_this(&self, script: &Script, depth: usize) -> bool {
        let is_change = |[node, _]: &[&Expr; 2]| match node {
            Expr::MethodCall(call, _) => match self.users_method(&call.name, call.args.len()) {
                Some(script) => depth > 0 && self.changes_this(&script, depth - 1),
                None => is_mutator(&call.name, &[]),
            },
            _ => false,
        };
        !walk(&script.definition, &mut |path| match path.last() {
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                !matches!(nodes_of(&assignment.1.lhs).0, Expr::ThisPtr(_))
            }
            Some(ASTNode::Expr(chain)) => {
                !matches!(nodes_of(chain), (Expr::ThisPtr(_), nodes) if nodes.iter().any(is_change))
            }
            _ => true,
        })
    }

    /// Lowers a method whose receiver is a temporary, or is not changed. It must not be a union.
    pub(super) fn method(
        &mut self,
        key: usize,
        value: Value,
        name: &str,
        args: &[Value],
    ) -> Lowered {
        let access =
            if self.changes_receiver(name, args) { Access::Free } else { Access::Constant };
        Ok(self.call_method(key, value, access, name, args)?[1].clone())
    }

    /// Calls a method that changes a variable, or the part of it at the end of a path.
    pub(super) fn mutate(
        &mut self,
        key: usize,
        root: &Expr,
        path: &[Link],
        name: &str,
        args: &[Value],
    ) -> Lowered {
        self.scoped(|this| {
            let result = this.slot(Value::Unit);
            let calls_back = args.iter().any(Value::is_function);
            let update = if this.is_users_method(name, args.len()) {
                Update::OwnMethod
            } else {
                Update::Method { calls_back }
            };
            this.update_variable(root, path, update, &|this, receiver| {
                this.split(receiver, &mut |this, receiver| {
                    let [changed, value] =
                        this.call_method(key, receiver, Access::Free, name, args)?;
                    this.slots[result] = value;
                    Ok(changed)
                })
            })?;
            Ok(this.take(result))
        })
    }

    /// Gives the receiver as it is after the call, and the call's value.
    fn call_method(
        &mut self,
        key: usize,
        receiver: Value,
        access: Access,
        name: &str,
        args: &[Value],
    ) -> Lowered<[Value; 2]> {
        if self.host.has_typed_method(&self.frame.libraries, name) {
            return self
                .unsupported(format_args!("your method `{name}`, which is defined for one type"));
        }
        let script = self.users_method(name, args.len());
        if let Some(share) = receiver.share().filter(|_| script.is_some()) {
            // What it holds is checked against its type only when that is first read.
            self.operation(Operation::Peek, [share.number])?;
        }
        let member = self.function_in(&receiver, name)?;
        if let (Value::Fixed(Fixed::Function(closure)), "call") = (&receiver, name) {
            let result = self.call_closure(key, closure, args.to_vec())?;
            return Ok([receiver, result]);
        }
        if member.is_none() && script.is_none() {
            if is_mutator(name, args) {
                return self.mutated(key, name, receiver, args);
            }
            let result =
                self.built_in(key, name, &[std::slice::from_ref(&receiver), args].concat())?;
            return Ok([receiver, result]);
        }
        self.scoped(|this| {
            let slot = this.slot(receiver);
            let receiver = CallArgument::This(slot, access);
            let result = match (member, script) {
                (Some(Value::Fixed(Fixed::Function(closure))), _) => {
                    this.call_closure_on(key, &closure, Some(receiver), args.to_vec())?
                }
                (_, Some(script)) => this.enter(
                    &script,
                    args.iter().cloned().map(CallArgument::Value).chain([receiver]).collect(),
                )?,
                _ => this.fault()?,
            };
            Ok([this.take(slot), result])
        })
    }

    /// The function that a map holds under this name, which Rhai prefers to any other method.
    fn function_in(&self, receiver: &Value, name: &str) -> Lowered<Option<Value>> {
        let varying = match receiver {
            Value::Map(fields) => match field(fields, name) {
                Some(function) if function.is_function() => return Ok(Some(function.clone())),
                Some(other) => other.type_in(&self.ir),
                None => return Ok(None),
            },
            Value::Object(_, parts) if receiver.is_map() => {
                Type::clone(&self.item_type(&parts[1].1))
            }
            _ if let Some(share) = receiver.share() => {
                let is_function = |of: &Type| matches!(of, Type::Fixed(Fixed::Function(_)));
                let may_have = |of: &Type| match of {
                    Type::Map(fields) => {
                        fields.iter().any(|field| field.0 == name && field.1.has(&is_function))
                    }
                    Type::Object(..) => of.has(&is_function),
                    _ => false,
                };
                if self.column_type(share, ITEM).cases().iter().any(may_have) {
                    return self.unsupported(format_args!("the function `{name}` in a shared map"));
                }
                return Ok(None);
            }
            _ => return Ok(None),
        };
        if varying.cases().iter().any(|case| matches!(case, Type::Fixed(Fixed::Function(_)))) {
            return self.unsupported(format_args!("`{name}` on a map whose functions vary"));
        }
        Ok(None)
    }

    fn mutated(
        &mut self,
        key: usize,
        name: &str,
        receiver: Value,
        args: &[Value],
    ) -> Lowered<[Value; 2]> {
        if let Some(share) = receiver.share() {
            return self.scoped(|this| {
                let (result, calls_back) =
                    (this.slot(Value::Unit), args.iter().any(Value::is_function));
                this.update_share(share, Update::Method { calls_back }, &|this, held| {
                    this.split(held, &mut |this, held| {
                        let [changed, value] = this.mutated(key, name, held, args)?;
                        this.slots[result] = value;
                        Ok(changed)
                    })
                })?;
                Ok([receiver, this.take(result)])
            });
        }
        if let Some(container) = receiver.container() {
            return Ok([receiver, self.on_container(key, name, container, args)?]);
        }
        // An item may be of any type, but what an index or a key means depends on its type.
        let is_item = |index| {
            receiver.is_array()
                && matches!((name, index), ("push", 0) | ("insert" | "pad" | "set", 1))
        };
        if let Some(index) =
            (0..args.len()).find(|&index| matches!(args[index], Value::Union(_)) && !is_item(index))
        {
            return self.scoped(|this| {
                let result = this.slot(Value::Unit);
                let changed = this.split(args[index].clone(), &mut |this, case| {
                    let args = [&args[..index], &[case], &args[index + 1..]].concat();
                    let [changed, value] = this.mutated(key, name, receiver.clone(), &args)?;
                    this.slots[result] = value;
                    Ok(changed)
                })?;
                Ok([changed, this.take(result)])
            });
        }
        match (&receiver, name) {
            (Value::Char(c), "make_upper") => {
                Ok([self.on_char("to_upper", *c, args)?, Value::Unit])
            }
            (Value::Char(c), "make_lower") => {
                Ok([self.on_char("to_lower", *c, args)?, Value::Unit])
            }
            _ if receiver.is_array() => self.mutated_array(key, name, receiver, args),
            _ if receiver.is_text() => self.mutated_text(key, name, receiver, args),
            _ if receiver.is_map() => self.mutated_map(key, name, receiver, args),
            _ => self.no_rule(name, &[receiver]),
        }
    }

    /// Lowers a built-in that is written `name(first, ...)` and changes its first argument.
    pub(super) fn mutate_argument(
        &mut self,
        key: usize,
        name: &str,
        first: &Expr,
        args: &[Value],
    ) -> Lowered {
        if self.is_users_method(name, args.len()) {
            return self
                .unsupported(format_args!("the built-in `{name}` beside your own `{name}`"));
        }
        self.mutate(key, first, &[], name, args)
    }
}
