//! The steps that are written by hand, against burn's autodiff of the whole model.

use burn::tensor::activation::relu;
use burn::tensor::{Device, Int, Tensor, TensorData};
use outflank_eval::{Activation, Equivariance, GROUP, Network, PHASE_POINTS, Permutation};
use outflank_rules::Rules;

use super::{first_game, games, models, trained};
use crate::pattern_weights::lane_shares;
use crate::samples::Batch;
use crate::step::Scratch;
use crate::{Loss, Model, NetworkSettings, Optimizer, UNIT};

const DENSE_RATE: f32 = 1e-5;

fn matrix(values: Vec<f32>, columns: usize) -> Tensor<2> {
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), &Device::flex().autodiff())
}

fn numbers(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_to_vec().unwrap()
}

/// The pattern weights in a `slot` and then its row, each with its rate.
fn weights_and_rates(model: &Model, slot: usize) -> Vec<(f32, f32)> {
    let parameter = model.patterns[slot];
    let mut all: Vec<_> = parameter.weights.0.into_iter().zip(parameter.rates.0).collect();
    if let Some(network) = &model.network {
        // A row's step is taken on the error in units, not in scores.
        let rate = network.rates[slot] * network.settings.row_rate as f32 / UNIT.powi(2);
        all.extend(network.row(slot).map(|number| (number, rate)));
    }
    all
}

/// The gradients of half the summed squared error: by all that is in the `slots`, and by the output weights.
fn gradients(model: &Model, batch: Batch, slots: &[usize]) -> [Vec<f32>; 2] {
    let (lanes, settings) =
        (weights_and_rates(model, 0).len(), model.network.as_ref().map(|it| it.settings));
    let values = slots.iter().flat_map(|&slot| weights_and_rates(model, slot));
    let table = matrix(values.map(|(value, _)| value).collect(), 1).require_grad();

    // Which number of the table each lane of each feature of each sample is.
    let moves = Equivariance::new(&model.layout, model.rules.shape()).symmetries;
    let is_squared = settings.is_some_and(|it| it.activation == Activation::Squared);
    let mut picks = Vec::new();
    for feature in batch.iter().flat_map(|sample| sample.features) {
        let first = lanes * slots.binary_search(&feature.slot()).unwrap();
        for group in 0..lanes / GROUP {
            let moves_it = is_squared && group > 0 && group % 2 == 0;
            let moved = if moves_it { moves[feature.symmetry()] } else { Permutation::IDENTITY };
            picks.extend(
                moved.apply(std::array::from_fn(|lane| (first + GROUP * group + lane) as i32)),
            );
        }
    }
    let picks = Tensor::<1, Int>::from_data(&picks[..], &Device::flex().autodiff());
    let features = table.clone().select(0, picks).reshape([
        batch.len(),
        model.layout.active_features(),
        lanes,
    ]);
    let sums = features.sum_dim(1).reshape([batch.len(), lanes]);

    let shares =
        matrix(batch.iter().flat_map(|sample| lane_shares(sample.phase).0).collect(), GROUP);
    let mut prediction = (sums.clone().narrow(1, 0, GROUP) * shares.clone()).sum_dim(1);
    let output =
        model.network.as_ref().map(|it| matrix(it.layers().output, lanes - GROUP).require_grad());
    if let Some(output) = &output {
        let mut active = relu(sums.narrow(1, GROUP, lanes - GROUP));
        if is_squared {
            active = active.clamp_max(Network::CEILING);
            active = active.clone() * active;
        }
        let weights = shares.narrow(1, 0, PHASE_POINTS).matmul(output.clone());
        prediction = prediction + (active * weights).sum_dim(1) * UNIT;
    }
    let errors = prediction - matrix(batch.iter().map(|sample| sample.target).collect(), 1);
    let all = ((errors.clone() * errors).sum() / 2.0).backward();
    [Some(table), output].map(|it| it.map_or(Vec::new(), |it| numbers(it.grad(&all).unwrap())))
}

fn assert_moved(was: f32, is: f32, expected: f32, scale: f32) {
    let tolerance = 0.01 * scale + 4.0 * f32::EPSILON * was.abs() + 1e-9;
    assert!((is - was - expected).abs() <= tolerance, "from {was} to {is}, and not by {expected}");
}

#[test]
fn a_step_follows_the_gradient_that_burn_finds() {
    let rules: Rules = "othello,size=4x6".parse().unwrap();
    let (_folder, data) = games(&rules, 300);
    for settings in models() {
        let (mut model, _) = trained(&rules, settings, &data, 1);
        let (_, samples) = first_game(&model, &data);
        for batch in samples.all().chunks(3) {
            if let Some(network) = &mut model.network {
                let (batch, dense_rate) = (batch.len() as u32, DENSE_RATE.into());
                network.settings = NetworkSettings {
                    batch,
                    dense_rate,
                    optimizer: Optimizer::Sgd,
                    ..network.settings
                };
                network.steepest = f32::INFINITY;
                network.restart();
            }
            let mut slots =
                Vec::from_iter(batch.iter().flat_map(|it| it.features).map(|it| it.slot()));
            slots.sort_unstable();
            slots.dedup();
            let (before, [sparse, mut dense]) = (model.clone(), gradients(&model, batch, &slots));
            model.step(batch, 1.0, &mut Scratch::default(), &mut Loss::default());

            let steepest = sparse.iter().fold(0.0, |most, slope| slope.abs().max(most));
            assert!(steepest > 1.0);
            let all =
                |model| Vec::from_iter(slots.iter().flat_map(|&at| weights_and_rates(model, at)));
            for (((was, rate), (is, _)), slope) in
                all(&before).into_iter().zip(all(&model)).zip(sparse)
            {
                // Steps that cancel differ by the wear between them.
                assert_moved(was, is, -rate * slope, rate * (slope.abs() + 0.05 * steepest));
            }

            let Some((before, after)) = before.network.zip(model.network.as_ref()) else {
                continue;
            };
            for weights in dense.chunks_mut(after.settings.width) {
                let moving = weights.as_chunks_mut().0.iter_mut().skip(1).step_by(2);
                moving.for_each(|group| *group = after.orbits.average(*group));
            }
            let factor = -2.0 * DENSE_RATE / UNIT.powi(2) / batch.len() as f32;
            for ((was, is), slope) in
                before.layers().output.into_iter().zip(after.layers().output).zip(dense)
            {
                assert_moved(was, is, factor * slope, (factor * slope).abs());
            }
        }
    }
}
