//! A position, laid out for the page to draw.

use maud::html;
use outflank_analysis::{Figures, opening, recorded, turns};
use outflank_game::{Cell, Color, Move};
use outflank_picture::SvgBoard;
use outflank_rules::{Board, Content, HowToPlay, Look, Rules};
use outflank_web::{Refusal, Response};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, PageGame};

#[derive(Deserialize)]
pub struct StartRequest {
    rules: Rules,
    seed: u32,
}

/// A new game, with its hole drawn if it has one.
pub fn start(StartRequest { rules, seed }: &StartRequest) -> Response {
    let board = rules.seeded_start((*seed).into());
    Response::json(&PageGame::new(board.into()))
}

#[derive(Deserialize)]
pub struct PositionRequest {
    game: PageGame,
    ply: usize,
}

/// The position after some of a game's plies, and the game's score sheet.
pub fn view(PositionRequest { game, ply }: &PositionRequest) -> Answer {
    let record = game.record()?;
    let (game, board) = (&record.board, record.board.rewound(*ply));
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
    let place = |cell: &Cell| json!({"cell": cell.to_string(), "at": svg_board.centre(*cell)});
    let row = board.long_row().unwrap_or_default();
    let overline = (row.len() > 5)
        .then(|| format!("{} in a row do not win: it takes exactly five.", row.len()));
    let HowToPlay { goal, moves } = rules.how_to_play();
    let mut legal = board.legal();
    legal.sort_unstable();
    let last = board.moves().iter().rev().find_map(|&mv| course(mv));
    Ok(Response::json(&json!({
        "board": svg_board.picture(&board.resolved_spec(), &[], html! {}).into_string(),
        "discs": rules.shape().cells.iter().filter_map(disc).collect::<Vec<_>>(),
        "targets": legal.iter().filter_map(|&mv| course(mv)).collect::<Vec<_>>(),
        "cells": Vec::from_iter(rules.places().iter().map(place)),
        "row": Vec::from_iter(row.iter().map(|&cell| svg_board.centre(cell))),
        "last": last,
        "reason": board.ending().or(overline),
        "recorded": recorded(&record).filter(|_| *ply >= game.moves().len()),
        "help": [["Goal", goal], ["Moves", moves], ["Marks", marks(&board)]],
        "side": board.side().to_string(),
        "status": board.status(),
        "over": board.margin().is_some(),
        "may_pass": legal.contains(&Move::Pass),
        "must_pass": board.must_pass(),
        "in_hand": {"black": board.in_hand(Color::Black), "white": board.in_hand(Color::White)},
        "figures": Figures::of(&board),
        "opening": opening(&board),
        "turns": turns(game).map(|(turn, _)| turn).collect::<Vec<_>>(),
    })))
}

/// What the page draws on the board of this game.
fn marks(board: &Board) -> String {
    let pieces = "A dashed ring is a piece that can move: press it, and then one of the dots.";
    let own = match board.rules().look() {
        Look::Cloth | Look::Round => "Dots are your moves.".into(),
        Look::Panels => "Dots are your moves, and an arrow slides a panel.".into(),
        Look::Wood => pieces.into(),
        Look::Zoned => format!("{pieces} A gold ring is a marked piece."),
    };
    own + " Red is the last move, and yellow the best when scores are shown."
}

#[derive(Deserialize)]
pub struct RefusalRequest {
    game: PageGame,
    #[serde(rename = "move")]
    mv: String,
}

/// Why a move cannot follow a game.
pub fn refusal(RefusalRequest { game, mv }: &RefusalRequest) -> Answer {
    let mv = mv.parse().map_err(Refusal::bad)?;
    Ok(Response::json(&game.board()?.refusal(mv)))
}
