//! The trainer's speed on one core, beside the same network wholly in burn's autodiff.
//!
//! ```sh
//! cargo run --release -p outflank-train --example autodiff_speed -- GAMES_FOLDER
//! ```

use std::error::Error;
use std::time::Instant;

use burn::module::{Module, Param};
use burn::nn::loss::{MseLoss, Reduction};
use burn::optim::{GradientsParams, SgdConfig};
use burn::tensor::{Device, Int, Tensor};
use outflank_data::Dataset;
use outflank_eval::{Layout, PHASE_POINTS};
use outflank_train::{
    Dense, Head, Loss, Network, NetworkSettings, PatternWeights, Sampler, Samples, TrainingItem,
    UNIT, matrix,
};

const BATCH: u32 = 8192;
const BATCHES: usize = 40;

/// The model with its tables as tensors. They are folded, which halves what a step must sweep.
#[derive(Module, Debug)]
struct Whole {
    patterns: Param<Tensor<2>>,
    rows: Param<Tensor<2>>,
    head: Dense,
}

impl Whole {
    fn loss(&self, samples: &Samples, parameter: &[u32]) -> Tensor<1> {
        let entries = samples.iter().flat_map(|sample| sample.entries);
        let picks: Vec<_> = entries.map(|&entry| parameter[entry as usize] as i32).collect();
        let count = samples.iter().len();
        let (features, picks) = (
            picks.len() / count,
            Tensor::<1, Int>::from_data(&picks[..], &Device::flex().autodiff()),
        );
        let sum = |table: &Param<Tensor<2>>| {
            let width = table.dims()[1];
            let picked = table.val().select(0, picks.clone()).reshape([count, features, width]);
            picked.sum_dim(1).reshape([count, width])
        };
        let phases =
            matrix(samples.iter().flat_map(|sample| sample.phase.shares()).collect(), PHASE_POINTS);
        let outputs = (sum(&self.patterns) * phases.clone()).sum_dim(1)
            + self.head.forward(sum(&self.rows), phases);
        let targets = matrix(samples.iter().map(|sample| sample.target / UNIT).collect(), 1);
        MseLoss::new().forward(outputs, targets, Reduction::Mean)
    }
}

fn samples_per_second(batches: &[Samples], step: impl FnMut(&Samples)) -> f64 {
    let began = Instant::now();
    batches.iter().for_each(step);
    batches.iter().map(|batch| batch.iter().len()).sum::<usize>() as f64
        / began.elapsed().as_secs_f64()
}

fn main() -> Result<(), Box<dyn Error>> {
    let data =
        Dataset::open(&[std::env::args_os().nth(1).ok_or("name a folder of games")?.into()])?;
    let (rules, block) = (data.rules(), data.blocks().first().ok_or("the folder has no games")?);
    let (layout, settings) = (Layout::derive(rules.shape()), NetworkSettings::default());
    let games: Vec<_> =
        block.read()?.into_iter().map(|game| TrainingItem::Game(game, block)).collect();
    let (sampler, mut batches) = (Sampler::new(rules, &layout, 0.82), Vec::new());
    for games in games.chunks((BATCH / rules.typical_plies()) as usize).take(BATCHES) {
        sampler.fill(games, batches.push_mut(Samples::default()))?;
    }

    let mut table = PatternWeights::new(rules, &layout, 0);
    let mut network = Network::new(&table, &layout, Dense::fresh(&settings, 1), settings, 1);
    let sparse = samples_per_second(&batches, |batch| {
        network.descend(&mut table, batch, 1.0, &mut Loss::default())
    });

    // Plain descent is burn's cheapest step.
    let (folding, mut optimizer) = (layout.folding(), SgdConfig::new().init());
    let tensor = |width| Param::from_tensor(matrix(vec![0.01; folding.parameters * width], width));
    let head = Dense::fresh(&settings, 1);
    let mut whole = Whole { patterns: tensor(PHASE_POINTS), rows: tensor(settings.width), head };
    let dense = samples_per_second(&batches, |batch| {
        let gradients =
            GradientsParams::from_grads(whole.loss(batch, &folding.parameter).backward(), &whole);
        whole = optimizer.step(1e-4, whole.clone(), gradients);
    });

    println!(
        "samples a second at batch {BATCH}: {sparse:.0} with sparse rows, {dense:.0} in autodiff"
    );
    println!("ratio: {:.1}", sparse / dense);
    Ok(())
}
