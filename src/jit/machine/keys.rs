//! Values as rows of words that can be hashed or ordered, as the evaluator's containers would.

use crate::jit::data::{Form, Output, Shape};

/// The tags are in the order in which values of different kinds are sorted.
const END: i64 = -1;
const UNIT: i64 = 0;
const BOOL: i64 = 1;
const NUMBER: i64 = 2;
const TEXT: i64 = 3;
const ARRAY: i64 = 4;
const FRACTION: i64 = 5;

/// Adds words that are the same for two values of one shape only if they are equal as states are.
/// `None` if the value cannot be a state.
pub(super) fn identify(value: Output, within: &Shape, words: &mut Vec<i64>) -> Option<()> {
    if let Form::Union(_) = within.form {
        words.push(match value.shape.form {
            Form::Int(_) => NUMBER,
            Form::Float if whole(value.number()?).is_some() => NUMBER,
            Form::Float => FRACTION,
            Form::Char | Form::Text(_) | Form::Constant(_) => TEXT,
            // The cases of a union have different addresses.
            _ => std::ptr::from_ref(value.shape).addr() as i64,
        });
    }
    match &value.shape.form {
        Form::Int(_) | Form::Bool => words.push(value.words[0]),
        Form::Record(..) => words.extend(value.row().iter().copied()),
        Form::Array(..) if let Some(integers) = value.integers() => {
            words.push(value.words[1]);
            words.extend_from_slice(integers);
        }
        Form::List(_) if let Some(integers) = value.integers() => {
            words.extend(integers.iter().copied())
        }
        Form::Unit => {}
        Form::Float => match whole(value.number().filter(|x| !x.is_nan())?) {
            Some(n) => words.push(n),
            None if matches!(within.form, Form::Union(_)) => words.push(value.words[0]),
            // The bits of a fraction may be those of a whole number, but no whole number is this low.
            None => words.extend([i64::MIN, value.words[0]]),
        },
        Form::Array(of, _) => {
            words.push(value.words[1]);
            value.each(|item| identify(item, of, words))?;
        }
        Form::List(_) | Form::Map(_) => value
            .fields()
            .zip(value.shape.parts())
            .try_for_each(|(part, of)| identify(part, of, words))?,
        _ => characters(value, words)?,
    }
    Some(())
}

fn whole(x: f64) -> Option<i64> {
    (x.fract() == 0.0 && x.abs() < 9e18).then_some(x as i64)
}

/// Adds the characters of a string, or one character, and a mark for their end.
fn characters(value: Output, words: &mut Vec<i64>) -> Option<()> {
    match &value.shape.form {
        Form::Char => words.push(value.words[0]),
        Form::Text(_) => words.extend_from_slice(value.row()),
        Form::Constant(text) => words.extend(text.chars().map(|c| c as i64)),
        _ => return None,
    }
    words.push(END);
    Some(())
}

/// A word that is ordered as the number is. `None` for NaN, and for an integer that a float would round.
#[inline]
pub(super) fn rank_of_number(value: Output) -> Option<i64> {
    let is_exact =
        !matches!(value.shape.form, Form::Int(_)) || value.words[0].unsigned_abs() <= 1 << 53;
    // Adding zero turns -0.0 into 0.0.
    let bits = (value.number().filter(|x| is_exact && !x.is_nan())? + 0.0).to_bits() as i64;
    Some(if bits < 0 { bits ^ i64::MAX } else { bits })
}

/// Adds words that are ordered as the value is. `None` if it has no order.
pub(super) fn rank(value: Output, words: &mut Vec<i64>) -> Option<()> {
    match value.shape.form {
        Form::Int(_) | Form::Float => words.extend([NUMBER, rank_of_number(value)?]),
        Form::Unit => words.push(UNIT),
        Form::Bool => words.extend([BOOL, value.words[0]]),
        Form::List(_) | Form::Array(..) => {
            words.push(ARRAY);
            value.each(|item| rank(item, words))?;
            words.push(END);
        }
        _ => {
            words.push(TEXT);
            characters(value, words)?;
        }
    }
    Some(())
}
