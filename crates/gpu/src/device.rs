//! Finding a GPU.

use cubecl::Device;
use cubecl::client::Client;
use cubecl::device::WgpuDeviceKind;

/// Why a GPU cannot train.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    /// The machine has none, or no driver for it.
    #[error(
        "no GPU was found; install its Vulkan driver (`vulkaninfo` must list it), or leave out ‹device›"
    )]
    NotFound,
    /// An array of so many bytes is more than the GPU takes.
    #[error(
        "this model needs an array of {} MB, and the GPU allows {} MB; give a smaller width in ‹settings›, or leave out ‹device›",
        .0.div_ceil(1_000_000), .1 / 1_000_000
    )]
    TooLarge(u64, u64),
    /// The driver gave this error.
    #[error("the GPU failed: {0}; the same command resumes, also without ‹device›")]
    Failed(String),
}

/// The best GPU of this machine.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) client: Client,
}

impl Gpu {
    /// Opens it. If there is no card, it may be a driver that imitates one.
    pub fn open() -> Result<Self, GpuError> {
        let device = Device::wgpu(WgpuDeviceKind::default()).map_err(|_| GpuError::NotFound)?;
        Ok(Self { client: device.client() })
    }

    /// What it calls itself.
    pub fn name(&self) -> &str {
        &self.client.properties().identity.name
    }

    /// Whether it is only a program on the CPU.
    pub fn is_software(&self) -> bool {
        self.client.properties().identity.physical.is_none()
    }
}
