//! Named values with error bars, one to a row.

use maud::{Markup, Render, html};

use crate::axis::Axis;
use crate::{WIDTH, canvas};

const ROW: f64 = 22.0;
const TOP: f64 = 24.0;
const FOOT: f64 = 44.0;
const RIGHT: f64 = WIDTH - 24.0;
/// A generous width of one letter.
const LETTER: f64 = 7.2;
/// Longer names lose their middle, since those of engines differ at either end.
const MOST_LETTERS: usize = 41;

/// A chart of values on one scale.
pub struct Ranking<'a> {
    /// What the scale measures.
    pub label: &'a str,
    /// The rows from the top.
    pub rows: Vec<Ranked<'a>>,
}

/// One row.
pub struct Ranked<'a> {
    /// Whose value it is.
    pub name: &'a str,
    /// The value, which is finite.
    pub value: f64,
    /// How far its bar reaches to either side.
    pub error: f64,
}

impl Render for Ranking<'_> {
    fn render(&self) -> Markup {
        let longest = self.rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
        let left = (LETTER * longest.min(MOST_LETTERS) as f64).round() + 24.0;
        let bottom = TOP + ROW * self.rows.len() as f64;
        let reach = self.rows.iter().flat_map(|row| [row.value - row.error, row.value + row.error]);
        let x = Axis::new(reach, [left, RIGHT]);
        let content = html! {
            @for tick in x.ticks() {
                line class=(tick.class) x1=(tick.place) x2=(tick.place) y1=(TOP) y2=(bottom) {}
                @for y in [TOP - 10.0, bottom + 14.0] {
                    text x=(tick.place) y=(y) text-anchor="middle" { (tick.label) }
                }
            }
            text.label x=(left.midpoint(RIGHT)) y=(bottom + FOOT - 10.0) text-anchor="middle" {
                (self.label)
            }
            @for (number, row) in self.rows.iter().enumerate() {
                @let y = TOP + ROW * (number as f64 + 0.5);
                @let [low, high] = [-row.error, row.error].map(|side| x.place(row.value + side));
                g.series-0 {
                    title { (row.name) (format!(": {:+.1} ± {:.1}", row.value, row.error)) }
                    text.label x=(left - 12.0) y=(y) text-anchor="end" { (shortened(row.name)) }
                    line.line x1=(low) x2=(high) y1=(y) y2=(y) {}
                    circle.dot cx=(x.place(row.value)) cy=(y) r="4" {}
                }
            }
        };
        canvas(bottom + FOOT, self.label, content)
    }
}

fn shortened(name: &str) -> String {
    let mut letters: Vec<_> = name.chars().collect();
    if letters.len() > MOST_LETTERS {
        letters.splice(MOST_LETTERS / 2..letters.len() - MOST_LETTERS / 2, ['…']);
    }
    letters.into_iter().collect()
}
