//! A network in floating point.

use std::array::from_fn;

use outflank_eval::{Activation, Equivariance, GROUP, Layers, Layout, Orbits, PHASE_POINTS};
use outflank_game::random::stream;
use outflank_game::{COUNTS, Pages};
use rand::RngExt;
use rayon::prelude::*;

use crate::head::Head;
use crate::kernel::Shuffle;
use crate::slice::{LANES, Line, Shuffles, Slice};
use crate::step::Table;
use crate::whitening::Whitening;
use crate::{NetworkSettings, rate};

/// The score that 1 stands for at a network's output: a disc in Othello.
pub const UNIT: f32 = 128.0;

/// Tables up to this size begin with random rows, which sets the lanes apart. In larger ones, most
/// rows are seen too rarely to lose that noise again.
const SEEDED_ENTRIES: usize = 6561;
/// The largest random number in a row.
const NOISE: f32 = 0.15;
/// The length of a phase point's fresh output weights, for a relu and for a square.
const FIRST_LENGTHS: [f32; 2] = [1.414, 0.28];
/// Their greatest length under a relu. Rows learn ever more slowly, and the head makes up for that
/// by growing without end. Rows must then be rounded ever more finely, until their sums overflow.
const MAX_LENGTH: f32 = 25.0;

/// The rows and the output weights of a neural model.
#[derive(Clone)]
pub(crate) struct Network {
    pub settings: NetworkSettings,
    /// Lanes past the width are zero, and stay so.
    pub slices: Vec<Slice>,
    /// The learning rate of each slot's row.
    pub rates: Vec<f32>,
    /// Each symmetry's shuffle from a row to the sum, and back.
    pub forth: Shuffles,
    pub back: Vec<Shuffle>,
    /// The moving lanes whose output weights are equal.
    pub orbits: Orbits,
    /// The greatest steepness of a slice that a plain step follows in full.
    pub steepest: f32,
    /// If the settings ask for it, that of the first samples of this shuffle buffer.
    pub whitening: Option<Whitening>,
    symmetric: Vec<(u32, Orbits)>,
}

impl Network {
    /// A network that has learnt nothing. Half its lanes count for the mover and half against.
    pub fn new(
        layout: &Layout,
        (tables, slots): (&[Table], &[u32]),
        moves: Equivariance,
        settings: NetworkSettings,
        seed: u64,
    ) -> Self {
        let is_squared = settings.activation == Activation::Squared;
        let moves = if is_squared { moves } else { moves.still() };

        let parameters = tables.last().map_or(0, |table| table.parameters.end);
        let slice = |_| Slice { rows: Pages::zeroed(parameters), head: Head::default() };
        let mut network = Self {
            settings,
            slices: (0..settings.width.div_ceil(LANES)).map(slice).collect(),
            rates: vec![rate::first(layout); parameters],
            forth: from_fn(|at| moves.symmetries[at % moves.symmetries.len()].into()),
            back: moves.symmetries.iter().map(|forth| forth.inverse().into()).collect(),
            orbits: moves.output(),
            steepest: f32::INFINITY,
            whitening: None,
            symmetric: moves
                .symmetric
                .iter()
                .map(|&(at, orbits)| (slots[at as usize], orbits))
                .collect(),
        };

        let mut random = stream(seed, "rows", 0);
        for (number, (table, size)) in tables.iter().zip(layout.table_sizes()).enumerate() {
            // A square has no slope at zero, so one count's rows are a bias.
            let bias = f32::from(is_squared && number + 1 == tables.len());
            for parameter in table.parameters.clone().filter(|_| size <= SEEDED_ENTRIES) {
                network.set_row(
                    slots[parameter] as usize,
                    std::iter::repeat_with(|| bias + random.random_range(-NOISE..NOISE)),
                );
            }
        }
        let size = FIRST_LENGTHS[usize::from(is_squared)] / (settings.width as f32).sqrt();
        let weight = |lane: usize| {
            let turn = if is_squared && lane % LANES >= GROUP { lane / LANES } else { lane };
            if turn % 2 == 0 { size } else { -size }
        };
        network.set_output(&Vec::from_iter((0..settings.width).map(weight)).repeat(PHASE_POINTS));
        network.symmetrise();
        network
    }

    /// The numbers of the row in a `slot`.
    pub fn row(&self, slot: usize) -> impl Iterator<Item = f32> {
        self.slices
            .iter()
            .flat_map(move |slice| *slice.rows[slot].lanes())
            .take(self.settings.width)
    }

    pub fn set_row(&mut self, slot: usize, numbers: impl Iterator<Item = f32>) {
        let lanes = self.slices.iter_mut().flat_map(|slice| slice.rows[slot].lanes_mut());
        lanes.take(self.settings.width).zip(numbers).for_each(|(lane, number)| *lane = number);
    }

    /// The output weights.
    pub fn layers(&self) -> Layers<f32> {
        let width = self.settings.width;
        let at = |point: usize| {
            self.slices.iter().flat_map(move |it| *it.head.weights[point].lanes()).take(width)
        };
        Layers::without_hidden(width, (0..PHASE_POINTS).flat_map(at).collect())
    }

    /// Sets those, for each phase point in turn.
    pub fn set_output(&mut self, weights: &[f32]) {
        for (point, weights) in weights.chunks(self.settings.width).enumerate() {
            let lanes =
                self.slices.iter_mut().flat_map(|slice| slice.head.weights[point].lanes_mut());
            lanes.zip(weights).for_each(|(lane, &weight)| *lane = weight);
        }
    }

    /// Makes it ready for another shuffle buffer.
    pub fn restart(&mut self) {
        self.slices.iter_mut().for_each(|slice| slice.head.restart());
        self.whitening = None;
        if self.settings.activation == Activation::Relu {
            let mut output = self.layers().output;
            for weights in output.chunks_mut(self.settings.width) {
                let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
                weights.iter_mut().for_each(|weight| *weight *= (MAX_LENGTH / length).min(1.0));
            }
            self.set_output(&output);
        }
    }

    /// Brings it back among the networks that can play, which steps take it a little way out of.
    pub fn constrain(&mut self) {
        self.symmetrise();
        self.clip();
    }

    /// Makes the rows that are their own mirror images equal to those.
    fn symmetrise(&mut self) {
        self.slices.par_iter_mut().for_each(|slice| {
            let rows = &mut slice.rows[..];
            for &(slot, orbits) in &self.symmetric {
                let Line([_, moving]) = &mut rows[slot as usize];
                moving.0 = orbits.average(moving.0);
            }
        });
    }

    /// The parameters that decay: all but the counts', which are seen often enough.
    pub fn decaying(tables: &[Table]) -> usize {
        tables[tables.len() - COUNTS].parameters.start
    }
}
