//! Where the steps of a training are taken: on the CPU's cores, or on a GPU.

use crate::samples::Batch;
use crate::step::Scratch;
use crate::{Loss, Model, TrainError};

/// About the features in a window on the CPU, which take 4 bytes each.
const WINDOW_FEATURES: usize = 2 << 20;

/// What trains.
#[derive(Clone, Default)]
pub enum Device {
    /// All threads.
    #[default]
    Cpu,
    /// A GPU. The threads make its samples ready.
    #[cfg(feature = "gpu")]
    Gpu(outflank_gpu::Gpu),
}

/// The factor on all rates, for the share of a window that is done.
pub(crate) type Pace<'a> = &'a (dyn Fn(f64) -> f32 + Sync);

/// The steps through one shuffle buffer. They may be taken on a copy of the model's weights.
pub(crate) trait Descent: Send {
    /// About how many features it likes in a window.
    fn window_features(&self) -> usize;

    /// Trains on a shuffled `window`, and adds each sample's error before its step to `loss`.
    fn descend(
        &mut self,
        model: &mut Model,
        window: Batch,
        pace: Pace,
        loss: &mut Loss,
    ) -> Result<(), TrainError>;

    /// Brings the weights of the `model` up to date.
    fn collect(&mut self, _model: &mut Model) -> Result<(), TrainError> {
        Ok(())
    }

    /// Goes on from the sparse weights of the `model`, which were collected and then changed.
    fn adopt(&mut self, _model: &Model) -> Result<(), TrainError> {
        Ok(())
    }
}

impl Device {
    /// The machine's GPU, and a line that tells the user which it is.
    #[cfg(feature = "gpu")]
    pub fn gpu() -> Result<(Self, String), TrainError> {
        let gpu = outflank_gpu::Gpu::open()?;
        let doubt = ", which only imitates a GPU and is slower than the CPU's trainer";
        let line =
            format!("training on {}{}", gpu.name(), if gpu.is_software() { doubt } else { "" });
        Ok((Self::Gpu(gpu), line))
    }

    /// Says how to get a program that can use a GPU.
    #[cfg(not(feature = "gpu"))]
    pub fn gpu() -> Result<(Self, String), TrainError> {
        Err(TrainError::BuiltWithoutGpu)
    }

    #[cfg_attr(not(feature = "gpu"), allow(unused_variables))]
    pub(crate) fn descent(&self, model: &Model) -> Result<Box<dyn Descent>, TrainError> {
        Ok(match self {
            Self::Cpu => Box::new(Scratch::default()),
            #[cfg(feature = "gpu")]
            Self::Gpu(gpu) => Box::new(crate::gpu::GpuDescent::new(gpu, model)?),
        })
    }
}

impl Descent for Scratch {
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
        let size = model.expect(window, pace(0.0), None);
        for (number, batch) in window.chunks(size).enumerate() {
            model.step(batch, pace((number * size) as f64 / window.len() as f64), self, loss);
        }
        Ok(())
    }
}
