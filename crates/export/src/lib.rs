//! Weights in forms that other programs read without any code of ours.

mod description;
mod positions;
mod tensors;

use std::sync::Arc;

use outflank_eval::{Activation, Equivariance, Weights};

/// The version of all three files: the lowest whose readers evaluate the `weights` rightly.
fn version(weights: &Weights) -> u32 {
    1 + u32::from(moves(weights).is_some())
}

/// How the lanes of their network move, if any do.
fn moves(weights: &Weights) -> Option<Equivariance> {
    let is_squared = weights.network()?.activation == Activation::Squared;
    is_squared.then(|| Equivariance::new(weights.layout(), weights.rules().shape()))
}

/// The names of the files of an export.
pub const FILES: [&str; 3] = ["weights.safetensors", "description.json", "positions.json"];

/// The contents of the [`FILES`].
pub fn export(weights: &Arc<Weights>) -> [Vec<u8>; 3] {
    [tensors::file(weights), json(&description::of(weights)), json(&positions::of(weights))]
}

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("it is plain data") + "\n").into_bytes()
}
