//! A game as the page holds it.

use outflank_game::Move;
use outflank_records::{Details, Record};
use outflank_rules::{Board, Rules};
use serde::{Deserialize, Serialize};

use crate::http::Refusal;

/// No game lasts longer: ming-mang on 16×16 is counted after so many plies.
const MOST_PLIES: usize = 4096;

#[derive(Deserialize, Serialize)]
pub struct Game {
    rules: Rules,
    /// What a transcript has before its moves: nothing, a hole or a diagram.
    start: String,
    moves: Vec<String>,
    #[serde(with = "DetailsInJson")]
    details: Details,
    imposed: usize,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Details")]
struct DetailsInJson {
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    site: Option<String>,
    date: Option<String>,
}

impl Game {
    pub fn new(Record { board, details, imposed, .. }: Record) -> Self {
        let moves = board.moves().iter().map(Move::to_string).collect();
        Self {
            rules: board.rules().clone(),
            start: board.rewound(0).transcript(),
            moves,
            details,
            imposed,
        }
    }

    pub fn board(&self) -> Result<Board, Refusal> {
        let mut board = self.rules.parse_transcript(&self.start).map_err(Refusal::bad)?;
        if board.moves().len() + self.moves.len() > MOST_PLIES {
            return Err(Refusal::bad(format!("a game may have up to {MOST_PLIES} plies")));
        }
        for mv in &self.moves {
            board.play(mv.parse().map_err(Refusal::bad)?).map_err(Refusal::bad)?;
        }
        Ok(board)
    }

    pub fn record(&self) -> Result<Record, Refusal> {
        let (details, imposed) = (self.details.clone(), self.imposed.min(self.moves.len()));
        Ok(Record { details, imposed, ..self.board()?.into() })
    }
}
