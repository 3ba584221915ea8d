//! `outflank train`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use outflank_eval::{Lesson, Weights};
use outflank_records::Dataset;
use outflank_train::{CHECKPOINT, Course, Model, Specimens, Standing, TrainError, usual_lambda};
use serde::{Deserialize, Serialize};

use super::ModelArgs;
use super::outcome::{Losses, Outcome};
use crate::args::{ForceArg, GameArg, SeedArg, ThreadsArg, Usage};
use crate::output::{self, JsonArg};
use crate::{interrupt, progress::Progress};

/// The most work that a kill can lose, give or take a bag.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
/// The nodes spent on pruning statistics, for each game of the data and at most.
const FIT_NODES: (u64, u64) = (20, 30_000_000);

#[derive(Args)]
#[command(after_help = "If it is stopped, the same command resumes from FILE.checkpoint.")]
pub struct Train {
    /// Self-play folders, chunks, or run folders
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,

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

/// What a checkpoint was begun with, and how far it is.
#[derive(Serialize, Deserialize)]
struct Work {
    data: String,
    from: Option<String>,
    course: Course,
    standing: Standing,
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
        self.force.check(&self.out)?;
        let data = Dataset::open(&self.data)?;
        let rules = self.game.confirm(data.rules(), &self.data[0])?;
        let from = self.model.origin(Some(&rules))?;
        let origin = from.clone().unwrap_or_else(|| Weights::untrained(&rules).into());

        let checkpoint = self.out.with_added_extension("checkpoint");
        let (mut model, mut work) = self.take_up(&checkpoint, &data, &origin, from.as_deref())?;
        // A place that cannot be written should show now, not after the training.
        model.save(&checkpoint, &work)?;
        train(&mut model, &data, &mut work, &checkpoint)?;

        let Work { course: Course { seed, lambda, rate, .. }, standing, .. } = work;
        if standing.samples() == 0 {
            std::fs::remove_file(&checkpoint)?;
            return Err(TrainError::NoGames.into());
        }
        let settings = format!("epochs {}, lambda {lambda}, rate {rate}", self.epochs);
        let lesson = Lesson {
            command: "train".into(),
            seed,
            games: data.games(),
            samples: standing.samples(),
            settings,
        };
        let weights = model.weights([origin.training(), &[lesson]].concat());
        let weights = Specimens::of(&data)?
            .fit_pruning(weights, (FIT_NODES.0 * data.games()).min(FIT_NODES.1));
        if weights.deviation().is_none() {
            output::note(
                "warning: too few games to fit pruning statistics; these weights never prune",
            );
        }
        outflank_store::write_whole(&self.out, &weights.to_bytes())?;
        std::fs::remove_file(&checkpoint)?;

        let epochs: Vec<_> =
            standing.epochs.iter().map(|epoch| Losses::of(epoch, rules.scale())).collect();
        let last = epochs.last().expect("a course has an epoch");
        self.json.print(&Outcome {
            weights: self.out,
            seed,
            games: data.games(),
            samples: standing.samples(),
            train_loss: last.train_loss,
            validation_loss: last.validation_loss,
            seconds: began.elapsed().as_secs_f64(),
            epochs,
        })
    }

    /// The model and the work of the checkpoint if there is one, else new ones.
    fn take_up(
        &self,
        checkpoint: &Path,
        data: &Dataset,
        origin: &Weights,
        from: Option<&Weights>,
    ) -> Result<(Model, Work)> {
        let is_ours = CHECKPOINT.recognises(checkpoint);
        if !is_ours {
            self.force.check(checkpoint)?;
        }
        let stored = is_ours.then(|| Model::load::<Work>(checkpoint, origin)).transpose()?;
        let course = Course {
            seed: self.seed.or(stored.as_ref().map(|(_, work)| work.course.seed))?,
            games: self.epochs * data.games(),
            lambda: self.model.lambda.unwrap_or_else(|| usual_lambda(data.rules())),
            rate: self.model.rate.unwrap_or(1.0),
        };
        let from = from.map(|weights| weights.fingerprint().to_owned());
        let work = Work { data: data.fingerprint(), from, course, standing: Standing::default() };
        let Some((model, stored)) = stored else { return Ok((Model::new(origin), work)) };

        let agreements = [
            ("other data", stored.data == work.data),
            ("another --from", stored.from == work.from),
            ("another --seed", stored.course.seed == course.seed),
            ("another --epochs", stored.course.games == course.games),
            ("another --lambda", stored.course.lambda == course.lambda),
            ("another --rate", stored.course.rate == course.rate),
        ];
        if let Some((what, _)) = agreements.iter().find(|(_, agrees)| !agrees) {
            if self.force.force {
                return Ok((Model::new(origin), work));
            }
            bail!(
                "{} was begun with {what}; repeat that command, or begin anew with --force",
                checkpoint.display()
            );
        }
        output::note(format_args!("resuming from {}", checkpoint.display()));
        Ok((model, stored))
    }
}

fn train(model: &mut Model, data: &Dataset, work: &mut Work, checkpoint: &Path) -> Result<()> {
    let (stop, mut progress, mut saved) =
        (interrupt::flag()?, Progress::new("games"), Instant::now());
    loop {
        match work.course.advance(model, data, &mut work.standing) {
            Ok(outflank_train::Progress::Finished) => return Ok(()),
            Ok(outflank_train::Progress::Ongoing) => {}
            Err(TrainError::File(error)) => return Err(error.into()),
            Err(error) => {
                // The remedy is other data or another rate, which this checkpoint would refuse.
                std::fs::remove_file(checkpoint)?;
                return Err(error.into());
            }
        }
        let remark = format!("epoch {}", work.standing.epochs.len() + 1);
        progress.update(work.standing.games, work.course.games, &remark);
        let is_stopped = stop.load(Ordering::Relaxed);
        if is_stopped || saved.elapsed() >= CHECKPOINT_INTERVAL {
            model.save(checkpoint, work)?;
            saved = Instant::now();
        }
        if is_stopped {
            return interrupt::check("the same command resumes");
        }
    }
}
