//! What `train` learns from.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use outflank_records::{Corpus, LeftOut};

use crate::args::GameArg;
use crate::input::{self, SkipArg};

use crate::output::{count, note};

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
        let corpus = input::corpus(&self.data, game, self.skip, self.opening_plies, |_| true)?;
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
