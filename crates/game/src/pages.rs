//! Memory for large tables that are read at random.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A slice that begins as zeros, on huge pages where the system gives them. With small pages,
/// nearly every look-up in a table of megabytes would also miss the address cache.
pub struct Pages<T> {
    memory: MmapMut,
    bytes: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// `count` items, or `None` if the system has no room.
    pub fn try_zeroed(count: usize) -> Option<Self> {
        let bytes = count.checked_mul(size_of::<T>())?;
        // The system only aligns a mapping to huge pages if it is a whole number of them.
        let length = if bytes < HUGE_PAGE / 2 { bytes } else { bytes.next_multiple_of(HUGE_PAGE) };
        let memory = MmapMut::map_anon(length).ok()?;
        #[cfg(target_os = "linux")]
        let _only_a_hint = memory.advise(memmap2::Advice::HugePage);
        Some(Self { memory, bytes, items: PhantomData })
    }

    /// `count` items. Like a `Vec`, it panics if there is no room.
    pub fn zeroed(count: usize) -> Self {
        Self::try_zeroed(count).expect("out of memory")
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[..self.bytes])
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[..self.bytes])
    }
}

impl<T: Pod> Clone for Pages<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}
