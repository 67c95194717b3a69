//! Rhai's operators, with exactly the evaluator's results.

use super::comparisons::COMPARISONS;
use super::state::{Lowered, Lowering};
use super::updates::Update;
use super::value::{Range, Value};
use crate::jit::ir::{Maths, Op, TextFunction, Word};

impl Lowering<'_> {
    /// Lowers an operator. `key` identifies its node in the syntax tree, in case it needs a loop.
    pub(super) fn operate(&mut self, key: usize, op: &str, args: &[Value]) -> Lowered {
        self.split_all(args, &mut |this, args| match (op, args) {
            ("+", [number @ (Value::Int(_) | Value::Float(_))]) => Ok(number.clone()),
            ("-", [Value::Int(n)]) => Ok(Value::Int(this.ir.checked(Op::Sub, Word::ZERO, *n))),
            ("-", [Value::Float(x)]) => Ok(Value::Float(this.ir.unary(Op::FloatNeg, *x))),
            ("!", [Value::Bool(truth)]) => Ok(Value::Bool(this.ir.not(*truth))),
            ("+", [a, b]) if a.is_text() || b.is_text() => this.concatenated(key, args),
            (_, [a, b]) if a.share().or(b.share()).is_some() => this.operate_through(key, op, args),
            (_, [a, b]) if let (Some(a), Some(b)) = (a.set(), b.set()) => {
                this.on_sets(key, op, a, b)
            }
            (_, [a, b]) if COMPARISONS.contains(&op) => {
                this.compare(key, op, a, b).map(Value::Bool)
            }
            (_, [Value::Int(a), Value::Int(b)]) => this.on_ints(op, *a, *b),
            (_, [Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)]) => {
                this.on_floats(op, args)
            }
            ("&" | "|" | "^", [Value::Bool(a), Value::Bool(b)]) => {
                Ok(Value::Bool(this.bitwise(op, *a, *b)))
            }
            ("+", [a, b]) if a.is_array() && b.is_array() => this.joined(args),
            ("+", [a, b]) if a.is_map() && b.is_map() => this.merged_maps(key, a, b),
            ("+", [Value::Char(_), Value::Char(_)]) => this.concatenated(key, args),
            ("-", [a, b]) if a.is_text() && b.is_text_or_char() => {
                // Rhai treats subtraction from an empty string as a special case, which is left to it.
                let len = this.chars(a).len();
                this.guard(len)?;
                this.text_function(TextFunction::Replace, args, Word::ZERO)
            }
            ("..", [Value::Int(from), Value::Unit]) => {
                Ok(Value::Range(Range::exclusive(*from, Word::Const(i64::MAX))))
            }
            (".." | "..=", [Value::Unit, Value::Int(to)]) => this.on_ints(op, Word::ZERO, *to),
            _ => this.no_rule(op, args),
        })
    }

    /// `target op= value`.
    pub(super) fn operate_on(
        &mut self,
        key: usize,
        op: &str,
        target: Value,
        value: Value,
    ) -> Lowered {
        self.split_all(&[target, value], &mut |this, args| match args {
            [set, more] if let ("|", Some(_), Some(more)) = (op, set.set(), more.set()) => {
                this.united(key, set, more)
            }
            _ if op != "+" => this.operate(key, op, args),
            [target, more] if let Some(share) = target.share() => {
                let add = |this: &mut Self, held| this.operate_on(key, op, held, more.clone());
                // What is added may be the shared value itself.
                let update =
                    if more.share().is_some() { Update::OwnMethod } else { Update::Operator };
                this.update_share(share, update, &add).map(|()| target.clone())
            }
            [items, more]
                if items.is_array()
                    && let Some(share) = more.share() =>
            {
                let held = this.held_by(share)?;
                this.split(held, &mut |this, held| match held.is_array() {
                    true => this.appended(items, &held),
                    false => this.pushed(items.clone(), more.clone()),
                })
            }
            [items, more] if items.is_array() && more.is_array() => this.appended(items, more),
            [items, item] if items.is_array() => this.pushed(items.clone(), item.clone()),
            [text, more] if text.is_text() => this.appended_text(key, text, more),
            [Value::Char(_), more] if more.is_text() => {
                // A character to which nothing is added stays a character.
                let len = this.chars(more).len();
                this.guard(len)?;
                this.operate(key, op, args)
            }
            _ => this.operate(key, op, args),
        })
    }

    /// A number as a float.
    pub(super) fn real(&mut self, number: &Value) -> Option<Word> {
        match *number {
            Value::Int(n) => Some(self.ir.unary(Op::ToFloat, n)),
            Value::Float(x) => Some(x),
            _ => None,
        }
    }

    fn bitwise(&mut self, op: &str, a: Word, b: Word) -> Word {
        let op = match op {
            "&" => Op::And,
            "|" => Op::Or,
            _ => Op::Xor,
        };
        self.ir.binary(op, a, b)
    }

    fn on_ints(&mut self, op: &str, a: Word, b: Word) -> Lowered {
        Ok(Value::Int(match op {
            "+" => self.ir.checked(Op::Add, a, b),
            "-" => self.ir.checked(Op::Sub, a, b),
            "*" => self.ir.checked(Op::Mul, a, b),
            "/" | "%" => {
                let is_nonzero = self.ir.binary(Op::Ne, b, Word::ZERO);
                self.guard(is_nonzero)?;
                if self.ir.interval(a).has(i64::MIN) && self.ir.interval(b).has(-1) {
                    let a_is_safe = self.ir.binary(Op::Ne, a, Word::Const(i64::MIN));
                    let b_is_safe = self.ir.binary(Op::Ne, b, Word::Const(-1));
                    let is_safe = self.ir.binary(Op::Or, a_is_safe, b_is_safe);
                    self.guard(is_safe)?;
                }
                self.ir.binary(if op == "/" { Op::Div } else { Op::Rem }, a, b)
            }
            "**" if b == Word::Const(2) => self.ir.checked(Op::Mul, a, a),
            "**" => {
                let fits = self.ir.binary(Op::Call(Maths::POWER_FITS), a, b);
                self.guard(fits)?;
                self.ir.binary(Op::Call(Maths::POWER), a, b)
            }
            "<<" | ">>" => self.shifted(op == "<<", a, b)?,
            "&" | "|" | "^" => self.bitwise(op, a, b),
            ".." | "..=" => {
                let to = self.ir.checked(Op::Add, b, Word::Const((op == "..=").into()));
                return Ok(Value::Range(Range { from: a, to, step: None, inclusive: op == "..=" }));
            }
            _ => return self.unsupported(format_args!("`{op}`")),
        }))
    }

    /// A shift by a negative amount goes the other way, and one by more than 63 leaves only the sign.
    fn shifted(&mut self, is_left: bool, n: Word, by: Word) -> Lowered<Word> {
        let (op, general) =
            if is_left { (Op::Shl, Maths::SHIFT_LEFT) } else { (Op::Shr, Maths::SHIFT_RIGHT) };
        let is_plain = self.ir.binary(Op::Below, by, Word::Const(64));
        let [plain, other] = [op, Op::Call(general)]
            .map(|op| move |this: &mut Self| Ok(Value::Int(this.ir.binary(op, n, by))));
        self.choose(is_plain, plain, other).and_then(|it| self.int(it))
    }

    fn on_floats(&mut self, op: &str, args: &[Value]) -> Lowered {
        let known = match op {
            "+" => Some(Op::FloatAdd),
            "-" => Some(Op::FloatSub),
            "*" => Some(Op::FloatMul),
            "/" => Some(Op::FloatDiv),
            _ => Maths::named(op, 2).map(Op::Call),
        };
        match (known, self.real(&args[0]), self.real(&args[1])) {
            (Some(op), Some(x), Some(y)) => Ok(Value::Float(self.ir.binary(op, x, y))),
            _ => self.fault(),
        }
    }
}
