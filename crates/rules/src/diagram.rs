//! Positions as one line of text, as in OBF: the cells in reading order, then the side to move.

use outflank_game::Color;

use crate::{Board, Content, Rules};

/// Text that is not a position of the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiagramError {
    /// A character that stands for nothing.
    #[error("{0:?} cannot be in a position: write X for Black, O for White and - for empty")]
    Symbol(char),
    /// Too few or too many cells.
    #[error(
        "a position of {game} has {cells} cells and then X or O for the side to move, \
         but this has {found} symbols in all"
    )]
    Length {
        /// The game's name.
        game: String,
        /// The number of its cells.
        cells: usize,
        /// The number of symbols in the text.
        found: usize,
    },
    /// The last symbol is not a colour.
    #[error("a position ends with X or O for the side to move")]
    Side,
    /// The game cannot stand so.
    #[error("this is not a possible position of {0}")]
    Impossible(String),
}

impl Rules {
    /// A game that begins at a diagram such as `---…--- X`.
    pub fn parse_diagram(&self, text: &str) -> Result<Board, DiagramError> {
        let content = |symbol: char| match symbol.to_ascii_lowercase() {
            'x' | '*' | 'b' => Ok(Some(Color::Black)),
            'o' | 'w' => Ok(Some(Color::White)),
            '-' | '.' => Ok(None),
            _ => Err(DiagramError::Symbol(symbol)),
        };
        let symbols = text.trim().trim_end_matches(';').chars().filter(|c| !c.is_whitespace());
        let contents = symbols.map(content).collect::<Result<Vec<_>, _>>()?;
        let cells = &self.shape().cells;
        if contents.len() != cells.len() + 1 {
            let (game, found) = (self.to_string(), contents.len());
            return Err(DiagramError::Length { game, cells: cells.len(), found });
        }
        let side = contents[cells.len()].ok_or(DiagramError::Side)?;
        let discs = |color| -> Vec<_> {
            let held = cells.iter().zip(&contents).filter(|&(_, &owner)| owner == Some(color));
            held.map(|(&cell, _)| cell).collect()
        };
        let board = self.start(None).set_up(side, [&discs(side), &discs(!side)]);
        board.ok_or_else(|| DiagramError::Impossible(self.to_string()))
    }
}

impl Board {
    /// The cells in reading order, one symbol each.
    pub fn cell_symbols(&self) -> String {
        let symbol = |&cell| match self.at(cell) {
            Content::Empty => '-',
            Content::Disc(color) => color.symbol(),
            Content::Hole => '#',
        };
        self.rules().shape().cells.iter().map(symbol).collect()
    }

    /// The position as [`Rules::parse_diagram`] reads it.
    pub fn diagram(&self) -> String {
        format!("{} {}", self.cell_symbols(), self.side().symbol())
    }
}
