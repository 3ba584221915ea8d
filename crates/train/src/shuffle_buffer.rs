//! The games and positions that are in memory together.

use outflank_data::{Block, GameRecord, Ply};
use outflank_records::{PositionFile, PositionGroup};
use outflank_rules::Rules;
use outflank_store::FileError;
use rayon::prelude::*;

/// What is read as one.
pub(crate) enum Part<'a> {
    Games(&'a Block),
    Positions(&'a PositionFile),
}

/// What is shuffled as one.
pub enum TrainingItem<'a> {
    /// A game, and the block to blame if it is damaged.
    Game(GameRecord, &'a Block),
    /// Positions with their scores, which count as a game.
    Labelled(PositionGroup<'a>),
}

impl TrainingItem<'_> {
    /// What is to be trained on, and what is held out.
    pub(crate) fn split(all: Vec<Self>, rules: &Rules) -> (Vec<Self>, Vec<Self>) {
        let is_held_out =
            |item: &Self| matches!(item, Self::Game(game, _) if game.is_held_out(rules));
        let verdicts: Vec<_> = all.par_iter().map(is_held_out).collect();
        let (mut trained, mut held_out) = (Vec::with_capacity(all.len()), Vec::new());
        for (mut item, is_held_out) in all.into_iter().zip(verdicts) {
            if let Self::Labelled(group) = &mut item {
                held_out.extend(group.take_held_out().map(Self::Labelled));
            }
            if is_held_out { &mut held_out } else { &mut trained }.push(item);
        }
        (trained, held_out)
    }

    pub(crate) fn plies(&self) -> &[Ply] {
        match self {
            Self::Game(game, _) => &game.plies,
            Self::Labelled(_) => &[],
        }
    }
}

/// All that is in `parts`, in order.
pub(crate) fn read<'a>(parts: Vec<Part<'a>>) -> Result<Vec<TrainingItem<'a>>, FileError> {
    let read = |part: Part<'a>| -> Result<Vec<_>, FileError> {
        Ok(match part {
            Part::Games(block) => {
                block.read()?.into_iter().map(|game| TrainingItem::Game(game, block)).collect()
            }
            Part::Positions(file) => file.read()?.into_iter().map(TrainingItem::Labelled).collect(),
        })
    };
    let read = parts.into_par_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    Ok(read.into_iter().flatten().collect())
}
