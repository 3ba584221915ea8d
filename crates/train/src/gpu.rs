//! A model and its samples in the arrays that the GPU's kernels take.
//!
//! Only the weights go there. The rates follow from how often weights are seen, so they stay here.

use std::array::from_fn;

use outflank_eval::{Activation, GROUP, PHASE_POINTS, Phase};
use outflank_gpu::{Gpu, Head, LABEL, MOVES, RATES, Resident, Shape, Window, one};
use rayon::prelude::*;

use crate::descent::{Descent, Pace};
use crate::head::{BETAS, EPSILON};
use crate::model::COUNTED_SAMPLES;
use crate::samples::{Batch, SYMMETRIES};
use crate::slice::LANES;
use crate::step::LOOKAHEAD;
use crate::{Loss, Model, NetworkSettings, Optimizer, TrainError, UNIT, pattern_weights};

/// The rates are sent and the errors are fetched once a window, so windows are larger than the CPU's.
const WINDOW_FEATURES: usize = 16 << 20;
/// The samples, and the rows, that one thread copies at a time.
const PART: usize = 1024;
/// The network's steepness is that in so many of the latest samples.
const STEEP_SAMPLES: usize = 1024;

pub(crate) struct GpuDescent {
    resident: Resident,
    /// That of the weights on the GPU, once they differ from the model's.
    steepness: Option<f32>,
}

/// The features and the labels of a `window`'s samples, which have so many features `each`.
fn samples(window: Batch, each: usize) -> (Vec<u32>, Vec<[f32; LABEL]>) {
    let mut features = vec![0; window.len() * each];
    let mut labels = vec![[0.0; LABEL]; window.len()];
    let places = features.par_chunks_mut(PART * each).zip(labels.par_chunks_mut(PART));
    places.zip(Vec::from_iter(window.chunks(PART))).for_each(|((features, labels), part)| {
        let places = features.chunks_mut(each).zip(labels);
        for (number, ((features, label), sample)) in places.zip(part.iter()).enumerate() {
            part.prefetch(number + LOOKAHEAD);
            features.copy_from_slice(bytemuck::TransparentWrapper::peel_slice(sample.features));
            let Phase { point, share } = sample.phase;
            *label = [point.into(), f32::from(share) / Phase::WHOLE as f32, sample.target];
        }
    });
    (features, labels)
}

/// For each slot, the rates of its pattern weights and then that of its row.
fn rates(model: &Model) -> Vec<f32> {
    let mut rates = vec![0.0; model.slots.len() * RATES];
    rates.par_chunks_mut(RATES).with_min_len(PART).enumerate().for_each(|(slot, rates)| {
        let row =
            model.network.iter().map(|it| it.rates[slot] * it.settings.row_rate as f32 / UNIT);
        let all = model.patterns[slot].rates.0.into_iter().chain(row);
        rates.iter_mut().zip(all).for_each(|(place, rate)| *place = model.caution * rate);
    });
    rates
}

fn lanes(model: &Model) -> usize {
    GROUP + model.network.as_ref().map_or(0, |network| LANES * network.slices.len())
}

/// For each slot, its pattern weights and then its row.
fn table(model: &Model) -> Vec<i32> {
    let mut table = vec![0; model.slots.len() * lanes(model)];
    table.par_chunks_mut(lanes(model)).with_min_len(PART).enumerate().for_each(|(slot, fixed)| {
        let row = model.network.iter().flat_map(|network| network.row(slot));
        for (lane, number) in model.patterns[slot].weights.0.into_iter().chain(row).enumerate() {
            fixed[lane] = (number * one(lane)) as i32;
        }
    });
    table
}

/// For each phase point, what the pattern weights count and then the network's output weights.
fn output(model: &Model) -> Vec<f32> {
    let at = |point: usize| {
        let slices = model.network.iter().flat_map(|network| &network.slices);
        let patterns = (0..GROUP).map(move |lane| f32::from(lane == point || lane == PHASE_POINTS));
        patterns.chain(slices.flat_map(move |slice| *slice.head.weights[point].lanes()))
    };
    (0..PHASE_POINTS).flat_map(at).collect()
}

impl GpuDescent {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self, TrainError> {
        const { assert!(MOVES == SYMMETRIES) };
        let network = model.network.as_ref();
        let NetworkSettings { activation, batch, optimizer, dense_rate, whitening, .. } =
            network.map(|network| network.settings).unwrap_or_default();
        let shape = Shape {
            features: model.layout.active_features(),
            lanes: lanes(model),
            is_squared: activation == Activation::Squared,
            is_whitened: whitening,
        };
        let tie = |lane| {
            let alone = from_fn(|other| f32::from(other == lane));
            network.map_or(alone, |network| network.orbits.average(alone))
        };
        let head = Head {
            unit: UNIT,
            samples: batch as usize,
            rate: dense_rate as f32,
            adam: (optimizer == Optimizer::Adam).then_some([BETAS[0], BETAS[1], EPSILON]),
            ties: from_fn(tie),
        };
        let moves = network.map(|network| network.forth.map(bytemuck::cast)).unwrap_or_default();
        let resident = Resident::new(gpu, (shape, head), &moves, table(model), output(model))?;
        Ok(Self { resident, steepness: None })
    }

    /// Trains on a `window` in batches of a `size`, at the rates that the `model` has now.
    pub fn step(
        &mut self,
        model: &Model,
        window: Batch,
        size: usize,
        pace: Pace,
        loss: &mut Loss,
    ) -> Result<(), TrainError> {
        let (features, labels) = samples(window, model.layout.active_features());
        let firsts = (0..window.len()).step_by(size);
        let network = model.network.as_ref();
        let whitening = network.and_then(|network| network.whitening.as_ref());
        let steepest = whitening.map(|it| it.steepest).or(network.map(|it| it.steepest));

        let outcomes = self.resident.train(Window {
            features,
            labels,
            rates: rates(model),
            batch: size,
            paces: &Vec::from_iter(firsts.map(|first| pace(first as f64 / window.len() as f64))),
            steepest: steepest.unwrap_or_default().min(f32::MAX),
            whitening: whitening.map(|it| bytemuck::cast_slice(&it.matrix)),
        })?;
        window.iter().zip(&outcomes).for_each(|(sample, it)| loss.add(sample.phase, it.error));
        let latest = &outcomes[outcomes.len().saturating_sub(STEEP_SAMPLES)..];
        self.steepness =
            Some(latest.iter().map(|it| it.steepness).sum::<f32>() / latest.len() as f32);
        Ok(())
    }
}

impl Descent for GpuDescent {
    fn window_features(&self) -> usize {
        WINDOW_FEATURES
    }

    fn descend(
        &mut self,
        model: &mut Model,
        window: Batch,
        pace: Pace,
        loss: &mut Loss,
    ) -> Result<(), TrainError> {
        if window.is_empty() {
            return Ok(());
        }
        // As a row's, a pattern weight's rate is the one that it will have after the window.
        let counted = { window }.take(COUNTED_SAMPLES);
        pattern_weights::wear(
            &mut model.patterns,
            counted,
            window.len() as f32 / counted.len() as f32,
        );
        let size = model.expect(window, pace(0.0), self.steepness);
        model.count(window);
        self.step(model, window, size, pace, loss)
    }

    fn collect(&mut self, model: &mut Model) -> Result<(), TrainError> {
        let ((table, output), lanes) = (self.resident.read()?, lanes(model));
        let rows = || table.par_chunks(lanes).with_min_len(PART);
        let number = |fixed: &[i32], lane: usize| fixed[lane] as f32 / one(lane);
        model.patterns.par_iter_mut().zip(rows()).for_each(|(parameter, fixed)| {
            parameter.weights.0 = from_fn(|lane| number(fixed, lane));
        });
        let slices = model.network.iter_mut().flat_map(|network| &mut network.slices);
        for (slice, first) in slices.zip((GROUP..).step_by(LANES)) {
            slice.rows.par_iter_mut().zip(rows()).for_each(|(line, fixed)| {
                *line.lanes_mut() = from_fn(|lane| number(fixed, first + lane));
            });
            for (line, weights) in slice.head.weights.iter_mut().zip(output.chunks(lanes)) {
                line.lanes_mut().copy_from_slice(&weights[first..][..LANES]);
            }
        }
        Ok(())
    }

    fn adopt(&mut self, model: &Model) -> Result<(), TrainError> {
        Ok(self.resident.write(table(model))?)
    }
}
