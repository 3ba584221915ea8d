//! A game as the page holds it.

use outflank_game::{Color, Margin, Move};
use outflank_records::{Details, Outcome, Record};
use outflank_rules::{Board, Rules};
use outflank_web::Refusal;
use serde::{Deserialize, Serialize};

/// No game lasts longer: ming-mang on 16×16 is counted after so many plies.
const MOST_PLIES: usize = 4096;

#[derive(Deserialize, Serialize)]
pub struct PageGame {
    rules: Rules,
    /// What a transcript has before its moves: nothing, a hole or a diagram.
    start: String,
    moves: Vec<String>,
    #[serde(with = "DetailsInJson")]
    details: Details,
    imposed: usize,
    /// Its result, if its file stated one.
    #[serde(default)]
    stated: Option<Stated>,
}

/// Black's margin if that is `known`, else its sign.
#[derive(Clone, Copy, Deserialize, Serialize)]
struct Stated {
    margin: Margin,
    known: bool,
    awarded: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Details")]
struct DetailsInJson {
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    site: Option<String>,
    date: Option<String>,
    #[serde(default)]
    engines: [Option<String>; 2],
    key: Option<String>,
}

impl PageGame {
    pub fn new(record: Record) -> Self {
        let Record { board, details, imposed, stated, awarded, .. } = record;
        let stated = stated.map(|outcome| match outcome {
            Outcome::Margin(margin) => Stated { margin, known: true, awarded },
            Outcome::Winner(side) => Stated { margin: side.sign(), known: false, awarded },
        });
        let moves = board.moves().iter().map(Move::to_string).collect();
        Self {
            rules: board.rules().clone(),
            start: board.rewound(0).transcript(),
            moves,
            details,
            imposed,
            stated,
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
        let scale = self.rules.scale();
        let most = scale.margin(scale.max()) as Margin;
        let stated = self.stated.map(|Stated { margin, known, .. }| match known {
            true => Outcome::Margin(margin.clamp(-most, most)),
            false => Outcome::Winner(if margin > 0 { Color::Black } else { Color::White }),
        });
        let awarded = self.stated.is_some_and(|stated| stated.awarded);
        Ok(Record { details, imposed, stated, awarded, ..self.board()?.into() })
    }
}
