//! Whether two script values are equal. Numbers are compared exactly, and arrays and maps item by item.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Map, NativeCallContext};

use super::order::numeric_order;
use super::share::share_in;
use super::visit::assuming_equal;
use crate::cow::{char_in, copy, inside, int_in, is_plain, is_same, peek, text_in};
use crate::script::runtime::{Fallible, Session};

/// The answer, if it takes no look inside an array, a map or one of the host's values.
#[inline]
fn plainly_equal(a: &Dynamic, b: &Dynamic) -> Option<bool> {
    if let (Some(a), Some(b)) = (int_in(a), int_in(b)) {
        return Some(a == b);
    }
    if let (Some(a), Some(b)) = (char_in(a), char_in(b)) {
        return Some(a == b);
    }
    let is_simple = |value: &Dynamic| is_plain(value) || text_in(value).is_some();
    if !is_simple(a) || !is_simple(b) {
        // A shared array or map is not equal to such a value either.
        return (is_simple(a) || is_simple(b)).then_some(false);
    }
    Some(match (text_in(a), text_in(b)) {
        (Some(a), Some(b)) => a == b,
        (Some(text), None) | (None, Some(text)) => {
            char_in(a).or(char_in(b)).is_some_and(|c| text.as_str() == c.encode_utf8(&mut [0; 4]))
        }
        _ if a.is_float() || b.is_float() => numeric_order(a, b) == Some(Ordering::Equal),
        _ => is_same(a, b),
    })
}

pub(crate) struct Equality<'a> {
    pub(crate) context: &'a NativeCallContext<'a>,
    pub(crate) session: &'a Session,
}

impl Equality<'_> {
    #[inline]
    pub(crate) fn holds(&self, a: &Dynamic, b: &Dynamic) -> Fallible<bool> {
        plainly_equal(a, b).map_or_else(|| self.of_parts(a, b, 0), Ok)
    }

    fn of_parts(&self, a: &Dynamic, b: &Dynamic, depth: usize) -> Fallible<bool> {
        // Two values that hold the same parts many times over can take long, and two long chains much stack.
        if depth % 8 == 7 {
            self.session.check_stack()?;
            self.session.settings.alarm.check()?;
        }
        let equal = |a, b| plainly_equal(a, b).map_or_else(|| self.of_parts(a, b, depth + 1), Ok);
        let (left, right) = (peek(a), peek(b));
        if let (Some(a), Some(b)) = (inside::<Array>(left), inside::<Array>(right)) {
            return Ok(a.len() == b.len() && all(a.iter().zip(b).map(|(a, b)| equal(a, b)))?);
        }
        if let (Some(a), Some(b)) = (inside::<Map>(left), inside::<Map>(right)) {
            return Ok(
                a.keys().eq(b.keys()) && all(a.values().zip(b.values()).map(|(a, b)| equal(a, b)))?
            );
        }
        let contents = |value| share_in(value).map_or_else(|| copy(value), |share| share.value());
        match (share_in(a), share_in(b)) {
            (None, None) if Dynamic::type_id(left) != Dynamic::type_id(right) => Ok(false),
            (None, None) => self.context.call_native_fn("==", (left.clone(), right.clone())),
            (Some(x), Some(y)) => {
                let compare = || self.of_parts(&x.value(), &y.value(), depth + 1);
                assuming_equal([x.address(), y.address()], compare).unwrap_or(Ok(true))
            }
            _ => self.of_parts(&contents(a), &contents(b), depth + 1),
        }
    }

    /// The index of the first item that equals a value.
    pub(crate) fn index_in(&self, items: &[Dynamic], wanted: &Dynamic) -> Fallible<Option<usize>> {
        if let Some(n) = int_in(wanted) {
            let is_it = |item| {
                int_in(item).map_or_else(|| plainly_equal(item, wanted) == Some(true), |it| it == n)
            };
            return Ok(items.iter().position(is_it));
        }
        for (index, item) in items.iter().enumerate() {
            if self.holds(item, wanted)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

#[inline]
fn all(mut answers: impl Iterator<Item = Fallible<bool>>) -> Fallible<bool> {
    answers.find(|answer| !matches!(answer, Ok(true))).unwrap_or(Ok(true))
}
