//! The steps of training on a GPU.
//!
//! They are kernels in CubeCL, burn's GPU language, on its wgpu runtime: Vulkan, Metal or DirectX 12.
//! A step is only some thousand samples. Made of burn's tensor operations it would be dozens of
//! launches with a dense gradient; here it is two or three, which touch only the rows in use.
//!
//! A [`Gpu`] holds a [`Resident`] model, and trains it on one [`Window`] of samples at a time.

mod buffer;
mod device;
mod kernels;
mod resident;

pub use device::{Gpu, GpuError};
pub use kernels::{LABEL, MOVES, RATES, Shape, one};
pub use resident::{Head, Outcome, Resident, Window};
