//! Makes weights fit a file of a given size, with little loss.
//!
//! ```sh
//! cargo run --release -p outflank-eval --example shrink -- FROM.weights TO.weights BYTES
//! ```
//!
//! Most of a file is parameters that a search hardly ever meets. The squared error of rounding one
//! counts as often as it is met, so the best step falls with the root of that number. The rarest
//! parameters become zero. A network's rows are rounded first, and the pattern weights make up for that.

mod usage;

use std::error::Error;
use std::path::Path;

use outflank_eval::{Activation, MeanSlopes, Network, PHASE_POINTS, Weights};
use usage::Usage;

/// A number is rounded away from zero only from this share of a step on, since zeros cost a file least.
const THRESHOLD: f32 = 0.65;
/// What a parameter is taken to have beyond its counted usage, as deeper searches meet others.
const UNSEEN: f32 = 0.5;
/// At this coarseness little of any weights is left.
const COARSEST: u16 = 1 << 14;

/// The multiple of a step that stands for a `number` of this `usage`. The step is a power of two, so
/// that few different bytes occur. It is about `coarseness` for a usage of 1.
fn rounded(number: i16, usage: f32, coarseness: f32) -> i16 {
    let step = (coarseness / (usage + UNSEEN).sqrt()).log2().round().max(0.0).exp2();
    let steps = f32::from(number) / step;
    (step * (steps + (1.0 - THRESHOLD).copysign(steps)).trunc()) as i16
}

/// A file holds the change of each pattern weight from the phase point before, so that is rounded.
fn pattern_weights(weights: &Weights, usage: &[Usage], coarseness: f32) -> Vec<i16> {
    let (mut values, mut current) = (Vec::new(), vec![0_i16; usage.len()]);
    for point in 0..PHASE_POINTS {
        let wanted = weights.at_phase_point(point);
        for ((value, wanted), usage) in current.iter_mut().zip(wanted).zip(usage) {
            let change = rounded(wanted.saturating_sub(*value), usage[point], coarseness);
            *value = value.saturating_add(change);
        }
        values.extend(&current);
    }
    values
}

fn rows(network: &Network, usage: &[Usage], coarseness: f32) -> Network {
    let most = if network.activation == Activation::Squared { i8::MAX.into() } else { i16::MAX };
    let rows = network.rows.chunks(network.layers.width).zip(usage).flat_map(|(row, usage)| {
        let usage = usage.iter().sum();
        row.iter().map(move |&number| rounded(number, usage, coarseness).clamp(-most, most))
    });
    Network { rows: rows.collect(), ..network.clone() }
}

/// The `weights` with pattern weights that make up for the change from their network to a `rounded` one.
fn compensated(weights: &Weights, rounded: &Network, slopes: &MeanSlopes) -> Weights {
    let width = rounded.layers.width;
    let exact = weights.network().into_iter().flat_map(|network| network.rows.chunks(width));
    let offsets = exact.zip(rounded.rows.chunks(width)).map(|(exact, rounded)| {
        slopes.effect(exact.iter().zip(rounded).map(|(exact, rounded)| f32::from(exact - rounded)))
    });
    weights.with_offsets(&Vec::from_iter(offsets))
}

fn shrunk(
    weights: &Weights,
    usage: &[Usage],
    slopes: Option<&MeanSlopes>,
    coarseness: u16,
) -> Vec<u8> {
    let mut training = weights.training().to_vec();
    if let Some(record) = training.last_mut() {
        record.settings += &format!("; then shrunk with coarseness {coarseness}");
    }
    let network = weights.network().map(|network| rows(network, usage, coarseness.into()));
    let wanted = network.as_ref().zip(slopes).map(|(it, slopes)| compensated(weights, it, slopes));
    let values = pattern_weights(wanted.as_ref().unwrap_or(weights), usage, coarseness.into());
    let patterns = Weights::new(weights.rules(), weights.layout().clone(), values, training)
        .with_deviation(weights.deviation().cloned());
    match network {
        Some(network) => patterns.with_network(network).to_bytes(),
        None => patterns.to_bytes(),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, from, to, limit] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the two files and the most bytes".into());
    };
    let (weights, limit) = (Weights::load(Path::new(from))?, limit.parse()?);
    let ((usage, slopes), levels) = (usage::of(&weights), Vec::from_iter(0..COARSEST));
    let shrunk = |coarseness| shrunk(&weights, &usage, slopes.as_ref(), coarseness);
    let too_fine = levels.partition_point(|&coarseness| shrunk(coarseness).len() > limit);
    let &coarseness = levels.get(too_fine).ok_or("they cannot be made so small")?;
    outflank_store::write_whole(Path::new(to), &shrunk(coarseness))?;
    println!("{to}: coarseness {coarseness}");
    Ok(())
}
