//! A number and a colour on each cell.

use maud::{Markup, html};
use outflank_game::Cell;
use outflank_rules::{Look, Rules};

use crate::backdrop::{circle, text};
use crate::geometry::{Geometry, PITCH};

// Orange and blue stay apart in the common kinds of colour blindness.
const LOWEST: [f64; 3] = [217.0, 95.0, 14.0];
const ZERO: [f64; 3] = [247.0, 245.0, 240.0];
const HIGHEST: [f64; 3] = [43.0, 131.0, 200.0];
const INK: &str = "#10161a";

/// The colour of a value from −1 to 1. The root tells small values apart beside a large corner's.
fn shade(value: f64) -> String {
    let end = if value < 0.0 { LOWEST } else { HIGHEST };
    let [red, green, blue] =
        [0, 1, 2].map(|n| (ZERO[n] + (end[n] - ZERO[n]) * value.abs().sqrt()) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A value with about as many decimals as leave the `largest` two or three digits.
fn figure(value: f64, largest: f64) -> String {
    let decimals = if largest < 2.0 { 2 } else { usize::from(largest < 50.0) };
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|c| matches!(c, '1'..='9'));
    if is_negative { format!("−{digits}") } else { digits }
}

/// The board as an SVG element, with each cell's `worth` on it: blue above zero, orange below.
pub fn heat_map(rules: &Rules, title: &str, worth: impl Fn(Cell) -> f64) -> Markup {
    let geometry = Geometry::new(rules);
    let values = rules.shape().cells.iter().map(|&cell| (cell, worth(cell)));
    let values: Vec<_> = values.filter(|(_, value)| value.is_finite()).collect();
    let largest = values.iter().map(|(_, value)| value.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let content = html! {
        (geometry.backdrop(|cell| rules.shape().contains(cell)))
        g font-size="12" fill=(INK) {
            @for (cell, value) in values {
                @let (at, fill) = (geometry.centre(cell), shade(value / largest));
                @if matches!(geometry.look, Look::Cloth | Look::Panels) {
                    path d=(geometry.outline(cell)) fill=(fill) stroke=(INK) stroke-width=".5" {}
                } @else {
                    g stroke=(INK) stroke-width=".8" { (circle(at, 0.44 * PITCH, &fill)) }
                }
                (text(at, &figure(value, largest)))
            }
        }
    };
    geometry.picture(title, 0.8 * PITCH, content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_fit_a_cell_and_zero_has_no_sign() {
        let shown = [(-0.126, 0.5), (-0.04, 9.0), (12.34, 20.0), (-99.6, 100.0)];
        assert_eq!(
            shown.map(|(value, largest)| figure(value, largest)),
            ["−0.13", "0.0", "12.3", "−100"]
        );
    }
}
