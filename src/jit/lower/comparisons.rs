//! `==`, `<` and the other comparisons, with exactly the evaluator's results.

use super::state::{Lowered, Lowering};
use super::types::{Fixed, Type};
use super::value::Value;
use crate::jit::ir::{Interval, Op, Service, Word};

pub(super) const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// Arrays of numbers up to this length are compared in line, without a branch.
const MAX_SPELLED_OUT: i64 = 8;

impl Lowering<'_> {
    pub(super) fn equal(&mut self, key: usize, a: Value, b: Value) -> Lowered<Word> {
        let same = self.operate(key, "==", &[a, b])?;
        self.truth(same)
    }

    /// Neither value may be a union.
    pub(super) fn compare(&mut self, key: usize, op: &str, a: &Value, b: &Value) -> Lowered<Word> {
        if let (Value::Int(a), Value::Int(b))
        | (Value::Bool(a), Value::Bool(b))
        | (Value::Char(a), Value::Char(b)) = (a, b)
        {
            return Ok(self.compare_words(op, *a, *b));
        }
        if let (Value::Fixed(Fixed::Text(a)), Value::Fixed(Fixed::Text(b))) = (a, b) {
            return Ok(self.compare_words(op, Word::Const(a.cmp(b) as i64), Word::ZERO));
        }
        if let (Some(x), Some(y)) = (self.real(a), self.real(b)) {
            self.guard_against_rounding([a, b], [x, y])?;
            return Ok(self.compare_floats(op, x, y));
        }
        let is_equality = matches!(op, "==" | "!=");
        let is_alike = a.describe() == b.describe()
            || matches!((a, b), (Value::Record(..), Value::Record(..)));
        let same = match (a, b) {
            (Value::Text(a), Value::Text(b)) if is_equality && !self.names.is_empty() => {
                self.names_equal(key, a, b)?
            }
            // A character compares with a string as a string of one character does.
            _ if a.is_text_or_char() && b.is_text_or_char() => {
                let (a, b) = (self.chars(a), self.chars(b));
                if !is_equality {
                    let order = self.order_of_words(&a, &b)?;
                    return Ok(self.compare_words(op, order, Word::ZERO));
                }
                self.arrays_equal(key, &a, &b)?
            }
            // In Rhai, values of different types are unequal, and `<`, `<=`, `>` and `>=` are false
            // for them and for `()`.
            _ if !is_alike || *a == Value::Unit => Word::Const((is_alike && is_equality).into()),
            _ if !is_equality && a.is_array() => {
                let order = self.order(key, a, b)?;
                return Ok(self.compare_words(op, order, Word::ZERO));
            }
            _ if !is_equality => return self.no_rule(op, &[a.clone(), b.clone()]),
            (Value::Record(kind, a), Value::Record(other, b)) if kind == other => {
                self.records_equal(kind, *a, *b)?
            }
            _ if a.is_foreign() && b.is_foreign() => {
                let same = self.ask("==", &[a.clone(), b.clone()])?;
                self.truth(same)?
            }
            _ if a.is_array() => self.arrays_equal(key, a, b)?,
            _ if a.is_map() => self.maps_equal(key, a, b)?,
            _ => return self.no_rule(op, &[a.clone(), b.clone()]),
        };
        Ok(if op == "!=" { self.ir.not(same) } else { same })
    }

    /// Whether one value comes before another when they are sorted.
    pub(super) fn precedes(&mut self, key: usize, a: &Value, b: &Value) -> Lowered<Word> {
        if let (Value::Int(a), Value::Int(b)) = (a, b) {
            return Ok(self.ir.binary(Op::Lt, *a, *b));
        }
        let order = self.order(key, a, b)?;
        Ok(self.ir.binary(Op::Lt, order, Word::ZERO))
    }

    /// Gives -1, 0 or 1, by the order in which values are sorted. Unlike `<`, it faults on values of different kinds.
    fn order(&mut self, key: usize, a: &Value, b: &Value) -> Lowered<Word> {
        let order = self.split_all(&[a.clone(), b.clone()], &mut |this, pair| {
            Ok(Value::Int(match pair {
                [Value::Unit, Value::Unit] => Word::ZERO,
                [Value::Int(a), Value::Int(b)]
                | [Value::Bool(a), Value::Bool(b)]
                | [Value::Char(a), Value::Char(b)] => this.sign_of(Op::Lt, *a, *b),
                [Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)] => {
                    let (x, y) = (this.exact_real(&pair[0])?, this.exact_real(&pair[1])?);
                    this.sign_of(Op::FloatLt, x, y)
                }
                [a, b] if a.is_text_or_char() && b.is_text_or_char() => {
                    let (a, b) = (this.chars(a), this.chars(b));
                    this.order_of_words(&a, &b)?
                }
                [a, b] if a.is_array() && b.is_array() => this.order_of_arrays(key, a, b)?,
                _ => return this.fault(),
            }))
        })?;
        self.int(order)
    }

    fn sign_of(&mut self, less: Op, a: Word, b: Word) -> Word {
        let (above, below) = (self.ir.binary(less, b, a), self.ir.binary(less, a, b));
        self.ir.binary(Op::Sub, above, below)
    }

    /// A number as a float. It faults on NaN, and on an integer that would be rounded.
    fn exact_real(&mut self, number: &Value) -> Lowered<Word> {
        if let Value::Int(n) = *number {
            self.within(n, Interval::new(-1 << 53, 1 << 53))?;
        }
        let Some(x) = self.real(number) else { return self.fault() };
        let is_number = self.ir.binary(Op::FloatEq, x, x);
        self.guard(is_number).map(|()| x)
    }

    fn order_of_arrays(&mut self, key: usize, a: &Value, b: &Value) -> Lowered<Word> {
        self.check_finite(a, b)?;
        let common = self.ir.binary(Op::Min, a.len(), b.len());
        if self.are_plain(a, b) && common.constant().is_none_or(|len| len > MAX_SPELLED_OUT) {
            return self.order_of_words(a, b);
        }
        let order = self.count_up(key, common, &|this, index, exits| {
            let (a, b) = (this.item_within(a, index)?, this.item_within(b, index)?);
            let order = this.order(key + 1, &a, &b)?;
            let is_tie = this.ir.not(order);
            this.leave_unless(is_tie, Value::Int(order), exits)
        })?;
        let order = self.split(order, &mut |this, order| match order {
            Value::Unit => Ok(Value::Int(this.sign_of(Op::Lt, a.len(), b.len()))),
            order => Ok(order),
        })?;
        self.int(order)
    }

    fn compare_words(&mut self, op: &str, a: Word, b: Word) -> Word {
        match op {
            "==" => self.ir.binary(Op::Eq, a, b),
            "!=" => self.ir.binary(Op::Ne, a, b),
            "<" => self.ir.binary(Op::Lt, a, b),
            "<=" => self.ir.binary(Op::Le, a, b),
            ">" => self.ir.binary(Op::Lt, b, a),
            _ => self.ir.binary(Op::Le, b, a),
        }
    }

    /// Whether the items of both arrays are of one plain type.
    fn are_plain(&self, a: &Value, b: &Value) -> bool {
        self.item_type(a).join(&self.item_type(b)).is_plain()
    }

    /// Gives -1, 0 or 1 for two arrays of plain items, in the order of a dictionary.
    fn order_of_words(&mut self, a: &Value, b: &Value) -> Lowered<Word> {
        let (a, b) = (self.in_memory(a, &Type::NEVER)?, self.in_memory(b, &Type::NEVER)?);
        Ok(self.service(Service::Compare, [a.address, a.len, b.address, b.len]))
    }

    pub(super) fn arrays_equal(&mut self, key: usize, a: &Value, b: &Value) -> Lowered<Word> {
        let same_len = self.ir.binary(Op::Eq, a.len(), b.len());
        let compare = |this: &mut Self| {
            if !this.are_plain(a, b) {
                this.check_finite(a, b)?;
                let differing = this.find(key, a, &|this, item, index| {
                    let other = this.item_within(b, index)?;
                    let same = this.equal(key + 1, item, other)?;
                    Ok(this.ir.not(same))
                })?;
                return Ok(this.report_find("all", differing));
            }
            let Some(len @ ..=MAX_SPELLED_OUT) = a.len().constant().or(b.len().constant()) else {
                let order = this.order_of_words(a, b)?;
                return Ok(Value::Bool(this.ir.not(order)));
            };
            let all = (0..len).map(Word::Const).try_fold(Word::ONE, |all, index| {
                let (a, b) = (this.item(a, index)?, this.item(b, index)?);
                let same = this.equal(key, a, b)?;
                Ok(if all == Word::ONE { same } else { this.ir.binary(Op::And, all, same) })
            });
            all.map(Value::Bool)
        };
        let same = self.choose(same_len, compare, |_| Ok(Value::Bool(Word::ZERO)))?;
        self.truth(same)
    }

    /// Faults if an integer ties with a float and may have been rounded on its way to one.
    fn guard_against_rounding(&mut self, numbers: [&Value; 2], [x, y]: [Word; 2]) -> Lowered<()> {
        let ([&Value::Int(n), _] | [_, &Value::Int(n)]) = numbers else { return Ok(()) };
        if self.ir.interval(n).is_within(Interval::new(-1 << 53, 1 << 53)) {
            return Ok(());
        }
        let (size, is_tie) = (self.ir.unary(Op::FloatAbs, x), self.ir.binary(Op::FloatEq, x, y));
        let is_large = self.ir.binary(Op::FloatLe, Word::float((1_u64 << 53) as f64), size);
        let is_doubtful = self.ir.binary(Op::And, is_large, is_tie);
        let is_sure = self.ir.not(is_doubtful);
        self.guard(is_sure)
    }

    fn compare_floats(&mut self, op: &str, x: Word, y: Word) -> Word {
        match op {
            "==" => self.ir.binary(Op::FloatEq, x, y),
            "!=" => {
                let is_equal = self.ir.binary(Op::FloatEq, x, y);
                self.ir.not(is_equal)
            }
            "<" => self.ir.binary(Op::FloatLt, x, y),
            "<=" => self.ir.binary(Op::FloatLe, x, y),
            ">" => self.ir.binary(Op::FloatLt, y, x),
            _ => self.ir.binary(Op::FloatLe, y, x),
        }
    }
}
