//! Calls that are written `name(...)`.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, EvalAltResult, Expr, FnCallExpr, Position};

use super::chains::{Prelude, is_quiet};
use super::direct::{abs, extreme};
use super::frame::{Code, Frame, Operand, Outcome, proceed};
use super::functions::Function;
use super::methods::inherited;
use super::places::Place;
use super::scope::Translator;

/// Evaluates the arguments into a function's slots, and runs it.
#[inline(always)]
fn call(
    function: &Function,
    args: &[(usize, Operand)],
    at: Position,
    frame: &mut Frame,
) -> Outcome {
    let mut slots = frame.env.slots_for(function);
    for (slot, arg) in args {
        let _ = proceed!(arg.outcome(frame).put(&mut slots[*slot]));
    }
    frame.env.run(function, slots, None, at).map_err(Into::into).into()
}

impl Translator<'_> {
    pub(super) fn call(&mut self, expression: &FnCallExpr, at: Position) -> Code {
        let (name, arity) = (expression.name.as_str(), expression.args.len());
        if expression.is_qualified() {
            return self.qualified_call(expression, at);
        }
        if let Some(code) =
            self.operator(expression, at).or_else(|| self.reflective_call(expression, at))
        {
            return code;
        }
        if let Some(defined) = self.resolver().own_function(name, arity) {
            let (function, args) =
                (Rc::downgrade(&self.env.function(defined)), self.parameters(expression));
            return Code::raw(move |frame| {
                call(&function.upgrade().expect("it lasts as long as this code"), &args, at, frame)
            });
        }
        match (name, &expression.args[..]) {
            ("abs", [_]) => self.on_numbers(expression, at, |a, _| a.checked_abs(), |a, _| abs(a)),
            ("min", [_, _]) => {
                self.on_numbers(expression, at, |a, b| Some(a.min(b)), extreme::<false>)
            }
            ("max", [_, _]) => {
                self.on_numbers(expression, at, |a, b| Some(a.max(b)), extreme::<true>)
            }
            ("contains", [Expr::FnCall(range, _), item])
                if let Some(code) = self.in_range(range, item, at) =>
            {
                code
            }
            (_, []) => {
                let (builtin, otherwise) = (self.env.builtin(name, 0), self.file);
                Code::new(move |frame| match builtin.call_on_copies(frame.env, &mut [], at) {
                    Err(error) if matches!(*error, EvalAltResult::ErrorFunctionNotFound(..)) => {
                        let found =
                            inherited(frame.env, otherwise, &builtin.name, 0).ok_or(error)?;
                        call(&found, &[], at, frame).flow()
                    }
                    result => Ok(result?),
                })
            }
            _ => self.built_in(expression, at),
        }
    }

    /// The arguments of a user's function, each with its slot, in the order of their evaluation. Rhai reads a variable that
    /// is the first argument after the others.
    fn parameters(&mut self, expression: &FnCallExpr) -> Vec<(usize, Operand)> {
        let mut args: Vec<_> =
            expression.args.iter().map(|arg| self.operand(arg)).enumerate().collect();
        if matches!(args.first(), Some((_, Operand::Slot(_)))) && expression.op_token.is_none() {
            args.rotate_left(1);
        }
        args
    }

    /// A variable that is the first argument is changed by a function such as `push`.
    fn built_in(&mut self, expression: &FnCallExpr, at: Position) -> Code {
        let (first, rest) = expression.args.split_first().expect("the caller has seen to that");
        self.scoped(|this| {
            let (start, mut prelude) = (this.scope.used, Prelude::default());
            let is_late = expression.op_token.is_none() || rest.iter().all(is_quiet);
            let spare =
                this.scope.reserve(usize::from(!is_late || this.variable_of(first).is_none()));
            let place = if is_late {
                this.root(first, spare, &mut prelude)
            } else {
                prelude.push(spare, this.operand(first));
                Place::temporary(spare, at)
            };
            let args = this.arguments(rest, &mut prelude);
            this.method(expression, false, at).code(place, args, prelude, start..this.scope.used)
        })
        .0
    }

    /// A built-in of one or two arguments that mostly takes numbers.
    fn on_numbers(
        &mut self,
        expression: &FnCallExpr,
        at: Position,
        on_ints: impl Fn(i64, i64) -> Option<i64> + 'static,
        quick: impl Fn(&Dynamic, &Dynamic) -> Option<Dynamic> + 'static,
    ) -> Code {
        if self.file.is_some()
            && inherited(self.env, self.file, &expression.name, expression.args.len()).is_some()
            || self.variable_of(&expression.args[0]).is_some()
                && !expression.args.iter().skip(1).all(is_quiet)
        {
            return self.built_in(expression, at);
        }
        let (builtin, arity) =
            (self.env.builtin(&expression.name, expression.args.len()), expression.args.len());
        let first = self.operand(&expression.args[0]);
        let second = expression
            .args
            .get(1)
            .map_or(Operand::Constant(Dynamic::ZERO), |arg| self.operand(arg));
        Code::raw(move |frame| {
            let a = proceed!(first.outcome(frame));
            let b = second.outcome(frame);
            if let (Some(a), Some(b)) = (a.int(), b.int())
                && let Some(result) = on_ints(a, b)
            {
                return Outcome::of_int(result);
            }
            let others = |a: Dynamic, b: Dynamic| {
                quick(&a, &b)
                    .map_or_else(|| builtin.call_on_copies(frame.env, &mut [a, b][..arity], at), Ok)
            };
            a.flow().and_then(|a| Ok(others(a, b.flow()?)?)).into()
        })
    }

    fn qualified_call(&mut self, expression: &FnCallExpr, at: Position) -> Code {
        let (path, name, file) =
            (expression.namespace.to_string(), expression.name.clone(), self.file);
        let (args, root) = (self.parameters(expression), expression.namespace.position());
        let known: RefCell<(u64, Weak<Function>)> = RefCell::default();
        Code::new(move |frame| {
            let (env, version) = (frame.env, frame.env.session.code.imports_version.get());
            let found =
                Some(known.borrow()).filter(|it| it.0 == version).and_then(|it| it.1.upgrade());
            if let Some(function) = found {
                return call(&function, &args, at, frame).flow();
            }
            let resolver = env.resolver(file);
            let module = resolver.module(path.split("::").next().unwrap_or_default());
            module.ok_or_else(|| EvalAltResult::ErrorModuleNotFound(path.clone(), root))?;
            let Some(defined) = resolver
                .module(&path)
                .and_then(|it| resolver.exported_function(&it, &name, args.len()))
            else {
                let mut types = vec![""; args.len()];
                for (index, arg) in &args {
                    types[*index] = env.engine.map_type_name(arg.value(frame)?.type_name());
                }
                return Err(EvalAltResult::ErrorFunctionNotFound(
                    format!("{path}::{name} ({})", types.join(", ")),
                    at,
                )
                .into());
            };
            let function = env.function(defined);
            known.replace((version, Rc::downgrade(&function)));
            call(&function, &args, at, frame).flow()
        })
    }
}
