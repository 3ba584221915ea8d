//! A model in training: from weights, and back to them.

use std::array::from_fn;
use std::sync::Arc;

use outflank_eval::{Equivariance, Layout, PHASE_POINTS, TrainingRecord, Weights};
use outflank_game::Pages;
use outflank_rules::Rules;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kernel::Floats;
use crate::network::Network;
use crate::pattern_weights::{self, Parameter};
use crate::quantise::rounded;
use crate::samples::{Batch, Sampler};
use crate::step::{LOOKAHEAD, Scratch, Table};
use crate::{NetworkSettings, rate};

/// So many samples tell well enough how often each weight is seen.
pub(crate) const COUNTED_SAMPLES: usize = 1 << 13;
/// The share of an error in all its samples that one batch may undo. Above 2, errors grow.
const BATCH_GAIN: f32 = 1.1;
/// A fresh network becomes about as steep as this within one window.
const LEAST_STEEPNESS: f32 = 1.5;
/// A square grows ever steeper. Where its steepness times the pace of the rows is above this, even
/// one sample's step would overshoot, and is shortened.
const STEEPEST: f32 = 16.0;
/// Whitening makes unusual samples far steeper than the rest, so they are held to this many times the mean.
const STEEPEST_WHITENED: f32 = 1.5;
/// The most samples in a step.
pub(crate) const MAX_BATCH: usize = 4096;
/// The parameters that one thread sweeps at a time.
pub(crate) const SWEEP_PARAMETERS: usize = 8192;

/// Weights in floating point, with a learning rate for each.
#[derive(Clone)]
pub struct Model {
    pub(crate) rules: Rules,
    pub(crate) layout: Layout,
    pub(crate) tables: Vec<Table>,
    /// Where each parameter of the weights file is kept.
    pub(crate) slots: Vec<u32>,
    pub(crate) patterns: Pages<Parameter>,
    pub(crate) network: Option<Network>,
    pub(crate) sampler: Arc<Sampler>,
    pub(crate) caution: f32,
    pub(crate) experience: Experience,
}

/// How many samples a model has learnt from.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Experience {
    /// The network's, in all.
    pub network: u64,
    /// The pattern weights' and the network's that their rates know nothing of. Weights from a file
    /// come without rates, and the first ones would soon undo what they know.
    pub unrated: [u64; 2],
}

impl Model {
    /// A model that goes on from `weights`. It has a network if there are `settings` for one: that
    /// of the weights, which must be of that width and activation, or else a fresh one.
    pub fn new(weights: &Weights, settings: Option<NetworkSettings>, seed: u64) -> Self {
        let (rules, layout) = (weights.rules().clone(), weights.layout().clone());
        let (tables, moves) = (Table::all_of(&layout), Equivariance::new(&layout, rules.shape()));
        let points: [_; PHASE_POINTS] = from_fn(|point| weights.at_phase_point(point));
        let (mut patterns, rates) =
            (Pages::zeroed(points[0].len()), Floats::splat(rate::first(&layout)));
        let slots = crate::slots::of(&rules, &layout, &tables);
        for (number, &slot) in slots.iter().enumerate() {
            let weights =
                from_fn(|lane| points.get(lane).map_or(0.0, |values| values[number].into()));
            patterns[slot as usize] = Parameter { weights: Floats(weights), rates };
        }

        let sampler = Sampler::new(&rules, &layout, &moves, &slots).into();
        let mut network = settings
            .map(|settings| Network::new(&layout, (&tables, &slots), moves, settings, seed));
        let mut network_samples = 0;
        if let (Some(network), Some(stored)) = (&mut network, weights.network()) {
            network.adopt(stored, &slots);
            network_samples = stored.samples;
        }
        let samples = weights.samples();
        let experience =
            Experience { network: network_samples, unrated: [samples, network_samples] };
        let caution = rate::caution(&rules, &layout);
        Self { rules, layout, tables, slots, patterns, network, sampler, caution, experience }
    }

    /// The weights for play, with the record of their `training`.
    pub fn weights(&self, training: Vec<TrainingRecord>) -> Weights {
        let patterns = &self.patterns[..];
        let at = |point: usize| {
            let lanes = self.slots.iter().map(|&slot| &patterns[slot as usize].weights.0);
            Vec::from_iter(lanes.map(|lanes| rounded(lanes[point] + lanes[PHASE_POINTS])))
        };
        let values = (0..PHASE_POINTS).into_par_iter().map(at).collect::<Vec<_>>().concat();
        let weights = Weights::new(&self.rules, self.layout.clone(), values, training);
        let Some(network) = &self.network else { return weights };
        weights.with_network(network.quantised(
            &self.slots,
            self.rules.scale(),
            self.experience.network,
        ))
    }

    /// The evaluation of each sample, in score units.
    pub(crate) fn predict(&self, batch: Batch) -> Vec<f32> {
        self.evaluate(batch, &mut Scratch::default()).to_vec()
    }

    /// Lowers the rates as if a `batch` were that `share` of the unrated samples.
    pub(crate) fn wear(&mut self, batch: Batch, share: f32) {
        let [patterns, rows] =
            self.experience.unrated.map(|samples| samples as f32 * share / batch.len() as f32);
        pattern_weights::wear(&mut self.patterns, batch, patterns);
        if let Some(Network { rates, .. }) = &mut self.network {
            for slot in
                batch.iter().flat_map(|sample| sample.features).map(|feature| feature.slot())
            {
                rates[slot] = rate::after_steps(rates[slot], rows);
            }
        }
    }

    /// Makes the rates ready for a shuffled `window` of samples at this `pace`, and gives the samples for each step.
    ///
    /// A row's rate is the one that it will have after the window, so threads only read it.
    ///
    /// A batch adds up the steps of its samples, so weights that many of them share would overshoot. It
    /// is as large as those allow. That grows as the rates fall, which gives a long training the large
    /// batches that many threads need. It also depends on the network's `steepness`, which is measured
    /// unless it is given.
    pub(crate) fn expect(&mut self, mut window: Batch, pace: f32, steepness: Option<f32>) -> usize {
        let pace = pace * self.caution;
        let (all, counted) = (window.len() as f32, window.take(COUNTED_SAMPLES));
        let (each, mut seen) = (1.0 / counted.len() as f32, vec![0_u32; self.slots.len()]);
        if counted.is_empty() {
            return 1;
        }
        self.limit_steps(counted, pace);
        for (number, sample) in counted.iter().enumerate() {
            counted.prefetch(number + LOOKAHEAD);
            sample.features.iter().for_each(|feature| seen[feature.slot()] += 1);
        }

        // How much of an error that all samples share is undone by the step of one.
        let steepness = steepness.unwrap_or_else(|| self.steepness(counted)).max(LEAST_STEEPNESS);
        let mut gain = 0.0;
        for (slot, seen) in seen.into_iter().enumerate().filter(|&(_, seen)| seen > 0) {
            let (frequency, mut rates) = (seen as f32 * each, 0.0);
            if let Some(network) = &mut self.network {
                network.rates[slot] = rate::after_steps(network.rates[slot], frequency * all);
                rates = network.rates[slot] * network.settings.row_rate as f32 * steepness;
            }
            // The others hardly count, and would miss the cache.
            if seen > 2 {
                gain += frequency
                    * frequency
                    * (rates + 2.0 * self.patterns[slot].rates.0[PHASE_POINTS]);
            }
        }
        ((BATCH_GAIN / (gain * pace)) as usize).clamp(1, MAX_BATCH)
    }

    /// Sets which steps of the network are shortened at this `pace`. Whitening that is due is first
    /// fitted to the `samples`.
    pub(crate) fn limit_steps(&mut self, samples: Batch, pace: f32) {
        let is_due = |network: &Network| network.settings.whitening && network.whitening.is_none();
        let fitted = self.network.as_ref().is_some_and(is_due).then(|| self.whitening(samples));
        let Some(network) = &mut self.network else { return };
        network.whitening = fitted.or(network.whitening.take());
        let pace = pace * network.settings.row_rate as f32;
        match &mut network.whitening {
            Some(it) => it.steepest = (STEEPEST / pace).min(STEEPEST_WHITENED * it.steepness),
            None => network.steepest = STEEPEST / (pace * network.slices.len() as f32),
        }
    }

    /// Adds a `batch` to what the network has learnt from.
    pub(crate) fn count(&mut self, batch: Batch) {
        if self.network.is_some() {
            self.experience.network = self.experience.network.saturating_add(batch.len() as u64);
        }
    }

    /// Multiplies the sparse weights of a neural model by a `factor`.
    pub(crate) fn decay(&mut self, factor: f32) {
        let Some(network) = &mut self.network else { return };
        let count = Network::decaying(&self.tables);
        let shrink = |lanes: &mut [f32]| lanes.iter_mut().for_each(|lane| *lane *= factor);
        let patterns = self.patterns[..count].par_chunks_mut(SWEEP_PARAMETERS);
        patterns.for_each(|part| part.iter_mut().for_each(|it| shrink(&mut it.weights.0)));
        let rows = network
            .slices
            .par_iter_mut()
            .flat_map(|it| it.rows[..count].par_chunks_mut(SWEEP_PARAMETERS));
        rows.for_each(|part| shrink(bytemuck::cast_slice_mut(part)));
        network.constrain();
    }
}
