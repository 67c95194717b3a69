//! Turns values into text, as `to_string` and `${...}` do.

use std::rc::Rc;

use rhai::Expr;

use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Array, Value};
use crate::jit::ir::{Interval, Op, Service, TextFunction, Word};
use crate::jit::layout::Object;

/// The length of the longest whole number, with its sign.
const MAX_DIGITS: i64 = 20;

/// The items of a longer list are written by a loop.
const MAX_SPELLED_OUT: usize = 8;

impl Lowering<'_> {
    /// Lowers `${...}`. A container is shown as it is before the later parts are evaluated.
    pub(super) fn interpolated(&mut self, key: usize, parts: &[Expr]) -> Lowered {
        let may_change =
            |of: &Type| matches!(of, Type::Object(Object::Container(..) | Object::Link(_), _));
        let mut values = Vec::new();
        for part in parts {
            let value = self.expression(part)?;
            let is_urgent = value.type_in(&self.ir).has(&may_change);
            values.push(if is_urgent { self.shown(key, &value, false)? } else { value });
        }
        self.concatenated(key, &values)
    }

    /// The texts of some values, one after another, as one string.
    pub(super) fn concatenated(&mut self, key: usize, values: &[Value]) -> Lowered {
        let mut parts = Vec::new();
        for value in values {
            let text = self.shown(key, value, false)?;
            parts.push(self.chars(&text));
        }
        let chars = self.joined(&parts)?;
        self.text_of(&chars)
    }

    /// A value as a string or a character. It is `quoted` as it would be inside an array.
    fn shown(&mut self, key: usize, value: &Value, quoted: bool) -> Lowered {
        let is_union = matches!(value, Value::Union(_));
        self.split(value.clone(), &mut |this, value| match value {
            Value::Unit => Ok(Value::text(if quoted { "()" } else { "" })),
            Value::Bool(truth) => {
                this.choose(truth, |_| Ok(Value::text("true")), |_| Ok(Value::text("false")))
            }
            Value::Int(n) => this.digits(n),
            Value::Float(x) if quoted => this.text_function(TextFunction::QuoteFloat, &[], x),
            Value::Float(x) => this.text_function(TextFunction::ShowFloat, &[], x),
            Value::Char(_) if is_union => this.text_of(&Value::list([value])),
            Value::Char(_) => Ok(value),
            _ if value.is_text() && quoted => {
                this.text_function(TextFunction::Quote, &[value], Word::ZERO)
            }
            _ if value.is_text() => Ok(value),
            _ if value.is_array() => {
                let items = this.separated(key, &value, &Value::text(", "), true)?;
                this.concatenated(key, &[Value::text("["), items, Value::text("]")])
            }
            Value::Map(fields) => {
                let mut parts = vec![Value::text("#{")];
                for (index, (name, field)) in fields.iter().enumerate() {
                    let comma = if index == 0 { "" } else { ", " };
                    parts.push(Value::text(format!("{comma}{:?}: ", name.as_str())));
                    parts.push(this.shown(key + 1, field, true)?);
                }
                parts.push(Value::text("}"));
                this.concatenated(key, &parts)
            }
            Value::Record(kind, address) if !quoted => {
                this.access(&kind, address, "to_string", Some(&[]))
            }
            // In an array such as `[node, "text"]` any item may be the node, though that is seldom the one that is shown.
            Value::Object(Object::Link(_), _) => this.fault(),
            _ if value.container().is_some() || value.is_map() => this.ask("to_string", &[value]),
            _ => this.unsupported(format_args!("the text of {}", value.describe())),
        })
    }

    /// The texts of an array's items, with a separator between each two.
    pub(super) fn separated(
        &mut self,
        key: usize,
        items: &Value,
        separator: &Value,
        quoted: bool,
    ) -> Lowered {
        if let Value::List(items) = items
            && items.len() <= MAX_SPELLED_OUT
        {
            let mut parts = Vec::new();
            for item in items.iter() {
                parts.extend([separator.clone(), self.shown(key + 1, item, quoted)?]);
            }
            return self.concatenated(key, parts.get(1..).unwrap_or_default());
        }
        if let (Value::Array(chars), Some(Word::ZERO)) =
            (items, separator.is_text().then(|| self.chars(separator).len()))
            && *chars.item == Type::Char
            && !quoted
        {
            return self.text_of(&items.clone().shared());
        }
        self.long_loops.insert(key);
        self.fold(key, Value::text(""), items, &|this, text, item, index| {
            let is_first = this.ir.not(index);
            let text = this.choose(
                is_first,
                |_| Ok(text.clone()),
                |this| this.appended_text(key, &text, separator),
            )?;
            let item = this.shown(key + 1, &item, quoted)?;
            this.appended_text(key, &text, &item)
        })
    }

    fn digits(&mut self, n: Word) -> Lowered {
        if let Word::Const(n) = n {
            return Ok(Value::text(n.to_string()));
        }
        if self.ir.interval(n).is_within(Interval::new(0, 9)) {
            let digit = self.ir.binary(Op::Add, n, Word::Const('0' as i64));
            return self.text_of(&Value::list([Value::Char(digit)]));
        }
        let room = Word::Const(MAX_DIGITS);
        let address = self.allocate(room)?;
        let len = self.service(Service::Digits, [address, n, Word::ZERO, Word::ZERO]);
        let len = self.ir.narrowed(len, Interval::new(1, MAX_DIGITS));
        Ok(Value::Text(Array { item: Rc::new(Type::Char), address, len, room }))
    }
}
