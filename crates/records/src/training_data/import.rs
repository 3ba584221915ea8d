//! Sorting records into chunks and position files.

use std::mem::take;
use std::path::PathBuf;

use outflank_data::{Batch, Dataset, GameRecord, planes};
use outflank_game::Score;
use outflank_rules::{Board, Rules};
use outflank_store::{At, FileError, fingerprint_number};
use tempfile::TempDir;

use super::{LeftOut, PositionFile, TrainingData, held_out};
use crate::{Entry, Record};

/// A position file ends at about the memory that a block of games takes.
const POSITION_FILE_BYTES: usize = 16 << 20;

/// A [`TrainingData`] in the making.
pub(super) struct Importer {
    rules: Rules,
    opening_plies: usize,
    folder: TempDir,
    block: usize,
    games: Vec<GameRecord>,
    /// A folder for each block of games so far.
    batches: Vec<PathBuf>,
    lines: String,
    /// The keys of the positions in those lines.
    keys: Vec<u64>,
    position_files: Vec<PositionFile>,
    left_out: LeftOut,
}

impl Importer {
    pub fn new(rules: &Rules, opening_plies: usize) -> Result<Self, FileError> {
        let folder = TempDir::with_prefix("outflank-").at(&std::env::temp_dir())?;
        Ok(Self {
            rules: rules.clone(),
            opening_plies,
            folder,
            block: Batch::new(rules, 0).block() as usize,
            games: Vec::new(),
            batches: Vec::new(),
            lines: String::new(),
            keys: Vec::new(),
            position_files: Vec::new(),
            left_out: LeftOut::default(),
        })
    }

    pub fn add(&mut self, entry: Entry) -> Result<(), FileError> {
        match entry {
            Entry::Position(position) => match position.best {
                Some(margin) => self.add_position(&position.board, margin),
                None => {
                    self.left_out.unscored += 1;
                    Ok(())
                }
            },
            Entry::Game(game) => {
                self.add_game(Record { imposed: game.imposed.max(self.opening_plies), ..game })
            }
        }
    }

    fn add_game(&mut self, game: Record) -> Result<(), FileError> {
        if let Some(record) = game.to_game_record() {
            self.games.push(GameRecord { number: self.games.len() as u64, ..record });
            return if self.games.len() == self.block { self.close_batch() } else { Ok(()) };
        }
        // Only the board's own result will do: a stated one may be a resignation or a forfeit.
        let margin = game.board.margin();
        self.left_out.unfinished += u64::from(margin.is_none());
        game.walk(|visit| {
            visit.score_or_result(margin).map_or(Ok(()), |it| self.add_position(visit.board, it))
        })
    }

    /// Adds a position with its `margin` for the side to move.
    fn add_position(&mut self, board: &Board, margin: f64) -> Result<(), FileError> {
        let score = margin * f64::from(self.rules.scale().score(1));
        self.lines += &PositionFile::line(board, score.round() as Score);
        self.keys.push(board.position_key());
        if self.lines.len() >= POSITION_FILE_BYTES { self.close_position_file() } else { Ok(()) }
    }

    /// Each block is a batch that is named by its games, so that a resumed training knows them.
    fn close_batch(&mut self) -> Result<(), FileError> {
        let (games, path) =
            (take(&mut self.games), self.folder.path().join(self.batches.len().to_string()));
        if !games.is_empty() {
            Batch::new(&self.rules, fingerprint_number(&planes::encode(&games)))
                .write(&path, &games)?;
            self.batches.push(path);
        }
        Ok(())
    }

    fn close_position_file(&mut self) -> Result<(), FileError> {
        if !self.lines.is_empty() {
            let path = self.folder.path().join(format!("{}.txt", self.position_files.len()));
            self.position_files.push(PositionFile::write(
                path,
                &self.rules,
                &take(&mut self.lines),
                &take(&mut self.keys),
            )?);
        }
        Ok(())
    }

    pub fn finish(mut self, selfplay: Option<Dataset>) -> Result<TrainingData, FileError> {
        self.close_batch()?;
        self.close_position_file()?;
        let imported =
            (!self.batches.is_empty()).then(|| Dataset::open(&self.batches)).transpose()?;
        let games = Dataset::joined(self.rules, selfplay.into_iter().chain(imported));
        if !self.position_files.is_empty() {
            let keys = held_out::positions(&games, &self.position_files)?;
            self.position_files.iter_mut().try_for_each(|file| file.hold_out(&keys))?;
        }
        Ok(TrainingData {
            games,
            position_files: self.position_files,
            left_out: self.left_out,
            _folder: Some(self.folder),
        })
    }
}
