//! Which game a record is of.

use std::collections::HashMap;

use outflank_rules::{Board, Rules};

/// Rules take a while to build, so this many are remembered.
const REMEMBERED: usize = 512;

/// The games that the records of a file name.
pub(crate) struct Games {
    /// The game of records that name none.
    pub unnamed: Rules,
    /// See [`ReadOptions::results_only`](crate::ReadOptions::results_only).
    pub results_only: bool,
    /// In a match folder, what tells the engine of each name from others.
    pub engines: HashMap<String, String>,
    named: HashMap<String, Rules>,
    /// The last diagram from which a game began, as most games of a file share it.
    last_start: Option<(String, Board)>,
}

impl Games {
    pub fn new(unnamed: Rules) -> Self {
        let (results_only, engines, named, last_start) = Default::default();
        Self { unnamed, results_only, engines, named, last_start }
    }

    /// The game whose spec begins `text`, if one does.
    pub fn named_in(&mut self, text: &str) -> Option<Rules> {
        let word = text.split_whitespace().next()?;
        let rules = match self.named.get(word) {
            Some(rules) => rules.clone(),
            None => {
                let rules = Rules::named_in(word)?;
                if self.named.len() == REMEMBERED {
                    self.named.clear();
                }
                self.named.entry(word.to_owned()).or_insert(rules).clone()
            }
        };
        // A spec with one hole is also that of the game in which this hole is fixed.
        Some(if rules.serves(&self.unnamed) { self.unnamed.clone() } else { rules })
    }

    /// The game of a transcript or diagram.
    pub fn of_line(&mut self, text: &str) -> Rules {
        self.named_in(text).unwrap_or_else(|| self.unnamed.clone())
    }

    /// The game that a tag or a column names, which may be empty.
    pub fn of_spec(&mut self, spec: &str) -> Result<Rules, String> {
        let named = self.named_in(spec).or_else(|| spec.is_empty().then(|| self.unnamed.clone()));
        named.ok_or_else(|| {
            format!("the rules {spec:.40?} are of no game; `outflank games` lists them")
        })
    }

    /// Othello on a square board.
    pub fn square(&mut self, Square { size, anti }: Square) -> Result<Rules, String> {
        let spec = format!("othello,size={size}{}", if anti { ",anti" } else { "" });
        self.named_in(&spec)
            .ok_or_else(|| format!("a board's size is even, from 4 to 16, not {size}"))
    }

    /// A game that begins at `diagram`, which may well show the usual start.
    pub fn start(&mut self, rules: &Rules, diagram: &str) -> Result<Board, String> {
        let is_same = |(text, board): &&(String, Board)| text == diagram && board.rules() == rules;
        if let Some((_, board)) = self.last_start.as_ref().filter(is_same) {
            return Ok(board.clone());
        }
        let board = rules.parse_diagram(diagram).map_err(|why| why.to_string())?;
        let usual = rules.start(board.hole());
        let is_usual = usual.empties() == board.empties() && usual.diagram() == board.diagram();
        let board = if is_usual { usual } else { board };
        self.last_start = Some((diagram.to_owned(), board.clone()));
        Ok(board)
    }
}

/// Plain Othello on a square board: all that the formats of other programs know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    /// The cells along a side.
    pub size: i32,
    /// Whether fewer discs win.
    pub anti: bool,
}

impl Square {
    /// What `rules` are, if they are no more than this.
    pub fn of(rules: &Rules) -> Option<Self> {
        let name = rules.to_string();
        let size = rules.shape().width();
        let is_plain = |word: &str| {
            ["othello", "mini", "grand", "anti"].contains(&word) || word == format!("size={size}")
        };
        name.split(',').all(is_plain).then(|| Self { size, anti: name.contains("anti") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_square_games_are_squares() {
        let mut games = Games::new(Rules::othello());
        for (size, anti) in (4..=16).step_by(2).flat_map(|size| [(size, false), (size, true)]) {
            let square = Square { size, anti };
            assert_eq!(Square::of(&games.square(square).unwrap()), Some(square));
        }
        for other in ["reversi", "othello,size=6x8", "mini,start=parallel", "black-hole", "hex"] {
            assert_eq!(Square::of(&other.parse().unwrap()), None, "{other}");
        }
    }
}
