//! The games and positions that are in memory together.

use outflank_records::{Block, Bundle, GameRecord, Ply, Sheet};
use outflank_rules::Rules;
use outflank_store::FileError;
use rayon::prelude::*;

/// What is read as one.
pub(crate) enum Part<'a> {
    Games(&'a Block),
    Positions(&'a Sheet),
}

/// What is shuffled as one.
pub enum Sourced<'a> {
    /// A game, and the block to blame if it is damaged.
    Game(GameRecord, &'a Block),
    /// Positions with their scores, which count as a game.
    Labelled(Bundle<'a>),
}

impl Sourced<'_> {
    /// What is to be trained on, and what is held out.
    pub(crate) fn split(all: Vec<Self>, rules: &Rules) -> (Vec<Self>, Vec<Self>) {
        let (mut trained, mut held_out) = (Vec::with_capacity(all.len()), Vec::new());
        for mut sourced in all {
            if let Self::Labelled(bundle) = &mut sourced {
                held_out.extend(bundle.take_held_out().map(Self::Labelled));
            }
            match sourced {
                Self::Game(ref game, _) if game.is_held_out(rules) => held_out.push(sourced),
                _ => trained.push(sourced),
            }
        }
        (trained, held_out)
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
