//! Makes weights fit a file of a given size, with the least loss: pattern weights are rounded, and a
//! network loses its smallest rows.
//!
//! ```sh
//! cargo run --release -p outflank-eval --example shrink -- FROM.weights TO.weights BYTES
//! ```

use std::error::Error;
use std::path::Path;

use outflank_eval::{Network, PHASE_POINTS, Weights};

/// A change is rounded away from zero only from this share of a step on. Most weights then stay as
/// at the phase point before, which costs a file almost nothing.
const THRESHOLD: f32 = 0.7;

fn rounded(weights: &Weights, step: i16) -> Weights {
    let (mut values, mut current) = (Vec::new(), vec![0_i16; weights.at_phase_point(0).len()]);
    for point in 0..PHASE_POINTS {
        for (value, &wanted) in current.iter_mut().zip(weights.at_phase_point(point)) {
            let steps = f32::from(wanted - *value) / f32::from(step);
            *value += step * (steps + (1.0 - THRESHOLD).copysign(steps)) as i16;
        }
        values.extend(&current);
    }
    with_values(weights, values, &format!("rounded to multiples of {step}"))
}

/// The smallest rows are those of entries that training hardly met.
fn thinned(weights: &Weights, network: &Network, least: i16) -> Weights {
    let mut rows = network.rows.to_vec();
    for row in rows.chunks_mut(network.layers.width) {
        if row.iter().all(|number| number.saturating_abs() < least) {
            row.fill(0);
        }
    }
    let values =
        (0..PHASE_POINTS).flat_map(|point| weights.at_phase_point(point)).copied().collect();
    with_values(weights, values, &format!("rows under {least} cleared"))
        .with_network(Network { rows: rows.into(), ..network.clone() })
}

/// Other pattern weights, with the `change` on their record.
fn with_values(weights: &Weights, values: Vec<i16>, change: &str) -> Weights {
    let mut training = weights.training().to_vec();
    if let Some(training_record) = training.last_mut() {
        training_record.settings += &format!("; then {change}");
    }
    Weights::new(weights.rules(), weights.layout().clone(), values, training)
        .with_deviation(weights.deviation().cloned())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, from, to, limit] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the two files and the most bytes".into());
    };
    let (weights, limit) = (Weights::load(Path::new(from))?, limit.parse()?);
    let shrunk = |step| match weights.network() {
        Some(network) => thinned(&weights, network, step).to_bytes(),
        None => rounded(&weights, step).to_bytes(),
    };
    let steps = Vec::from_iter(1..=256);
    let too_fine = steps.partition_point(|&step| shrunk(step).len() > limit);
    let &step = steps.get(too_fine).ok_or("they cannot be made so small")?;
    outflank_store::write_whole(Path::new(to), &shrunk(step))?;
    println!("{to}: step {step}");
    Ok(())
}
