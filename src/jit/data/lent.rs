//! Arguments that compiled code reads where they lie, with no packing.

use std::rc::Rc;
use std::sync::Arc;

use multiversion::multiversion;

use super::argument::Argument;
use super::numbers::are_within;
use super::shape::{Form, Shape};

#[derive(Clone, Copy)]
pub(crate) enum Lent<'a> {
    Int(i64),
    Integers(&'a [i64]),
    Row(&'a Row),
    Unpacked(&'a Argument),
}

/// Integers whose least and greatest are known, so that any number of functions can take them without another check.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    numbers: Rc<[i64]>,
    extremes: [i64; 2],
}

impl Row {
    #[inline]
    pub(crate) fn new(numbers: &[i64]) -> Self {
        Self { numbers: numbers.into(), extremes: extremes(numbers) }
    }

    pub(crate) fn numbers(&self) -> &[i64] {
        &self.numbers
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn extremes(numbers: &[i64]) -> [i64; 2] {
    let (mut least, mut greatest) = (i64::MAX, i64::MIN);
    for &n in numbers {
        (least, greatest) = (least.min(n), greatest.max(n));
    }
    [least, greatest]
}

impl Lent<'_> {
    /// The address at which code finds it, which may be that of `words`. `None` if it does not have the shape.
    #[inline(always)]
    pub(in crate::jit) fn address_as(
        self,
        shape: &Arc<Shape>,
        words: &mut [i64; 3],
    ) -> Option<i64> {
        let array = |numbers: &[i64]| [numbers.as_ptr() as i64, numbers.len() as i64, 0];
        *words = match (self, &shape.form) {
            (Self::Unpacked(argument), _) => return Some(argument.address_as(shape)),
            (Self::Int(n), Form::Int(values)) if values.contains(&n) => [n, 0, 0],
            (Self::Integers(numbers), _) => {
                let [lens, values] = shape.as_integers()?;
                (lens.contains(&(numbers.len() as i64))
                    && are_within(numbers, *values.start(), *values.end()))
                .then(|| array(numbers))?
            }
            (Self::Row(Row { numbers, extremes: [least, greatest] }), _) => {
                let [lens, values] = shape.as_integers()?;
                (lens.contains(&(numbers.len() as i64))
                    && values.start() <= least
                    && greatest <= values.end())
                .then(|| array(numbers))?
            }
            _ => return None,
        };
        Some(words.as_ptr() as i64)
    }
}
