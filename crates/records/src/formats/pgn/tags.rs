//! What the tags of PGN mean.

use outflank_rules::Board;

use crate::entry::detail;
use crate::formats::{parse_score, without_last_passes};
use crate::read::Games;
use crate::replay::XOT_PLIES;
use crate::{Details, Record};

/// Tags that a game has once, so that a second one begins the next game.
const ONCE: [&str; 3] = ["event", "black", "white"];

#[derive(Default)]
pub(super) struct Tags {
    details: Details,
    seen: [bool; ONCE.len()],
    result: String,
    /// The spec of the game.
    rules: Option<String>,
    /// The diagram of the start.
    start: Option<String>,
    imposed: usize,
    awarded: bool,
}

impl Tags {
    pub fn is_repeat(&self, name: &str) -> bool {
        ONCE.iter().zip(self.seen).any(|(once, seen)| seen && name.eq_ignore_ascii_case(once))
    }

    pub fn add(&mut self, name: &str, escaped: &str) {
        let (name, value) = (name.to_ascii_lowercase(), unescape(escaped.trim()));
        if let Some(place) = ONCE.iter().position(|&once| once == name) {
            self.seen[place] = true;
        }
        match name.as_str() {
            "black" => self.details.black = detail(&value),
            "white" => self.details.white = detail(&value),
            "event" => self.details.event = detail(&value),
            "site" => self.details.site = detail(&value),
            "date" => self.details.date = self.details.date.take().or(detail(&value)),
            "blackid" => self.details.engines[0] = detail(&value),
            "whiteid" => self.details.engines[1] = detail(&value),
            "gamekey" => self.details.key = detail(&value),
            "termination" => self.awarded = !value.eq_ignore_ascii_case("normal"),
            "result" => self.result = value,
            "variant" => match value.to_ascii_lowercase().as_str() {
                "xot" => self.imposed = XOT_PLIES,
                "anti" | "reverse" => self.rules = Some("anti".to_owned()),
                _ => {}
            },
            "fen" => self.start = Some(diagram_of_fen(&value)),
            "rules" => self.rules = Some(value),
            "position" => self.start = Some(value),
            "openingplies" => self.imposed = value.parse().unwrap_or(0),
            _ => {}
        }
    }

    /// The game of these tags, with its `moves` and the result that closed them.
    pub fn record(
        self,
        moves: &str,
        closing: Option<&str>,
        games: &mut Games,
    ) -> Result<Record, String> {
        let start = self.begin(games)?;
        let board = without_last_passes(moves, |moves| {
            let mut board = start.clone();
            board.play_transcript(moves).map(|()| board)
        })?;
        let score = |text: &str| parse_score(text, board.rules());
        let stated = score(&self.result).or_else(|| score(closing?));
        let imposed = self.imposed.min(board.moves().len());
        Ok(Record { details: self.details, stated, awarded: self.awarded, imposed, ..board.into() })
    }

    fn begin(&self, games: &mut Games) -> Result<Board, String> {
        let spec = self.rules.as_deref().unwrap_or("");
        let rules = games.of_spec(spec)?;
        match &self.start {
            Some(diagram) => games.start(&rules, &format!("{spec} {diagram}")),
            None => rules.parse_transcript(spec).map_err(|why| why.to_string()),
        }
    }
}

/// Only a quote and a backslash are escaped, so any other backslash is itself.
fn unescape(text: &str) -> String {
    let parts: Vec<_> = text.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join("\\")
}

/// Edax's FEN has the last row first, `p` for Black, `P` for White, and counts of empty cells.
fn diagram_of_fen(fen: &str) -> String {
    let mut fields = fen.split_whitespace();
    let mut diagram = String::new();
    for c in fields.next().unwrap_or_default().rsplit('/').flat_map(str::chars) {
        match c {
            'p' => diagram.push('X'),
            'P' => diagram.push('O'),
            _ => diagram.extend(c.to_digit(10).map_or(vec![c], |run| vec!['-'; run as usize])),
        }
    }
    diagram + fields.next().unwrap_or("b")
}
