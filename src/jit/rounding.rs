//! `round(x, digits)`, which the evaluator and compiled code share.

pub(crate) fn rounded(x: f64, digits: i64) -> f64 {
    let scale = 10_f64.powi(digits.unsigned_abs().min(308) as i32);
    // From 2^52 on a float has no fraction to round away.
    let rounded = match digits {
        ..0 => (x / scale).round() * scale,
        _ if (x * scale).abs() < 2_f64.powi(52) => (x * scale).round() / scale,
        _ => x,
    };
    // Adding zero turns -0.0 into 0.0.
    rounded + 0.0
}
