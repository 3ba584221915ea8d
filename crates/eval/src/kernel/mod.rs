//! The innermost loops of the models, each for AVX2 and in plain Rust.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod pairs;
mod vector;

pub use pairs::{Pair, Tables};
pub use vector::Vector;
