//! Tests of the trainer as a whole.

mod engine;
#[cfg(feature = "gpu")]
mod gpu;
mod gradient;

use std::sync::Arc;

use outflank_data::{Dataset, GameRecord};
use outflank_engine::{SearchPlayer, Settings};
use outflank_eval::{Activation, Weights};
use outflank_game::simd::Kernel;
use outflank_job::Control;
use outflank_rules::Rules;
use outflank_selfplay::{BatchConfig, Randomness};
use tempfile::TempDir;

use crate::samples::Samples;
use crate::shuffle_buffer::TrainingItem;
use crate::{
    Advance, Device, Model, NetworkSettings, Optimizer, Training, TrainingPlan, TrainingState,
};

/// The pattern model; networks that fill half a slice, one cache line, and several; one with a relu; and
/// one with whitened steps.
fn models() -> [Option<NetworkSettings>; 6] {
    let usual = NetworkSettings::default();
    let narrow = NetworkSettings { width: 8, optimizer: Optimizer::Sgd, dense_rate: 1e-6, ..usual };
    let wide = NetworkSettings { width: 120, ..usual };
    let relu = NetworkSettings::usual(Activation::Relu);
    let whitened = NetworkSettings { width: 40, whitening: true, ..usual };
    [None, Some(usual), Some(narrow), Some(wide), Some(relu), Some(whitened)]
}

fn games(rules: &Rules, count: u64) -> (TempDir, Dataset) {
    let folder = tempfile::tempdir().unwrap();
    let weights = Arc::new(Weights::untrained(rules));
    let player = SearchPlayer { name: String::new(), weights, settings: Settings::fixed(1, 4) };
    let config = BatchConfig {
        rules,
        player: &player,
        seed: 1,
        randomness: Randomness::usual(rules),
        openings: &[],
    };
    config.fill(folder.path(), 0..count, &Control::new()).unwrap();
    let data = Dataset::open(&[folder.path().to_owned()]).unwrap();
    (folder, data)
}

fn plan(data: &Dataset, epochs: u64) -> TrainingPlan {
    let training = Training::usual(data.rules(), None, Some(outflank_eval::Kind::Neural));
    TrainingPlan {
        lambda: 1.0,
        ..TrainingPlan::new(&training, 1, epochs * data.games(), data.games())
    }
}

fn trained(
    rules: &Rules,
    network: Option<NetworkSettings>,
    data: &Dataset,
    epochs: u64,
) -> (Model, TrainingState) {
    let (mut model, mut standing) =
        (Model::new(&Weights::untrained(rules), network, 1), TrainingState::default());
    while plan(data, epochs).advance(&mut model, (data, &[]), &Device::Cpu, &mut standing).unwrap()
        == Advance::Ongoing
    {}
    (model, standing)
}

/// The samples of the first game, which are those of its last plies.
fn first_game(model: &Model, data: &Dataset) -> (GameRecord, Samples) {
    let block = &data.blocks()[0];
    let (game, mut samples) = (block.read().unwrap().remove(0), Samples::default());
    model.sampler.fill(&[TrainingItem::Game(game.clone(), block)], 1.0, &mut samples).unwrap();
    (game, samples)
}

#[test]
fn the_loss_falls_and_validation_games_are_never_trained_on() {
    let (_folder, data) = games(&Rules::othello(), 1000);
    let (_, standing) = trained(data.rules(), None, &data, 4);
    let rms = |loss: crate::Loss| loss.overall(data.rules().scale()).unwrap();
    let (first, last) = (standing.epochs[0], standing.epochs[3]);
    assert!(rms(last.train) < 0.9 * rms(first.train));
    // So few games are learnt by heart, which only shows on games that are truly held out.
    let ratio = rms(last.validation) / rms(last.train);
    assert!(ratio > 1.2, "{ratio}");
    assert_eq!(first.validation.samples(), last.validation.samples());
}

#[test]
fn threads_kernels_and_checkpoints_change_no_bit() {
    let rules: Rules = "othello,size=4x6".parse().unwrap();
    // Towards the end of a training, batches are large enough to be shared out.
    let (folder, data) = games(&rules, 3000);
    let (blank, path) = (Weights::untrained(&rules), folder.path().join("checkpoint"));
    let bits = |model: &Model| {
        model.save(&path, &()).unwrap();
        std::fs::read(&path).unwrap()
    };
    for network in models() {
        let (expected, end) = trained(&rules, network, &data, 2);

        for (threads, kernel) in [(1, Kernel::Portable), (16, Kernel::chosen())] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let (other, _) =
                pool.install(|| trained(&rules.with_kernel(kernel), network, &data, 2));
            assert!(bits(&other) == bits(&expected), "{network:?} on {threads} threads");
        }

        let (mut model, mut standing) = (Model::new(&blank, network, 1), TrainingState::default());
        assert_eq!(
            plan(&data, 2).advance(&mut model, (&data, &[]), &Device::Cpu, &mut standing).unwrap(),
            Advance::Ongoing
        );
        model.save(&path, &standing).unwrap();
        let (mut model, mut standing) = Model::load(&path, &blank, network).unwrap();
        plan(&data, 2).advance(&mut model, (&data, &[]), &Device::Cpu, &mut standing).unwrap();
        assert!(bits(&model) == bits(&expected), "{network:?}");
        assert_eq!(standing, end);
    }
}
