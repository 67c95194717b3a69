//! Calls to the user's functions and closures. They are inlined, unless they are recursive.

use std::rc::Rc;

use rhai::{
    AST, ASTNode, Dynamic, Expr, FnCallExpr, Module, Position, ScriptFuncDef, ScriptFuncPayload,
};

use super::expressions::{module_of, plain_name};
use super::flow::if_reached;
use super::methods::is_mutator;
use super::state::{Access, Exits, Frame, Lowered, Lowering, Variable, address_of};
use super::types::{Capture, Closure, Fixed};
use super::value::Value;
use crate::cow::is_captured_constant;
use crate::jit::door::Role;
use crate::jit::host::Script;
use crate::jit::ir::Word;
use crate::jit::values::variable_address;

const MAX_INLINED_DEPTH: usize = 16;

/// The most levels that the evaluator's calls deepen by on their way to a function value, as when
/// `map` calls it.
const LEVELS_TO_A_VALUE: i64 = 4;

/// What a parameter is given.
pub(super) enum CallArgument {
    Value(Value),
    /// The slot and the identity of a variable that a closure has captured.
    Shared(usize, usize, Access),
    /// The slot of a method's receiver. It comes after the arguments.
    This(usize, Access),
}

/// Visits each node of a function's body, which Rhai exposes only in this way, until `visit` gives
/// false. Gives true if it never does.
pub(super) fn walk(
    definition: &Rc<ScriptFuncDef>,
    visit: &mut dyn FnMut(&[ASTNode]) -> bool,
) -> bool {
    let mut module = Module::new();
    module.set_script_fn(Rc::clone(definition));
    AST::new([], module).walk(&mut |path: &[ASTNode]| visit(path))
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
            self.host.function(
                &self.frame.libraries,
                module.as_deref(),
                name,
                call.args.len(),
                false,
            )
        };
        if let ("Fn", None, [Expr::StringConstant(name, _)]) = (name, &module, &call.args[..])
            && let Some(function) = self.host.function_value(&self.frame.libraries, name)
        {
            return Ok(Value::function(function, Vec::new()));
        }
        // Refuse these by name now. Their arguments are often strings, and a refusal that named the
        // string would hide the real cause.
        if script.is_none()
            && (module.is_some() || matches!(name, "debug" | "call" | "eval" | "Fn"))
        {
            return self.unsupported(format_args!("`{name}`"));
        }
        if script.is_none() && name == "set" && call.args.len() < 2 {
            let args = self.expressions(&call.args)?;
            return self.built_in(key, name, &args);
        }
        // If a function's first argument is a variable, Rhai reads it after the other arguments.
        // The operator `in` reads it first, but the order does not matter if the other operand has
        // no side effects.
        let first = call.args.first().and_then(plain_name).filter(|_| {
            call.op_token.is_none() && !is_operator
                || name == "contains" && call.args[1..].iter().all(Expr::is_pure)
        });
        let late = first.and_then(|name| self.variable(name)).map(|variable| variable.slot);
        let args = self.expressions(&call.args[usize::from(late.is_some())..])?;
        self.at(position)?;
        let apply = |this: &mut Self, args: Vec<Value>| match &script {
            Some(script) => this.enter(script, args.into_iter().map(CallArgument::Value).collect()),
            None if is_operator => this.operate(key, name, &args),
            None => this.call_built_in(key, name, &args),
        };
        let Some(slot) = late else { return apply(self, args) };
        if script.is_none() && is_mutator(name, &args) {
            return self.mutate_argument(key, name, &call.args[0], &args);
        }
        self.lend(slot, |this, first| apply(this, [vec![first], args].concat()))
    }

    fn call_built_in(&mut self, key: usize, name: &str, args: &[Value]) -> Lowered {
        if is_mutator(name, args.get(1..).unwrap_or_default()) {
            return self.unsupported(format_args!("`{name}(x, ...)` in place of `x.{name}(...)`"));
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
        let captures: Vec<Capture> = captured.iter().map(capture).collect::<Lowered<_>>()?;
        for capture in &captures {
            if let Capture::Variable(identity) = capture {
                self.enclosed.insert(*identity);
            }
        }
        Ok(Value::function(pointer, captures))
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
        self.call_closure_on(key, closure, None, args)
    }

    pub(super) fn call_closure_on(
        &mut self,
        key: usize,
        closure: &Rc<Closure>,
        receiver: Option<CallArgument>,
        args: Vec<Value>,
    ) -> Lowered {
        let (pointer, arity) = (&closure.pointer, args.len());
        if let Some(lookup) = self.host.lookup(pointer).filter(|_| receiver.is_none()) {
            return self.look_up(lookup, &args);
        }
        let Some(script) = self.target(closure, arity) else {
            if pointer.is_curried()
                || pointer.is_anonymous()
                || !closure.captures.is_empty()
                || receiver.is_some()
            {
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
                    Capture::Input(index) => CallArgument::Value(this.load_input(*index)?),
                });
            }
            for arg in &mut all {
                let CallArgument::Shared(_, identity, access) = arg else { continue };
                if this.changing.contains(identity) {
                    return this.unsupported(
                        "a closure that reads a variable while that is being changed",
                    );
                }
                if this.locked.contains(identity) && *access != Access::Constant {
                    *access = Access::Captured;
                }
            }
            all.extend(args.into_iter().map(CallArgument::Value).chain(receiver));
            this.levels += LEVELS_TO_A_VALUE;
            let result = this.enter(&script, all);
            this.levels -= LEVELS_TO_A_VALUE;
            result
        })
    }

    /// A value that was curried or captured before the search began.
    fn bound(&mut self, value: &Dynamic) -> Lowered<CallArgument> {
        let cell = variable_address(value);
        let access = if is_captured_constant(value) { Access::Constant } else { Access::Captured };
        if cell.is_some_and(|cell| self.host.is_lent(cell)) {
            return self.refuse("other compiled code is changing a variable that it captures");
        }
        let value =
            self.remembered(cell.unwrap_or(address_of(value)), |this| this.constant(value))?;
        Ok(match cell {
            Some(cell) => CallArgument::Shared(self.slot(value), cell, access),
            None => CallArgument::Value(value),
        })
    }

    pub(super) fn captured(&mut self, identity: usize) -> Lowered<CallArgument> {
        match self.variables.iter().rfind(|variable| variable.identity == identity) {
            Some(&Variable { slot, access: Access::Free, .. }) => {
                Ok(CallArgument::Shared(slot, identity, Access::Enclosing))
            }
            Some(&Variable { slot, access, .. }) => {
                Ok(CallArgument::Shared(slot, identity, access))
            }
            // A rule and a routine have no slots for the inputs.
            None if let Some(index) =
                self.input_with(identity).filter(|&it| Some(it) != self.receiver) =>
            {
                let access = match self.given.map(|given| given.roles[index].0) {
                    Some(Role::Constant) => Access::Constant,
                    _ if self.answers.is_none() => Access::Captured,
                    _ => Access::Enclosing,
                };
                self.inputs_in_routines.insert(index);
                self.load_input(index)
                    .map(|value| CallArgument::Shared(self.slot(value), identity, access))
            }
            None => self.unsupported("a closure that outlives a variable which it captures"),
        }
    }

    /// Whether a value is a user's function that takes this many arguments.
    pub(super) fn takes(&self, function: &Value, arity: usize) -> bool {
        matches!(function, Value::Fixed(Fixed::Function(closure)) if self.target(closure, arity).is_some())
    }

    /// Calls the function that the built-in `name` was given.
    pub(super) fn call_value(&mut self, name: &str, function: &Value, args: Vec<Value>) -> Lowered {
        match function {
            Value::Fixed(Fixed::Function(closure)) => self.call_closure(0, closure, args),
            _ => self.no_rule(name, std::slice::from_ref(function)),
        }
    }

    /// Calls a function as `map` and `filter` do. They try it with the item as `this`, then with the
    /// item as an argument, and then with the index too. `reduce` puts its value `so_far` first.
    pub(super) fn call_on_item(
        &mut self,
        name: &str,
        function: &Value,
        so_far: Option<Value>,
        item: Value,
        index: Word,
    ) -> Lowered {
        let Value::Fixed(Fixed::Function(closure)) = function else {
            return self.no_rule(name, std::slice::from_ref(function));
        };
        let mut args = Vec::from_iter(so_far);
        let is_users = (0..3).any(|more| self.takes(function, args.len() + more));
        if !is_users && (!args.is_empty() || name == "for_each") {
            return self.unsupported(format_args!(
                "`{name}` with a built-in function in place of a closure"
            ));
        }
        if name == "for_each" || self.takes(function, args.len()) {
            args.extend((!self.takes(function, args.len())).then_some(Value::Int(index)));
            return self.scoped(|this| {
                let receiver = CallArgument::This(this.slot(item), Access::Constant);
                this.call_closure_on(0, closure, Some(receiver), args)
            });
        }
        args.push(item);
        args.extend((is_users && !self.takes(function, args.len())).then_some(Value::Int(index)));
        self.call_closure(0, closure, args)
    }

    pub(super) fn enter(&mut self, script: &Script, args: Vec<CallArgument>) -> Lowered {
        if self.is_routine(script) || self.inlining.contains(&address_of(&*script.definition)) {
            return self.call_routine(script, args);
        }
        self.inline(script, args)
    }

    pub(super) fn inline(&mut self, script: &Script, args: Vec<CallArgument>) -> Lowered {
        let ScriptFuncPayload::Statements(body) = &script.definition.body;
        self.within_call(script, args, &|this| {
            body.statements().iter().try_fold(Value::Unit, |_, statement| this.statement(statement))
        })
    }

    /// Lowers some of a function's code, with its parameters in sight.
    pub(super) fn within_call(
        &mut self,
        script: &Script,
        args: Vec<CallArgument>,
        code: &dyn Fn(&mut Self) -> Lowered,
    ) -> Lowered {
        if self.inlining.len() == MAX_INLINED_DEPTH {
            return self.refuse("its calls nest too deeply");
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
        self.levels += 1;
        let end = self.scoped(|this| {
            for (name, arg) in
                script.definition.params.iter().cloned().chain(["this".into()]).zip(args)
            {
                match arg {
                    CallArgument::Value(value) => this.declare(&name, value, Access::Free),
                    CallArgument::Shared(slot, identity, access) => {
                        this.variables.push(Variable { name, slot, identity, access })
                    }
                    CallArgument::This(slot, access) => {
                        this.variables.push(Variable { name, slot, identity: 0, access })
                    }
                }
            }
            code(this)
        });
        self.inlining.pop();
        self.levels -= 1;
        let mut edges = std::mem::replace(&mut self.frame, outer).returns.edges;
        edges.extend(if_reached(end)?.map(|value| self.edge(depth, value)));
        self.ir.position = position;
        self.merge(edges)
    }
}
