//! `train`.

use outflank_train::Trainer;

use super::model::{Device, ModelConfig};
use super::train_report::{Losses, TrainReport};
use crate::ops::prelude::*;

/// The settings of [`train`].
#[derive(Args, Clone, Debug, SmartDefault)]
#[command(after_help = "If it is stopped, the same command resumes from FILE.checkpoint.")]
pub struct TrainConfig {
    /// Self-play data or run folders, or games and scored positions in any other format
    #[arg(value_name = "DATA", required = true)]
    pub data: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = Self::default().epochs)]
    #[default(2)]
    pub epochs: u64,
    /// Do not train on the first N plies of games in other formats, for games that begin at random
    #[arg(long, value_name = "N", default_value_t)]
    pub opening_plies: usize,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The seed of all random choices [default: that of the work being resumed, else a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
    /// What trains
    #[arg(long, value_enum, default_value_t)]
    pub device: Device,
    /// The model, and how it is trained.
    #[command(flatten)]
    pub model: ModelConfig,
}

/// Fits weights to games or to scored positions.
pub fn train(config: &TrainConfig, control: &Control) -> Result<TrainReport> {
    let (began, TrainConfig { out, epochs, force, model, .. }) = (Instant::now(), config);
    within("epochs", *epochs, 1..=10_000)?;
    ensure!(
        out != "-" && out != "",
        Usage,
        "‹out› must name a file, as a checkpoint is kept beside it"
    );
    let device = &config.device.open(control)?;
    let _output = output::claim([out], *force)?;
    let options = config.records.options(config.game.rules(), control);
    let data = &input::trainable(&config.data, options, config.opening_plies)?;
    let rules = data.games().rules();
    let (from, (stored_seed, begun)) = (model.origin(Some(rules))?, Trainer::begun(out)?.unzip());
    if stored_seed.is_none() {
        output::check([&Trainer::checkpoint(out)], *force)?;
    }
    let (from, epochs) = (from.as_deref(), *epochs);
    let training = &model.training(begun.filter(|_| !force), rules, from, None, control)?;
    let seed = seed_or(config.seed, stored_seed, control)?;
    let Some((weights, state)) =
        Trainer { data, from, training, epochs, seed, device, out }.run(*force, control)?
    else {
        bail!(Stopped, "interrupted; the same command resumes");
    };
    if weights.deviation().is_none() {
        control.warn("too few games to fit the model for pruning; these weights never prune");
    }
    let epochs: Vec<_> =
        state.epochs.iter().map(|epoch| Losses::of(epoch, rules.scale())).collect();
    let last = epochs.last().expect("a training has an epoch");
    Ok(TrainReport {
        weights: out.clone(),
        seed,
        games: data.games().games(),
        positions: data.positions(),
        samples: state.samples(),
        train_loss: last.train_loss,
        validation_loss: last.validation_loss,
        seconds: began.elapsed().as_secs_f64(),
        epochs,
    })
}
