//! The order in which the rows of a heap leave. Each priority is turned into words that are ordered as it is.

use crate::jit::data::{Form, Output, PriorityQueue, Shape};

/// The tags are in the order in which values of different kinds are sorted.
const END: i64 = -1;
const UNIT: i64 = 0;
const BOOL: i64 = 1;
const NUMBER: i64 = 2;
const TEXT: i64 = 3;
const ARRAY: i64 = 4;

/// The shape of the priorities decides which of these a heap is.
#[derive(Clone)]
pub(super) enum Ranks {
    Numbers(PriorityQueue<i64, u32>),
    Pairs(PriorityQueue<i128, u32>),
    Others(PriorityQueue<Box<[i64]>, u32>),
}

macro_rules! in_any {
    ($ranks:expr, $queue:ident => $work:expr) => {
        match $ranks {
            Ranks::Numbers($queue) => $work,
            Ranks::Pairs($queue) => $work,
            Ranks::Others($queue) => $work,
        }
    };
}

fn is_number(shape: &Shape) -> bool {
    match &shape.form {
        Form::Union(cases) => cases.iter().all(is_number),
        form => matches!(form, Form::Int(_) | Form::Float),
    }
}

impl Ranks {
    pub(super) fn new(priority: &Shape) -> Self {
        match &priority.form {
            _ if is_number(priority) => Self::Numbers(PriorityQueue::default()),
            Form::List(parts) if parts.len() == 2 && parts.iter().all(is_number) => {
                Self::Pairs(PriorityQueue::default())
            }
            _ => Self::Others(PriorityQueue::default()),
        }
    }

    /// `None` if the evaluator would not take the priority, which is a value of the shape `of`.
    #[inline]
    pub(super) fn push(&mut self, priority: Output, of: &Shape, row: u32) -> Option<()> {
        let word = |number: Output, of: &Shape| match of.form {
            Form::Int(_) => Some(number.words[0]),
            _ => rank_of_number(number),
        };
        match self {
            Self::Numbers(queue) => queue.push(word(priority, of)?, row),
            Self::Pairs(queue) => {
                let mut parts = priority.fields().zip(of.parts()).map(|(it, of)| word(it, of));
                let (first, second) = (parts.next()??, parts.next()??);
                queue.push((i128::from(first) << 64) + i128::from((second ^ i64::MIN) as u64), row)
            }
            Self::Others(queue) => {
                let mut words = Vec::with_capacity(2 * of.words + 2);
                rank(priority, &mut words)?;
                // The priorities of one heap are all numbers, or all arrays.
                let is_alike = queue.peek().is_none_or(|(least, _)| least[0] == words[0]);
                (is_alike && matches!(words[0], NUMBER | ARRAY)).then_some(())?;
                queue.push(words.into(), row)
            }
        }
        Some(())
    }

    pub(super) fn peek(&self) -> Option<u32> {
        in_any!(self, queue => queue.peek().map(|entry| *entry.1))
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        in_any!(self, queue => queue.pop())
    }

    pub(super) fn rows(&self) -> Vec<u32> {
        in_any!(self, queue => queue.unordered().map(|entry| *entry.1).collect())
    }

    pub(super) fn rows_in_order(&self) -> Vec<u32> {
        in_any!(self, queue => queue.iter().map(|entry| *entry.1).collect())
    }
}

/// A word that is ordered as the number is. `None` for NaN, and for an integer that a float would round.
#[inline]
fn rank_of_number(value: Output) -> Option<i64> {
    let is_exact =
        !matches!(value.shape.form, Form::Int(_)) || value.words[0].unsigned_abs() <= 1 << 53;
    // Adding zero turns -0.0 into 0.0.
    let bits = (value.number().filter(|x| is_exact && !x.is_nan())? + 0.0).to_bits() as i64;
    Some(if bits < 0 { bits ^ i64::MAX } else { bits })
}

/// Adds words that are ordered as the value is. `None` if it has no order.
fn rank(value: Output, words: &mut Vec<i64>) -> Option<()> {
    match &value.shape.form {
        Form::Int(_) | Form::Float => words.extend([NUMBER, rank_of_number(value)?]),
        Form::Unit => words.push(UNIT),
        Form::Bool => words.extend([BOOL, value.words[0]]),
        Form::List(_) | Form::Array(..) => {
            words.push(ARRAY);
            value.each(|item| rank(item, words))?;
            words.push(END);
        }
        Form::Char => words.extend([TEXT, value.words[0], END]),
        Form::Text(_) => words.extend([TEXT].iter().chain(value.row()).chain(&[END])),
        Form::Constant(text) => {
            words.extend([TEXT].into_iter().chain(text.chars().map(|c| c as i64)).chain([END]))
        }
        _ => return None,
    }
    Some(())
}
