//! Games and positions.

use std::fmt;
use std::str::FromStr;

use clap::builder::{ValueParser, ValueParserFactory};
use outflank_rules::{Board, Rules};
use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::{Error, Result};

/// The rules of a game, parsed from a spec such as `othello`, `hex` or `othello,size=6`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game(pub(crate) Rules);

impl Game {
    /// The games that have a name of their own.
    pub fn presets() -> Vec<Self> {
        Rules::presets().into_iter().map(Self).collect()
    }

    /// The game of a spec or of a board file, as `--game` takes it. Parsing opens no file.
    pub fn load(spec_or_path: &str) -> Result<Self> {
        Rules::from_argument(spec_or_path).map(Self).map_err(Error::from)
    }

    /// The rows and the columns of the smallest grid that holds its board.
    pub fn grid(&self) -> [usize; 2] {
        [self.0.shape().height(), self.0.shape().width()].map(|side| side as usize)
    }

    /// The position in which the game begins. Where a hole is drawn by lot, it is that of seed 0.
    pub fn start(&self) -> Position {
        self.seeded_start(0)
    }

    /// The same with the hole that `seed` draws.
    pub fn seeded_start(&self, seed: u64) -> Position {
        Position(self.0.seeded_start(seed))
    }

    /// The position of a diagram: the cells in reading order (`X`, `O` or `-`), then the side to move.
    ///
    /// ```
    /// let game: outflank::Game = "othello,size=4".parse()?;
    /// assert_eq!(game.position("-----OX--XO----- X")?.legal_moves().len(), 4);
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn position(&self, diagram: &str) -> Result<Position> {
        self.0.parse_diagram(diagram).map(Position).map_err(Error::from)
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        spec.parse().map(Self).map_err(Error::from)
    }
}

impl ValueParserFactory for Game {
    type Parser = ValueParser;

    fn value_parser() -> ValueParser {
        ValueParser::new(Self::load)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A game in progress. It displays as a diagram that [`Game::position`] reads.
#[derive(Clone)]
pub struct Position(pub(crate) Board);

impl Position {
    /// Plays a move or a transcript, in which forced passes may be left out. If any move is
    /// illegal, none is played.
    ///
    /// ```
    /// let mut position = "othello".parse::<outflank::Game>()?.start();
    /// assert!(position.play("f5 a1").is_err());
    /// position.play("f5d6c5f4e3f6g5e6e7")?;
    /// assert_eq!(position.margin(), Some(64));
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn play(&mut self, moves: &str) -> Result<()> {
        let mut board = self.0.clone();
        board.play_transcript(moves)?;
        self.0 = board;
        Ok(())
    }

    /// Whether it is Black's turn, if only to pass.
    pub fn black_to_move(&self) -> bool {
        self.0.side() == outflank_game::Color::Black
    }

    /// The legal moves: only `pass` when one is due, and none at the end.
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal().iter().map(ToString::to_string).collect()
    }

    /// Black's final margin, once the game is over.
    pub fn margin(&self) -> Option<i32> {
        self.0.margin()
    }

    /// Its game.
    pub fn game(&self) -> Game {
        Game(self.0.rules().clone())
    }

    /// The moves so far, as [`Position::play`] reads them.
    pub fn transcript(&self) -> String {
        self.0.transcript()
    }

    /// A picture of it.
    pub fn to_svg(&self) -> String {
        outflank_picture::svg(&self.0).into_string()
    }

    /// Refuses a position that something made for `rules` cannot play.
    pub(crate) fn check_game(&self, rules: &Rules) -> Result<()> {
        let own = self.0.rules();
        ensure!(rules.serves(own), Input, "the position is of {own}, not {rules}");
        Ok(())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.diagram())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
