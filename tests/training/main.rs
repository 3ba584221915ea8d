//! `learn`, `train` and `compare`.

#[path = "../common/mod.rs"]
mod common;
mod compare;
mod learn;
mod models;
mod other_formats;
mod run_folder;
mod train;

use std::fs;

use common::Scratch;

/// A small board, whose weights are quick to write.
const SMALL: &str = "--game othello,size=4x6 --seed 1 --generation-games 300 --rating-pairs 20";

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    fs::read(scratch.path(name)).unwrap()
}

fn score(scratch: &Scratch, engines: &str) -> f64 {
    scratch.json(&format!("match {engines} --each depth=2,exact=0 --games 200 --seed 1"))["score"]
        .as_f64()
        .unwrap()
}
