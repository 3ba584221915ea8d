//! The bare board in SVG. Styles are attributes, so that a picture can sit in any page.

use maud::{Markup, html};
use outflank_game::Cell;
use outflank_rules::Look;

use crate::geometry::{Geometry, PITCH, Point, RIM_RADIUS, path, tenths};

const CLOTH: &str = "#2b8a57";
const CLOTH_LINE: &str = "#175c38";
const POINT: &str = "#8fd1ab";
const HOLE: &str = "#66726d";
const FRAME: &str = "#1c2b25";
const WOOD: &str = "#e2b872";
const WOOD_LINE: &str = "#70501f";
const PALE: &str = "#f0e4c3";
const BLUE: &str = "#6ea8dc";
const ZONE_LINE: &str = "#48627a";
/// Readable on white and on black.
pub const LABEL: &str = "#7b858d";
/// How far a board reaches beyond the centres of its outermost cells.
const BORDER: f64 = 0.5 * PITCH + 6.0;

pub fn circle(at: Point, radius: f64, fill: &str) -> Markup {
    html! { circle cx=(at.x) cy=(at.y) r=(tenths(radius)) fill=(fill) {} }
}

/// Text whose middle is at a point, given that the picture centres text across.
pub fn text(at: Point, words: &str) -> Markup {
    html! { text x=(at.x) y=(at.y) dy=".35em" { (words) } }
}

impl Geometry<'_> {
    /// A whole picture: the labels and `content`, with so many pixels `below` the last row.
    pub fn picture(&self, title: &str, below: f64, content: Markup) -> Markup {
        let [left, top, width, height] = self.view(below);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={(left) " " (top) " " (width) " " (height)}
                width=(width) height=(height) role="img" font-family="system-ui, sans-serif"
                font-size="14" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round" {
                title { (title) }
                g fill=(LABEL) { @for (at, label) in self.labels() { (text(at, &label)) } }
                @let ticks = self.ticks();
                @if !ticks.is_empty() { path d=(ticks) stroke=(LABEL) {} }
                (content)
            }
        }
    }

    /// The board, whose places are cells where they `exist` and holes elsewhere.
    pub fn backdrop(&self, exists: impl Fn(Cell) -> bool) -> Markup {
        let tiles = |special: bool| -> String {
            let cells = self
                .places
                .iter()
                .filter(|&&cell| exists(cell) && self.rules.is_special(cell) == special);
            cells.map(|&cell| self.outline(cell)).collect()
        };
        match self.look {
            Look::Cloth => html! {
                (self.frame())
                path d=(tiles(false)) fill=(CLOTH) stroke=(CLOTH_LINE) {}
                @for &cell in &self.places { @if !exists(cell) { (self.hole(cell)) } }
            },
            Look::Panels => html! {
                (self.slab(FRAME))
                path d=(tiles(false)) fill=(CLOTH) stroke=(CLOTH_LINE) {}
            },
            Look::Zoned => html! {
                (self.frame())
                path d=(tiles(false)) fill=(PALE) stroke=(ZONE_LINE) {}
                path d=(tiles(true)) fill=(BLUE) stroke=(ZONE_LINE) {}
            },
            Look::Round => html! {
                @let middle = self.least.midway(self.most);
                (circle(middle, RIM_RADIUS + BORDER + 2.0, FRAME))
                (circle(middle, RIM_RADIUS + BORDER - 3.0, CLOTH))
                path d=(self.lines(false)) fill="none" stroke=(CLOTH_LINE) stroke-width="1.2" {}
                circle cx=(middle.x) cy=(middle.y) r=(tenths(RIM_RADIUS)) fill="none" stroke=(CLOTH_LINE) stroke-width="4" {}
                @for &cell in &self.places { (circle(self.centre(cell), 3.0, POINT)) }
            },
            Look::Wood => html! {
                (self.slab(WOOD))
                path d=(self.lines(false)) fill="none" stroke=(WOOD_LINE) stroke-width="1.2" {}
                @let rim = self.lines(true);
                @if !rim.is_empty() { path d={(rim) "Z"} fill="none" stroke=(WOOD_LINE) stroke-width="5" {} }
            },
        }
    }

    fn frame(&self) -> Markup {
        let all: String = self.places.iter().map(|&cell| self.outline(cell)).collect();
        html! { path d=(all) stroke=(FRAME) stroke-width="10" {} }
    }

    /// Grey and crossed out, so that it is taken for neither player's disc.
    fn hole(&self, cell: Cell) -> Markup {
        let stroke =
            |x: f64| path([self.centre(cell).plus(x, -6.0), self.centre(cell).plus(-x, 6.0)]);
        html! {
            path d={(self.outline(cell)) (stroke(6.0)) (stroke(-6.0))} fill=(HOLE) stroke=(FRAME) stroke-width="2" {}
        }
    }

    fn slab(&self, fill: &str) -> Markup {
        let corner = self.least.plus(-BORDER, -BORDER);
        let size = self.most.plus(BORDER - corner.x, BORDER - corner.y);
        html! { rect x=(corner.x) y=(corner.y) width=(size.x) height=(size.y) rx="6" fill=(fill) {} }
    }

    /// The path of the game's straight or `closed` lines.
    fn lines(&self, closed: bool) -> String {
        let lines = self.rules.shape().lines.iter().filter(|line| line.closed == closed);
        lines.map(|line| path(line.cells.iter().map(|&cell| self.centre(cell)))).collect()
    }
}
