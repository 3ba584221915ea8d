//! Lines with error bands.

use maud::{Markup, Render, html};

use crate::axis::Axis;
use crate::{WIDTH, canvas};

const HEIGHT: f64 = 300.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 44.0;
const LEGEND_ROW: f64 = 18.0;
/// The style sheet has this many colours.
const COLORS: usize = 4;
/// More dots than this would blur into the line.
const MOST_DOTS: usize = 80;

/// A chart of one or more lines over the same axes.
pub struct Lines<'a> {
    /// What runs from left to right.
    pub x_label: &'a str,
    /// What runs upwards.
    pub y_label: &'a str,
    /// The lines. More than one get a legend.
    pub series: Vec<Series<'a>>,
}

/// One line.
pub struct Series<'a> {
    /// Its name in the legend and in tooltips.
    pub name: &'a str,
    /// Its points from left to right. Those that are not finite are left out.
    pub points: Vec<Point>,
}

/// A measurement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Its place from left to right.
    pub x: f64,
    /// Its value.
    pub y: f64,
    /// How far the band reaches above and below it.
    pub error: f64,
}

impl Point {
    /// A point with no error.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, error: 0.0 }
    }
}

impl Series<'_> {
    fn drawn(&self) -> impl DoubleEndedIterator<Item = &Point> {
        self.points.iter().filter(|point| (point.x + point.y + point.error).is_finite())
    }

    fn draw(&self, x: &Axis, y: &Axis) -> Markup {
        let corner = |point: &Point, side: f64| {
            format!("{},{} ", x.place(point.x), y.place(point.y + side * point.error))
        };
        let edge = |side: f64| self.drawn().map(move |point| corner(point, side));
        html! {
            @if self.drawn().any(|point| point.error != 0.0) {
                polygon.band points=(edge(1.0).chain(edge(-1.0).rev()).collect::<String>()) {}
            }
            polyline.line points=(edge(0.0).collect::<String>()) {}
            @for point in self.drawn().filter(|_| self.points.len() <= MOST_DOTS) {
                circle.dot cx=(x.place(point.x)) cy=(y.place(point.y)) r="2.5" {
                    title { (self.name) " at " (point.x) ": " (format!("{:.2}", point.y)) }
                }
            }
        }
    }
}

impl Render for Lines<'_> {
    fn render(&self) -> Markup {
        self.draw(&Axis::new(self.points().map(|point| point.x), [LEFT, RIGHT]))
    }
}

impl Lines<'_> {
    /// The chart with equal room for each factor of ten from left to right. Every `x` is positive.
    pub fn logarithmic(&self) -> Markup {
        self.draw(&Axis::logarithmic(self.points().map(|point| point.x), [LEFT, RIGHT]))
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(Series::drawn)
    }

    fn draw(&self, x: &Axis) -> Markup {
        let reach = self.points().flat_map(|point| [point.y - point.error, point.y + point.error]);
        let y = Axis::new(reach, [BOTTOM, TOP]);
        let colored =
            || (0..COLORS).cycle().map(|color| format!("series-{color}")).zip(&self.series);
        let legend = if self.series.len() > 1 { self.series.len() as u32 } else { 0 };
        let content = html! {
            @for tick in y.ticks() {
                line class=(tick.class) x1=(LEFT) x2=(RIGHT) y1=(tick.place) y2=(tick.place) {}
                text x=(LEFT - 8.0) y=(tick.place) text-anchor="end" { (tick.label) }
            }
            @for tick in x.ticks() {
                text x=(tick.place) y=(BOTTOM + 14.0) text-anchor="middle" { (tick.label) }
            }
            text.label x=(LEFT.midpoint(RIGHT)) y=(HEIGHT - 10.0) text-anchor="middle" {
                (self.x_label)
            }
            text.label transform="rotate(-90)" x=(-TOP.midpoint(BOTTOM)) y="10" text-anchor="middle" {
                (self.y_label)
            }
            @for (color, series) in colored() { g class=(color) { (series.draw(x, &y)) } }
            @for (row, (color, series)) in (0..legend).zip(colored()) {
                text class={ "key " (color) } x=(LEFT) y=(HEIGHT + LEGEND_ROW * (f64::from(row) + 0.5)) {
                    "● " (series.name)
                }
            }
        };
        let description = format!("{} by {}", self.y_label, self.x_label);
        canvas(HEIGHT + LEGEND_ROW * f64::from(legend), &description, content)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_surrounds_the_finite_points() {
        let last = Point { x: 4.0, y: 3.0, error: 1.0 };
        let points = vec![Point::new(0.0, 0.0), Point::new(1.0, f64::NAN), last];
        let chart =
            Lines { x_label: "x", y_label: "y", series: vec![Series { name: "a", points }] };
        let svg = chart.render().into_string();
        assert!(svg.contains(r#"points="64,256 740,73 ""#), "{svg}");
        assert!(svg.contains(r#"points="64,256 740,12 740,134 64,256 ""#), "{svg}");
    }
}
