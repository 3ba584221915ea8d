//! A board to draw on, for the pictures that other crates make.

use maud::{Markup, html};
use outflank_game::{Cell, Color, Move};
use outflank_rules::{Board, Content};

use crate::backdrop::{LABEL, text};
use crate::geometry::{Geometry, PITCH, Point, tenths};
use crate::svg::{DISC_RADIUS, paint, ring};

const MARK: &str = "#d9a520";
/// From the centres of the last row to the first line of the caption, and between lines.
const CAPTION_DISTANCE: f64 = 1.15 * PITCH;
const CAPTION_LINE: f64 = 20.0;

/// A position's board in SVG, on which neighbouring cells are 44 pixels apart.
pub struct SvgBoard<'a> {
    board: &'a Board,
    pub(super) geometry: Geometry<'a>,
}

impl<'a> SvgBoard<'a> {
    /// The board as it is in this position, holes and gaps included.
    pub fn new(board: &'a Board) -> Self {
        Self { board, geometry: Geometry::new(board.rules()) }
    }

    /// The middle of a cell.
    pub fn centre(&self, cell: Cell) -> Point {
        self.geometry.centre(cell)
    }

    /// Where a move begins, if anywhere, and where to point at it. For a slide that is the side
    /// of the gap by which the panel enters.
    pub fn course(&self, mv: Move) -> Option<(Option<Point>, Point)> {
        match mv {
            Move::Place(cell) => Some((None, self.centre(cell))),
            Move::Shift { from, to } if self.board.rules().has_panels() => {
                let [from, to] = [from, to].map(|cell| self.geometry.panel_centre(cell));
                Some((Some(from), to.towards(from, 0.62 * PITCH)))
            }
            Move::Shift { from, to } => Some((Some(self.centre(from)), self.centre(to))),
            Move::Pass => None,
        }
    }

    /// A disc on a cell.
    pub fn disc(&self, cell: Cell, color: Color) -> Markup {
        let (at, (fill, edge), radius) = (self.centre(cell), paint(color), tenths(DISC_RADIUS));
        html! {
            circle cx=(at.x) cy=(tenths(at.y + 2.0)) r=(radius) opacity=".3" {}
            circle cx=(at.x) cy=(at.y) r=(radius) fill=(fill) stroke=(edge) stroke-width=".8" {}
        }
    }

    /// The position's discs, with a ring on those that are marked.
    pub fn discs(&self) -> Markup {
        html! {
            @for &cell in &self.geometry.places {
                @if let Content::Disc(color) = self.board.at(cell) {
                    (self.disc(cell, color))
                    @if self.board.is_marked(cell) { (ring(self.centre(cell), 10.0, MARK, 3.0)) }
                }
            }
        }
    }

    /// The whole SVG element: the bare board, `content` on it, and the lines of a `caption` below.
    pub fn picture(&self, title: &str, caption: &[String], content: Markup) -> Markup {
        let Geometry { least, most, .. } = self.geometry;
        let first_line = most.plus((least.x - most.x) / 2.0, CAPTION_DISTANCE);
        let content = html! {
            (self.geometry.backdrop(|cell| self.board.at(cell) != Content::Hole))
            (content)
            g fill=(LABEL) {
                @for (line, words) in (0..).zip(caption) {
                    (text(first_line.plus(0.0, f64::from(line) * CAPTION_LINE), words))
                }
            }
        };
        let below = CAPTION_DISTANCE + (caption.len() as f64 - 0.3) * CAPTION_LINE;
        self.geometry.picture(title, below.max(0.8 * PITCH), content)
    }
}
