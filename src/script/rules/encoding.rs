//! The two forms in which a count of IDA*'s subtrees keeps states, and hands them to compiled code.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;

use crate::jit::{
    Argument, Context, Item, Lent, Memory, Output, Packer, Runner, Unpacker, are_same, identity,
};
use crate::script::interface::Key;

/// What one compiled function is called with.
#[derive(Default)]
pub(super) struct Frame {
    state: Argument,
    goal: Argument,
    memory: Memory,
}

impl Frame {
    /// For a heuristic; `None` if its code is for another shape of goal.
    pub(super) fn with_goal(code: Option<&Arc<Runner>>, goal: &Key) -> Option<Self> {
        let mut frame = Self::default();
        let shape = code.and_then(|code| code.parameters().get(1));
        shape.is_none_or(|shape| frame.goal.load(goal.packed(), shape)).then_some(frame)
    }
}

/// A state as a row of words. A function gives `None` for a value that has no such row.
pub(super) trait Encoding {
    type Word: Copy;

    fn of_packed(packed: &[u8]) -> Option<Vec<Self::Word>>;

    fn of_output<'a>(output: Output<'a>, packer: &'a mut Packer) -> Option<&'a [Self::Word]>;

    /// The state's packed bytes, if they are at hand.
    fn as_packed(state: &[Self::Word]) -> Option<&[u8]>;

    fn are_equal(a: &[Self::Word], b: &[Self::Word]) -> bool;

    fn hash(state: &[Self::Word]) -> u64;

    /// `None` after a fault, or if the code is for another shape of state.
    fn call<'a>(
        frame: &'a mut Frame,
        code: &'a Runner,
        state: &'a [Self::Word],
        context: Context,
    ) -> Option<Output<'a>>;
}

/// Any state, as the bytes of its key.
pub(super) struct Packed;

impl Encoding for Packed {
    type Word = u8;

    fn of_packed(packed: &[u8]) -> Option<Vec<u8>> {
        Some(packed.to_vec())
    }

    #[inline(always)]
    fn of_output<'a>(output: Output<'a>, packer: &'a mut Packer) -> Option<&'a [u8]> {
        output.packed(packer).filter(|_| !output.is_unit())
    }

    #[inline(always)]
    fn as_packed(state: &[u8]) -> Option<&[u8]> {
        Some(state)
    }

    #[inline(always)]
    fn are_equal(a: &[u8], b: &[u8]) -> bool {
        identity(a) == identity(b)
    }

    #[inline(always)]
    fn hash(state: &[u8]) -> u64 {
        FixedState::default().hash_one(identity(state))
    }

    #[inline(always)]
    fn call<'a>(
        frame: &'a mut Frame,
        code: &'a Runner,
        state: &'a [u8],
        context: Context,
    ) -> Option<Output<'a>> {
        frame.state.load(state, &code.parameters()[0]).then_some(())?;
        code.run(&[&frame.state, &frame.goal], &mut frame.memory, context).ok()
    }
}

/// An array of integers as compiled code reads and writes it, so that nothing is packed or unpacked.
pub(super) struct Integers;

/// A factor for each place in a state. Longer states use them again.
const FACTORS: [u32; 32] = {
    let (mut factors, mut place, mut last) = ([0; 32], 0, 1_u64);
    while place < factors.len() {
        last = last.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        factors[place] = (last >> 32) as u32 | 1;
        place += 1;
    }
    factors
};

impl Encoding for Integers {
    type Word = i64;

    fn of_packed(packed: &[u8]) -> Option<Vec<i64>> {
        let Item::Numbers(numbers) = Unpacker::new(packed).item() else { return None };
        Some(numbers.iter().collect())
    }

    #[inline(always)]
    fn of_output<'a>(output: Output<'a>, _: &'a mut Packer) -> Option<&'a [i64]> {
        output.integers()
    }

    #[inline(always)]
    fn as_packed(_: &[i64]) -> Option<&[u8]> {
        None
    }

    #[inline(always)]
    fn are_equal(a: &[i64], b: &[i64]) -> bool {
        are_same(a, b)
    }

    /// A sum of products, which a processor works out several at a time.
    #[inline(always)]
    fn hash(state: &[i64]) -> u64 {
        let mut sum: u64 = 0;
        for part in state.chunks(FACTORS.len()) {
            sum = sum.rotate_left(7);
            for (&n, &factor) in part.iter().zip(&FACTORS) {
                sum = sum.wrapping_add(u64::from(n as u32) * u64::from(factor));
            }
        }
        sum ^ sum >> 24
    }

    #[inline(always)]
    fn call<'a>(
        frame: &'a mut Frame,
        code: &'a Runner,
        state: &'a [i64],
        context: Context,
    ) -> Option<Output<'a>> {
        code.run_lent(
            [Lent::Integers(state), Lent::Unpacked(&frame.goal)],
            &mut frame.memory,
            context,
        )
    }
}
