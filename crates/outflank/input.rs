//! Games and positions from users' files, in any format.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use outflank_records::{Corpus, Dataset, Entry, ReadError, ReadOptions, Reader, Skipped, Sources};
use outflank_rules::Rules;

use crate::args::GameArg;
use crate::interrupt;
use crate::output::{count, note};
use crate::progress::Progress;

/// What files are read, for the end of a command's help.
pub const HELP: &str = "\
Formats are told by content: transcripts, WTHOR, GGF, PGN, SGF, OBF, Egaroucid's training text,
CSV and self-play data. Folders and gzip are read too, and - is stdin.";

/// The most records that a command holds in memory, at about 400 bytes each.
const MAX_HELD: usize = 5_000_000;

#[derive(Args, Clone, Copy)]
pub struct SkipArg {
    /// Leave out and count invalid games and positions, instead of stopping at the first
    #[arg(long)]
    skip_invalid: bool,
}

impl SkipArg {
    /// How to read records, which must all be of `game` if there is one.
    pub fn options(self, game: Option<&Rules>) -> ReadOptions {
        let Self { skip_invalid } = self;
        ReadOptions {
            game: game.cloned(),
            one_game: game.is_some(),
            skip_invalid,
            results_only: false,
        }
    }

    /// What `keep` makes of each record at `path`. There is at least one, and all are of `game`,
    /// or without it of one game.
    pub fn read<T>(
        self,
        path: &Path,
        game: Option<&Rules>,
        keep: impl Fn(Entry) -> T,
    ) -> Result<Vec<T>> {
        let mut reader =
            Reader::open(&[path], ReadOptions { one_game: true, ..self.options(game) })?;
        let kept = reader.by_ref().take(MAX_HELD + 1).map(|entry| entry.map(&keep));
        let kept: Vec<_> = kept.collect::<Result<_, _>>().map_err(explained)?;
        if kept.len() > MAX_HELD {
            let (path, limit) = (path.display(), count(MAX_HELD as u64));
            bail!(
                "{path}: more than {limit} records; take a part with `outflank convert --sample`"
            );
        }
        report(reader.skipped());
        Ok(kept)
    }
}

/// The self-play data at some `paths`, with those of all other records that are `wanted`. The first
/// `opening_plies` of their games count as imposed.
pub fn corpus(
    paths: &[PathBuf],
    game: &GameArg,
    skip: SkipArg,
    opening_plies: usize,
    mut wanted: impl FnMut(&Entry) -> bool,
) -> Result<Corpus> {
    let mut sources = Sources::find(paths)?;
    let folders = sources.take_selfplay();
    if !sources.has_other_files() {
        // Where there are no games at all, this says so.
        let data = Dataset::open(if folders.is_empty() { paths } else { &folders })?;
        game.confirm(data.rules(), &paths[0])?;
        return Ok(data.into());
    }
    let selfplay = (!folders.is_empty()).then(|| Dataset::open(&folders)).transpose()?;
    let game = match &selfplay {
        Some(data) => Some(game.confirm(data.rules(), &folders[0])?),
        None => game.game.clone(),
    };
    let mut reader =
        Reader::new(sources, ReadOptions { one_game: true, ..skip.options(game.as_ref()) });
    if selfplay.is_some() {
        reader = reader.or_nothing();
    }
    let first = reader.next().transpose().map_err(explained)?;
    let rules = game.or_else(|| Some(first.as_ref()?.board().rules().clone()));
    let rules = rules.expect("without self-play data there is a record");

    let (mut progress, stop) = (Progress::open_ended("records read"), interrupt::flag()?);
    let entries = first.map(Ok).into_iter().chain(reader.by_ref()).inspect(|_| progress.step());
    let entries = entries.take_while(|_| !stop.load(Ordering::Relaxed));
    let entries = entries.filter(|entry| entry.as_ref().map_or(true, &mut wanted));
    let corpus = Corpus::gather(&rules, selfplay, entries, opening_plies);
    drop(progress);
    let corpus = corpus.map_err(explained)?;
    interrupt::check("the same command reads the data again")?;
    report(reader.skipped());
    Ok(corpus)
}

/// The error, with the way past it if there is one.
pub fn explained(error: ReadError) -> anyhow::Error {
    match error {
        ReadError::Invalid(why) => anyhow!("{why} (--skip-invalid leaves such records out)"),
        ReadError::File(why) => why.into(),
    }
}

/// Says what was left out, if anything.
pub fn report(Skipped { invalid, examples, other_files }: &Skipped) {
    examples.iter().for_each(|why| note(format_args!("skipped {why}")));
    if *invalid > 0 {
        note(format_args!("invalid records left out: {}", count(*invalid)));
    }
    if let Some(first) = other_files.first() {
        let (files, first) = (count(other_files.len() as u64), first.display());
        note(format_args!("files of no known format left out: {files}, such as {first}"));
    }
}
