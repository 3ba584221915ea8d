//! The games and positions that are in memory together.

use outflank_data::{Block, Dataset, GameRecord, Ply};
use outflank_game::random::stream;
use outflank_records::{PositionFile, PositionGroup};
use outflank_rules::Rules;
use outflank_store::FileError;
use rand::seq::SliceRandom;
use rayon::prelude::*;

/// About the most positions in a shuffle buffer, which take 70 MB.
const BUFFER_POSITIONS: u64 = 8 << 20;

/// Games, and files of positions.
pub(crate) type Data<'a> = (&'a Dataset, &'a [PositionFile]);

/// What is read as one.
enum Part<'a> {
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

/// The number of shuffle buffers in an epoch.
pub(crate) fn buffers((games, files): Data) -> usize {
    let items = games.games() + files.iter().map(PositionFile::groups).sum::<u64>();
    let positions = items * u64::from(games.rules().typical_plies());
    (games.blocks().len() + files.len()).min(positions.div_ceil(BUFFER_POSITIONS) as usize)
}

/// All that is in the buffer with this `number` of an `epoch`, block by block.
pub(crate) fn buffer(
    data: Data<'_>,
    seed: u64,
    epoch: u64,
    number: usize,
) -> Result<Vec<TrainingItem<'_>>, FileError> {
    let (games, files) =
        (data.0.blocks().iter().map(Part::Games), data.1.iter().map(Part::Positions));
    let mut parts = Vec::from_iter(games.chain(files));
    parts.shuffle(&mut stream(seed, "blocks", epoch));
    read(parts.into_iter().skip(number).step_by(buffers(data)).collect())
}

fn read<'a>(parts: Vec<Part<'a>>) -> Result<Vec<TrainingItem<'a>>, FileError> {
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
