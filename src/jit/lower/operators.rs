//! Rhai's operators, with exactly the interpreter's results.

use std::mem::discriminant;

use super::state::{Lowered, Lowering};
use super::types::Fixed;
use super::value::{Range, Value};
use crate::jit::ir::{Interval, Maths, Op, Word};

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

impl Lowering<'_> {
    /// Lowers an operator. `key` identifies its node in the syntax tree, in case it needs a loop.
    pub(super) fn operate(&mut self, key: usize, op: &str, args: &[Value]) -> Lowered {
        self.split_all(args, &mut |this, args| match (op, args) {
            ("+", [number @ (Value::Int(_) | Value::Float(_))]) => Ok(number.clone()),
            ("-", [Value::Int(n)]) => Ok(Value::Int(this.ir.checked(Op::Sub, Word::ZERO, *n))),
            ("-", [Value::Float(x)]) => Ok(Value::Float(this.ir.unary(Op::FloatNeg, *x))),
            ("!", [Value::Bool(truth)]) => Ok(Value::Bool(this.ir.not(*truth))),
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
            ("+", [a, b]) if a.is_array() && b.is_array() => this.appended(key, a.clone(), b),
            ("+", [Value::Fixed(Fixed::Text(_)), _] | [_, Value::Fixed(Fixed::Text(_))]) => {
                this.unsupported("`+` on a string")
            }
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
            [items, item] if op == "+" && items.is_array() && !item.is_array() => {
                this.pushed(items.clone(), item.clone())
            }
            _ => this.operate(key, op, args),
        })
    }

    pub(super) fn equal(&mut self, key: usize, a: Value, b: Value) -> Lowered<Word> {
        let same = self.operate(key, "==", &[a, b])?;
        self.truth(same)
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
        let is_plain_shift = self.ir.interval(b).is_within(Interval::new(0, 63));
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
            "<<" => self.ir.binary(
                if is_plain_shift { Op::Shl } else { Op::Call(Maths::SHIFT_LEFT) },
                a,
                b,
            ),
            ">>" => self.ir.binary(
                if is_plain_shift { Op::Shr } else { Op::Call(Maths::SHIFT_RIGHT) },
                a,
                b,
            ),
            "&" | "|" | "^" => self.bitwise(op, a, b),
            ".." | "..=" => {
                let to = self.ir.checked(Op::Add, b, Word::Const((op == "..=").into()));
                return Ok(Value::Range(Range { from: a, to, step: None }));
            }
            _ => return self.unsupported(format_args!("`{op}`")),
        }))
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

    fn compare(&mut self, key: usize, op: &str, a: &Value, b: &Value) -> Lowered<Word> {
        if let (Value::Int(a), Value::Int(b)) | (Value::Bool(a), Value::Bool(b)) = (a, b) {
            return Ok(match op {
                "==" => self.ir.binary(Op::Eq, *a, *b),
                "!=" => self.ir.binary(Op::Ne, *a, *b),
                "<" => self.ir.binary(Op::Lt, *a, *b),
                "<=" => self.ir.binary(Op::Le, *a, *b),
                ">" => self.ir.binary(Op::Lt, *b, *a),
                _ => self.ir.binary(Op::Le, *b, *a),
            });
        }
        if let (Some(x), Some(y)) = (self.real(a), self.real(b)) {
            return Ok(self.compare_floats(op, x, y));
        }
        let is_alike = discriminant(a) == discriminant(b) || (a.is_array() && b.is_array());
        let is_equality = matches!(op, "==" | "!=");
        let same = match (a, b) {
            // In Rhai, values of different types are unequal, and `<`, `<=`, `>` and `>=` are false
            // for them and for `()`.
            _ if !is_alike || *a == Value::Unit => Word::Const((is_alike && is_equality).into()),
            _ if !is_equality => return self.no_rule(op, &[a.clone(), b.clone()]),
            (Value::Fixed(Fixed::Text(a)), Value::Fixed(Fixed::Text(b))) => {
                Word::Const((a == b).into())
            }
            (Value::Record(kind, a), Value::Record(other, b)) if kind == other => {
                self.records_equal(kind, *a, *b)?
            }
            _ if a.is_array() => {
                let same = self.arrays_equal(key, a, b)?;
                self.truth(same)?
            }
            _ => return self.no_rule(op, &[a.clone(), b.clone()]),
        };
        Ok(if op == "!=" { self.ir.not(same) } else { same })
    }

    /// Rhai compares the difference, relative to the larger number, with the machine epsilon.
    fn compare_floats(&mut self, op: &str, x: Word, y: Word) -> Word {
        let ir = &mut self.ir;
        let product = ir.binary(Op::FloatMul, x, y);
        let is_tiny = ir.binary(Op::FloatEq, product, Word::float(0.0));
        let [x_size, y_size] = [x, y].map(|z| ir.unary(Op::FloatAbs, z));
        // This is `f64::max`, which passes over a NaN.
        let (x_is_number, y_is_larger) =
            (ir.binary(Op::FloatEq, x, x), ir.binary(Op::FloatLt, x_size, y_size));
        let larger = ir.select(y_is_larger, y_size, x_size);
        let larger = ir.select(x_is_number, larger, y_size);
        let scale = ir.select(is_tiny, Word::float(1.0), larger);
        let (high, low) = if op.starts_with('<') { (y, x) } else { (x, y) };
        let mut difference = ir.binary(Op::FloatSub, high, low);
        if matches!(op, "==" | "!=") {
            difference = ir.unary(Op::FloatAbs, difference);
        }
        let relative = ir.binary(Op::FloatDiv, difference, scale);
        let holds = match op {
            "==" => ir.binary(Op::FloatLe, relative, Word::float(f64::EPSILON)),
            "<=" | ">=" => ir.binary(Op::FloatLt, Word::float(-f64::EPSILON), relative),
            _ => return ir.binary(Op::FloatLt, Word::float(f64::EPSILON), relative),
        };
        // Only NaN and zero give a scale of zero, and Rhai takes them to be equal.
        let has_no_scale = ir.binary(Op::FloatEq, scale, Word::float(0.0));
        ir.binary(Op::Or, holds, has_no_scale)
    }
}
