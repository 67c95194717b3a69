//! The operations, with their meaning on constants and on intervals.

use super::interval::Interval;
use super::maths::Maths;

/// An operation on words. Whole numbers wrap around, a bool is 0 or 1, and a float is held as its
/// bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Copy,
    /// The second operand if the first is true, else the third.
    Select,
    Add,
    Sub,
    Mul,
    /// This and `Rem` may only follow a guard against division by zero and overflow.
    Div,
    Rem,
    And,
    Or,
    Xor,
    /// This and the next two take the amount modulo 64.
    Shl,
    Shr,
    UnsignedShr,
    CountOnes,
    TrailingZeros,
    LeadingZeros,
    Min,
    Max,
    Abs,
    Eq,
    Ne,
    Lt,
    Le,
    /// An unsigned `Lt`. It checks both bounds of an index at once, since a negative number is a
    /// very large unsigned one.
    Below,
    /// The nibble (group of four bits) of a word at an index.
    Nibble,
    /// The lowest index at which a word holds the given nibble, or 0 if it holds it nowhere.
    FindNibble,
    ToFloat,
    ToInt,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatAbs,
    FloatNeg,
    Sqrt,
    FloatEq,
    FloatLt,
    FloatLe,
    Call(Maths),
}

impl Op {
    /// The lowest bit of every nibble.
    pub(crate) const NIBBLES: i64 = 0x1111_1111_1111_1111;

    pub(in crate::jit) fn evaluate(self, [a, b, c]: [i64; 3]) -> Option<i64> {
        let (x, y) = (f64::from_bits(a as u64), f64::from_bits(b as u64));
        let bits = |x: f64| x.to_bits() as i64;
        Some(match self {
            Self::Copy => a,
            Self::Select if a != 0 => b,
            Self::Select => c,
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.checked_div(b)?,
            Self::Rem => a.checked_rem(b)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << (b & 63),
            Self::Shr => a >> (b & 63),
            Self::UnsignedShr => (a as u64 >> (b & 63)) as i64,
            Self::CountOnes => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
            Self::LeadingZeros => a.leading_zeros().into(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Abs => a.wrapping_abs(),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Below => ((a as u64) < b as u64).into(),
            Self::Nibble => a >> ((b & 15) * 4) & 15,
            Self::FindNibble => (0..16).find(|i| a >> (i * 4) & 15 == b).unwrap_or(0),
            Self::ToFloat => bits(a as f64),
            Self::ToInt => x as i64,
            Self::FloatAdd => bits(x + y),
            Self::FloatSub => bits(x - y),
            Self::FloatMul => bits(x * y),
            Self::FloatDiv => bits(x / y),
            Self::FloatAbs => bits(x.abs()),
            Self::FloatNeg => bits(-x),
            Self::Sqrt => bits(x.sqrt()),
            Self::FloatEq => (x == y).into(),
            Self::FloatLt => (x < y).into(),
            Self::FloatLe => (x <= y).into(),
            Self::Call(function) => function.code()(a, b),
        })
    }

    /// Whether it compares whole numbers.
    pub(super) fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Below)
    }

    /// Whether it takes longer than reading its result from a table.
    pub(super) fn is_slow(self) -> bool {
        use Op::*;
        matches!(self, Div | Rem | Nibble | FindNibble | ToFloat | Call(_))
    }

    /// For `Add`, `Sub` and `Mul`: the interval of the results that do not overflow, and whether
    /// overflow is impossible.
    pub(super) fn exact_interval(self, a: Interval, b: Interval) -> (Interval, bool) {
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
        let results = corners.map(|(a, b)| match self {
            Self::Add => i128::from(a) + i128::from(b),
            Self::Sub => i128::from(a) - i128::from(b),
            _ => i128::from(a) * i128::from(b),
        });
        let [low, high] =
            [Ord::min, Ord::max].map(|pick| results.into_iter().fold(results[0], pick));
        Interval::clipped(low, high)
    }

    pub(super) fn interval(self, [a, b, c]: [Interval; 3]) -> Interval {
        let truth = |always: bool, never: bool| Interval::new(always.into(), (!never).into());
        let equal = a.single().is_some() && a == b;
        let natural = a.low >= 0 && b.low >= 0;
        match self {
            Self::Copy => a,
            Self::Select => b.hull(c),
            Self::Add | Self::Sub | Self::Mul => match self.exact_interval(a, b) {
                (results, true) => results,
                _ => Interval::ANY,
            },
            Self::Div if b.low > 0 => {
                let (low, high) = (a.low / b.high, a.high / b.high);
                Interval::new(low.min(a.low / b.low), high.max(a.high / b.low))
            }
            Self::Rem if b.low > 0 => {
                Interval::new(a.low.clamp(1 - b.high, 0), a.high.clamp(0, b.high - 1))
            }
            Self::And if natural => Interval::new(0, a.high.min(b.high)),
            Self::And if b.low >= 0 => Interval::new(0, b.high),
            Self::Or | Self::Xor if natural => {
                Interval::new(0, i64::MAX >> ((a.high | b.high).leading_zeros() - 1))
            }
            Self::Shr if a.low >= 0 => Interval::new(0, a.high),
            Self::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Self::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Self::Abs if a.low > i64::MIN => Interval::new(0, a.low.abs().max(a.high.abs())),
            Self::Eq => truth(equal, a.overlap(b).is_none()),
            Self::Ne => truth(a.overlap(b).is_none(), equal),
            Self::Lt => truth(a.high < b.low, a.low >= b.high),
            Self::Le => truth(a.high <= b.low, a.low > b.high),
            Self::Below if natural => truth(a.high < b.low, a.low >= b.high),
            Self::Below | Self::FloatEq | Self::FloatLt | Self::FloatLe => Interval::BOOL,
            Self::CountOnes | Self::TrailingZeros | Self::LeadingZeros => Interval::new(0, 64),
            Self::Nibble | Self::FindNibble => Interval::new(0, 15),
            _ => Interval::ANY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The compiler leaves out checks because of these intervals, so a wrong one would be unsafe.
    #[test]
    fn every_result_lies_in_the_interval_claimed_for_it() {
        use Op::*;
        let points =
            [i64::MIN, i64::MIN + 1, -65, -7, -2, -1, 0, 1, 2, 5, 16, 64, 1 << 32, i64::MAX];
        let mut cases = Vec::new();
        for (i, &low) in points.iter().enumerate() {
            for (j, &high) in points.iter().enumerate().skip(i) {
                cases.extend(points[i..=j].iter().map(|&n| (n, Interval::new(low, high))));
            }
        }
        for op in [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shr, Min, Max, Abs, Eq, Ne, Lt, Le, Below]
        {
            for (&(a, in_a), &(b, in_b)) in
                cases.iter().flat_map(|a| cases.iter().map(move |b| (a, b)))
            {
                let claimed = op.interval([in_a, in_b, Interval::ANY]);
                let inside = op.evaluate([a, b, 0]).is_none_or(|result| claimed.has(result));
                assert!(inside, "{op:?} of {a} in {in_a:?} and {b} in {in_b:?}");
            }
        }
    }
}
