//! A position in SVG.

use maud::{Markup, html};
use outflank_game::{Color, Move};
use outflank_rules::{Board, Look};

use crate::SvgBoard;
use crate::backdrop::circle;
use crate::geometry::{Geometry, PITCH, Point, path};

pub const DISC_RADIUS: f64 = 0.41 * PITCH;
const LAST_MOVE: &str = "#f0492f";

/// The fill and the edge of a player's discs.
pub fn paint(color: Color) -> (&'static str, &'static str) {
    match color {
        Color::Black => ("#17191c", "#000"),
        Color::White => ("#f8f7f2", "#8d918c"),
    }
}

pub fn ring(at: Point, radius: f64, stroke: &str, width: f64) -> Markup {
    html! { circle cx=(at.x) cy=(at.y) r=(radius) fill="none" stroke=(stroke) stroke-width=(width) {} }
}

fn arrow(from: Point, to: Point, stroke: &str) -> Markup {
    const HEAD: f64 = 6.0;
    let neck = to.towards(from, HEAD);
    let (x, y) = (to.y - neck.y, neck.x - to.x);
    let head = path([neck.plus(x, y), to, neck.plus(-x, -y)]);
    html! { path d={(path([from, to])) (head)} fill="none" stroke=(stroke) stroke-width="2.5" {} }
}

/// The position as an SVG element, to put in a page or to save as a file. It shows the legal
/// moves as dots, the last move in red and marked pieces with a ring.
pub fn svg(board: &Board) -> Markup {
    let svg_board = SvgBoard::new(board);
    let content = html! {
        g opacity=".6" { (svg_hints(board, &svg_board.geometry)) }
        (svg_board.discs())
        (svg_last_move(board, &svg_board.geometry))
    };
    let title = format!("{}: {}", board.resolved_spec(), board.status());
    svg_board.picture(&title, &caption(board), content)
}

fn caption(board: &Board) -> Vec<String> {
    let (black, white) = (board.count(Color::Black), board.count(Color::White));
    let mut lines = vec![format!("{} · {black}–{white}", board.status())];
    let hands = board.in_hand(Color::Black).zip(board.in_hand(Color::White));
    lines.extend(hands.map(|(black, white)| format!("In hand: Black {black}, White {white}")));
    lines
}

/// Dots on the cells that the player can take, and arrows where panels can slide.
fn svg_hints(board: &Board, geometry: &Geometry) -> Markup {
    let (fill, _) = paint(board.side());
    let slides = if geometry.look == Look::Panels { board.legal() } else { Vec::new() };
    html! {
        @for cell in board.hints() { (circle(geometry.centre(cell), 6.0, fill)) }
        @for mv in slides {
            @if let Move::Shift { from, to } = mv {
                @let (from, to) = (geometry.panel_centre(from), geometry.panel_centre(to));
                (arrow(to.towards(from, 0.9 * PITCH), to.towards(from, 0.35 * PITCH), paint(Color::White).0))
            }
        }
    }
}

fn svg_last_move(board: &Board, geometry: &Geometry) -> Markup {
    match board.last_change() {
        Some(Move::Place(cell)) => circle(geometry.centre(cell), 4.5, LAST_MOVE),
        Some(Move::Shift { to, .. }) if geometry.look == Look::Panels => html! {
            @let corner = geometry.centre(to).plus(-PITCH / 2.0, -PITCH / 2.0);
            rect x=(corner.x) y=(corner.y) width=(2.0 * PITCH) height=(2.0 * PITCH) fill="none"
                stroke=(LAST_MOVE) stroke-width="2.5" {}
        },
        Some(Move::Shift { from, to }) => html! {
            @let (from, to) = (geometry.centre(from), geometry.centre(to));
            (ring(from, 9.0, LAST_MOVE, 2.0))
            (arrow(from.towards(to, 9.0), to.towards(from, DISC_RADIUS + 3.0), LAST_MOVE))
            (circle(to, 4.5, LAST_MOVE))
        },
        _ => html! {},
    }
}
