//! Keeping a folder's chunks sound and few.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use outflank_data::{Batch, GameRecord, Inventory};
use outflank_job::Control;
use outflank_rules::Rules;
use outflank_store::{FileError, remove_if_present, sweep_drafts};

/// An unfinished block may lie in so many pieces before any are merged, so that fast games are
/// written only twice.
const LOOSE_PIECES: usize = 6;

/// The chunks of one batch in its folder, which other processes may be adding to.
pub(crate) struct ChunkStore<'a> {
    rules: &'a Rules,
    folder: &'a Path,
    batch: Batch,
    /// What this process has written of unfinished blocks: the end of each chunk by its start.
    written: BTreeMap<u64, u64>,
}

impl<'a> ChunkStore<'a> {
    pub fn new(rules: &'a Rules, folder: &'a Path, batch: Batch) -> Self {
        Self { rules, folder, batch, written: BTreeMap::new() }
    }

    pub fn block(&self) -> u64 {
        self.batch.block()
    }

    /// The whole blocks that these games lie in.
    fn blocks_of(&self, numbers: &Range<u64>) -> Range<u64> {
        numbers.start - numbers.start % self.block()..numbers.end.next_multiple_of(self.block())
    }

    /// Checks the blocks of these games, and removes their damaged chunks.
    pub fn inspect(&self, numbers: &Range<u64>, control: &Control) -> Result<Inventory, FileError> {
        let blocks = self.blocks_of(numbers);
        let mut inventory =
            Inventory::checked(self.folder, &self.batch, &blocks, &control.quiet())?;
        // A file that is not named as we name them may be anything of the user's.
        let is_ours =
            |(error, named): &(FileError, Option<_>)| error.is_damage() && named.is_some();
        if let Some(at) = inventory.faults.iter().position(|fault| !is_ours(fault)) {
            return Err(inventory.faults.swap_remove(at).0);
        }
        inventory.faults.iter().try_for_each(|(error, _)| remove_if_present(&error.path))?;
        Ok(inventory)
    }

    /// Writes consecutive games of one block, and merges them with their neighbours if that is due.
    pub fn add(&mut self, games: &[GameRecord]) -> Result<(), FileError> {
        self.batch.write(self.folder, games)?;
        let new = games[0].number..games[0].number + games.len() as u64;
        self.written.insert(new.start, new.end);
        let block = self.blocks_of(&new);
        let pieces: Vec<_> =
            self.written.range(block.clone()).map(|(&start, &end)| start..end).collect();
        let stretch = stretches(&pieces, self.block()).find(|stretch| stretch.contains(&new));
        let due = due(stretch.expect("the new piece is in a stretch"), &block);
        if due.len() > 1 {
            self.merge(due)?;
        }
        self.written.retain(|start, _| !span(due).contains(start));
        if span(due) != block {
            self.written.insert(span(due).start, span(due).end);
        }
        Ok(())
    }

    /// Leaves the blocks of these games in as few chunks as can be, whoever wrote them.
    pub fn tidy(&self, numbers: &Range<u64>) -> Result<(), FileError> {
        let blocks = self.blocks_of(numbers);
        let mut pieces = Inventory::by_name(self.folder)?.pieces;
        pieces.retain(|piece| blocks.contains(&piece.start));
        sweep_drafts(self.folder);
        stretches(&pieces, self.block())
            .filter(|stretch| stretch.len() > 1)
            .try_for_each(|stretch| self.merge(stretch))
    }

    fn merge(&self, pieces: &[Range<u64>]) -> Result<(), FileError> {
        match self.batch.merge(self.rules, self.folder, pieces) {
            // Another process is merging them, and its chunk does not show on this machine yet.
            Err(error) if error.is_gone() => Ok(()),
            merged => merged,
        }
    }
}

/// Cuts ordered `pieces` at every gap, and between blocks.
fn stretches(mut pieces: &[Range<u64>], block: u64) -> impl Iterator<Item = &[Range<u64>]> {
    std::iter::from_fn(move || {
        let Range { start, mut end } = *pieces.first()?;
        let joins = |piece: &&Range<u64>| {
            let joins = piece.start <= end && piece.start / block == start / block;
            end = end.max(piece.end);
            joins
        };
        let count = pieces.iter().take_while(joins).count();
        pieces.split_off(..count)
    })
}

/// The last pieces of a `stretch` that should become one: all, if they fill their `block`. Else
/// a piece only joins later ones that are together half its size, so that slow games leave few
/// files and none is written more than a few times.
fn due<'p>(stretch: &'p [Range<u64>], block: &Range<u64>) -> &'p [Range<u64>] {
    if span(stretch) == *block {
        return stretch;
    }
    let (mut from, end) = (stretch.len() - 1, span(stretch).end);
    let is_small = |piece: &Range<u64>| piece.end - piece.start <= 2 * (end - piece.end);
    while stretch.len() > LOOSE_PIECES && from > 0 && is_small(&stretch[from - 1]) {
        from -= 1;
    }
    &stretch[from..]
}

fn span(stretch: &[Range<u64>]) -> Range<u64> {
    stretch[0].start..stretch[stretch.len() - 1].end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_end_at_gaps_and_blocks_but_not_at_overlaps() {
        let pieces = [0..6, 1..2, 5..7, 7..8, 8..9, 10..12];
        let found: Vec<_> = stretches(&pieces, 8).map(<[_]>::len).collect();
        assert_eq!(found, [4, 1, 1]);
    }

    #[test]
    fn games_that_come_one_by_one_make_few_files_and_little_writing() {
        let (block, mut pieces, mut written) = (0..65_536, Vec::new(), 0);
        for number in block.clone() {
            pieces.push(number..number + 1);
            let due = due(&pieces, &block);
            let (merged, kept) = (span(due), pieces.len() - due.len());
            written += merged.end - merged.start;
            pieces.splice(kept.., [merged]);
            assert!(pieces.len() <= 16);
        }
        assert!(pieces == [block.clone()] && written < 20 * block.end, "{written}");
    }
}
