//! The native half of the Python package: it converts values, calls the library, and watches.

mod arrays;
mod engine;
mod operations;
mod position;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `outflank` command, and gives its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>, program: PathBuf) -> u8 {
    py.detach(|| outflank::cli::main(arguments, Some(program)))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arrays::{Batches, Boards, batches},
        engine::Engine,
        main,
        operations::{call, describe},
        position::{Game, Position},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
