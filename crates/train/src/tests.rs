//! The trainer against the engine and against burn.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use burn::nn::loss::{MseLoss, Reduction};
use burn::prelude::*;
use outflank_engine::{Analyst, Searcher, Settings};
use outflank_eval::Weights;
use outflank_game::simd::Kernel;
use outflank_records::Dataset;
use outflank_rules::Rules;
use outflank_selfplay::{Recipe, Variety};
use tempfile::TempDir;

use crate::model::{LANES, lane_shares};
use crate::samples::{Sampler, Samples};
use crate::{Course, Model, Progress, Standing};

fn games(rules: &Rules, count: u64) -> (TempDir, Dataset) {
    let folder = tempfile::tempdir().unwrap();
    let weights = Arc::new(Weights::untrained(rules));
    let player = Searcher { name: String::new(), weights, settings: Settings::fixed(1, 4) };
    let recipe = Recipe { rules, player: &player, seed: 1, variety: Variety::usual(rules) };
    recipe.fill(folder.path(), 0..count, &AtomicBool::new(false), |_| {}).unwrap();
    let data = Dataset::open(&[folder.path().to_owned()]).unwrap();
    (folder, data)
}

fn course(data: &Dataset, epochs: u64) -> Course {
    Course { seed: 1, games: epochs * data.games(), lambda: 1.0, rate: 1.0 }
}

fn trained(rules: &Rules, data: &Dataset, epochs: u64) -> (Model, Standing) {
    let (mut model, mut standing) = (Model::new(&Weights::untrained(rules)), Standing::default());
    while course(data, epochs).advance(&mut model, data, &mut standing).unwrap()
        == Progress::Ongoing
    {}
    (model, standing)
}

/// The samples of the first game, which are those of its last plies.
fn first_game(model: &Model, data: &Dataset) -> (outflank_records::GameRecord, Samples) {
    let block = &data.blocks()[0];
    let (game, mut samples) = (block.read().unwrap().remove(0), Samples::default());
    Sampler::new(data.rules(), &model.layout, 1.0)
        .fill(&[(game.clone(), block)], &mut samples)
        .unwrap();
    (game, samples)
}

#[test]
fn a_step_follows_the_gradient_that_burn_finds() {
    let (_folder, data) = games(&Rules::othello(), 50);
    let (model, _) = trained(data.rules(), &data, 1);
    let (_, samples) = first_game(&model, &data);
    let device = Device::flex().autodiff();
    for sample in samples.iter() {
        // Only the rows in use go to burn. One that is used twice is selected twice.
        let mut rows = sample.parameters.to_vec();
        rows.sort_unstable();
        rows.dedup();
        let values: Vec<f32> =
            rows.iter().flat_map(|&row| model.parameters[row as usize].weights).collect();
        let table = Tensor::<2>::from_data(TensorData::new(values, [rows.len(), LANES]), &device)
            .require_grad();
        let picks: Vec<i32> =
            sample.parameters.iter().map(|row| rows.binary_search(row).unwrap() as i32).collect();
        let picked = table.clone().select(0, Tensor::from_data(&picks[..], &device));
        let prediction =
            (picked.sum_dim(0) * Tensor::from_data([lane_shares(sample.phase)], &device)).sum();
        let loss = MseLoss::new().forward(
            prediction,
            Tensor::from_data([sample.target], &device),
            Reduction::Sum,
        );
        let gradient =
            table.grad(&loss.backward()).unwrap().into_data().try_to_vec::<f32>().unwrap();

        let mut stepped = model.clone();
        stepped.step(&sample, sample.target - model.predict(&sample), sample.parameters);
        for (&row, gradient) in rows.iter().zip(gradient.chunks(LANES)) {
            let (before, after) =
                (model.parameters[row as usize], stepped.parameters[row as usize]);
            for (lane, slope) in gradient.iter().enumerate() {
                let (moved, expected) =
                    (after.weights[lane] - before.weights[lane], -before.rates[lane] * slope / 2.0);
                assert!(
                    (moved - expected).abs() <= 1e-3 + 0.01 * expected.abs(),
                    "{moved} {expected}"
                );
            }
        }
    }
}

#[test]
fn the_engine_evaluates_as_the_trainer_does_but_for_rounding() {
    for rules in Rules::presets() {
        let (_folder, data) = games(&rules, 600 / u64::from(rules.typical_plies()) + 2);
        let (model, _) = trained(&rules, &data, 1);
        let mut analyst = Analyst::new(Arc::new(model.weights(Vec::new())), Settings::default());
        let (game, samples) = first_game(&model, &data);
        let mut played = Vec::new();
        let visit = |board: &_, ply: &outflank_records::Ply| {
            played.extend(
                (ply.score.is_some() || !ply.random).then(|| analyst.evaluate(board) as f32),
            );
        };
        game.replay(&rules, visit).unwrap();

        // Each weight is rounded by at most half a unit, and so is their sum.
        let (bound, max) =
            ((model.layout.active_features() + 1) as f32 / 2.0, rules.scale().max() as f32);
        assert_eq!(played.len(), samples.iter().len());
        assert!(played.iter().any(|score| score.abs() > 2.0 * bound), "{rules} learnt nothing");
        for (sample, played) in samples.iter().zip(played) {
            assert!((model.predict(&sample).clamp(-max, max) - played).abs() <= bound, "{rules}");
        }
    }
}

#[test]
fn the_loss_falls_and_validation_games_are_never_trained_on() {
    let (_folder, data) = games(&Rules::othello(), 1000);
    let (_, standing) = trained(data.rules(), &data, 4);
    let rms = |loss: crate::Loss| loss.overall(data.rules().scale()).unwrap();
    let (first, last) = (standing.epochs[0], standing.epochs[3]);
    assert!(rms(last.train) < 0.9 * rms(first.train));
    // So few games are learnt by heart, which only shows on games that are truly held out.
    assert!(rms(last.validation) > 1.3 * rms(last.train));
    assert_eq!(first.validation.samples(), last.validation.samples());
}

#[test]
fn threads_kernels_and_checkpoints_change_no_bit() {
    let rules = Rules::othello();
    let (folder, data) = games(&rules, 400);
    let (expected, end) = trained(&rules, &data, 2);

    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (portable, _) = pool.install(|| trained(&rules.with_kernel(Kernel::Portable), &data, 2));
    assert!(portable.parameters[..] == expected.parameters[..]);

    let (blank, path) = (Weights::untrained(&rules), folder.path().join("checkpoint"));
    let (mut model, mut standing) = (Model::new(&blank), Standing::default());
    assert_eq!(
        course(&data, 2).advance(&mut model, &data, &mut standing).unwrap(),
        Progress::Ongoing
    );
    model.save(&path, &standing).unwrap();
    let (mut model, mut standing) = Model::load(&path, &blank).unwrap();
    course(&data, 2).advance(&mut model, &data, &mut standing).unwrap();
    assert!(model.parameters[..] == expected.parameters[..]);
    assert_eq!(standing, end);
}
