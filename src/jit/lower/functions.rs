//! The built-in functions, however they are called: `abs(x)`, `x.abs()` or, for some, `x.len`.

use super::maps::field;
use super::sequences::takes_sequence;
use super::state::{Lowered, Lowering};
use super::types::Type;
use super::value::{Range, Value};
use crate::jit::ir::{Interval, Maths, Op, Word};
use crate::jit::layout::Object;

/// The functions on numbers that are not in `Maths`.
const ON_NUMBERS: &[&str] = &[
    "abs",
    "sign",
    "min",
    "max",
    "sqrt",
    "to_int",
    "to_float",
    "is_odd",
    "is_even",
    "is_zero",
    "is_nan",
    "is_finite",
    "is_infinite",
    "range",
];

/// Functions that are an error on `()` or a number.
const ON_COLLECTIONS: &[&str] = &[
    "all",
    "count",
    "join",
    "reversed",
    "sorted",
    "sum",
    "contains",
    "ends_with",
    "extract",
    "filter",
    "find",
    "get",
    "index_of",
    "is_empty",
    "keys",
    "len",
    "map",
    "parse_int",
    "reduce",
    "some",
    "split",
    "starts_with",
    "sub_string",
    "to_chars",
    "to_lower",
    "to_upper",
    "values",
];

impl Lowering<'_> {
    /// Lowers a built-in that needs no container and no help from the host.
    pub(super) fn plain_built_in(&mut self, key: usize, name: &str, args: &[Value]) -> Lowered {
        if name == "step" && (1..=3).contains(&args.len()) {
            return self.step(args);
        }
        if let ("filled", [len, item]) = (name, args) {
            let len = self.int(len.clone())?;
            let len = self.within(len, Interval::NATURAL)?;
            return self.padded(Value::list([]), len, item);
        }
        self.split_all(args, &mut |this, args| match (name, args) {
            (_, [sequence, rest @ ..]) if takes_sequence(name, sequence, rest) => {
                this.on_sequence(key, name, sequence, rest)
            }
            ("min" | "max", [a, b])
                if a.is_array() && b.is_array() || a.is_text() && b.is_text() =>
            {
                let keeps_first =
                    this.compare(key, if name == "min" { "<=" } else { ">=" }, a, b)?;
                this.choose(keeps_first, |_| Ok(a.clone()), |_| Ok(b.clone()))
            }
            ("round", [Value::Int(n), Value::Int(digits)]) => {
                this.within(*digits, Interval::NATURAL).map(|_| Value::Int(*n))
            }
            ("round", [Value::Float(x), Value::Int(digits)]) => {
                Ok(Value::Float(this.ir.binary(Op::Call(Maths::ROUND_TO), *x, *digits)))
            }
            ("to_string", [_]) => this.concatenated(key, args),
            ("type_of", [value]) => this.type_name(value),
            ("board" | "queens", [items]) => this.make_record(name, items),
            ("count_ones", &[Value::Int(n)]) => Ok(Value::Int(this.ir.unary(Op::CountOnes, n))),
            ("trailing_zeros", &[Value::Int(n)]) => {
                Ok(Value::Int(this.ir.unary(Op::TrailingZeros, n)))
            }
            ("leading_zeros", &[Value::Int(n)]) => {
                Ok(Value::Int(this.ir.unary(Op::LeadingZeros, n)))
            }
            ("wrapping_add", &[Value::Int(a), Value::Int(b)]) => {
                Ok(Value::Int(this.ir.binary(Op::Add, a, b)))
            }
            ("wrapping_sub", &[Value::Int(a), Value::Int(b)]) => {
                Ok(Value::Int(this.ir.binary(Op::Sub, a, b)))
            }
            ("wrapping_mul", &[Value::Int(a), Value::Int(b)]) => {
                Ok(Value::Int(this.ir.binary(Op::Mul, a, b)))
            }
            ("unsigned_shr", &[Value::Int(n), Value::Int(by)]) => {
                let by = this.within(by, Interval::NATURAL)?;
                let (shifted, is_within) = (
                    this.ir.binary(Op::UnsignedShr, n, by),
                    this.ir.binary(Op::Lt, by, Word::Const(64)),
                );
                Ok(Value::Int(this.ir.select(is_within, shifted, Word::ZERO)))
            }
            ("blob", &[Value::Int(len)]) => this.new_blob(len, Word::ZERO),
            ("blob", &[Value::Int(len), Value::Int(byte)]) => this.new_blob(len, byte),
            ("len", [bytes]) if let Some((_, len)) = bytes.blob() => Ok(Value::Int(len)),
            ("get_bit", [bits @ Value::Int(_), index]) => this.index(bits, index),
            _ if let Some(drawn) = this.draw(name, args) => drawn,
            ("PI", []) => Ok(Value::Float(Word::float(std::f64::consts::PI))),
            ("E", []) => Ok(Value::Float(Word::float(std::f64::consts::E))),
            ("zero", [_] | [_, _]) => Ok(Value::Int(Word::ZERO)),
            ("assert", [Value::Bool(holds)] | [Value::Bool(holds), _]) => {
                this.guard(*holds).map(|()| Value::Unit)
            }
            ("contains", [Value::Range(Range { from, to, step: None, .. }), Value::Int(n)]) => {
                let (above, below) =
                    (this.ir.binary(Op::Le, *from, *n), this.ir.binary(Op::Lt, *n, *to));
                Ok(Value::Bool(this.ir.binary(Op::And, above, below)))
            }
            ("straight_line", [a, b]) if a.is_array() && b.is_array() => {
                this.straight_line(key, [a, b])
            }
            ("manhattan", [a, b])
                if [a, b]
                    .iter()
                    .all(|it| it.is_array() && matches!(*this.item_type(it), Type::Int(_))) =>
            {
                this.manhattan([a, b])
            }
            (_, [items, rest @ ..]) if items.is_array() => this.query(key, name, items, rest),
            (_, [text, rest @ ..]) if text.is_text() => this.on_text(key, name, text, rest),
            (_, [map, rest @ ..]) if map.is_map() => this.on_map(key, name, map, rest),
            (_, [Value::Char(c), rest @ ..]) => this.on_char(name, *c, rest),
            (_, [Value::Record(kind, address), rest @ ..]) => {
                this.access(kind, *address, name, Some(rest))
            }
            _ if ON_NUMBERS.contains(&name) || Maths::named(name, args.len()).is_some() => {
                this.on_numbers(name, args)
            }
            (_, [Value::Unit, ..]) if matches!(name, "len" | "contains" | "index_of") => {
                this.fault()
            }
            _ if this.is_in_case() && ON_COLLECTIONS.contains(&name) => this.fault(),
            _ => this.unsupported(format_args!("`{name}`")),
        })
    }

    /// Lowers `value.name`. The value must not be a union.
    pub(super) fn property(&mut self, value: &Value, name: &str) -> Lowered {
        match (value, name) {
            (Value::Map(fields), _) => match field(fields, name) {
                Some(field) => self.followed(field.clone()),
                // The script may know that this is not reached, as when each kind of move has its
                // own keys.
                None => self.fault(),
            },
            (Value::Object(Object::Dictionary, _), _) => {
                self.looked_up(value, &Value::text(name), None)
            }
            _ if let Some(container) = value.container() => {
                self.container_property(container, name)
            }
            (Value::Object(Object::Foreign(_), parts), _) => match field(parts, name) {
                Some(part) => Ok(part.clone()),
                None => self.ask(&format!("get${name}"), std::slice::from_ref(value)),
            },
            (Value::Object(object, fields), _) => self.object_property(*object, fields, name),
            (_, "len" | "is_empty") if value.is_text() => self.on_text(0, name, value, &[]),
            (Value::Record(kind, address), _) => self.access(kind, *address, name, None),
            (Value::List(_) | Value::Array(_), "len" | "is_empty")
            | (Value::Int(_), "is_odd" | "is_even" | "is_zero")
            | (Value::Float(_), "floor" | "ceiling" | "round" | "int" | "fraction")
            | (Value::Float(_), "is_zero" | "is_nan" | "is_finite" | "is_infinite") => {
                self.built_in(0, name, std::slice::from_ref(value))
            }
            (Value::Int(_) | Value::Float(_), _) => self.fault(),
            _ => self.no_rule(&format!(".{name}"), std::slice::from_ref(value)),
        }
    }

    fn type_name(&mut self, value: &Value) -> Lowered {
        Ok(Value::text(match value {
            Value::Unit => "()",
            Value::Bool(_) => "bool",
            Value::Int(_) => "i64",
            Value::Float(_) => "f64",
            Value::Char(_) => "char",
            Value::Object(Object::Step, _) => "step",
            Value::Object(Object::Position, _) => "position",
            _ if value.is_text() => "string",
            _ if value.is_array() => "array",
            _ if value.is_map() => "map",
            _ if value.is_function() => "Fn",
            _ => return self.unsupported(format_args!("`type_of` on {}", value.describe())),
        }))
    }

    fn straight_line(&mut self, key: usize, points: [&Value; 2]) -> Lowered {
        self.guard_pairs(points)?;
        let mut sides = Vec::new();
        for axis in [Word::ZERO, Word::ONE] {
            let (a, b) = (self.item(points[0], axis)?, self.item(points[1], axis)?);
            let a = self.built_in(key, "to_float", &[a])?;
            sides.push(self.operate(key, "-", &[a, b])?);
        }
        self.built_in(key, "hypot", &sides)
    }

    /// The evaluator works in floats, which are exact for cells that are not too far out.
    fn manhattan(&mut self, cells: [&Value; 2]) -> Lowered {
        self.guard_pairs(cells)?;
        let mut total = Word::ZERO;
        for axis in [Word::ZERO, Word::ONE] {
            let mut coordinate = |cell| {
                let n = self.item(cell, axis).and_then(|n| self.int(n))?;
                self.within(n, Interval::new(-1 << 50, 1 << 50))
            };
            let (a, b) = (coordinate(cells[0])?, coordinate(cells[1])?);
            let (more, less) = (self.ir.binary(Op::Max, a, b), self.ir.binary(Op::Min, a, b));
            let side = self.ir.binary(Op::Sub, more, less);
            total = self.ir.binary(Op::Add, total, side);
        }
        Ok(Value::Int(total))
    }

    fn guard_pairs(&mut self, points: [&Value; 2]) -> Lowered<()> {
        points.into_iter().try_for_each(|point| {
            let is_pair = self.ir.binary(Op::Eq, point.len(), Word::count(2));
            self.guard(is_pair)
        })
    }

    fn on_numbers(&mut self, name: &str, args: &[Value]) -> Lowered {
        let ints = args.iter().map(|arg| if let Value::Int(n) = arg { Some(*n) } else { None });
        if let Some(ints) = ints.collect::<Option<Vec<_>>>()
            && let Some(result) = self.on_whole_numbers(name, &ints)?
        {
            return Ok(result);
        }
        match args.iter().map(|arg| self.real(arg)).collect::<Option<Vec<_>>>() {
            Some(reals) => self.on_reals(name, &reals, args),
            None => self.no_rule(name, args),
        }
    }

    /// Lowers a function of whole numbers. Gives `None` if the function converts them to floats
    /// first.
    fn on_whole_numbers(&mut self, name: &str, args: &[Word]) -> Lowered<Option<Value>> {
        Ok(Some(match (name, args) {
            ("abs", &[n]) => {
                let n = self.within(n, Interval::new(-i64::MAX, i64::MAX))?;
                Value::Int(self.ir.unary(Op::Abs, n))
            }
            ("sign", &[n]) => {
                let capped = self.ir.binary(Op::Min, n, Word::ONE);
                Value::Int(self.ir.binary(Op::Max, capped, Word::Const(-1)))
            }
            ("min", &[a, b]) => Value::Int(self.ir.binary(Op::Min, a, b)),
            ("max", &[a, b]) => Value::Int(self.ir.binary(Op::Max, a, b)),
            ("to_int", &[n]) => Value::Int(n),
            ("is_zero", &[n]) => Value::Bool(self.ir.not(n)),
            ("is_odd" | "is_even", &[n]) => {
                let is_odd = self.ir.binary(Op::And, n, Word::ONE);
                Value::Bool(if name == "is_odd" { is_odd } else { self.ir.not(is_odd) })
            }
            ("is_nan" | "is_finite" | "is_infinite", _) => return self.fault(),
            ("range", &[from, to]) => Value::Range(Range::exclusive(from, to)),
            ("range", &[from, to, step]) => {
                let moves = self.ir.binary(Op::Ne, step, Word::ZERO);
                self.guard(moves)?;
                Value::Range(Range { from, to, step: Some(step), inclusive: false })
            }
            _ => return Ok(None),
        }))
    }

    fn on_reals(&mut self, name: &str, reals: &[Word], args: &[Value]) -> Lowered {
        let (zero, infinity) = (Word::float(0.0), Word::float(f64::INFINITY));
        Ok(match (name, reals) {
            ("to_float", &[x]) => Value::Float(x),
            ("abs", &[x]) => Value::Float(self.ir.unary(Op::FloatAbs, x)),
            ("sqrt", &[x]) => Value::Float(self.ir.unary(Op::Sqrt, x)),
            ("min" | "max", &[x, y]) => {
                let (low, high) = if name == "min" { (x, y) } else { (y, x) };
                let keeps_first = self.ir.binary(Op::FloatLe, low, high);
                Value::Float(self.ir.select(keeps_first, x, y))
            }
            ("sign", &[x]) => {
                let is_number = self.ir.binary(Op::FloatEq, x, x);
                self.guard(is_number)?;
                let (above, below) =
                    (self.ir.binary(Op::FloatLt, zero, x), self.ir.binary(Op::FloatLt, x, zero));
                Value::Int(self.ir.binary(Op::Sub, above, below))
            }
            ("to_int", &[x]) => {
                let size = self.ir.unary(Op::FloatAbs, x);
                let overflows = self.ir.binary(Op::FloatLt, Word::float(i64::MAX as f64), size);
                let fits = self.ir.not(overflows);
                self.guard(fits)?;
                Value::Int(self.ir.unary(Op::ToInt, x))
            }
            ("is_zero", &[x]) => Value::Bool(self.ir.binary(Op::FloatEq, x, zero)),
            ("is_nan", &[x]) => {
                let is_number = self.ir.binary(Op::FloatEq, x, x);
                Value::Bool(self.ir.not(is_number))
            }
            ("is_finite" | "is_infinite", &[x]) => {
                let size = self.ir.unary(Op::FloatAbs, x);
                let op = if name == "is_finite" { Op::FloatLt } else { Op::FloatEq };
                Value::Bool(self.ir.binary(op, size, infinity))
            }
            ("is_odd" | "is_even", _) => return self.fault(),
            _ => match Maths::named(name, reals.len()) {
                Some(function) => {
                    let second = reals.get(1).copied().unwrap_or(Word::ZERO);
                    Value::Float(self.ir.binary(Op::Call(function), reals[0], second))
                }
                None => return self.no_rule(name, args),
            },
        })
    }
}
