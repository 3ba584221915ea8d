//! The steps that are written by hand, against burn's autodiff of the whole model.

use burn::nn::loss::{MseLoss, Reduction};
use burn::tensor::{Device, Tensor};
use outflank_eval::PHASE_POINTS;
use outflank_rules::Rules;

use super::{first_game, games, models, trained};
use crate::network::numbers;
use crate::pattern_weights::lane_shares;
use crate::rate::LANES;
use crate::{Head, Loss, Model, Sample, Samples, UNIT, matrix};

/// The weights of an entry, then its row, each with its rate.
fn weights_and_rates(model: &Model, entry: u32) -> Vec<(f32, f32)> {
    let parameter = model.table.parameters[entry as usize];
    let mut all: Vec<_> = parameter.weights.into_iter().zip(parameter.rates).collect();
    if let Some(network) = &model.network {
        let (rate, row) = network.rows.get(entry).split_last().unwrap();
        // A row's step is taken on the error in units, not in scores.
        let rate = rate * network.settings.row_rate as f32 / UNIT.powi(2);
        all.extend(row.iter().map(|&number| (number, rate)));
    }
    all
}

/// The gradient of the squared error by the weights and the rows of `entries`.
fn gradient(model: &Model, sample: &Sample, entries: &[u32]) -> Vec<f32> {
    let values = entries.iter().flat_map(|&entry| weights_and_rates(model, entry));
    let lanes = weights_and_rates(model, 0).len();
    let table = matrix(values.map(|(value, _)| value).collect(), lanes).require_grad();
    // An entry that is used twice is selected twice.
    let picks = sample.entries.iter().map(|entry| entries.binary_search(entry).unwrap() as i32);
    let picks = Tensor::from_data(&picks.collect::<Vec<_>>()[..], &Device::flex().autodiff());
    let sums = table.clone().select(0, picks).sum_dim(0);
    let shares = matrix(lane_shares(sample.phase).into(), LANES);
    let mut prediction = (sums.clone().narrow(1, 0, LANES) * shares).sum_dim(1);
    if let Some(network) = &model.network {
        let phases = matrix(sample.phase.shares().into(), PHASE_POINTS);
        prediction =
            prediction + network.head.forward(sums.narrow(1, LANES, lanes - LANES), phases) * UNIT;
    }
    let loss = MseLoss::new().forward(prediction, matrix(vec![sample.target], 1), Reduction::Sum);
    numbers(table.grad(&loss.backward()).unwrap())
}

#[test]
fn a_sparse_step_follows_the_gradient_that_burn_finds() {
    let rules: Rules = "othello,size=4x6".parse().unwrap();
    let (_folder, data) = games(&rules, 300);
    for settings in models() {
        let (mut model, _) = trained(&rules, settings, &data, 1);
        let (record, samples) = first_game(&model, &data);
        let mut stages = Vec::new();
        record.replay(&rules, |board, _| stages.push(board.stage())).unwrap();
        let stages = &stages[stages.len() - samples.iter().len()..];
        for (sample, &stage) in samples.iter().zip(stages) {
            let mut entries = sample.entries.to_vec();
            entries.sort_unstable();
            entries.dedup();
            let (before, gradient) = (model.clone(), gradient(&model, &sample, &entries));
            let mut alone = Samples::new(&rules);
            alone.push(sample.entries, stage, sample.target);
            model.descend(&alone, 1.0, &mut Loss::default());

            let all =
                |model| Vec::from_iter(entries.iter().flat_map(|&e| weights_and_rates(model, e)));
            assert!(gradient.iter().any(|slope| slope.abs() > 1.0));
            for (((was, rate), (is, _)), slope) in
                all(&before).into_iter().zip(all(&model)).zip(gradient)
            {
                let (moved, expected) = (is - was, -rate * slope / 2.0);
                let tolerance = 0.01 * expected.abs() + 4.0 * f32::EPSILON * was.abs() + 1e-9;
                assert!((moved - expected).abs() <= tolerance, "{settings:?}: {moved} {expected}");
            }
        }
    }
}
