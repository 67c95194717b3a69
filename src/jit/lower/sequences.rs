//! Our own functions of anything that `for` can go through, such as `sum`, `min` and `sorted`.

use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::Value;
use crate::jit::ir::{Interval, Op, TextFunction, Word};

/// Whether a call is one of these functions, given the arguments after the sequence.
pub(super) fn takes_sequence(name: &str, sequence: &Value, args: &[Value]) -> bool {
    let is_sequence = sequence.is_array()
        || sequence.is_text()
        || matches!(sequence, Value::Range(_) | Value::Record(..));
    is_sequence
        && match (name, args) {
            ("sum" | "min" | "max" | "sorted" | "reversed", []) | ("count" | "join", [_]) => true,
            ("min" | "max" | "sorted", [key]) => key.is_function(),
            ("to_array", []) => !matches!(sequence, Value::Record(..)),
            ("map" | "filter", [_]) => !sequence.is_array(),
            _ => false,
        }
}

impl Lowering<'_> {
    /// No argument may be a union.
    pub(super) fn on_sequence(
        &mut self,
        key: usize,
        name: &str,
        sequence: &Value,
        args: &[Value],
    ) -> Lowered {
        match (name, args) {
            ("map" | "filter", _) => return self.query(key, name, sequence, args),
            ("count", [part]) if sequence.is_text() && part.is_text() => {
                return self.text_function(
                    TextFunction::Count,
                    &[sequence.clone(), part.clone()],
                    Word::ZERO,
                );
            }
            ("count", [wanted]) => return self.count(key, sequence, wanted),
            ("sum", []) => return self.sum(key, sequence),
            _ => {}
        }
        let items = match sequence {
            _ if sequence.is_array() => sequence.clone(),
            _ if sequence.is_text() => self.chars(sequence),
            _ => self.collect(key, sequence, &|_, item, _| Ok((Word::ONE, item)))?,
        };
        let keys = match args {
            [function] if name != "join" => Some(self.collect(key, &items, &|this, item, _| {
                Ok((Word::ONE, this.call_value(name, function, vec![item])?))
            })?),
            _ => None,
        };
        match name {
            "min" | "max" => self.extreme(key, name == "min", &items, keys.as_ref()),
            "sorted" => self.sorted(key + 1, &items, keys.as_ref(), false),
            "reversed" => self.reversed(&items),
            "join" => self.join(key, &items, &args[0]),
            _ => Ok(items),
        }
    }

    fn sum(&mut self, key: usize, sequence: &Value) -> Lowered {
        self.fold(key, Value::Int(Word::ZERO), sequence, &|this, total, item, _| {
            this.split(item, &mut |this, item| match item {
                Value::Int(_) | Value::Float(_) => this.operate(key, "+", &[total.clone(), item]),
                _ => this.fault(),
            })
        })
    }

    fn count(&mut self, key: usize, sequence: &Value, wanted: &Value) -> Lowered {
        self.fold(key, Value::Int(Word::ZERO), sequence, &|this, count, item, _| {
            let counts = match wanted.is_function() {
                true => this.call_value("count", wanted, vec![item])?,
                false => this.operate(key + 1, "==", &[item, wanted.clone()])?,
            };
            let (counts, count) = (this.truth(counts)?, this.int(count)?);
            Ok(Value::Int(this.ir.binary(Op::Add, count, counts)))
        })
    }

    /// The first of the items whose key is least, or greatest.
    fn extreme(
        &mut self,
        key: usize,
        is_least: bool,
        items: &Value,
        keys: Option<&Value>,
    ) -> Lowered {
        let zero = self.checked_index(Word::ZERO, items.len())?;
        let first = self.item(items, zero)?;
        if let (Type::Int(_), None) = (&*self.item_type(items), keys) {
            let name = if is_least { "min" } else { "max" };
            return self.fold(key, first, items, &|this, best, item, _| {
                this.built_in(key, name, &[best, item])
            });
        }
        let keys = keys.unwrap_or(items);
        let first_key = self.item(keys, zero)?;
        let best = self.scoped(|this| {
            let [best, best_key] = [Value::Int(zero), first_key].map(|value| this.slot(value));
            this.each(key, keys, &|this, new, index, _| {
                let old = this.slots[best_key].clone();
                let is_better = if is_least {
                    this.precedes(key + 1, &new, &old)?
                } else {
                    this.precedes(key + 1, &old, &new)?
                };
                let keep = |this: &mut Self| {
                    (this.slots[best], this.slots[best_key]) = (Value::Int(index), new);
                    Ok(Value::Unit)
                };
                this.choose(is_better, keep, |_| Ok(Value::Unit)).map(drop)
            })?;
            this.int(this.slots[best].clone())
        })?;
        self.item_within(items, best)
    }

    fn join(&mut self, key: usize, items: &Value, separator: &Value) -> Lowered {
        let is_simple = |of: &Type| of.is_plain() || of.is_kin(&Type::Text(Interval::NATURAL));
        let of = self.item_type(items);
        if !separator.is_text_or_char()
            || !of.cases().iter().all(|case| is_simple(case) || *case == Type::Unit)
        {
            return self.unsupported("`join` on items other than strings, characters and integers");
        }
        // The actions of a path may be `()` by their type, as the start's is. One that really is goes to the evaluator.
        if of.cases().contains(&Type::Unit) {
            self.each(key + 5, items, &|this, item, _, _| {
                let check = &mut |this: &mut Self, case| {
                    if matches!(case, Value::Unit) { this.fault() } else { Ok(Value::Unit) }
                };
                this.split(item, check).map(drop)
            })?;
        }
        self.separated(key, items, separator, false)
    }
}
