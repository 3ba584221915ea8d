//! Self-contained HTML pages with SVG charts, in light and dark. Users' text stays text.
//!
//! ```
//! # use maud::html;
//! # use outflank_chart::{Lines, Point, Series, page};
//! let points = vec![Point::new(0.0, 0.0), Point { x: 1.0, y: 250.0, error: 40.0 }];
//! let series = vec![Series { name: "<best>", points }];
//! let chart = Lines { x_label: "Generation", y_label: "Elo", series };
//! assert!(page("A run", html! { h2 { "Strength" } (chart) }).contains("&lt;best&gt;"));
//! ```

mod axis;
mod lines;
mod ranking;

pub use lines::{Lines, Point, Series};
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use ranking::{Ranked, Ranking};

/// The width of every chart in its own units, which are pixels on a wide screen.
const WIDTH: f64 = 760.0;

/// The style sheet of a [`page`], for a page that is made elsewhere and shows charts.
pub const STYLE: &str = include_str!("page.css");

/// A whole page, with `title` as its heading.
///
/// The body may use the classes `note` (a remark), `name` (a table cell of text) and `wide` (a box
/// that scrolls sideways), and the colours `--ink`, `--faint`, `--paper`, `--rule` and `--series-0`
/// to `--series-3`.
pub fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { main { h1 { (title) } (body) } }
        }
    };
    page.into_string()
}

/// A chart as an SVG file, which brings its own style and paper.
pub fn picture(chart: &Markup) -> String {
    let paper = html! {
        style { (PreEscaped(STYLE)) }
        rect width="100%" height="100%" style="fill: var(--paper)" {}
    };
    let opening = r#" xmlns="http://www.w3.org/2000/svg" font-family="system-ui, sans-serif">"#;
    chart.0.replacen('>', &format!("{opening}{}", paper.0), 1)
}

/// The frame of a chart, with a `description` for those who cannot see it.
fn canvas(height: f64, description: &str, content: Markup) -> Markup {
    html! {
        svg.chart viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(description) {
            (content)
        }
    }
}
