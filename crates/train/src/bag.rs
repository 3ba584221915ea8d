//! The games and positions that are in memory together.

use outflank_game::{Move, hash_words};
use outflank_records::{Block, Bundle, GameRecord, Ply, Sheet};
use outflank_store::FileError;
use rayon::prelude::*;

/// What is read as one.
pub(crate) enum Part<'a> {
    Games(&'a Block),
    Positions(&'a Sheet),
}

/// What is shuffled, and held out, as one.
pub enum Sourced<'a> {
    /// A game, and the block to blame if it is damaged.
    Game(GameRecord, &'a Block),
    /// Positions with their scores, which count as a game.
    Labelled(Bundle<'a>),
}

impl Sourced<'_> {
    /// A number that depends on nothing but which one it is. A game is known by its moves, so a
    /// copy with other scores has the same.
    pub(crate) fn lot(&self) -> u64 {
        let word = |ply: &Ply| match ply.mv {
            Move::Place(cell) => cell.byte().into(),
            Move::Shift { from, to } => u16::from_le_bytes([from.byte(), to.byte()]).into(),
            Move::Pass => u64::MAX,
        };
        match self {
            Self::Game(game, _) => hash_words(game.plies.iter().map(word)),
            Self::Labelled(bundle) => hash_words(bundle.name),
        }
    }

    pub(crate) fn positions(&self) -> usize {
        match self {
            Self::Game(game, _) => game.plies.len(),
            Self::Labelled(bundle) => bundle.size(),
        }
    }

    pub(crate) fn plies(&self) -> &[Ply] {
        match self {
            Self::Game(game, _) => &game.plies,
            Self::Labelled(_) => &[],
        }
    }
}

/// All that is in `parts`, in order.
pub(crate) fn read<'a>(parts: Vec<Part<'a>>) -> Result<Vec<Sourced<'a>>, FileError> {
    let read = |part: Part<'a>| -> Result<Vec<_>, FileError> {
        Ok(match part {
            Part::Games(block) => {
                block.read()?.into_iter().map(|game| Sourced::Game(game, block)).collect()
            }
            Part::Positions(sheet) => sheet.read()?.into_iter().map(Sourced::Labelled).collect(),
        })
    };
    let read = parts.into_par_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    Ok(read.into_iter().flatten().collect())
}
