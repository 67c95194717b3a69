//! Functions on all 64 bits of an int, for bitboards and hashes.

use crate::script::interface::{Registry, functions};
use crate::script::runtime::{Fallible, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// How many of an int's 64 bits are 1.
    /// ```
    /// assert_eq([count_ones(0b1011), count_ones(-1)], [3, 64]);
    /// ```
    fn count_ones(n: i64) -> u32 {
        n.count_ones()
    }

    /// The index of the lowest bit that is 1; 64 if there is none.
    /// ```
    /// assert_eq([trailing_zeros(0b1000), trailing_zeros(0)], [3, 64]);
    /// ```
    fn trailing_zeros(n: i64) -> u32 {
        n.trailing_zeros()
    }

    /// How many bits stand above the highest that is 1; 64 if there is none.
    /// ```
    /// assert_eq([leading_zeros(1), leading_zeros(-1)], [63, 0]);
    /// ```
    fn leading_zeros(n: i64) -> u32 {
        n.leading_zeros()
    }

    /// `n >> by`, with zeros coming in at the top, where `>>` repeats the sign.
    /// ```
    /// assert_eq([unsigned_shr(-1, 60), unsigned_shr(-1, 64)], [15, 0]);
    /// ```
    fn unsigned_shr(n: i64, by: i64) -> Fallible<i64> {
        if by < 0 {
            return fail(format!(
                "unsigned_shr cannot shift by {by}\nto shift the other way, write `n << by`"
            ));
        }
        Ok((n as u64).unbounded_shr(by.min(64) as u32) as i64)
    }

    /// `a + b` modulo 2^64, which never overflows.
    /// ```
    /// assert_eq(wrapping_add(0x7fffffffffffffff, 1), 1 << 63);
    /// ```
    fn wrapping_add(a: i64, b: i64) -> i64 {
        a.wrapping_add(b)
    }

    /// `a - b` modulo 2^64.
    /// ```
    /// assert_eq(0b1100 & wrapping_sub(0, 0b1100), 0b100);
    /// ```
    fn wrapping_sub(a: i64, b: i64) -> i64 {
        a.wrapping_sub(b)
    }

    /// `a * b` modulo 2^64.
    /// ```
    /// assert_eq(wrapping_mul(1 << 62, 6), 1 << 63);
    /// ```
    fn wrapping_mul(a: i64, b: i64) -> i64 {
        a.wrapping_mul(b)
    }
);
