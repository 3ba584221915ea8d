//! Weights in forms that other programs read and write without any code of ours.

mod description;
mod import;
mod positions;
mod quantise;
mod tensors;
mod ties;

use std::sync::Arc;

use outflank_eval::{Equivariance, Weights};

pub use import::import;

/// The version of the files: the lowest whose readers evaluate the `weights` rightly.
fn version(weights: &Weights) -> u32 {
    1 + u32::from(weights.is_squared())
}

/// How the lanes of their network move, if any do.
fn moves(weights: &Weights) -> Option<Equivariance> {
    weights.is_squared().then(|| Equivariance::new(weights.layout(), weights.rules().shape()))
}

/// The names of the files of an export.
pub const FILES: [&str; 4] =
    ["weights.safetensors", "description.json", "positions.json", "ties.safetensors"];

/// The contents of the [`FILES`].
pub fn export(weights: &Arc<Weights>) -> [Vec<u8>; FILES.len()] {
    let ties = ties::Ties::of(weights.layout(), moves(weights)).file();
    [tensors::file(weights), json(&description::of(weights)), json(&positions::of(weights)), ties]
}

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("it is plain data") + "\n").into_bytes()
}
