//! A self-play game as it is stored.

use outflank_game::{Cell, Margin, Move, Score, Symmetry, hash_words};
use outflank_rules::{Board, IllegalMove, Rules};

/// A move, and what was known before it was played.
///
/// Opening plies are random and have no score. A later random move keeps the score of its
/// position. A forced pass is not random and has no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move.
    pub mv: Move,
    /// The search's [`Score`] for the side to move, before the move.
    pub score: Option<i16>,
    /// Whether the move was drawn at random.
    pub random: bool,
    /// Whether the score is the result of perfect play.
    pub exact: bool,
}

impl Ply {
    /// A score as a ply keeps it. That of an outside program may be of any size.
    pub fn narrow(score: Score) -> i16 {
        score.clamp(-Score::from(i16::MAX), i16::MAX.into()) as i16
    }
}

/// A finished game from the usual start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    /// Its number in its batch, from 0.
    pub number: u64,
    /// The hole that was drawn for it.
    pub hole: Option<Cell>,
    /// Its moves, every pass included.
    pub plies: Vec<Ply>,
    /// Black's final margin.
    pub margin: Margin,
}

/// One game in so many is held out: only measured, and never trained on.
pub const HELD_OUT_SHARE: u64 = 32;

/// Why a record is not a game.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The ply with this number, from 0, is not legal.
    #[error("ply {0}: {1}")]
    Illegal(usize, IllegalMove),
    /// The moves do not lead to the stored margin.
    #[error("its moves do not lead to its result")]
    Margin,
}

impl GameRecord {
    /// Whether the game is held out. That follows from its position after a third of the usual
    /// length, so all games go together that pass through it, turned or by other moves.
    pub fn is_held_out(&self, rules: &Rules) -> bool {
        let plies =
            &self.plies[..self.plies.len().min((rules.typical_plies() as usize / 3).max(8))];
        let key = if plies.iter().any(|ply| matches!(ply.mv, Move::Shift { .. })) {
            let mut board = rules.start(self.hole);
            // Whoever trains on the game reports an illegal move.
            let _ = plies.iter().try_for_each(|ply| board.play(ply.mv));
            board.position_key()
        } else {
            // The cells that are taken serve as well, and need no replay.
            let taken = |symmetry: &Symmetry| {
                plies.iter().fold([0_u64; 4], |mut cells, ply| {
                    if let Move::Place(cell) = ply.mv {
                        let bit = usize::from(symmetry.cell(cell).byte());
                        cells[bit / 64] |= 1 << (bit % 64);
                    }
                    cells
                })
            };
            hash_words(rules.shape().symmetries.iter().map(taken).min().unwrap_or_default())
        };
        hash_words([key]).is_multiple_of(HELD_OUT_SHARE)
    }

    /// Plays the game through, showing `visit` each ply with the board before it.
    pub fn replay(
        &self,
        rules: &Rules,
        mut visit: impl FnMut(&Board, &Ply),
    ) -> Result<Board, ReplayError> {
        let mut board = rules.start(self.hole);
        for (number, ply) in self.plies.iter().enumerate() {
            visit(&board, ply);
            board.play(ply.mv).map_err(|why| ReplayError::Illegal(number, why))?;
        }
        if board.margin() == Some(self.margin) { Ok(board) } else { Err(ReplayError::Margin) }
    }
}
