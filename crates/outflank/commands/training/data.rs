//! What `train` learns from.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::{Result, bail};
use clap::Args;
use outflank_records::{Corpus, Dataset, LeftOut, ReadOptions, Reader, Sources};

use crate::args::GameArg;
use crate::input::{self, SkipArg};
use crate::interrupt;
use crate::output::{count, note};
use crate::progress::Progress;

#[derive(Args)]
pub struct DataArgs {
    /// Self-play data or run folders, or games and scored positions in any other format
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,

    /// Do not train on the first N plies of games in other formats, as where those are random
    #[arg(long, value_name = "N", default_value_t = 0)]
    opening_plies: usize,

    #[command(flatten)]
    skip: SkipArg,
}

impl DataArgs {
    pub fn read(&self, game: &GameArg) -> Result<Corpus> {
        let mut sources = Sources::find(&self.data)?;
        let paths = sources.take_selfplay();
        if !sources.has_other_files() {
            // Where there are no games at all, this says so.
            let data = Dataset::open(if paths.is_empty() { &self.data } else { &paths })?;
            game.confirm(data.rules(), &self.data[0])?;
            return Ok(data.into());
        }
        let selfplay = (!paths.is_empty()).then(|| Dataset::open(&paths)).transpose()?;
        let game = match &selfplay {
            Some(data) => Some(game.confirm(data.rules(), &paths[0])?),
            None => game.game.clone(),
        };
        let options = ReadOptions { one_game: true, ..self.skip.options(game.as_ref()) };
        let mut reader = Reader::new(sources, options);
        if selfplay.is_some() {
            reader = reader.or_nothing();
        }
        let first = reader.next().transpose().map_err(input::explained)?;
        let rules = game.or_else(|| Some(first.as_ref()?.board().rules().clone()));
        let rules = rules.expect("without self-play data there is a record");

        let (mut progress, stop) = (Progress::open_ended("records read"), interrupt::flag()?);
        let entries = first.map(Ok).into_iter().chain(reader.by_ref()).inspect(|_| progress.step());
        let entries = entries.take_while(|_| !stop.load(Ordering::Relaxed));
        let corpus = Corpus::gather(&rules, selfplay, entries, self.opening_plies);
        drop(progress);
        let corpus = corpus.map_err(input::explained)?;
        interrupt::check("the same command reads the data again")?;
        input::report(reader.skipped());
        let LeftOut { unfinished, unscored } = corpus.left_out();
        if unfinished > 0 {
            note(format_args!(
                "unfinished games, of which only stored scores are used: {}",
                count(unfinished)
            ));
        }
        if unscored > 0 {
            note(format_args!("positions left out for lack of a score: {}", count(unscored)));
        }
        if corpus.size() == 0 {
            bail!(
                "{}: training needs finished games, or positions with scores",
                self.data[0].display()
            );
        }
        Ok(corpus)
    }
}
