//! A position, laid out for the page to draw.

use maud::html;
use outflank_analysis::{Figures, opening, turns};
use outflank_game::{Color, Move};
use outflank_picture::SvgBoard;
use outflank_rules::{Content, Rules};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, PageGame};
use outflank_web::Response;

#[derive(Deserialize)]
pub struct Start {
    rules: Rules,
    seed: u32,
}

/// A new game, with its hole drawn if it has one.
pub fn start(Start { rules, seed }: &Start) -> Response {
    let board = rules.seeded_start((*seed).into());
    Response::json(&PageGame::new(board.into()))
}

#[derive(Deserialize)]
pub struct Place {
    game: PageGame,
    ply: usize,
}

/// The position after some of a game's plies, and the game's score sheet.
pub fn view(Place { game, ply }: &Place) -> Answer {
    let game = game.board()?;
    let board = game.rewound(*ply);
    let (rules, svg_board) = (board.rules(), SvgBoard::new(&board));
    let disc = |&cell| {
        let Content::Disc(color) = board.at(cell) else { return None };
        let (at, marked) = (svg_board.centre(cell), board.is_marked(cell));
        Some(
            json!({"cell": cell.to_string(), "at": at, "color": color.to_string(), "marked": marked}),
        )
    };
    let course = |mv: Move| {
        let (from, at) = svg_board.course(mv)?;
        let piece = match mv {
            Move::Shift { from, .. } if !rules.has_panels() => Some(from.to_string()),
            _ => None,
        };
        Some(json!({"move": mv.to_string(), "from": from, "at": at, "piece": piece}))
    };
    let mut legal = board.legal();
    legal.sort_unstable();
    let last = board.moves().iter().rev().find_map(|&mv| course(mv));
    Ok(Response::json(&json!({
        "board": svg_board.picture(&board.resolved_spec(), &[], html! {}).into_string(),
        "discs": rules.shape().cells.iter().filter_map(disc).collect::<Vec<_>>(),
        "targets": legal.iter().filter_map(|&mv| course(mv)).collect::<Vec<_>>(),
        "last": last,
        "side": board.side().to_string(),
        "status": board.status(),
        "over": board.margin().is_some(),
        "may_pass": legal.contains(&Move::Pass),
        "must_pass": board.must_pass(),
        "in_hand": {"black": board.in_hand(Color::Black), "white": board.in_hand(Color::White)},
        "figures": Figures::of(&board),
        "opening": opening(&board),
        "turns": turns(&game).map(|(turn, _)| turn).collect::<Vec<_>>(),
    })))
}
