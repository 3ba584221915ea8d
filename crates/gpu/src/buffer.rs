//! An array in a GPU's memory.

use std::marker::PhantomData;

use bytemuck::Pod;
use cubecl::prelude::BufferArg;
use cubecl::server::Handle;

use crate::{Gpu, GpuError};

pub(crate) struct Buffer<T> {
    handle: Handle,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// A copy of `values`, of which there must be some.
    pub fn new(gpu: &Gpu, values: &[T]) -> Result<Self, GpuError> {
        let (bytes, most) =
            (size_of_val(values) as u64, gpu.client.properties().memory.max_page_size);
        if bytes > most {
            return Err(GpuError::TooLarge(bytes, most));
        }
        let handle = gpu.client.create_from_slice(bytemuck::cast_slice(values));
        Ok(Self { handle, len: values.len(), element: PhantomData })
    }

    pub fn zeroed(gpu: &Gpu, len: usize) -> Result<Self, GpuError> {
        Self::new(gpu, &vec![T::zeroed(); len])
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
