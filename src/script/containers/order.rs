//! Which of two script values is the lesser.
//!
//! Numbers go by their exact size, strings and characters by their letters, `false` before `true`,
//! and arrays item by item, with a beginning before the whole. Nothing else has an order.

use std::cmp::Ordering;

use rhai::Dynamic;

use crate::cow::{array_in, float_in, int_in, text_in};

/// The first two items that could not be compared.
pub(crate) struct Unordered(pub(crate) Dynamic, pub(crate) Dynamic);

/// Values have an order only within one of these.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Unit,
    Bool,
    Number,
    Text,
    Array,
    Other,
}

fn kind(value: &Dynamic) -> Kind {
    if value.is_int() || value.as_float().is_ok_and(|x| !x.is_nan()) {
        Kind::Number
    } else if value.is_array() {
        Kind::Array
    } else if value.is_string() || value.is_char() {
        Kind::Text
    } else if value.is_bool() {
        Kind::Bool
    } else if value.is_unit() {
        Kind::Unit
    } else {
        Kind::Other
    }
}

#[inline]
pub(crate) fn order(a: &Dynamic, b: &Dynamic) -> Result<Ordering, Unordered> {
    match (int_in(a), int_in(b)) {
        (Some(a), Some(b)) => Ok(a.cmp(&b)),
        _ => order_of_others(a, b),
    }
}

/// `None` unless both are numbers, and neither is NaN.
#[inline]
pub(crate) fn numeric_order(a: &Dynamic, b: &Dynamic) -> Option<Ordering> {
    match (float_in(a), float_in(b)) {
        (Some(x), Some(y)) => x.partial_cmp(&y),
        (Some(x), None) => whole_against_real(int_in(b)?, x).map(Ordering::reverse),
        (None, Some(y)) => whole_against_real(int_in(a)?, y),
        (None, None) => Some(int_in(a)?.cmp(&int_in(b)?)),
    }
}

fn order_of_others(a: &Dynamic, b: &Dynamic) -> Result<Ordering, Unordered> {
    if let (Some(a), Some(b)) = (array_in(a), array_in(b)) {
        let inner = |a, b| stacker::maybe_grow(1 << 16, 1 << 22, || order_of_others(a, b));
        for (a, b) in a.iter().zip(b) {
            match if a.is_shared() { inner(a, b) } else { order(a, b) } {
                Ok(Ordering::Equal) => {}
                difference => return difference,
            }
        }
        return Ok(a.len().cmp(&b.len()));
    }
    if let (Some(a), Some(b)) = (text_in(a), text_in(b)) {
        return Ok(a.as_str().cmp(b.as_str()));
    }
    let found = match (kind(a), kind(b)) {
        (Kind::Number, Kind::Number) => numeric_order(a, b),
        (Kind::Text, Kind::Text) => Some(a.to_string().cmp(&b.to_string())),
        (Kind::Bool, Kind::Bool) => Some(a.as_bool().cmp(&b.as_bool())),
        (Kind::Unit, Kind::Unit) => Some(Ordering::Equal),
        _ => None,
    };
    found.ok_or_else(|| Unordered(a.flatten_clone(), b.flatten_clone()))
}

/// A large integer is rounded on its way to a float, so a tie is settled among integers.
fn whole_against_real(n: i64, x: f64) -> Option<Ordering> {
    Some((n as f64).partial_cmp(&x)?.then_with(|| i128::from(n).cmp(&(x as i128))))
}

/// For sorting, which cannot stop halfway: items that have no order go by their kinds.
pub(crate) fn total_order(a: &Dynamic, b: &Dynamic) -> Ordering {
    order(a, b).unwrap_or_else(|Unordered(a, b)| kind(&a).cmp(&kind(&b)))
}

/// Whether every part of a value has an order. If not, the first part that has none.
pub(crate) fn is_ordered(value: &Dynamic) -> Result<(), Dynamic> {
    order(value, value).map(drop).map_err(|unordered| unordered.0)
}

/// A value that is ordered by `total_order`.
#[derive(Clone)]
pub(crate) struct Priority(pub(crate) Dynamic);

impl Ord for Priority {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        total_order(&self.0, &other.0)
    }
}

impl PartialOrd for Priority {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Priority {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Priority {}
