//! Calls to the user's functions and closures. They are inlined, unless they are recursive.

use std::rc::Rc;

use rhai::{AST, ASTNode, Dynamic, Expr, FnCallExpr, Module, Position, ScriptFuncDef, Stmt};

use super::array_methods::MUTATORS;
use super::expressions::{module_of, plain_name};
use super::flow::if_reached;
use super::state::{Access, Exits, Frame, Lowered, Lowering, Routine, Variable, address_of};
use super::types::{Capture, Closure, Fixed, Type};
use super::value::Value;
use crate::jit::host::Script;
use crate::jit::ir::{Inst, MACHINE, Word, field};

const MAX_INLINED_DEPTH: usize = 16;

/// What a parameter is given.
pub(super) enum Argument {
    Value(Value),
    /// The slot and the identity of a variable that a closure has captured.
    Shared(usize, usize),
}

/// Calls `visit` on each statement of a function's body, which Rhai exposes only through a walk.
fn for_each_statement(definition: &Rc<ScriptFuncDef>, mut visit: impl FnMut(&Stmt) -> bool) {
    let mut module = Module::new();
    module.set_script_fn(Rc::clone(definition));
    AST::new([], module).walk(&mut |path: &[ASTNode]| match path {
        [ASTNode::Stmt(statement)] => visit(statement),
        _ => true,
    });
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, call: &FnCallExpr, position: Position) -> Lowered {
        let (key, name, module) =
            (address_of(call), call.name.as_str(), module_of(&call.namespace));
        if call.capture_parent_scope {
            return self.unsupported(format_args!("`{name}!`"));
        }
        if let ("curry", None, [function, captures @ ..]) = (name, &module, &call.args[..]) {
            return self.make_closure(function, captures);
        }
        let is_operator = !name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let script = if is_operator {
            None
        } else {
            self.host.function(&self.frame.libraries, module.as_deref(), name, call.args.len())
        };
        // Refuse these by name now. Their arguments are often strings, and a refusal that named the
        // string would hide the real cause.
        if script.is_none()
            && (module.is_some() || matches!(name, "print" | "debug" | "call" | "eval" | "Fn"))
        {
            return self.unsupported(format_args!("`{name}`"));
        }
        // If a function's first argument is a variable, Rhai reads it after the other arguments.
        // The operator `in` reads it first, but the order does not matter if the other operand has
        // no side effects.
        let first = call.args.first().and_then(plain_name).filter(|_| {
            call.op_token.is_none() && !is_operator
                || name == "contains" && call.args[1..].iter().all(Expr::is_pure)
        });
        let late = first.and_then(|name| self.variable(name)).map(|variable| variable.slot);
        let mut args = self.expressions(&call.args[usize::from(late.is_some())..])?;
        if let Some(slot) = late {
            // A built-in keeps no reference to an array, so the variable may still write to it in
            // place afterwards.
            args.insert(
                0,
                if script.is_some() { self.read(slot) } else { self.slots[slot].clone().shared() },
            );
        }
        self.at(position)?;
        if is_operator {
            return self.operate(key, name, &args);
        }
        match script {
            Some(script) => self.enter(&script, args.into_iter().map(Argument::Value).collect()),
            None => self.call_built_in(key, name, &args),
        }
    }

    fn call_built_in(&mut self, key: usize, name: &str, args: &[Value]) -> Lowered {
        if MUTATORS.iter().any(|mutator| mutator.0 == name) {
            return self
                .unsupported(format_args!("`{name}(array, ...)` in place of `array.{name}(...)`"));
        }
        self.built_in(key, name, args)
    }

    /// The parser turns a closure with captures into a `Share` statement and a call to `curry`.
    fn make_closure(&mut self, function: &Expr, captured: &[Expr]) -> Lowered {
        let sharing = std::mem::take(&mut self.sharing);
        let Some(pointer) = self.outer(function)?.try_cast() else {
            return self.unsupported("`curry`");
        };
        let capture =
            |expression: &Expr| match plain_name(expression).and_then(|name| self.variable(name)) {
                Some(variable) if sharing.contains(&variable.name) => {
                    Ok(Capture::Variable(variable.identity))
                }
                Some(_) => self.unsupported("`curry`"),
                None => self.outer(expression).map(Capture::Constant),
            };
        Ok(Value::function(pointer, captured.iter().map(capture).collect::<Lowered<_>>()?))
    }

    fn target(&self, closure: &Closure, arity: usize) -> Option<Script> {
        self.host.target(&self.frame.libraries, &closure.pointer, closure.captures.len() + arity)
    }

    pub(super) fn call_closure(
        &mut self,
        key: usize,
        closure: &Rc<Closure>,
        args: Vec<Value>,
    ) -> Lowered {
        let (pointer, arity) = (&closure.pointer, args.len());
        let Some(script) = self.target(closure, arity) else {
            if pointer.is_curried() || pointer.is_anonymous() || !closure.captures.is_empty() {
                return self.unsupported("a call to a function value that is not a plain function");
            }
            return self.call_built_in(key, pointer.fn_name(), &args);
        };
        self.called.push(Rc::clone(closure));
        let curried = script.definition.params.len() - closure.captures.len() - arity;
        self.scoped(|this| {
            let mut all = Vec::new();
            for value in &pointer.curry()[pointer.curry().len() - curried..] {
                all.push(this.bound(value)?);
            }
            for capture in &closure.captures {
                all.push(match capture {
                    Capture::Constant(value) => this.bound(value)?,
                    Capture::Variable(identity) => this.captured(*identity)?,
                });
            }
            if all.iter().any(|arg| matches!(arg, Argument::Shared(_, identity) if this.locked.contains(identity))) {
                return this.unsupported("a closure that reads the variable whose method calls it");
            }
            all.extend(args.into_iter().map(Argument::Value));
            this.enter(&script, all)
        })
    }

    /// A value that was curried or captured before the search began.
    fn bound(&mut self, value: &Dynamic) -> Lowered<Argument> {
        let cell = value
            .read_lock::<Dynamic>()
            .filter(|_| value.is_shared())
            .map(|inner| address_of(&*inner));
        let value =
            self.remembered(cell.unwrap_or(address_of(value)), |this| this.constant(value))?;
        Ok(match cell {
            Some(cell) => Argument::Shared(self.slot(value), cell),
            None => Argument::Value(value),
        })
    }

    fn captured(&self, identity: usize) -> Lowered<Argument> {
        match self.variables.iter().rfind(|variable| variable.identity == identity) {
            Some(variable) => Ok(Argument::Shared(variable.slot, identity)),
            None => self.unsupported("a closure that outlives a variable which it captures"),
        }
    }

    /// Calls a closure as `map` and `filter` do: with the index too, if it has a parameter for it.
    pub(super) fn call_on_item(
        &mut self,
        name: &str,
        function: &Value,
        mut args: Vec<Value>,
        index: Word,
    ) -> Lowered {
        if let Value::Fixed(Fixed::Function(closure)) = function
            && closure.pointer.is_anonymous()
        {
            if self.target(closure, args.len()).is_none() {
                args.push(Value::Int(index));
            }
            return self.call_closure(0, closure, args);
        }
        self.unsupported(format_args!("`{name}` with anything but a closure"))
    }

    fn enter(&mut self, script: &Script, args: Vec<Argument>) -> Lowered {
        let is_it = |routine: &Routine| Rc::ptr_eq(&routine.script.definition, &script.definition);
        let known = self.routines.iter().position(is_it);
        if known.is_none() && !self.inlining.contains(&address_of(&*script.definition)) {
            return self.inline(script, args);
        }
        let value = |arg| match arg {
            Argument::Value(value) => Ok(value),
            Argument::Shared(..) => self.unsupported("a closure that calls itself"),
        };
        let args = args.into_iter().map(value).collect::<Lowered<Vec<_>>>()?;
        let index = known.unwrap_or_else(|| {
            let params = vec![Type::NEVER; args.len()];
            self.routines.push(Routine { script: script.clone(), params, result: Type::NEVER });
            self.routines.len() - 1
        });
        self.call_routine(index, &args)
    }

    pub(super) fn inline(&mut self, script: &Script, args: Vec<Argument>) -> Lowered {
        if self.inlining.len() == MAX_INLINED_DEPTH {
            return self.unsupported("calls that nest too deeply");
        }
        let (depth, position) = (self.slots.len(), self.ir.position);
        let frame = Frame {
            first_variable: self.variables.len(),
            libraries: script.libraries.clone(),
            returns: Exits { depth, edges: Vec::new() },
            enclosing_loop: None,
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.inlining.push(address_of(&*script.definition));
        let end = self.scoped(|this| {
            for (name, arg) in script.definition.params.iter().zip(args) {
                match arg {
                    Argument::Value(value) => this.declare(name, value, Access::Free),
                    Argument::Shared(slot, identity) => {
                        this.variables.push(Variable {
                            name: name.clone(),
                            slot,
                            identity,
                            access: Access::Captured,
                        });
                    }
                }
            }
            let mut value = Ok(Value::Unit);
            for_each_statement(&script.definition, |statement| {
                value = this.statement(statement);
                value.is_ok()
            });
            value
        });
        self.inlining.pop();
        let mut edges = std::mem::replace(&mut self.frame, outer).returns.edges;
        edges.extend(if_reached(end)?.map(|value| self.edge(depth, value)));
        self.ir.position = position;
        self.merge(edges)
    }

    fn call_routine(&mut self, index: usize, args: &[Value]) -> Lowered {
        let mut params = std::mem::take(&mut self.routines[index].params);
        for (param, arg) in params.iter_mut().zip(args) {
            self.widen_signature(param, arg)?;
        }
        self.routines[index].params.clone_from(&params);
        self.post(&Value::list(args.iter().cloned()), &Type::List(params))?;
        let at = self.ir.position;
        self.ir.push(Inst::Spend { fuel: 1, at });
        self.ir.push(Inst::Call { function: index + 1, at });
        self.collect_post(&self.routines[index].result.clone())
    }

    pub(super) fn widen_signature(&mut self, of: &mut Type, value: &Value) -> Lowered<()> {
        let wider = of.widen(&value.type_in(&self.ir));
        self.is_stale |= wider != *of;
        *of = wider;
        self.check_weight(of)
    }

    /// Writes a value to the mailbox, through which arguments and results pass between functions.
    pub(super) fn post(&mut self, value: &Value, of: &Type) -> Lowered<()> {
        let words = self.words(value, of)?;
        if words.len() > field::COUNT - field::MAILBOX {
            return self.unsupported("recursion on values that are too large");
        }
        self.store_words(MACHINE, Word::count(field::MAILBOX), &words);
        Ok(())
    }

    pub(super) fn collect_post(&mut self, of: &Type) -> Lowered {
        self.load_value(MACHINE, Word::count(field::MAILBOX), of)
    }
}
