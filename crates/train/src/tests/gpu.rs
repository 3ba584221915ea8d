//! The GPU's steps against the CPU's.

use outflank_rules::Rules;

use super::{first_game, games, models, plan, trained};
use crate::descent::Descent;
use crate::gpu::GpuDescent;
use crate::network::Network;
use crate::step::Scratch;
use crate::{Advance, Device, Loss, Model, NetworkSettings, TrainingState};

/// The pattern weights, the rows and the output weights.
fn numbers(model: &Model) -> [Vec<f32>; 3] {
    let rows = |slot| model.network.iter().flat_map(move |network| network.row(slot));
    [
        model.patterns.iter().flat_map(|parameter| parameter.weights.0).collect(),
        (0..model.slots.len()).flat_map(rows).collect(),
        model.network.iter().flat_map(|network| network.layers().output).collect(),
    ]
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan driver"]
fn a_step_on_the_gpu_is_the_step_on_the_cpu() {
    let gpu = outflank_gpu::Gpu::open().unwrap();
    // The three boards move their lanes in different ways.
    for (game, kinds) in [("othello,size=4x6", 6), ("mini", 2), ("hex", 2)] {
        let rules: Rules = game.parse().unwrap();
        let (_folder, data) = games(&rules, 200);
        for settings in models().into_iter().take(kinds) {
            // The software driver has no room for a wider one.
            let settings = settings.map(|it| NetworkSettings { width: it.width.min(56), ..it });
            let (mut before, _) = trained(&rules, settings, &data, 1);
            let (_, samples) = first_game(&before, &data);
            let batch = samples.all();
            before.network.iter_mut().for_each(Network::restart);
            before.limit_steps(batch, 1.0);
            if let Some(network) = &mut before.network {
                network.settings.batch = batch.len() as u32;
                // Low enough to shorten some steps.
                *network.whitening.as_mut().map_or(&mut network.steepest, |it| &mut it.steepest) =
                    0.1;
            }
            let (mut here, mut there) = (before.clone(), before.clone());
            let mut losses = [Loss::default(); 2];
            here.step(batch, 0.5, &mut Scratch::default(), &mut losses[0]);
            let mut descent = GpuDescent::new(&gpu, &there).unwrap();
            descent.step(&there, batch, batch.len(), &|_| 0.5, &mut losses[1]).unwrap();
            descent.collect(&mut there).unwrap();

            let [expected, found] = losses.map(|loss| loss.overall(rules.scale()).unwrap());
            assert!((found / expected - 1.0).abs() < 1e-4, "{found} and {expected}");
            let distance = |a: &[f32], b: &[f32]| {
                a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
            };
            let all = numbers(&before).into_iter().zip(numbers(&here)).zip(numbers(&there));
            for (part, ((was, here), there)) in
                all.enumerate().filter(|(_, ((was, _), _))| !was.is_empty())
            {
                let (step, miss) = (distance(&was, &here), distance(&here, &there));
                assert!(miss < 0.03 * step, "{game}, {settings:?}, part {part}: {miss} of {step}");
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan driver"]
fn the_gpu_learns_as_much_as_the_cpu_and_repeats_itself() {
    let (rules, (device, _)): (Rules, _) = ("mini".parse().unwrap(), Device::gpu().unwrap());
    let ((_folder, data), settings) = (games(&rules, 1500), models()[1]);
    let on_gpu = || {
        let mut model = Model::new(&outflank_eval::Weights::untrained(&rules), settings, 1);
        let (plan, mut standing) = (plan(&data, 2), TrainingState::default());
        while plan.advance(&mut model, (&data, &[]), &device, &mut standing).unwrap()
            == Advance::Ongoing
        {}
        (model, standing)
    };
    let (expected, (model, found)) = (trained(&rules, settings, &data, 2).1, on_gpu());
    let [expected, found] =
        [expected, found].map(|it| it.epochs[1].validation.overall(rules.scale()).unwrap());
    assert!(found < 1.02 * expected, "{found} and {expected}");
    assert!(numbers(&on_gpu().0) == numbers(&model));
}
