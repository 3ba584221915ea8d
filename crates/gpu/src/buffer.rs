//! An array in a GPU's memory.

use std::marker::PhantomData;

use bytemuck::Pod;
use cubecl::bytes::Bytes;
use cubecl::prelude::BufferArg;
use cubecl::server::Handle;

use crate::{Gpu, GpuError};

pub(crate) struct Buffer<T> {
    handle: Handle,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod + Send + Sync> Buffer<T> {
    /// An array of `values`, of which there must be some. CubeCL would copy a slice twice on its way.
    pub fn new(gpu: &Gpu, values: Vec<T>) -> Result<Self, GpuError> {
        Self::made(gpu, values.len(), |_| gpu.client.create(Bytes::from_elems(values)))
    }

    pub fn zeroed(gpu: &Gpu, len: usize) -> Result<Self, GpuError> {
        Self::new(gpu, vec![T::zeroed(); len])
    }

    /// An array that a kernel must write before any reads it.
    pub fn unset(gpu: &Gpu, len: usize) -> Result<Self, GpuError> {
        Self::made(gpu, len, |bytes| gpu.client.empty(bytes))
    }

    fn made(gpu: &Gpu, len: usize, make: impl FnOnce(usize) -> Handle) -> Result<Self, GpuError> {
        let (bytes, most) = (len * size_of::<T>(), gpu.client.properties().memory.max_page_size);
        if bytes as u64 > most {
            return Err(GpuError::TooLarge(bytes as u64, most));
        }
        Ok(Self { handle: make(bytes), len, element: PhantomData })
    }

    /// Its values, once all kernels that were launched have ended.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<T>, GpuError> {
        let bytes = gpu.client.read_one(self.handle.clone());
        let bytes = bytes.map_err(|error| GpuError::Failed(error.to_string()))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes[..self.len * size_of::<T>()]))
    }

    /// The array as an argument of a kernel.
    #[allow(unsafe_code, reason = "CubeCL has no other way to pass an array")]
    pub fn argument(&self) -> BufferArg {
        // SAFETY: the handle was made with `len` elements, and kernels check their indices against that.
        unsafe { BufferArg::from_raw_parts(self.handle.clone(), self.len) }
    }
}
