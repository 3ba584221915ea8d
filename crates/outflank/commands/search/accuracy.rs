//! `outflank accuracy`.

use std::path::PathBuf;

use anyhow::{Error, Result, bail};
use clap::Args;
use outflank_analysis::Marks;
use outflank_records::Entry;

use crate::args::{GameArg, ThreadsArg};
use crate::engines::EngineArg;
use crate::input::SkipArg;
use crate::output::{self, JsonArg};
use crate::shipped;

#[derive(Args)]
#[command(
    about,
    long_about = "Measure an engine's errors on solved positions.\n\n\
    The error is the distance of the engine's score from the true one. A move counts as best if it \
    keeps the best score. Without a limit of its own, the engine searches at depth=4,exact=0."
)]
pub struct Accuracy {
    /// Positions with their scores, as in OBF, or games with exact scores, as in WTHOR
    #[arg(value_name = "FILE")]
    file: PathBuf,

    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    skip: SkipArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
}

impl Accuracy {
    pub fn run(self) -> Result<()> {
        self.threads.install()?;
        let engine = self.engine.or_limits("depth=4,exact=0");
        let game = engine.stated_game(self.game.game.as_ref())?;
        let mut problems = self.skip.read(&self.file, game.as_ref(), Entry::into_problem)?;
        let (rules, player) = engine.player(Some(problems[0].board.rules()))?;
        let listed = problems.len();
        problems.retain(|problem| problem.best.is_some() && problem.board.margin().is_none());
        if problems.is_empty() {
            bail!("{}: no score, such as g8:+4; follows any of its positions", self.file.display());
        }
        if problems.len() < listed {
            output::note(format_args!(
                "{} positions without a score or a move are left out",
                listed - problems.len()
            ));
        }

        let guide = shipped::or_untrained(&rules);
        self.json.print(&Marks::of(&*player, &rules, &problems, &guide).map_err(Error::from_boxed)?)
    }
}
