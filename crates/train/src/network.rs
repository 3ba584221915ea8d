//! A network in training: sparse rows by hand, and a head in burn.
//!
//! A batch goes through three steps.
//!
//! 1. The rows of each sample are summed.
//! 2. burn runs the head on all the sums, takes the loss, and steps the head's parameters. It also
//!    gives the *slopes* of each sample: the gradient of the head's output by the sum.
//! 3. The sparse weights step sample by sample, with the head taken as linear around that sum.
//!    Each step thus sees those before it. The positions of a game share most of their rows, so
//!    applying all their gradients at once would overshoot.

use std::array::from_fn;

use burn::module::Module;
use burn::nn::loss::{MseLoss, Reduction};
use burn::optim::{AdamConfig, GradientsParams, ModuleOptimizer, SgdConfig};
use burn::tensor::{Device, Tensor, TensorData};
use outflank_eval::{Layout, PHASE_POINTS};
use outflank_game::random::stream;
use outflank_game::simd::{Kernel, Portable, Simd};

use crate::rate::{self, LANES, Lanes};
use crate::rows::Rows;
use crate::{Loss, NetworkSettings, Optimizer, PatternWeights, Samples};

/// The score that 1 stands for at a head's output: a disc in Othello.
pub const UNIT: f32 = 128.0;
/// How many samples ahead rows are fetched.
const LOOKAHEAD: usize = 2;

/// The dense part of a network.
pub trait Head: Module {
    /// A column of corrections to the pattern sums, in [`UNIT`]s. Each sample has a row of `sums`,
    /// and one of `phases` with the share of each phase point.
    fn forward(&self, sums: Tensor<2>, phases: Tensor<2>) -> Tensor<2>;
}

/// A tensor of `values`, row after row, on the device that heads live on.
pub fn matrix(values: Vec<f32>, columns: usize) -> Tensor<2> {
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), &Device::flex().autodiff())
}

pub(crate) fn numbers(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().try_to_vec().expect("the device computes in f32")
}

/// Calls a kernel of a network with the constants that it is compiled for.
macro_rules! dispatch {
    ($network:ident.$kernel:ident($table:ident $(, $argument:expr)*)) => {
        match ($table.kernel, $network.rows.stride) {
            (Kernel::Avx2(simd), 2) => $network.$kernel::<2>(simd, $table $(, $argument)*),
            (Kernel::Avx2(simd), 4) => $network.$kernel::<4>(simd, $table $(, $argument)*),
            (Kernel::Avx2(simd), _) => $network.$kernel::<8>(simd, $table $(, $argument)*),
            (Kernel::Portable, 2) => $network.$kernel::<2>(Portable, $table $(, $argument)*),
            (Kernel::Portable, 4) => $network.$kernel::<4>(Portable, $table $(, $argument)*),
            (Kernel::Portable, _) => $network.$kernel::<8>(Portable, $table $(, $argument)*),
        }
    };
}

/// The rows that go with a [`PatternWeights`], and the head on their sum.
#[derive(Clone)]
pub struct Network<H> {
    pub(crate) rows: Rows,
    pub(crate) head: H,
    pub(crate) settings: NetworkSettings,
    optimizer: ModuleOptimizer,
}

/// What the sparse weights make of a batch.
#[derive(Default)]
struct Gathered {
    patterns: Vec<f32>,
    sums: Vec<f32>,
    phases: Vec<f32>,
}

/// A head's outputs and slopes at the sums of a batch.
struct Tangents {
    sums: Vec<f32>,
    outputs: Vec<f32>,
    slopes: Vec<f32>,
}

fn optimizer(settings: &NetworkSettings) -> ModuleOptimizer {
    match settings.optimizer {
        Optimizer::Adam => AdamConfig::new().init(),
        Optimizer::Sgd => SgdConfig::new().init(),
    }
}

impl<H: Head> Network<H> {
    /// Fresh rows for a table of this layout, under a head that takes sums of their width.
    pub fn new(
        table: &PatternWeights,
        layout: &Layout,
        head: H,
        settings: NetworkSettings,
        seed: u64,
    ) -> Self {
        let rows = Rows::new(table, layout, settings.width, &mut stream(seed, "rows", 0));
        Self { rows, head, settings, optimizer: optimizer(&settings) }
    }

    /// The evaluation of each sample, in score units.
    pub fn predict(&self, table: &PatternWeights, samples: &Samples) -> Vec<f32> {
        if samples.is_empty() {
            return Vec::new();
        }
        let Gathered { patterns, sums, phases } = dispatch!(self.gather(table, samples));
        let outputs =
            self.head.forward(matrix(sums, self.rows.width()), matrix(phases, PHASE_POINTS));
        numbers(outputs).iter().zip(patterns).map(|(output, sum)| sum + UNIT * output).collect()
    }

    /// Trains all parts on one batch at `pace` times their rates, and adds the errors to `loss`.
    pub fn descend(
        &mut self,
        table: &mut PatternWeights,
        samples: &Samples,
        pace: f32,
        loss: &mut Loss,
    ) {
        if samples.is_empty() {
            return;
        }
        let Gathered { patterns, sums, phases } = dispatch!(self.gather(table, samples));

        let missing =
            samples.iter().zip(patterns).map(|(sample, sum)| (sample.target - sum) / UNIT);
        let wanted: Vec<_> = missing.collect();
        let inputs = matrix(sums.clone(), self.rows.width()).require_grad();
        let outputs = self.head.forward(inputs.clone(), matrix(phases, PHASE_POINTS));
        let mut gradients = MseLoss::new()
            .forward(outputs.clone(), matrix(wanted.clone(), 1), Reduction::Mean)
            .backward();
        let outputs = numbers(outputs);
        let mut slopes = numbers(inputs.grad_remove(&mut gradients).expect("a head uses its sums"));
        // The gradient of the loss is the slopes times that of the loss by the output.
        let rows = slopes.chunks_mut(self.rows.width());
        for (slopes, (output, wanted)) in rows.zip(outputs.iter().zip(&wanted)) {
            let by_output = 2.0 * (output - wanted) / outputs.len() as f32;
            let factor = if by_output.is_normal() { by_output.recip() } else { 0.0 };
            slopes.iter_mut().for_each(|slope| *slope *= factor);
        }
        let gradients = GradientsParams::from_grads(gradients, &self.head);
        let rate = self.settings.dense_rate * f64::from(pace);
        self.head = self.optimizer.step(rate, self.head.clone(), gradients);

        let (tangents, pace) = (Tangents { sums, outputs, slopes }, pace * table.caution);
        dispatch!(self.scatter(table, samples, &tangents, pace, loss));
    }

    /// Clears the optimiser's averages. Checkpoints are taken where this is done, so they need not
    /// hold them.
    pub(crate) fn restart_optimizer(&mut self) {
        self.optimizer = optimizer(&self.settings);
    }

    /// Lowers the rows' rates as if `samples` had been seen `times` times.
    pub(crate) fn wear(&mut self, samples: &Samples, times: f32) {
        for &entry in samples.iter().flat_map(|sample| sample.entries) {
            let rate = self.rows.rate_mut(entry);
            *rate = rate::after_steps(*rate, [times; LANES]);
        }
    }

    fn gather<const N: usize>(
        &self,
        simd: impl Simd,
        table: &PatternWeights,
        samples: &Samples,
    ) -> Gathered {
        simd.enter(
            #[inline(always)]
            || {
                let mut batch = Gathered::default();
                batch.sums.reserve(samples.iter().len() * self.rows.width());
                let mut ahead = samples.iter().map(|sample| sample.entries).skip(LOOKAHEAD);
                for sample in samples.iter() {
                    let coming = ahead.next().unwrap_or(sample.entries);
                    let sum = self.rows.sum::<N>(sample.entries, table, coming);
                    batch.sums.extend_from_slice(sum[..N - 1].as_flattened());
                    batch.patterns.push(table.predict(&sample));
                    batch.phases.extend_from_slice(&sample.phase.shares());
                }
                batch
            },
        )
    }

    fn scatter<const N: usize>(
        &mut self,
        simd: impl Simd,
        table: &mut PatternWeights,
        samples: &Samples,
        tangents: &Tangents,
        pace: f32,
        loss: &mut Loss,
    ) {
        let row_pace = pace * self.settings.row_rate as f32 / UNIT;
        let [sums, slopes] =
            [&tangents.sums, &tangents.slopes].map(|all| all.as_chunks::<LANES>().0);
        simd.enter(
            #[inline(always)]
            || {
                let mut ahead = samples.iter().map(|sample| sample.entries).skip(LOOKAHEAD);
                for (number, sample) in samples.iter().enumerate() {
                    let coming = ahead.next().unwrap_or(sample.entries);
                    let place = number * (N - 1)..(number + 1) * (N - 1);
                    let (before, slopes) = (&sums[place.clone()], &slopes[place]);

                    let (now, mut drift) =
                        (self.rows.sum::<N>(sample.entries, table, coming), [0.0; LANES]);
                    for ((now, before), slopes) in now.iter().zip(before).zip(slopes) {
                        drift =
                            from_fn(|lane| drift[lane] + (now[lane] - before[lane]) * slopes[lane]);
                    }
                    let output = tangents.outputs[number] + drift.iter().sum::<f32>();
                    let error = sample.target - table.predict(&sample) - UNIT * output;
                    loss.add(sample.phase, error);

                    table.step(&sample, pace * error, sample.entries);
                    let push: [Lanes; N] = from_fn(|vector| {
                        let slopes = slopes.get(vector).unwrap_or(&[0.0; LANES]);
                        from_fn(|lane| slopes[lane] * (row_pace * error))
                    });
                    self.rows.step(sample.entries, std::hint::black_box(push));
                }
            },
        );
    }
}
