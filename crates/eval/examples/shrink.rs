//! Rounds pattern weights as finely as a file of a given size allows.
//!
//! ```sh
//! cargo run --release -p outflank-eval --example shrink -- FROM.weights TO.weights BYTES
//! ```

use std::error::Error;
use std::path::Path;

use outflank_eval::{ANCHORS, Weights};

/// A change is rounded away from zero only from this share of a step on. Most weights then stay as
/// at the anchor before, which costs a file almost nothing.
const THRESHOLD: f32 = 0.7;

fn rounded(weights: &Weights, step: i16) -> Weights {
    let (mut values, mut current) = (Vec::new(), vec![0_i16; weights.at_anchor(0).len()]);
    for anchor in 0..ANCHORS {
        for (value, &wanted) in current.iter_mut().zip(weights.at_anchor(anchor)) {
            let steps = f32::from(wanted - *value) / f32::from(step);
            *value += step * (steps + (1.0 - THRESHOLD).copysign(steps)) as i16;
        }
        values.extend(&current);
    }
    let mut training = weights.training().to_vec();
    if let Some(lesson) = training.last_mut() {
        lesson.settings += &format!("; then rounded to multiples of {step}");
    }
    Weights::new(weights.rules(), weights.layout().clone(), values, training)
        .with_deviation(weights.deviation().cloned())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, from, to, limit] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the two files and the most bytes".into());
    };
    let (weights, limit) = (Weights::load(Path::new(from))?, limit.parse()?);
    if weights.network().is_some() {
        return Err("only pattern weights can be rounded".into());
    }
    let steps = Vec::from_iter(1..=256);
    let too_fine = steps.partition_point(|&step| rounded(&weights, step).to_bytes().len() > limit);
    let &step = steps.get(too_fine).ok_or("no rounding makes them so small")?;
    outflank_store::write_whole(Path::new(to), &rounded(&weights, step).to_bytes())?;
    println!("{to}: multiples of {step}");
    Ok(())
}
