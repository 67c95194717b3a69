//! Expressions, other than calls, operators and chains.

use rhai::{
    Dynamic, EvalAltResult, Expr, FnCallExpr, FnPtr, Ident, ImmutableString, Map, Position, Stmt,
};

use super::direct::append_simple;
use super::frame::{Code, Flow, Frame, Operand};
use super::scope::Translator;
use crate::cow::{capture, copy, held_array, hold, inside, peek, put};
use crate::script::language::tree::captures;
use crate::script::runtime::{MapKey, placed};

/// Whether an expression is a value that is written out.
fn is_literal(expression: &Expr) -> bool {
    match expression {
        Expr::Array(items, _) => items.iter().all(is_literal),
        Expr::Map(map, _) => map.0.iter().all(|field| is_literal(&field.1)),
        Expr::IntegerConstant(..) | Expr::FloatConstant(..) | Expr::BoolConstant(..) => true,
        Expr::StringConstant(..) | Expr::CharConstant(..) | Expr::Unit(_) => true,
        _ => false,
    }
}

impl Translator<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> Code {
        self.operand(expression).into_code()
    }

    pub(super) fn operand(&mut self, expression: &Expr) -> Operand {
        self.weight += 1;
        if let Some(value) =
            is_literal(expression).then(|| expression.get_literal_value(None)).flatten()
        {
            return Operand::Constant(hold(value));
        }
        if let Some(variable) = self.variable_of(expression) {
            return Operand::Slot(variable.slot);
        }
        Operand::Code(match expression {
            Expr::Variable(parts, _, at) if parts.2.is_empty() => return self.name(&parts.1, *at),
            Expr::Variable(parts, ..) => {
                self.qualified_name(parts.2.to_string(), parts.1.clone(), parts.2.position())
            }
            Expr::ThisPtr(at) => Self::unbound_this(*at),
            Expr::DynamicConstant(function, _) => return self.function_literal(function),
            Expr::Stmt(block) => match (captures(expression), block.statements()) {
                (Some(names), [_, Stmt::Expr(curry)]) if let Expr::FnCall(curry, _) = &**curry => {
                    self.closure(curry, &names)
                }
                (_, statements) => self.block(statements),
            },
            Expr::FnCall(call, at) => self.call(call, *at),
            Expr::Dot(..) | Expr::Index(..) => self.chain(expression),
            Expr::And(terms, _) => self.short_circuit(terms, false),
            Expr::Or(terms, _) => self.short_circuit(terms, true),
            Expr::Coalesce(terms, _) => {
                let terms = self.operands(terms);
                Code::new(move |frame| {
                    let mut values = terms.iter().map(|term| term.value(frame));
                    values
                        .find(|value| !value.as_ref().is_ok_and(Dynamic::is_unit))
                        .unwrap_or(Ok(Dynamic::UNIT))
                })
            }
            Expr::Array(items, at) => {
                let (items, at) = (self.operands(items), *at);
                self.weight += 4;
                Code::new(move |frame| {
                    let mut array = Vec::with_capacity(items.len());
                    for item in &items {
                        array.push(item.value(frame)?);
                    }
                    built(held_array(array), at, frame)
                })
            }
            Expr::Map(map, at) => self.map(&map.0, &map.1, *at),
            Expr::InterpolatedString(parts, _) => self.template(parts),
            other => unreachable!("the parser gives no {other:?} here"),
        })
    }

    fn operands(&mut self, expressions: &[Expr]) -> Vec<Operand> {
        expressions.iter().map(|expression| self.operand(expression)).collect()
    }

    /// A bare name that is no variable's.
    fn name(&mut self, name: &ImmutableString, at: Position) -> Operand {
        let (resolver, session, name) = (self.resolver(), self.env.session, name.clone());
        let Some(value) = resolver.value(&name, self.in_function).map(hold) else {
            return Operand::Code(Code::failing(move || {
                EvalAltResult::ErrorVariableNotFound(name.to_string(), at)
            }));
        };
        let is_hidden =
            self.in_function && session.outer_names.borrow().contains_key(name.as_str());
        if !is_hidden
            || !session.catalog.owns(&name)
            || session.with_names(self.file, |names| names.defines(&name))
        {
            return Operand::Constant(value);
        }
        Operand::Code(Code::new(move |frame| {
            frame.env.session.note(format!("inside a `fn`, `{name}` is the built-in function: a `fn` cannot see your variable `{name}`"));
            Ok(copy(&value))
        }))
    }

    /// `global::name` or `library::name`.
    fn qualified_name(&mut self, path: String, name: ImmutableString, at: Position) -> Code {
        let (file, is_global) = (self.file, path == "global");
        let constant =
            self.env.session.with_names(file, |names| is_global.then(|| names.constant(&name)));
        Code::new(move |frame| {
            if let Some(value) =
                constant.as_ref().and_then(|constant| constant.borrow().as_ref().map(copy))
            {
                return Ok(value);
            }
            let resolver = frame.env.resolver(file);
            let missing = || match resolver.module(path.split("::").next().unwrap_or_default()) {
                None if !is_global => EvalAltResult::ErrorModuleNotFound(path.clone(), at),
                _ => EvalAltResult::ErrorVariableNotFound(format!("{path}::{name}"), at),
            };
            Ok(resolver.qualified_value(&path, &name).map(hold).ok_or_else(missing)?)
        })
    }

    /// The parser turns a closure that uses outer names into a function with more parameters, which are curried in.
    fn closure(&mut self, curry: &FnCallExpr, names: &[&Ident]) -> Code {
        let (function, at) = (self.operand(&curry.args[0]), curry.args[0].position());
        let captured = |name: &&Ident| match self.scope.find(&name.name) {
            Some(variable) => (Operand::Slot(variable.slot), variable.is_constant),
            None => (self.name(&name.name, name.pos), false),
        };
        let captured: Vec<(Operand, bool)> = names.iter().map(captured).collect();
        self.weight += 8;
        Code::new(move |frame| {
            let mut function =
                inside::<FnPtr>(peek(&function.value(frame)?)).expect("it is a closure").clone();
            for (value, is_constant) in &captured {
                function.add_curry(match value {
                    Operand::Slot(slot) => capture(&mut frame.slots[*slot], *is_constant),
                    other => other.value(frame)?,
                });
            }
            built(Dynamic::from(function).into_shared(), at, frame)
        })
    }

    /// The parser has put the constant fields in the template, with `()` for the others.
    fn map(&mut self, fields: &[(Ident, Expr)], template: &Map, at: Position) -> Code {
        let template: Map =
            template.iter().map(|(key, value)| (key.clone(), hold(value.clone()))).collect();
        let fields: Vec<_> =
            fields.iter().map(|(key, value)| (key.name.clone(), self.operand(value))).collect();
        self.weight += 8 + 2 * template.len() as u64;
        Code::new(move |frame| {
            let mut map = template.clone();
            for (key, value) in &fields {
                put(
                    map.get_mut(MapKey::of(key.as_ref())).expect("the template has every key"),
                    value.value(frame)?,
                );
            }
            built(Dynamic::from_map(map).into_shared(), at, frame)
        })
    }

    fn template(&mut self, parts: &[Expr]) -> Code {
        let parts: Vec<_> =
            parts.iter().map(|part| (self.operand(part), part.position())).collect();
        let to_string = self.env.builtin("to_string", 1);
        self.weight += 8;
        Code::new(move |frame| {
            let mut text = ImmutableString::new();
            for (part, at) in &parts {
                let value = part.value(frame)?;
                if !append_simple(&mut text, &value) {
                    append_simple(
                        &mut text,
                        &to_string.call_on_copies(frame.env, &mut [value], *at)?,
                    );
                }
                frame.env.session.spend(0).map_err(|error| placed(error, *at))?;
            }
            Ok(text.into())
        })
    }
}

#[inline(always)]
fn built(value: Dynamic, at: Position, frame: &Frame) -> Flow {
    frame.env.session.watch_nesting(&value).map_err(|error| placed(error, at))?;
    Ok(value)
}
