//! From any records to any format, one at a time.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use crate::select::{MAX_UNIQUE, Selector};
use crate::write::Writer;
use crate::{
    Amount, Entry, NameFile, ReadError, ReadOptions, Reader, Sample, Skipped, Sources, Target,
    Visit,
};

/// Why an export ended early.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The data.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The output.
    #[error("cannot write the output")]
    Write(#[from] io::Error),
    /// There is too much to remember.
    #[error(
        "duplicates can be dropped among at most {} million distinct lines; \
         convert less data, or a narrower range of empties",
        MAX_UNIQUE / 1_000_000
    )]
    TooManyUnique,
    /// A sample of an exact size was to be drawn from a pipe.
    #[error(
        "a count reads the data twice, which a pipe does not allow; sample a share, such as 0.1"
    )]
    ReadOnce,
}

/// What to write, and of what.
pub struct Export {
    /// The games and positions.
    pub sources: Sources,
    /// How to read them.
    pub options: ReadOptions,
    /// The format to write.
    pub target: Target,
    /// In a format of positions, the empty cells of those that are kept.
    pub empties: RangeInclusive<u32>,
    /// Whether only the first of all items that are alike under symmetry is kept.
    pub unique: bool,
    /// The part to keep of the rest.
    pub sample: Option<Sample>,
}

/// What an export has done.
pub struct Exported {
    /// The games or positions that it wrote.
    pub items: u64,
    /// What it could not read, or not write.
    pub skipped: Skipped,
    /// The files of [names](crate::NAME_FILES) that go with WTHOR's games, if those have any.
    pub names: [Option<NameFile>; 2],
    /// What those games had, and one file cannot hold for them all.
    pub lost: Vec<&'static str>,
}

impl Export {
    /// Writes to `out`. A sample of an exact size takes a first pass to count what it is drawn from.
    pub fn run(mut self, out: &mut dyn Write) -> Result<Exported, ExportError> {
        self.options.one_game |= self.target.has_one_game();
        let mut selector = Selector::new(self.unique);
        if let Some(sample) = self.sample {
            let total = match sample.amount {
                Amount::Share(_) => 0,
                Amount::Count(_) if !self.sources.can_be_read_twice() => {
                    return Err(ExportError::ReadOnce);
                }
                Amount::Count(_) => self.pass(Selector::new(self.unique), None)?.items,
            };
            selector = selector.sampling(sample, total);
        }
        self.pass(selector, Some(out))
    }

    fn pass(
        &mut self,
        mut selector: Selector,
        out: Option<&mut dyn Write>,
    ) -> Result<Exported, ExportError> {
        let mut reader = Reader::new(self.sources.clone(), self.options.clone());
        let first = reader.next().expect("a reader gives an entry or an error")?;
        let begin = |out| Writer::begin(out, self.target, first.board().rules());
        let mut writer = out.map(begin).transpose()?;
        let (mut first, mut items) = (Some(Ok(first)), 0);
        while let Some(entry) = first.take().or_else(|| reader.next()).transpose()? {
            if self.target.has_positions() {
                items += self.positions(&entry, &mut selector, &mut writer)?;
            } else if let Err(unfit) = self.target.holds(entry.board()) {
                // Before the draw, so that a sample is made up of games that can be written.
                reader.reject(entry.origin().error(unfit))?;
            } else if selector.keeps(|| entry.board().game_key())? {
                let record = entry.into_record();
                match writer.as_mut().map_or(Ok(Ok(())), |writer| writer.game(&record))? {
                    Ok(()) => items += 1,
                    Err(unfit) => reader.reject(record.origin.error(unfit))?,
                }
            }
        }
        let lost = writer.as_ref().map(Writer::lost).unwrap_or_default();
        let names = writer.map(Writer::finish).transpose()?.unwrap_or_default();
        Ok(Exported { items, skipped: reader.skipped().clone(), names, lost })
    }

    /// Writes those positions of `entry` that are kept, if there is a writer, and counts them.
    fn positions(
        &self,
        entry: &Entry,
        selector: &mut Selector,
        writer: &mut Option<Writer>,
    ) -> Result<u64, ExportError> {
        let mut kept = 0;
        let mut offer = |visit: Visit| {
            let board = visit.board;
            if self.empties.contains(&board.empties()) && selector.keeps(|| board.position_key())? {
                kept += 1;
                writer.as_mut().map_or(Ok(()), |writer| writer.position(&visit, entry))?;
            }
            Ok::<_, ExportError>(())
        };
        match entry {
            Entry::Game(record) => record.walk(offer)?,
            Entry::Position(position) => offer(position.visit())?,
        }
        Ok(kept)
    }
}
