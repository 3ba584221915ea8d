//! Shuffled batches for a trainer of your own.

use std::sync::mpsc::{self, Receiver};

use outflank_eval::Layout;
pub use outflank_train::loader::Batch;
use outflank_train::loader::Loader;

use crate::ops::prelude::*;

/// Batches that are made ahead, while the caller works on the last.
const AHEAD: usize = 4;

/// The settings of [`batches`].
#[derive(Args, Clone, Debug, SmartDefault)]
pub struct BatchesConfig {
    /// Self-play data or run folders, or games and scored positions in any other format
    #[arg(value_name = "DATA", required = true)]
    pub data: Vec<PathBuf>,
    /// The positions of a batch; the last may have fewer
    #[arg(long, default_value_t = Self::default().size)]
    #[default(4096)]
    pub size: usize,
    /// Passes over the data
    #[arg(long, default_value_t = Self::default().epochs)]
    #[default(1)]
    pub epochs: u64,
    /// Give the part that `train` holds out for validation, and not the rest
    #[arg(long)]
    pub held_out: bool,
    /// Turn and mirror each position at random
    #[arg(long)]
    pub symmetries: bool,
    /// The targets, from 0 for the search's scores to 1 for the games' results [default: as in train]
    #[arg(long)]
    pub lambda: Option<f64>,
    /// The weights whose patterns the features are [default: the shipped ones, else those of a new network]
    #[arg(long, value_name = "WEIGHTS")]
    pub weights: Option<PathBuf>,
    /// Leave out the first N plies of games in other formats
    #[arg(long, default_value_t)]
    pub opening_plies: usize,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game [default: what the files say, else othello]
    #[arg(long)]
    pub game: Option<Game>,
    /// The seed of the shuffles [default: a new one]
    #[arg(long)]
    pub seed: Option<u64>,
}

/// The batches of [`batches`], which a thread of their own makes.
#[derive(Debug)]
pub struct Batches {
    ready: Receiver<Result<Batch>>,
    /// The rows and the columns of a plane.
    pub grid: [usize; 2],
}

/// Streams any data that `train` reads as shuffled batches, in memory that does not grow with it.
pub fn batches(config: &BatchesConfig, control: &Control) -> Result<Batches> {
    let &BatchesConfig { size, epochs, held_out, symmetries, lambda, .. } = config;
    within("size", size, 1..=1 << 20)?;
    within("epochs", epochs, 1..=10_000)?;
    within("lambda", lambda, 0.0..=1.0)?;
    let options = config.records.options(config.game.rules(), control);
    let data = input::trainable(&config.data, options, config.opening_plies)?;
    let rules = data.games().rules().clone();
    let weights =
        config.weights.as_ref().map(|name| engines::weights(name, Some(&rules))).transpose()?;
    let weights = weights.or_else(|| shipped::weights(&rules).ok());
    let layout =
        weights.map_or_else(|| Layout::for_network(rules.shape()), |it| it.layout().clone());
    let lambda = lambda.unwrap_or_else(|| outflank_train::usual_lambda(&rules)) as f32;
    let seed = seed_or(config.seed, None, control)?;
    let loader = Loader { data, layout, size, epochs, seed, lambda, held_out, symmetries };
    let (sender, ready) = mpsc::sync_channel(AHEAD);
    std::thread::spawn(move || {
        let outcome = loader.run(|batch| sender.send(Ok(batch)).is_ok());
        outcome.unwrap_or_else(|why| drop(sender.send(Err(why.into()))));
    });
    Ok(Batches { ready, grid: Game(rules).grid() })
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ready.recv().ok()
    }
}
