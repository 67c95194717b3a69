//! The operations that compiled code performs by calling Rust. Each uses the same Rust function as
//! Rhai does, so the results agree.

use crate::jit::case_hash;
use crate::jit::rounding::rounded;

/// One of the `FUNCTIONS`. Each takes two words and never fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Maths(usize);

type Code = extern "C" fn(i64, i64) -> i64;

macro_rules! on_floats {
    ($name:literal, $arity:literal, $function:expr) => {{
        extern "C" fn code(x: i64, y: i64) -> i64 {
            let function: fn(f64, f64) -> f64 = $function;
            function(f64::from_bits(x as u64), f64::from_bits(y as u64)).to_bits() as i64
        }
        ($name, $arity, code)
    }};
    ($name:literal, $method:ident) => {
        on_floats!($name, 1, |x, _| x.$method())
    };
}

const FUNCTIONS: &[(&str, usize, Code)] = &[
    ("int **", 2, power),
    ("int ** fits", 2, power_fits),
    ("int <<", 2, shift_left),
    ("int >>", 2, shift_right),
    ("int hash", 1, hash_int),
    ("float hash", 1, hash_float),
    ("char hash", 1, hash_char),
    ("char upper", 1, upper_char),
    ("char lower", 1, lower_char),
    ("round to digits", 2, round_to),
    on_floats!("%", 2, |x, y| x % y),
    on_floats!("**", 2, f64::powf),
    on_floats!("atan", 2, f64::atan2),
    on_floats!("hypot", 2, f64::hypot),
    on_floats!("log", 2, f64::log),
    on_floats!("log", log10),
    on_floats!("ln", ln),
    on_floats!("exp", exp),
    on_floats!("sin", sin),
    on_floats!("cos", cos),
    on_floats!("tan", tan),
    on_floats!("sinh", sinh),
    on_floats!("cosh", cosh),
    on_floats!("tanh", tanh),
    on_floats!("asin", asin),
    on_floats!("acos", acos),
    on_floats!("atan", atan),
    on_floats!("asinh", asinh),
    on_floats!("acosh", acosh),
    on_floats!("atanh", atanh),
    on_floats!("to_radians", to_radians),
    on_floats!("to_degrees", to_degrees),
    on_floats!("floor", floor),
    on_floats!("ceiling", ceil),
    on_floats!("round", round),
    on_floats!("int", trunc),
    on_floats!("fraction", fract),
];

impl Maths {
    pub(crate) const POWER: Self = Self(0);
    pub(crate) const POWER_FITS: Self = Self(1);
    pub(crate) const SHIFT_LEFT: Self = Self(2);
    pub(crate) const SHIFT_RIGHT: Self = Self(3);
    pub(crate) const HASH_INT: Self = Self(4);
    pub(crate) const HASH_FLOAT: Self = Self(5);
    pub(crate) const HASH_CHAR: Self = Self(6);
    pub(crate) const UPPER_CHAR: Self = Self(7);
    pub(crate) const LOWER_CHAR: Self = Self(8);
    pub(crate) const ROUND_TO: Self = Self(9);

    /// The function of floats that scripts know by this name.
    pub(crate) fn named(name: &str, arity: usize) -> Option<Self> {
        FUNCTIONS.iter().position(|function| (function.0, function.1) == (name, arity)).map(Self)
    }

    pub(crate) fn code(self) -> Code {
        FUNCTIONS[self.0].2
    }
}

fn checked_power(x: i64, y: i64) -> Option<i64> {
    x.checked_pow(y.try_into().ok()?)
}

extern "C" fn power(x: i64, y: i64) -> i64 {
    checked_power(x, y).unwrap_or(0)
}

extern "C" fn power_fits(x: i64, y: i64) -> i64 {
    checked_power(x, y).is_some().into()
}

extern "C" fn shift_left(x: i64, y: i64) -> i64 {
    match y {
        ..0 => shift_right(x, y.saturating_neg()),
        0..64 => x << y,
        _ => 0,
    }
}

extern "C" fn shift_right(x: i64, y: i64) -> i64 {
    if y < 0 { shift_left(x, y.saturating_neg()) } else { x >> y.min(63) }
}

extern "C" fn hash_int(n: i64, _: i64) -> i64 {
    case_hash(&n.into()) as i64
}

extern "C" fn hash_float(x: i64, _: i64) -> i64 {
    case_hash(&f64::from_bits(x as u64).into()) as i64
}

pub(crate) fn char_of(word: i64) -> char {
    char::from_u32(word as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

extern "C" fn hash_char(c: i64, _: i64) -> i64 {
    case_hash(&char_of(c).into()) as i64
}

/// A character keeps its case if the other case takes several characters, as for `ß`.
fn recased(c: i64, mut other: impl ExactSizeIterator<Item = char>) -> i64 {
    if other.len() == 1 { other.next().map_or(c, |other| other as i64) } else { c }
}

extern "C" fn upper_char(c: i64, _: i64) -> i64 {
    recased(c, char_of(c).to_uppercase())
}

extern "C" fn lower_char(c: i64, _: i64) -> i64 {
    recased(c, char_of(c).to_lowercase())
}

extern "C" fn round_to(x: i64, digits: i64) -> i64 {
    rounded(f64::from_bits(x as u64), digits).to_bits() as i64
}
