//! The range of an axis, and where its ticks go.

use crate::report::table::rounded;

pub(super) struct Axis {
    /// The ends of the axis. On a log scale these are their logarithms.
    low: f64,
    high: f64,
    is_log: bool,
    pub(super) ticks: Vec<(f64, String)>,
}

/// On a shorter axis, the step between ticks could round to 0.
const LEAST_SPAN: f64 = 1e-305;

/// Thousands are set apart, and numbers keep as many digits as tell them from the next tick.
fn label(x: f64) -> String {
    let tidy: f64 = format!("{x:.11e}").parse().unwrap_or(x);
    if tidy != 0.0 && !(1e-4..1e10).contains(&tidy.abs()) {
        return format!("{tidy:e}");
    }
    if tidy.abs() < 1e3 || tidy.fract() != 0.0 {
        return (tidy + 0.0).to_string();
    }
    let digits = rounded(tidy.abs());
    let groups: Vec<&str> = digits.as_bytes().rchunks(3).rev().flat_map(str::from_utf8).collect();
    format!("{}{}", if tidy < 0.0 { "-" } else { "" }, groups.join(","))
}

impl Axis {
    /// An axis with round ends that covers `low` to `high`. If all values `are_whole`, so are the
    /// ticks.
    pub(super) fn linear(mut low: f64, mut high: f64, are_whole: bool) -> Self {
        if high - low <= low.abs() * 1e-9 {
            let room = (low.abs() / 10.0).max(f64::from(are_whole || low == 0.0));
            (low, high) = (if low == 0.0 { 0.0 } else { low - room }, high + room);
        }
        (low, high) = (low.max(f64::MIN), high.max(low + LEAST_SPAN).min(f64::MAX));
        let rough = high / 7.0 - low / 7.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|n| n * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power).max(f64::from(are_whole));
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let ticks = (0..=(last - first).min(20.0) as u32).map(|i| (first + f64::from(i)) * step);
        let ticks = ticks.filter(|tick| tick.is_finite()).map(|tick| (tick, label(tick))).collect();
        Self {
            low: (first * step).max(f64::MIN),
            high: (last * step).min(f64::MAX),
            is_log: false,
            ticks,
        }
    }

    /// From a power of ten below `low` to one at or above `high`.
    pub(super) fn log(low: f64, high: f64) -> Self {
        let (low, high) = (low.log10().ceil() - 1.0, high.log10().ceil());
        let every = ((high - low) / 8.0).ceil() as usize;
        let between: &[f64] = if high - low <= 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (low as i32..=high as i32).step_by(every).map(|power| 10_f64.powi(power));
        let ticks = powers.flat_map(|power| between.iter().map(move |n| n * power));
        let ticks = ticks
            .filter(|&tick| tick > 0.0 && tick.log10() <= high + 1e-9)
            .map(|tick| (tick, label(tick)));
        Self { low, high, is_log: true, ticks: ticks.collect() }
    }

    /// The names stand at 0, 1, 2 and so on.
    pub(super) fn of_names(names: &[String]) -> Self {
        let ticks = names.iter().zip(0..).map(|(name, at)| (f64::from(at), name.clone())).collect();
        Self { low: -0.5, high: names.len() as f64 - 0.5, is_log: false, ticks }
    }

    /// How far along the axis a value is, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = if self.is_log { value.log10() } else { value };
        ((value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_hold_the_data() {
        assert_eq!(labels(Axis::linear(0.0, 0.63, false)), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7");
        assert_eq!(
            labels(Axis::linear(-1200.0, 2500.0, true)),
            "-2,000 -1,000 0 1,000 2,000 3,000"
        );
        assert_eq!(labels(Axis::linear(1.0, 3.0, true)), "1 2 3");
        assert_eq!(labels(Axis::linear(5.0, 5.0, true)), "4 5 6");
        assert_eq!(labels(Axis::log(19.0, 463_234.0)), "10 100 1,000 10,000 100,000 1,000,000");
        assert_eq!(labels(Axis::log(10.0, 10.0)), "1 2 5 10");
    }
}
