//! A scale with round ticks.

/// About how many steps an axis has.
const STEPS: f64 = 6.0;

/// Maps values to places on a chart. It begins and ends on a tick.
pub(crate) struct Axis {
    step: f64,
    /// The first and the last tick, in steps from 0.
    ends: [i64; 2],
    places: [f64; 2],
    /// Whether steps are in the exponent of ten.
    logarithmic: bool,
}

/// A round value on an axis.
pub(crate) struct Tick {
    pub(crate) place: f64,
    pub(crate) label: String,
    /// The class of its grid line.
    pub(crate) class: &'static str,
}

impl Axis {
    /// An axis over the finite `values`, drawn between two `places`. Whole values get whole ticks.
    pub(crate) fn new(values: impl IntoIterator<Item = f64>, places: [f64; 2]) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = values.iter().copied().reduce(f64::max).unwrap_or(0.0);
        // Values that differ only by rounding count as one, which gets a step of its own size.
        let size = low.abs().max(high.abs());
        let span = if high - low > 1e-9 * size.max(1.0) { high - low } else { size.max(1.0) };
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let step = round_above(if whole { (span / STEPS).max(1.0) } else { span / STEPS });
        let first = (low / step).floor() as i64;
        let ends = [first, ((high / step).ceil() as i64).max(first + 1)];
        Self { step, ends, places, logarithmic: false }
    }

    /// An axis over the positive `values`, with ticks at powers of ten.
    pub(crate) fn logarithmic(values: impl IntoIterator<Item = f64>, places: [f64; 2]) -> Self {
        let exponents = values.into_iter().map(f64::log10);
        let whole = exponents.flat_map(|exponent| [exponent.floor(), exponent.ceil()]);
        Self { logarithmic: true, ..Self::new(whole, places) }
    }

    /// Where `value` lies, to a tenth of a pixel.
    pub(crate) fn place(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.log10() } else { value };
        let ([first, last], [from, to]) = (self.ends.map(|end| end as f64), self.places);
        let place = from + (to - from) * (value / self.step - first) / (last - first);
        (place * 10.0).round() / 10.0
    }

    pub(crate) fn ticks(&self) -> impl Iterator<Item = Tick> {
        (self.ends[0]..=self.ends[1]).map(|steps| {
            let value = steps as f64 * self.step;
            let class = if steps == 0 { "zero" } else { "grid" };
            let power = 10_f64.powf(value);
            let (value, step) = if self.logarithmic { (power, power) } else { (value, self.step) };
            Tick { place: self.place(value), label: label(value, step), class }
        })
    }
}

/// A `value` with as many digits as tell it from one a `step` away.
fn label(value: f64, step: f64) -> String {
    let (unit, suffix) = match step {
        _ if value == 0.0 => return "0".to_owned(),
        1e5.. => (1e6, "M"),
        1e3.. => (1e3, "k"),
        _ => (1.0, ""),
    };
    // The nudge keeps a step of 0.1 from counting as a little less.
    let decimals = (-(1.001 * step / unit).log10().floor()).max(0.0) as usize;
    format!("{:.decimals$}{suffix}", value / unit)
}

/// The least 1, 2 or 5 times a power of ten that is at least `value`.
fn round_above(value: f64) -> f64 {
    let power = 10_f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= value).unwrap_or(10.0) * power
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> String {
        let axis = Axis::new(values.iter().copied(), [0.0, 100.0]);
        axis.ticks().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(labels(&[-30.0, 910.5]), "-200 0 200 400 600 800 1000");
        assert_eq!(labels(&[0.12, 0.61]), "0.1 0.2 0.3 0.4 0.5 0.6 0.7");
        assert_eq!(labels(&[0.0, 2.0]), "0 1 2");
        assert_eq!(labels(&[0.0, 11_000.0]), "0 2k 4k 6k 8k 10k 12k");
        assert_eq!(labels(&[2.9e6, 4.4e6]), "2.5M 3.0M 3.5M 4.0M 4.5M");
    }

    #[test]
    fn a_logarithmic_axis_has_a_tick_for_each_power_of_ten() {
        let axis = Axis::logarithmic([0.3, 4000.0], [0.0, 100.0]);
        let labels: Vec<_> = axis.ticks().map(|tick| tick.label).collect();
        assert_eq!(labels, ["0.1", "1", "10", "100", "1k", "10k"]);
        assert_eq!(axis.place(10.0), 40.0);
    }

    #[test]
    fn one_value_or_none_still_makes_an_axis() {
        assert_eq!(labels(&[]), "0 1");
        assert_eq!(labels(&[7.3]), "6 8");
        assert_eq!(Axis::new([5.0], [10.0, 90.0]).place(5.0), 10.0);
    }
}
