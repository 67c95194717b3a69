//! Which of two script values is the lesser.
//!
//! Numbers go by their exact size, strings and characters by their letters, `false` before `true`,
//! and arrays item by item, with a beginning before the whole. Nothing else has an order.

use std::cmp::Ordering;

use rhai::Dynamic;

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

pub(crate) fn order(a: &Dynamic, b: &Dynamic) -> Result<Ordering, Unordered> {
    if let (Ok(a), Ok(b)) = (a.as_int(), b.as_int()) {
        return Ok(a.cmp(&b));
    }
    if let (Ok(a), Ok(b)) = (a.as_array_ref(), b.as_array_ref()) {
        let mut pairs = a.iter().zip(b.iter()).map(|(a, b)| order(a, b));
        let difference = pairs.find(|found| !matches!(found, Ok(Ordering::Equal)));
        return difference.unwrap_or(Ok(a.len().cmp(&b.len())));
    }
    let found = match (kind(a), kind(b)) {
        (Kind::Number, Kind::Number) => match (a.as_float(), b.as_float()) {
            (Ok(a), Ok(b)) => a.partial_cmp(&b),
            (Ok(x), _) => b.as_int().ok().map(|n| whole_against_real(n, x).reverse()),
            (_, x) => a.as_int().ok().zip(x.ok()).map(|(n, x)| whole_against_real(n, x)),
        },
        (Kind::Text, Kind::Text) => {
            match (a.as_immutable_string_ref(), b.as_immutable_string_ref()) {
                (Ok(a), Ok(b)) => Some(a.as_str().cmp(b.as_str())),
                _ => Some(a.to_string().cmp(&b.to_string())),
            }
        }
        (Kind::Bool, Kind::Bool) => Some(a.as_bool().cmp(&b.as_bool())),
        (Kind::Unit, Kind::Unit) => Some(Ordering::Equal),
        _ => None,
    };
    found.ok_or_else(|| Unordered(a.flatten_clone(), b.flatten_clone()))
}

/// A large integer is rounded on its way to a float, so a tie is settled among integers.
fn whole_against_real(n: i64, x: f64) -> Ordering {
    let rounded = (n as f64).partial_cmp(&x).unwrap_or(Ordering::Equal);
    rounded.then_with(|| i128::from(n).cmp(&(x as i128)))
}

/// For sorting, which cannot stop halfway: items that have no order go by their kinds.
pub(crate) fn total_order(a: &Dynamic, b: &Dynamic) -> Ordering {
    order(a, b).unwrap_or_else(|Unordered(a, b)| kind(&a).cmp(&kind(&b)))
}

/// Whether every part of a value has an order. If not, the first part that has none.
pub(crate) fn is_ordered(value: &Dynamic) -> Result<(), Dynamic> {
    order(value, value).map(drop).map_err(|unordered| unordered.0)
}
