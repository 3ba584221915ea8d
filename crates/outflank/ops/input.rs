//! Games and positions from users' files, in any format.

use outflank_data::Dataset;
use outflank_records::{
    Entry, Filter, LeftOut, Period, ReadOptions, Reader, Skipped, Sources, TrainingData,
};

use super::prelude::*;

/// What files are read, for the end of a command's help.
pub const HELP: &str = "\
Formats are told by content: transcripts, WTHOR, GGF, PGN, SGF, OBF, Egaroucid's training text, CSV, npy
and self-play data. Folders and gzip are read too, and - is stdin.";

/// The most records that an operation holds in memory, at about 400 bytes each.
const MAX_HELD: usize = 5_000_000;

/// How to read records, which must all be of `game` if there is one.
pub fn options(game: Option<&Rules>, skip_invalid: bool, control: &Control) -> ReadOptions {
    let (one_game, control) = (game.is_some(), control.clone());
    ReadOptions { game: game.cloned(), one_game, skip_invalid, control, ..ReadOptions::default() }
}

/// Which of the files' records an operation takes.
#[derive(Args, Clone, Debug, Default)]
pub struct RecordsConfig {
    /// Only the games of this player: the whole name, in any case and order of words
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub player: Option<String>,
    /// Only the games of events whose names have these words
    #[arg(long, value_name = "WORDS")]
    pub event: Option<String>,
    /// Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06 or 2019..
    #[arg(long, value_name = "DATES")]
    pub date: Option<Period>,
    /// Leave out and count invalid games and positions, instead of stopping at the first
    #[arg(long)]
    pub skip_invalid: bool,
}

impl RecordsConfig {
    pub(crate) fn filter(&self) -> Filter {
        Filter { player: self.player.clone(), event: self.event.clone(), date: self.date }
    }

    /// How to read those records, which must all be of `game` if there is one.
    pub(crate) fn options(&self, game: Option<&Rules>, control: &Control) -> ReadOptions {
        ReadOptions { filter: self.filter(), ..options(game, self.skip_invalid, control) }
    }
}

/// What `keep` makes of each record at `path`. There is at least one, and all are of one game.
pub fn read<T>(path: &Path, options: ReadOptions, keep: impl Fn(Entry) -> T) -> Result<Vec<T>> {
    let control = options.control.clone();
    let mut reader = Reader::open(&[path], ReadOptions { one_game: true, ..options })?;
    let kept = reader.by_ref().take(MAX_HELD + 1).map(|entry| entry.map(&keep));
    let kept: Vec<_> = kept.collect::<Result<_, _>>()?;
    let (path, limit) = (path.display(), count(MAX_HELD as u64));
    ensure!(
        kept.len() <= MAX_HELD,
        Input,
        "{path}: more than {limit} records; take a sample with `outflank convert`"
    );
    report(reader.skipped(), &control);
    Ok(kept)
}

/// The self-play data at some `paths`, with those of all other records that are `wanted`. The first
/// `opening_plies` of their games are not trained on.
pub fn training_data(
    paths: &[PathBuf],
    options: ReadOptions,
    opening_plies: usize,
    mut wanted: impl FnMut(&Entry) -> bool,
) -> Result<TrainingData> {
    ensure!(!paths.is_empty(), Usage, "give at least one folder or file of games");
    let (mut sources, control) = (Sources::find(paths)?, options.control.clone());
    // Self-play has no names and dates, so a filter is left to pass over it.
    let folders = if options.filter.is_empty() { sources.take_selfplay() } else { Vec::new() };
    // Where there are no games at all, the dataset says so.
    let has_nothing =
        folders.is_empty() && sources.selfplay.is_empty() && !sources.has_other_files();
    let folders = if has_nothing { paths } else { &folders };
    let selfplay = (!folders.is_empty()).then(|| Dataset::open(folders)).transpose()?;
    let game = match &selfplay {
        Some(data) => Some(options.game.map(Game).confirm(data.rules(), &folders[0])?),
        None => options.game,
    };
    let mut reader =
        Reader::new(sources, ReadOptions { game: game.clone(), one_game: true, ..options });
    if selfplay.is_some() {
        reader = reader.or_nothing();
    }
    let (selfplay, first) = match (selfplay, reader.next().transpose()?) {
        (Some(data), None) => {
            report(reader.skipped(), &control);
            return Ok(data.into());
        }
        (selfplay, first) => (selfplay, first.expect("without self-play data there is a record")),
    };
    let rules = game.unwrap_or_else(|| first.board().rules().clone());
    let entries = [Ok(first)].into_iter().chain(reader.by_ref());
    let entries = entries.filter(|entry| entry.as_ref().map_or(true, &mut wanted));
    let data = TrainingData::gather(&rules, selfplay, entries, opening_plies)?;
    report(reader.skipped(), &control);
    Ok(data)
}

/// All at some `paths` that can be trained on, which must be something.
pub fn trainable(
    paths: &[PathBuf],
    options: ReadOptions,
    opening_plies: usize,
) -> Result<TrainingData> {
    let control = options.control.clone();
    let data = training_data(paths, options, opening_plies, |_| true)?;
    let LeftOut { unfinished, unscored } = data.left_out();
    for (left_out, what) in [
        (unfinished, "unfinished games, of which only stored scores are used"),
        (unscored, "positions left out for lack of a score"),
    ] {
        if left_out > 0 {
            control.note(format_args!("{what}: {}", count(left_out)));
        }
    }
    let first = paths[0].display();
    ensure!(
        data.size() > 0,
        Input,
        "{first}: training needs finished games, or positions with scores"
    );
    Ok(data)
}

/// Says what was left out, if anything.
pub fn report(Skipped { invalid, examples, other_files }: &Skipped, control: &Control) {
    examples.iter().for_each(|why| control.note(format_args!("skipped {why}")));
    if *invalid > 0 {
        control.note(format_args!("invalid records left out: {}", count(*invalid)));
    }
    if let Some(first) = other_files.first() {
        let (files, first) = (count(other_files.len() as u64), first.display());
        control.note(format_args!("files of no known format left out: {files}, such as {first}"));
    }
}
