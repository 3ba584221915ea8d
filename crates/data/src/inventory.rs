//! Which games of a batch its folder holds.

use std::ops::Range;
use std::path::Path;

use outflank_job::Control;
use outflank_store::{FileError, Problem};
use rayon::prelude::*;

use crate::chunk_names::{chunk_files, follow, named_numbers};
use crate::{Batch, Chunk};

/// Chunks that are checked between two reports of progress.
const STRIDE: usize = 64;

/// The chunks of a data folder.
#[derive(Debug, Default)]
pub struct Inventory {
    /// The games of each sound chunk, by their first and then the longest first. They may overlap.
    pub pieces: Vec<Range<u64>>,
    /// What is wrong with each of the others, and its games if its name tells them.
    pub faults: Vec<(FileError, Option<Range<u64>>)>,
}

impl Inventory {
    /// What the names of the chunks say. No file is opened.
    pub fn by_name(folder: &Path) -> Result<Self, FileError> {
        let pieces = chunk_files(folder)?.iter().filter_map(|path| named_numbers(path)).collect();
        Ok(Self { pieces, faults: Vec::new() }.sorted())
    }

    /// Compares the checksum of every chunk that may hold one of the games with these `numbers`.
    /// Once it is stopped, the rest is left out.
    pub fn checked(
        folder: &Path,
        batch: &Batch,
        numbers: &Range<u64>,
        control: &Control,
    ) -> Result<Self, FileError> {
        let mut paths = chunk_files(folder)?;
        let overlaps = |named: Range<u64>| named.start < numbers.end && numbers.start < named.end;
        paths.retain(|path| named_numbers(path).is_none_or(overlaps));
        let (mut inventory, mut done) = (Self::default(), 0);
        for some in paths.chunks(STRIDE).take_while(|_| !control.is_stopped()) {
            let outcomes = some.par_iter().map(|path| follow(path, |path| check(path, batch)));
            for checked in outcomes.collect::<Vec<_>>() {
                match checked {
                    Ok(piece) => inventory.pieces.push(piece),
                    // Another process has found it damaged.
                    Err(error) if error.is_gone() => {}
                    Err(error) => {
                        let named = named_numbers(&error.path);
                        inventory.faults.push((error, named));
                    }
                }
            }
            done += some.len() as u64;
            control.progress("files checked", done, paths.len() as u64, "");
        }
        Ok(inventory.sorted())
    }

    fn sorted(mut self) -> Self {
        self.pieces.sort_by_key(|piece| (piece.start, u64::MAX - piece.end));
        self.pieces.dedup();
        self
    }

    /// The number after the last game that any chunk is for.
    pub fn end(&self) -> u64 {
        let named = self.faults.iter().filter_map(|(_, numbers)| numbers.as_ref());
        self.pieces.iter().chain(named).map(|piece| piece.end).max().unwrap_or(0)
    }

    /// The parts of `numbers` that no sound chunk holds.
    pub fn gaps(&self, numbers: &Range<u64>) -> Vec<Range<u64>> {
        let (mut gaps, mut next) = (Vec::new(), numbers.start);
        for piece in &self.pieces {
            gaps.push(next..piece.start.min(numbers.end));
            next = next.max(piece.end);
        }
        gaps.push(next..numbers.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// How many of the games with these `numbers` no sound chunk holds.
    pub fn lacking(&self, numbers: &Range<u64>) -> u64 {
        self.gaps(numbers).iter().map(|gap| gap.end - gap.start).sum()
    }
}

fn check(path: &Path, batch: &Batch) -> Result<Range<u64>, FileError> {
    let chunk = Chunk::verify(path)?;
    let why = if chunk.batch() != batch {
        "this chunk is of another batch; move it out of the folder"
    } else if named_numbers(path).is_some_and(|named| named != chunk.numbers()) {
        "this chunk holds other games than its name says; move it out of the folder"
    } else {
        return Ok(chunk.numbers());
    };
    Err(Problem::Other(why.to_owned()).at(path))
}
