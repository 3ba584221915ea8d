//! A model in a GPU's memory, and the launches that train it.

use cubecl::prelude::{CubeCount, CubeDim};
use outflank_eval::{GROUP, PHASE_POINTS};

use crate::buffer::Buffer;
use crate::kernels::{self, ActivityLaunch, AdamLaunch, BatchLaunch, HeadSumsLaunch, PaceLaunch};
use crate::{Gpu, GpuError, LABEL, MOVES, Shape};

/// The threads of a workgroup.
const THREADS: u32 = 64;
/// Summed over so many samples, the gradient of an output weight fits an `i32` in whole scores.
const SUMMED_SAMPLES: f32 = 2048.0;

/// How a network's output weights are trained.
pub struct Head {
    /// The score that 1 stands for at the network's output.
    pub unit: f32,
    /// The fewest samples in one of their steps.
    pub samples: usize,
    /// Their learning rate.
    pub rate: f32,
    /// Adam's two betas and its epsilon, unless this is plain descent.
    pub adam: Option<[f32; 3]>,
    /// The matrix that averages the lanes of a moved group whose weights are equal.
    pub ties: [[f32; GROUP]; GROUP],
}

/// Shuffled samples, and how to step through them.
pub struct Window<'a> {
    /// The features of each sample in turn; see [`MOVES`].
    pub features: Vec<u32>,
    /// Their labels; see [`LABEL`].
    pub labels: Vec<[f32; LABEL]>,
    /// The rates of each row; see [`RATES`](crate::RATES).
    pub rates: Vec<f32>,
    /// The samples in a step.
    pub batch: usize,
    /// The factor on all rates in each step.
    pub paces: &'a [f32],
    /// The greatest steepness that a step follows in full: of a slice, or with whitening of them all.
    pub steepest: f32,
    /// The matrix that whitens the network's slopes, if its [`Shape`] asks for one.
    pub whitening: Option<&'a [f32]>,
}

/// A sample just before it was trained on.
pub struct Outcome {
    /// Its target less its evaluation.
    pub error: f32,
    /// How far the network's output moves by a step along its slopes.
    pub steepness: f32,
}

/// A model on a GPU.
pub struct Resident {
    gpu: Gpu,
    shape: Shape,
    head: Head,
    table: Buffer<i32>,
    output: Buffer<f32>,
    moves: Buffer<u32>,
    ties: Buffer<f32>,
    moments: Buffer<f32>,
    head_steps: u32,
}

impl Resident {
    /// A model with this `table` of rows in [fixed point](crate::one), and `output` weights for each lane
    /// at each phase point. Each of the `moves` has the lane that each lane of a moved group comes from.
    pub fn new(
        gpu: &Gpu,
        (shape, head): (Shape, Head),
        moves: &[[u32; GROUP]; MOVES],
        table: Vec<i32>,
        output: Vec<f32>,
    ) -> Result<Self, GpuError> {
        Ok(Self {
            table: Buffer::new(gpu, table)?,
            moments: Buffer::zeroed(gpu, 2 * output.len())?,
            output: Buffer::new(gpu, output)?,
            moves: Buffer::new(gpu, moves.concat())?,
            ties: Buffer::new(gpu, head.ties.concat())?,
            head_steps: 0,
            gpu: gpu.clone(),
            shape,
            head,
        })
    }

    /// The table and the output weights as they are now.
    pub fn read(&self) -> Result<(Vec<i32>, Vec<f32>), GpuError> {
        Ok((self.table.read(&self.gpu)?, self.output.read(&self.gpu)?))
    }

    /// Replaces the table.
    pub fn write(&mut self, table: Vec<i32>) -> Result<(), GpuError> {
        self.table = Buffer::new(&self.gpu, table)?;
        Ok(())
    }

    /// Trains on a `window` that is not empty. It waits for the GPU only once, at the end.
    pub fn train(&mut self, window: Window) -> Result<Vec<Outcome>, GpuError> {
        let Self { gpu, shape, head, .. } = &*self;
        let (client, shape, all) = (&gpu.client, *shape, window.labels.len());
        let features = Buffer::new(gpu, window.features)?;
        let labels = Buffer::new(gpu, window.labels.into_flattened())?;
        let rates = Buffer::new(gpu, window.rates)?;
        let outcomes = Buffer::<f32>::unset(gpu, 2 * all)?;
        let lanes = || Buffer::<f32>::unset(gpu, window.batch * shape.lanes);
        let arrays = [lanes()?, lanes()?, lanes()?, lanes()?];
        let activity = || {
            let [parts, slopes, activations, whitened] = arrays.each_ref().map(Buffer::argument);
            ActivityLaunch::new(parts, slopes, activations, whitened)
        };
        let whitening = window.whitening.map(|it| Buffer::new(gpu, it.to_vec())).transpose()?;

        // The output weights take one step for so many batches, each from sums of its own.
        let (batches, weights) = (head.samples.div_ceil(window.batch), PHASE_POINTS * shape.lanes);
        let sums = Buffer::<i32>::zeroed(gpu, window.paces.len().div_ceil(batches) * weights)?;
        let one = (SUMMED_SAMPLES / (batches * window.batch) as f32).min(1.0);
        let cubes = |threads: usize| CubeCount::Static((threads as u32).div_ceil(THREADS), 1, 1);
        let (dim, mut head_steps) = (CubeDim::new_1d(THREADS), self.head_steps);

        for (round, paces) in window.paces.chunks(batches).enumerate() {
            let sums = || HeadSumsLaunch::new(sums.argument(), round * weights, one);
            let mut samples = 0;
            for (number, &pace) in (round * batches..).zip(paces) {
                let first = number * window.batch;
                let count = window.batch.min(all - first);
                let batch = || {
                    BatchLaunch::new(
                        features.argument(),
                        labels.argument(),
                        self.moves.argument(),
                        first,
                        count,
                    )
                };
                let (cubes, table) = (|| cubes(count * shape.lanes), || self.table.argument());
                let (output, outcomes) = (self.output.argument(), outcomes.argument());
                let pace = PaceLaunch::new(rates.argument(), pace, window.steepest);
                kernels::forward::launch(
                    client,
                    cubes(),
                    dim,
                    batch(),
                    table(),
                    output,
                    activity(),
                    head.unit,
                    shape,
                );
                if let Some(matrix) = whitening.as_ref().map(Buffer::argument) {
                    kernels::whiten::launch(client, cubes(), dim, activity(), matrix, count, shape);
                }
                kernels::backward::launch(
                    client,
                    cubes(),
                    dim,
                    batch(),
                    table(),
                    activity(),
                    pace,
                    sums(),
                    outcomes,
                    shape,
                );
                samples += count;
            }

            // A window's last few samples make a step that is as much shorter.
            let factor = -2.0 / (head.unit * samples.max(head.samples) as f32);
            let [beta1, beta2, epsilon] = head.adam.unwrap_or_default();
            head_steps += 1;
            kernels::step_head::launch(
                client,
                cubes(weights),
                dim,
                self.output.argument(),
                sums(),
                self.ties.argument(),
                AdamLaunch::new(self.moments.argument(), beta1, beta2, epsilon, head_steps as f32),
                factor,
                head.rate * paces[paces.len() - 1],
                head.adam.is_some(),
                shape,
            );
        }
        let outcomes = outcomes.read(gpu)?;
        self.head_steps = head_steps;
        Ok(outcomes
            .as_chunks()
            .0
            .iter()
            .map(|&[error, steepness]| Outcome { error, steepness })
            .collect())
    }
}
