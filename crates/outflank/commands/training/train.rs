//! `outflank train`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::{Args, value_parser};
use outflank_train::{Job, Standing, Training};

use super::ModelArgs;
use super::data::DataArgs;
use super::outcome::{Losses, Outcome};
use crate::args::{ForceArg, GameArg, SeedArg, ThreadsArg, Usage};
use crate::output::{self, JsonArg};
use crate::{interrupt, progress::Progress};

#[derive(Args)]
#[command(after_help = "If it is stopped, the same command resumes from FILE.checkpoint.")]
pub struct Train {
    #[command(flatten)]
    data: DataArgs,

    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u64).range(1..=10_000))]
    epochs: u64,

    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    json: JsonArg,
    #[command(flatten)]
    model: ModelArgs,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let began = Instant::now();
        if self.out == Path::new("-") {
            return Err(
                Usage("--out must name a file, as a checkpoint is kept beside it".into()).into()
            );
        }
        self.threads.install()?;
        let _output = self.force.claim([&self.out], false)?;
        let data = self.data.read(&self.game)?;
        let rules = data.games().rules().clone();
        let from = self.model.origin(Some(&rules))?;
        let stored_seed = Job::stored_seed(&self.out)?;
        if stored_seed.is_none() {
            self.force.check_all(&[&Job::checkpoint(&self.out)], false)?;
        }
        let job = Job {
            data: &data,
            from: from.as_deref(),
            training: &self.model.training(Training::usual(&rules, from.as_deref()))?,
            epochs: self.epochs,
            seed: self.seed.or(stored_seed)?,
            out: &self.out,
        };
        let mut progress = Progress::new("games");
        let show = |standing: &Standing| {
            let remark = format!("epoch {}", standing.epochs.len() + 1);
            progress.update(standing.games, job.epochs * data.size(), &remark);
        };
        let trained = job.run(self.force.force, interrupt::flag()?, show)?;
        drop(progress);
        let Some((weights, standing)) = trained else {
            return interrupt::check("the same command resumes");
        };
        if weights.deviation().is_none() {
            output::note(
                "warning: too few games to fit pruning statistics; these weights never prune",
            );
        }

        let epochs: Vec<_> =
            standing.epochs.iter().map(|epoch| Losses::of(epoch, rules.scale())).collect();
        let last = epochs.last().expect("a course has an epoch");
        self.json.print(&Outcome {
            seed: job.seed,
            weights: self.out,
            games: data.games().games(),
            positions: data.positions(),
            samples: standing.samples(),
            train_loss: last.train_loss,
            validation_loss: last.validation_loss,
            seconds: began.elapsed().as_secs_f64(),
            epochs,
        })
    }
}
