//! Self-play data as a stream of records.

use outflank_data::{Dataset, GameRecord};
use outflank_store::FileError;

use crate::{Origin, Record};

/// The games of a dataset, read a block at a time.
pub(super) struct Replay {
    data: Dataset,
    /// How many blocks have been begun.
    begun: usize,
    games: std::vec::IntoIter<GameRecord>,
    /// Each batch is numbered on from the one before, so that no number repeats.
    offset: u64,
}

impl Replay {
    pub fn new(data: Dataset) -> Self {
        Self { data, begun: 0, games: Vec::new().into_iter(), offset: 0 }
    }

    /// The next game, whose number is at least `serial` if it begins a batch.
    pub fn next(&mut self, serial: u64) -> Result<Option<Record>, FileError> {
        let blocks = self.data.blocks();
        loop {
            if let Some(game) = self.games.next() {
                let block = &blocks[self.begun - 1];
                let (path, serial) = (Some(block.path().into()), self.offset + game.number);
                let origin = Origin { path, number: Some(game.number), line: None, serial };
                return Ok(Some(Record {
                    origin,
                    ..Record::with_plies(block.replay(&game)?, game.plies)
                }));
            }
            let Some(block) = blocks.get(self.begun) else { return Ok(None) };
            if self.begun == 0 || blocks[self.begun - 1].batch() != block.batch() {
                self.offset = serial;
            }
            self.begun += 1;
            self.games = block.read()?.into_iter();
        }
    }
}
