//! A model in training: from weights, and back to them.

use outflank_eval::{Layout, PHASE_POINTS, TrainingRecord, Weights};
use outflank_rules::Rules;

use crate::dense::Dense;
use crate::quantise::rounded;
use crate::{Loss, Network, NetworkSettings, PatternWeights, Samples};

/// Weights in floating point, with a learning rate for each.
#[derive(Clone)]
pub struct Model {
    pub(crate) rules: Rules,
    pub(crate) layout: Layout,
    pub(crate) table: PatternWeights,
    pub(crate) network: Option<Network<Dense>>,
    /// The entry of each parameter of the weights file.
    pub(crate) used: Vec<u32>,
    pub(crate) experience: Experience,
}

/// How many samples a model has learnt from.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Experience {
    /// The network's, in all.
    pub network: u64,
    /// The table's and the network's that their rates know nothing of. Weights from a file come
    /// without rates, and the first ones would soon undo what they know.
    pub unrated: [u64; 2],
}

impl Model {
    /// A model that goes on from `weights`. It has a network if there are `settings` for one: that
    /// of the weights, which must be of those sizes, or else a fresh one.
    pub fn new(weights: &Weights, settings: Option<NetworkSettings>, seed: u64) -> Self {
        let (rules, layout) = (weights.rules().clone(), weights.layout().clone());
        let (mut table, used) =
            (PatternWeights::new(&rules, &layout, 0), layout.folding().first_entries());
        let points: [_; PHASE_POINTS] = std::array::from_fn(|point| weights.at_phase_point(point));
        for (number, &entry) in used.iter().enumerate() {
            let values = points.map(|values| values[number].into());
            table.parameters[entry as usize].weights[..PHASE_POINTS].copy_from_slice(&values);
        }

        let fresh =
            |settings| Network::new(&table, &layout, Dense::fresh(&settings, seed), settings, seed);
        let (mut network, mut network_samples) = (settings.map(fresh), 0);
        if let (Some(network), Some(stored)) = (&mut network, weights.network()) {
            network.adopt(stored, &used);
            network_samples = stored.samples;
        }
        let samples = weights.training().iter().map(|training_record| training_record.samples);
        let unrated = [samples.fold(0, u64::saturating_add), network_samples];
        let experience = Experience { network: network_samples, unrated };
        Self { rules, layout, table, network, used, experience }
    }

    /// The weights for play, with the record of their `training`.
    pub fn weights(&self, training: Vec<TrainingRecord>) -> Weights {
        let count = self.used.len();
        let mut values = vec![0; PHASE_POINTS * count];
        for (number, &entry) in self.used.iter().enumerate() {
            let weights = &self.table.parameters[entry as usize].weights;
            for point in 0..PHASE_POINTS {
                values[point * count + number] = rounded(weights[point] + weights[PHASE_POINTS]);
            }
        }
        let weights = Weights::new(&self.rules, self.layout.clone(), values, training);
        let Some(network) = &self.network else { return weights };
        weights.with_network(network.quantised(
            &self.used,
            self.rules.scale(),
            self.experience.network,
        ))
    }

    /// The evaluation of each sample, in score units.
    pub(crate) fn predict(&self, samples: &Samples) -> Vec<f32> {
        match &self.network {
            Some(network) => network.predict(&self.table, samples),
            None => samples.iter().map(|sample| self.table.predict(&sample)).collect(),
        }
    }

    /// Adds the errors on `samples` to `loss`.
    pub(crate) fn measure(&self, samples: &Samples, loss: &mut Loss) {
        for (sample, prediction) in samples.iter().zip(self.predict(samples)) {
            loss.add(sample.phase, sample.target - prediction);
        }
    }

    /// Trains on `samples` at `pace` times the rates, and adds the errors to `loss`.
    pub(crate) fn descend(&mut self, samples: &Samples, pace: f32, loss: &mut Loss) {
        let Some(network) = &mut self.network else {
            return self.table.descend(samples, pace, loss);
        };
        network.descend(&mut self.table, samples, pace, loss);
        self.experience.network =
            self.experience.network.saturating_add(samples.iter().len() as u64);
    }

    /// Lowers the rates as if `samples` were that `share` of the unrated ones.
    pub(crate) fn wear(&mut self, samples: &Samples, share: f32) {
        let [table, rows] = self.experience.unrated.map(|samples| samples as f32 * share);
        self.table.wear(samples, table);
        if let Some(network) = self.network.as_mut().filter(|_| rows > 0.0) {
            network.wear(samples, rows);
        }
    }
}
