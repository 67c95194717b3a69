//! The calls that need to know the code around them: `Fn`, `eval`, `is_def_var`, `is_def_fn`, `is_shared`, and `f!(...)`,
//! which sees its caller's variables.

use std::rc::Rc;

use rhai::{
    Dynamic, EvalAltResult, Expr, FnCallExpr, FnPtr, ImmutableString, ParseErrorType, Position,
};

use super::frame::{Code, Flow, Frame, Operand};
use super::functions::in_call;
use super::scope::{Scope, Translator};
use crate::cow::{bound, hold, inside, int_in, peek, put, text_in, variable_in};
use crate::script::language::File;
use crate::script::language::tree::body;
use crate::script::runtime::placed;

/// An argument that must be a string.
struct Text(Operand, Position);

impl Text {
    fn value(&self, frame: &mut Frame) -> Flow<ImmutableString> {
        let value = self.0.value(frame)?;
        Ok(text_in(&value).cloned().ok_or_else(|| frame.env.mismatch("string", &value, self.1))?)
    }
}

/// A place in some code, at which more is translated while it runs.
struct Site {
    scope: Scope,
    file: File,
    in_function: bool,
}

impl Site {
    fn run(
        &self,
        frame: &mut Frame,
        translate: impl FnOnce(&mut Translator) -> Code,
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        let (env, scope, outer) = (frame.env, &mut self.scope.clone(), frame.slots.len());
        scope.reserve(outer - scope.used);
        let mut translator = Translator {
            env,
            scope,
            file: self.file,
            in_function: self.in_function,
            is_in_call: false,
            weight: 0,
        };
        let (code, _) = translator.scoped(translate);
        frame.slots.resize(scope.size, Dynamic::UNIT);
        let depth = env.evaluator.depth.replace(env.evaluator.depth.get() + 1);
        let result = env.check_depth(depth + 1).and_then(|()| frame.finish(&code));
        env.evaluator.depth.set(depth);
        frame.slots.truncate(outer);
        result
    }
}

impl Translator<'_> {
    fn text(&mut self, argument: &Expr) -> Text {
        Text(self.operand(argument), argument.start_position())
    }

    fn site(&self) -> Site {
        Site { scope: self.scope.clone(), file: self.file, in_function: self.in_function }
    }

    /// `None` for any other call.
    pub(super) fn reflective_call(&mut self, call: &FnCallExpr, at: Position) -> Option<Code> {
        let file = self.file;
        Some(match (call.name.as_str(), &call.args[..]) {
            ("Fn", [name]) => {
                let name = self.text(name);
                Code::new(move |frame| {
                    let text = name.value(frame)?;
                    let plain = FnPtr::new(text.clone()).map_err(|error| placed(error, name.1))?;
                    Ok(hold(frame.env.resolver(file).function_value(&text).unwrap_or(plain).into()))
                })
            }
            ("is_shared", [value]) => {
                let slot = self.variable_of(value).map(|variable| variable.slot);
                Code::new(move |frame| {
                    Ok(slot.is_some_and(|slot| variable_in(&frame.slots[slot]).is_some()).into())
                })
            }
            ("is_def_var", [name]) => {
                let (name, scope) = (self.text(name), self.scope.clone());
                Code::new(move |frame| Ok(scope.find(&name.value(frame)?).is_some().into()))
            }
            ("is_def_fn", [kind @ .., name, arity]) if kind.len() < 2 => {
                let (kind, name, arity) = (
                    kind.first().map(|kind| self.text(kind)),
                    self.text(name),
                    self.operand(arity),
                );
                Code::new(move |frame| {
                    let kind = kind.as_ref().map(|kind| kind.value(frame)).transpose()?;
                    let (name, arity) = (name.value(frame)?, arity.value(frame)?);
                    let arity =
                        int_in(&arity).ok_or_else(|| frame.env.mismatch("i64", &arity, at))?;
                    let all = frame.env.session.with_names(file, |names| names.overloads(&name));
                    Ok(all
                        .iter()
                        .any(|it| it.params.len() as i64 == arity && it.this_type == kind)
                        .into())
                })
            }
            ("eval", [code]) => self.eval(code),
            _ if call.capture_parent_scope => self.call_in_place(call, at)?,
            _ => return None,
        })
    }

    /// The variables that the text declares end with it.
    fn eval(&mut self, code: &Expr) -> Code {
        let (code, site) = (self.text(code), self.site());
        Code::new(move |frame| {
            let text = code.value(frame)?;
            let result =
                frame.env.engine.compile(text.trim()).map_err(Into::into).and_then(|ast| match ast
                    .has_functions()
                {
                    true => Err(ParseErrorType::WrongFnDefinition.into()),
                    false => site.run(frame, |this| this.sequence(ast.statements())),
                });
            Ok(result.map_err(|error| in_call("eval", error, code.1))?)
        })
    }

    fn call_in_place(&mut self, call: &FnCallExpr, at: Position) -> Option<Code> {
        let named = self.resolver().own_function(&call.name, call.args.len());
        let named = named.map(|it| Some(it.definition)).or((call.name == "call").then_some(None))?;
        let (args, site): (Vec<Operand>, _) =
            (call.args.iter().map(|arg| self.operand(arg)).collect(), self.site());
        Some(Code::new(move |frame| {
            let mut values: Vec<Dynamic> =
                args.iter().map(|arg| arg.value(frame)).collect::<Flow<_>>()?;
            let definition = match &named {
                Some(definition) => Rc::clone(definition),
                None => {
                    let given = if values.is_empty() { Dynamic::UNIT } else { values.remove(0) };
                    let function: &FnPtr =
                        inside(peek(&given)).ok_or_else(|| frame.env.mismatch("Fn", &given, at))?;
                    let Some(target) = frame.env.target(function, values.len()) else {
                        return Ok(frame.env.call_value(function, None, &mut values, at)?);
                    };
                    values.splice(0..0, function.iter_curry().map(bound));
                    Rc::clone(&target.defined.definition)
                }
            };
            let result = site.run(frame, |this| {
                let slots: Vec<usize> =
                    definition.params.iter().map(|name| this.scope.add(name, false)).collect();
                let code = this.sequence(body(&definition));
                Code::new(move |frame| {
                    slots
                        .iter()
                        .zip(&values)
                        .for_each(|(slot, value)| put(&mut frame.slots[*slot], bound(value)));
                    code.run(frame)
                })
            });
            Ok(result.map_err(|error| in_call(&definition.name, error, at))?)
        }))
    }
}
