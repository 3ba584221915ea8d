//! The unit in which self-play data is read.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use outflank_rules::{Board, Rules};
use outflank_store::FileError;

use crate::{CHUNK, Chunk, GameRecord};

/// The games of one batch between two multiples of its block size, wherever chunks were cut.
#[derive(Debug)]
pub struct Block {
    rules: Rules,
    /// At least one, in order, with no game twice.
    pieces: Vec<Piece>,
}

/// Those games of a chunk that count.
#[derive(Debug)]
struct Piece {
    chunk: Chunk,
    numbers: Range<u64>,
}

impl Block {
    /// The block of `chunks`, which may overlap, unless they hold none of the `wanted` games.
    pub(crate) fn new(rules: &Rules, mut chunks: Vec<Chunk>, wanted: &Range<u64>) -> Option<Self> {
        chunks.sort_by_key(|chunk| (chunk.numbers().start, u64::MAX - chunk.numbers().end));
        let (mut pieces, mut next) = (Vec::new(), wanted.start);
        for chunk in chunks {
            let numbers = chunk.numbers().start.max(next)..chunk.numbers().end.min(wanted.end);
            if !numbers.is_empty() {
                next = numbers.end;
                pieces.push(Piece { chunk, numbers });
            }
        }
        (!pieces.is_empty()).then(|| Self { rules: rules.clone(), pieces })
    }

    /// The id of its batch, which follows from the seed and the settings alone.
    pub fn batch(&self) -> u64 {
        self.pieces[0].chunk.batch().id()
    }

    /// The number of its games.
    pub fn games(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.numbers.end - piece.numbers.start).sum()
    }

    /// The numbers of its games, as the fewest ranges.
    pub fn numbers(&self) -> Vec<Range<u64>> {
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for Piece { numbers, .. } in &self.pieces {
            match ranges.last_mut() {
                Some(last) if last.end == numbers.start => last.end = numbers.end,
                _ => ranges.push(numbers.clone()),
            }
        }
        ranges
    }

    /// Its first chunk. [`Block::damaged`] finds the chunk of a particular game.
    pub fn path(&self) -> &Path {
        self.pieces[0].chunk.path()
    }

    /// Its games in order. They are not replayed: whoever does so reports an illegal move
    /// through [`Block::damaged`].
    pub fn read(&self) -> Result<Vec<GameRecord>, FileError> {
        let mut games = Vec::new();
        self.stream(|game| {
            games.push(game);
            Ok(())
        })?;
        Ok(games)
    }

    /// As [`Block::read`], one by one, which takes a third of the memory.
    pub fn stream(
        &self,
        mut take: impl FnMut(GameRecord) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        self.pieces.iter().try_for_each(|Piece { chunk, numbers }| {
            chunk.batch().read(&self.rules, chunk.path(), numbers.clone(), &mut take)
        })
    }

    /// The last position of one of its games, after checking every move and the result.
    pub fn replay(&self, game: &GameRecord) -> Result<Board, FileError> {
        game.replay(&self.rules, |_, _| {}).map_err(|why| self.damaged(game.number, why))
    }

    /// The error for a game of this block that cannot be replayed, which names its chunk.
    pub fn damaged(&self, number: u64, why: impl Display) -> FileError {
        let piece = self.pieces.iter().find(|piece| piece.numbers.contains(&number));
        let path = piece.map_or(self.path(), |piece| piece.chunk.path());
        CHUNK.damaged(format_args!("game {number}: {why}")).at(path)
    }
}
