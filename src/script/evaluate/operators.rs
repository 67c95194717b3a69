//! Operators. Those on two ints are done in line, and the other common cases without the engine.

use std::cmp::Ordering;
use std::rc::Rc;

use rhai::{Dynamic, Expr, FnCallExpr, ImmutableString, Position};

use super::Env;
use super::builtin::Builtin;
use super::chains::Prelude;
use super::direct::{append_simple, array_mut};
use super::frame::{Code, Condition, Frame, Operand, Outcome, proceed};
use super::places::Place;
use super::scope::Translator;
use crate::cow::{
    array_in, char_in, copy, float_in, held_array, inside, int_in, peek, sole, take, text_in,
};
use crate::script::containers::{Equality, OrderedMap, Set, numeric_order, order, share_in};
use crate::script::language::tree::links;
use crate::script::runtime::{Fallible, placed};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Other,
}

const KINDS: [(&str, Kind); 17] = [
    ("+", Kind::Add),
    ("-", Kind::Subtract),
    ("*", Kind::Multiply),
    ("/", Kind::Divide),
    ("%", Kind::Remainder),
    ("**", Kind::Power),
    ("&", Kind::And),
    ("|", Kind::Or),
    ("^", Kind::Xor),
    ("<<", Kind::ShiftLeft),
    (">>", Kind::ShiftRight),
    ("==", Kind::Equal),
    ("!=", Kind::Unequal),
    ("<", Kind::Less),
    ("<=", Kind::AtMost),
    (">", Kind::Greater),
    (">=", Kind::AtLeast),
];

impl Kind {
    /// `None` where the engine has an error or a special case.
    #[inline(always)]
    pub(super) fn on_ints(self, a: i64, b: i64) -> Option<Outcome> {
        let shift = || (0..64).contains(&b).then_some(b as u32);
        Some(Outcome::of_int(match self {
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
            Self::Power => a.checked_pow(b.try_into().ok()?)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << shift()?,
            Self::ShiftRight => a >> shift()?,
            _ => return self.test(Some(a.cmp(&b))).map(Outcome::of_bool),
        }))
    }

    #[inline(always)]
    pub(super) fn on_numbers(self, a: &Dynamic, b: &Dynamic) -> Option<Dynamic> {
        if let (Some(a), Some(b)) = (int_in(a), int_in(b)) {
            return self.on_ints(a, b)?.flow().ok();
        }
        let real = |number| float_in(number).or_else(|| Some(int_in(number)? as f64));
        let (x, y) = (real(a)?, real(b)?);
        Some(Dynamic::from_float(match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Remainder => x % y,
            Self::Power => x.powf(y),
            _ => return self.test(numeric_order(a, b)).map(Dynamic::from_bool),
        }))
    }

    /// The answer of a comparison, given the order of its operands. NaN has none.
    #[inline(always)]
    fn test(self, order: Option<Ordering>) -> Option<bool> {
        Some(match self {
            Self::Equal => order.is_some_and(Ordering::is_eq),
            Self::Unequal => order.is_none_or(Ordering::is_ne),
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
            _ => return None,
        })
    }
}

pub(super) struct Operator {
    pub(super) kind: Kind,
    builtin: Rc<Builtin>,
    pub(super) at: Position,
}

impl Operator {
    pub(super) fn new(env: &Env, name: &str, at: Position) -> Self {
        let kind = KINDS.iter().find(|known| known.0 == name).map_or(Kind::Other, |known| known.1);
        Self { kind, builtin: env.builtin(name, 2), at }
    }

    #[inline(never)]
    pub(super) fn apply(&self, env: &Env, mut a: Dynamic, b: Dynamic) -> Fallible<Dynamic> {
        if let Some(result) = self.kind.on_numbers(&a, &b) {
            return Ok(result);
        }
        let quick = match self.kind {
            Kind::Equal | Kind::Unequal => {
                let equality =
                    Equality { context: &env.context("==", self.at), session: env.session };
                let is_equal = equality.holds(&a, &b).map_err(|error| placed(error, self.at))?;
                return Ok((is_equal == (self.kind == Kind::Equal)).into());
            }
            Kind::Or | Kind::And | Kind::Subtract | Kind::AtMost | Kind::AtLeast
                if let Some(result) = on_sets(env, self.kind, &a, &b) =>
            {
                Some(result)
            }
            Kind::Add => joined(env, &mut a, &b).map_err(|error| placed(error, self.at))?,
            _ => match (char_in(&a), char_in(&b)) {
                (Some(a), Some(b)) => self.kind.test(Some(a.cmp(&b))).map(Dynamic::from),
                _ if a.is_string() && b.is_string() || a.is_array() && b.is_array() => {
                    order(&a, &b)
                        .ok()
                        .and_then(|order| self.kind.test(Some(order)))
                        .map(Dynamic::from)
                }
                _ => None,
            },
        };
        match (quick, share_in(&a), share_in(&b)) {
            (Some(result), ..) => Ok(result),
            (_, Some(share), _) => self.apply(env, share.value(), b),
            // Rhai would drop an error in making the text.
            _ if self.kind == Kind::Add
                && (a.is_string() && peek(&b).is_variant()
                    || peek(&a).is_variant() && b.is_string()) =>
            {
                let text =
                    |value| env.builtin("to_string", 1).call_on_copies(env, &mut [value], self.at);
                self.apply(env, text(a)?, text(b)?)
            }
            (.., Some(share)) if !a.is_string() => self.apply(env, a, share.value()),
            _ => self.builtin.call(env, &mut a, &mut [b], self.at),
        }
    }

    #[inline(never)]
    fn apply_to(&self, env: &Env, a: Outcome, b: Outcome) -> Outcome {
        (|| {
            let (a, b) = (a.flow()?, b.flow()?);
            Ok(self.apply(env, a, b)?)
        })()
        .into()
    }

    /// `on_ints` is `self.kind.on_ints`, as a function of its own for each kind.
    fn code(
        self,
        lhs: Operand,
        rhs: Operand,
        on_ints: impl Fn(i64, i64) -> Option<Outcome> + 'static,
    ) -> Code {
        let quick = move |a: Option<i64>, b: Option<i64>| on_ints(a?, b?);
        let number = if let Operand::Constant(value) = &rhs { int_in(value) } else { None };
        match (lhs, rhs, number) {
            (Operand::Slot(a), Operand::Slot(b), _) => Code::raw(move |frame| {
                let (a, b) = (&frame.slots[a], &frame.slots[b]);
                quick(int_in(a), int_in(b)).unwrap_or_else(|| {
                    self.apply_to(frame.env, Outcome::copy_of(a), Outcome::copy_of(b))
                })
            }),
            (lhs, _, Some(b)) => Code::raw(move |frame| {
                let a = lhs.outcome(frame);
                quick(a.int(), Some(b))
                    .unwrap_or_else(|| self.apply_to(frame.env, a, Outcome::of_int(b)))
            }),
            (lhs, rhs, None) => Code::raw(move |frame| {
                let a = proceed!(lhs.outcome(frame));
                let b = rhs.outcome(frame);
                quick(a.int(), b.int()).unwrap_or_else(|| self.apply_to(frame.env, a, b))
            }),
        }
    }
}

/// The union, the intersection or the difference of two sets, or whether one is within the other.
fn on_sets(env: &Env, kind: Kind, a: &Dynamic, b: &Dynamic) -> Option<Dynamic> {
    let (a, b) = (inside::<Set>(peek(a))?.read(), inside::<Set>(peek(b))?.read());
    env.session.count((a.len() + if kind == Kind::Or { b.len() } else { 0 }) as u64);
    let mut members = OrderedMap::default();
    match kind {
        Kind::AtMost => return Some(a.is_subset(&b).into()),
        Kind::AtLeast => return Some(b.is_subset(&a).into()),
        Kind::Or => members.fill_with_union(&a, &b),
        _ => members.fill_with_selection(&a, &b, kind == Kind::And),
    }
    Some(Dynamic::from(Set::new(members)).into_shared())
}

/// `a + b` for two arrays, or for a string and what is simple to add to one. It may take `a`.
fn joined(env: &Env, a: &mut Dynamic, b: &Dynamic) -> Fallible<Option<Dynamic>> {
    if let (Some(first), Some(second)) = (array_in(a), array_in(b)) {
        let len = first.len() + second.len();
        env.session.reserve(len, size_of::<Dynamic>())?;
        if sole(a).is_some() {
            array_mut(a).expect("it is one").extend(second.iter().map(copy));
            return Ok(Some(a.take()));
        }
        let mut items = Vec::with_capacity(len);
        items.extend(array_in(a).into_iter().flatten().map(copy));
        items.extend(second.iter().map(copy));
        return Ok(Some(held_array(items)));
    }
    let len = |value: &Dynamic| {
        text_in(value).map(|text| text.len()).or(char_in(value).map(char::len_utf8))
    };
    let (Some(first), Some(second)) =
        (len(a), len(b).or(int_in(b).filter(|_| a.is_string()).map(|_| 20)))
    else {
        return Ok(None);
    };
    env.session.reserve(first + second, 1)?;
    let leading = char_in(a).map(String::from);
    let mut text = take(a)
        .into_immutable_string()
        .or_else(|_| Fallible::Ok(leading.map(ImmutableString::from).unwrap_or_default()))?;
    append_simple(&mut text, b);
    Ok(Some(text.into()))
}

impl Translator<'_> {
    /// `None` for a call that is no operator.
    pub(super) fn operator(&mut self, call: &FnCallExpr, at: Position) -> Option<Code> {
        if call.name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return None;
        }
        let [lhs, rhs] = &call.args[..] else { return Some(self.unary(call, at)) };
        let (lhs, rhs, operator) =
            (self.operand(lhs), self.operand(rhs), Operator::new(self.env, &call.name, at));
        macro_rules! by_kind {
            ($($kind:ident)*) => {
                match operator.kind {
                    $(Kind::$kind => operator.code(lhs, rhs, |a, b| Kind::$kind.on_ints(a, b)),)*
                    kind => operator.code(lhs, rhs, move |a, b| kind.on_ints(a, b)),
                }
            };
        }
        Some(
            by_kind!(Add Subtract Multiply Divide Remainder And Or Equal Unequal Less AtMost Greater AtLeast),
        )
    }

    fn unary(&mut self, call: &FnCallExpr, at: Position) -> Code {
        let (operand, builtin) = (self.operand(&call.args[0]), self.env.builtin(&call.name, 1));
        let (is_not, is_minus) = (call.name == "!", call.name == "-");
        Code::raw(move |frame| {
            let value = operand.outcome(frame);
            match (value.truth(), value.int()) {
                (Some(truth), _) if is_not => Outcome::of_bool(!truth),
                (_, Some(n)) if is_minus && n != i64::MIN => Outcome::of_int(-n),
                _ => value
                    .flow()
                    .and_then(|value| match float_in(&value) {
                        Some(x) if is_minus => Ok(Dynamic::from_float(-x)),
                        _ => Ok(builtin.call_on_copies(frame.env, &mut [value], at)?),
                    })
                    .into(),
            }
        })
    }

    /// `(a - b).is_empty()`, which for two sets needs no third.
    pub(super) fn subset_test(&mut self, chain: &Expr) -> Option<Code> {
        let (Expr::FnCall(minus, at), links) = links(chain) else { return None };
        let ([link], "-", [a, b]) = (&links[..], minus.name.as_str(), &minus.args[..]) else {
            return None;
        };
        let call = link
            .method()
            .filter(|call| call.name == "is_empty" && call.args.is_empty() && !link.is_optional)?;
        let (a, b, minus) = (self.operand(a), self.operand(b), Operator::new(self.env, "-", *at));
        let (method, slots) = self.scoped(|this| {
            (this.scope.reserve(1), this.method(call, true, link.step.position())).1
        });
        let (is_built_in, place) = (method.is_built_in(), Place::temporary(slots.start, *at));
        let otherwise = method.code(place, slots.end..slots.end, Prelude::default(), slots.clone());
        Some(Code::new(move |frame| {
            let (a, b) = (a.value(frame)?, b.value(frame)?);
            if let (Some(a), Some(b), true) =
                (inside::<Set>(peek(&a)), inside::<Set>(peek(&b)), is_built_in)
            {
                return Ok(a.read().is_subset(&b.read()).into());
            }
            frame.slots[slots.start] = minus.apply(frame.env, a, b)?;
            otherwise.run(frame)
        }))
    }

    /// `item in from..to`, without making the range.
    pub(super) fn in_range(
        &mut self,
        range: &FnCallExpr,
        item: &Expr,
        at: Position,
    ) -> Option<Code> {
        let (name @ (".." | "..="), [from, to]) = (range.name.as_str(), &range.args[..]) else {
            return None;
        };
        let (is_inclusive, make, contains) =
            (name == "..=", Operator::new(self.env, name, at), self.env.builtin("contains", 2));
        let [from, to, item] = [from, to, item].map(|part| self.operand(part));
        Some(Code::new(move |frame| {
            let (from, to, item) = (from.value(frame)?, to.value(frame)?, item.value(frame)?);
            if let (Some(low), Some(high), Some(n)) = (int_in(&from), int_in(&to), int_in(&item)) {
                std::mem::forget((from, to, item));
                return Ok(Dynamic::from_bool(low <= n && (n < high || is_inclusive && n == high)));
            }
            Ok(contains.call(frame.env, &mut make.apply(frame.env, from, to)?, &mut [item], at)?)
        }))
    }

    pub(super) fn condition(&mut self, expression: &Expr) -> Condition {
        Condition(self.expression(expression), expression.position())
    }

    /// `&&` or `||`. The first term whose value is `decisive` ends it.
    pub(super) fn short_circuit(&mut self, terms: &[Expr], decisive: bool) -> Code {
        let terms: Vec<Condition> = terms.iter().map(|term| self.condition(term)).collect();
        Code::raw(move |frame: &mut Frame| {
            for term in &terms {
                if let ending = term.choose(frame, |_, truth| Outcome::of_bool(truth))
                    && ending.truth() != Some(!decisive)
                {
                    return ending;
                }
            }
            Outcome::of_bool(!decisive)
        })
    }
}
