//! Expressions, other than calls and chains.

use rhai::{Dynamic, Expr, ImmutableString, Namespace};

use super::constants::MAX_LIST;
use super::state::{Lowered, Lowering, address_of};

use super::value::Value;
use crate::jit::host::OuterName;
use crate::jit::ir::Word;

/// `lib` in `lib::name`.
pub(super) fn module_of(namespace: &Namespace) -> Option<String> {
    (!namespace.is_empty()).then(|| namespace.to_string())
}

/// The name of a variable that is not qualified by a module.
pub(super) fn plain_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::ThisPtr(_) => Some("this"),
        Expr::Variable(variable, ..) if variable.2.is_empty() => Some(&variable.1),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> Lowered {
        self.at(expression.position())?;
        match expression {
            Expr::Unit(_) => Ok(Value::Unit),
            Expr::BoolConstant(truth, _) => Ok(Value::Bool(Word::Const((*truth).into()))),
            Expr::IntegerConstant(n, _) => Ok(Value::Int(Word::Const(*n))),
            Expr::FloatConstant(x, _) => Ok(Value::Float(Word::float(**x))),
            Expr::StringConstant(text, _) => Ok(Value::text(text.clone())),
            Expr::DynamicConstant(value, _) => {
                self.remembered(address_of(expression), |this| this.constant(value))
            }
            Expr::Array(items, _)
                if items.len() > MAX_LIST
                    && let Some(value) = expression.get_literal_value(None) =>
            {
                self.remembered(address_of(expression), |this| this.constant(&value))
            }
            Expr::Array(items, _) => {
                self.expressions(items).and_then(|it| self.linked(it)).map(Value::list)
            }
            Expr::Map(map, _) => {
                // The parser has put the constant fields in the template, with `()` for the others.
                let mut fields = Vec::new();
                for (key, value) in &map.1 {
                    let value = self.remembered(address_of(value), |this| this.constant(value))?;
                    fields.push((ImmutableString::from(key), value.shared()));
                }
                for (key, value) in &map.0 {
                    let value = self.expression(value)?.shared();
                    fields
                        .iter_mut()
                        .find(|field| field.0 == key.name)
                        .expect("the template has every key")
                        .1 = value;
                }
                self.map_of(fields.into())
            }
            Expr::Variable(..) => match plain_name(expression).and_then(|name| self.variable(name))
            {
                Some(variable) => Ok(self.read(variable.slot)),
                None => self.outer_value(expression),
            },
            Expr::Stmt(block) => self.block(block.statements()),
            Expr::FnCall(call, position) => self.call(call, *position),
            Expr::Dot(..) | Expr::Index(..) => self.chain(expression),
            Expr::And(terms, _) => self.short_circuit(terms, Word::ZERO),
            Expr::Or(terms, _) => self.short_circuit(terms, Word::ONE),
            Expr::Coalesce(terms, _) => self.coalesce(terms),
            Expr::InterpolatedString(parts, _) => self.interpolated(address_of(expression), parts),
            Expr::CharConstant(c, _) => Ok(Value::Char(Word::Const(*c as i64))),
            Expr::ThisPtr(_) => match self.variable("this") {
                Some(variable) => Ok(self.read(variable.slot)),
                None => self.unsupported("`this` outside a method"),
            },
            _ => self.unsupported("this kind of expression"),
        }
    }

    pub(super) fn expressions(&mut self, expressions: &[Expr]) -> Lowered<Vec<Value>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn outer_name(&self, expression: &Expr) -> Option<OuterName> {
        let Expr::Variable(variable, ..) = expression else { return None };
        let (within, module) = (self.frame.libraries.clone(), module_of(&variable.2));
        Some(OuterName { within, module, name: variable.1.clone() })
    }

    /// The value of a name that is not a local variable: an input, or else a constant.
    fn outer_value(&mut self, expression: &Expr) -> Lowered {
        let name = self.outer_name(expression);
        let input = self.given.and_then(|it| {
            Some(it.own + it.reached.iter().position(|it| Some(it) == name.as_ref())?)
        });
        match input {
            Some(index) => self.load_input(index),
            None => self
                .remembered(address_of(expression), |this| this.constant(&this.outer(expression)?)),
        }
    }

    /// The constant value of a name that is not a local variable, or of a literal.
    pub(super) fn outer(&self, expression: &Expr) -> Lowered<Dynamic> {
        let Some(name) = self.outer_name(expression) else {
            return expression
                .get_literal_value(None)
                .map_or_else(|| self.unsupported("`curry`"), Ok);
        };
        let Some(value) = name.value(self.host) else {
            let prefix = name.module.map_or(String::new(), |module| module + "::");
            return self
                .refuse(format!("the value of `{prefix}{}` is not known beforehand", name.name));
        };
        if self.given.is_some() && self.can_change(&value) {
            return self.want(name);
        }
        let mut asked = self.outer_names.borrow_mut();
        if !asked.contains(&name) {
            asked.push(name);
        }
        Ok(value)
    }

    /// Lowers `&&` or `||`. Evaluation stops at the first term whose value is `decisive`.
    fn short_circuit(&mut self, terms: &[Expr], decisive: Word) -> Lowered {
        let Some((first, rest)) = terms.split_first() else {
            return Ok(Value::Bool(self.ir.not(decisive)));
        };
        let truth = self.condition(first)?;
        if rest.is_empty() {
            return Ok(Value::Bool(truth));
        }
        let (go_on, end) = (
            |this: &mut Self| this.short_circuit(rest, decisive),
            |_: &mut Self| Ok(Value::Bool(decisive)),
        );
        if decisive == Word::ZERO {
            self.choose(truth, go_on, end)
        } else {
            self.choose(truth, end, go_on)
        }
    }

    fn coalesce(&mut self, terms: &[Expr]) -> Lowered {
        let Some((first, rest)) = terms.split_first() else { return Ok(Value::Unit) };
        let value = self.expression(first)?;
        self.split(value, &mut |this, value| {
            if value == Value::Unit { this.coalesce(rest) } else { Ok(value) }
        })
    }
}
