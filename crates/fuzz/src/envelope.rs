//! Changes to our binary files that get past their checksum and compression.

use libfuzzer_sys::fuzzer_mutate;
use outflank_game::random::stream;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use serde_json::Value;

/// The share of changes that are left to libFuzzer, and so try the envelope itself.
const PLAIN_SHARE: f64 = 0.05;

/// The `file` with another header or payload, if it is one of ours.
pub fn mutated(file: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut random = stream(seed.into(), "fuzz", 0);
    let formats = [outflank_eval::WEIGHTS, outflank_book::BOOK, outflank_data::CHUNK];
    let format = formats.iter().find(|format| file.starts_with(&format.magic));
    let format = format.filter(|_| !random.random_bool(PLAIN_SHARE))?;
    let (mut header, mut payload): (Value, _) = format.unpack(file).ok()?;
    if random.random() {
        change(&mut header, &mut random);
    } else {
        // Most payloads of another length are refused at once.
        let length = payload.len();
        mutate(&mut payload);
        if random.random_bool(0.9) {
            payload.resize(length, 0);
        }
    }
    Some(format.pack(&header, &payload))
}

fn mutate(bytes: &mut Vec<u8>) {
    let size = bytes.len();
    bytes.resize(size + 64, 0);
    let size = fuzzer_mutate(bytes, size, size + 64);
    bytes.truncate(size);
}

/// Changes one place in a `value`.
fn change(value: &mut Value, random: &mut impl Rng) {
    match value {
        Value::Object(fields) => {
            fields.values_mut().choose(random).into_iter().for_each(|it| change(it, random));
        }
        Value::Array(items) if !items.is_empty() => {
            let at = random.random_range(0..items.len());
            match random.random_range(0..6) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => change(&mut items[at], random),
            }
        }
        Value::String(text) => {
            let mut bytes = text.as_bytes().to_vec();
            mutate(&mut bytes);
            *text = String::from_utf8_lossy(&bytes).into();
        }
        Value::Number(number) if number.is_f64() => {
            *value = [0.0, -1.0, 1e-30, 1e9, 3e38, -3e38, 1e300].choose(random).copied().into();
        }
        _ => {
            let near = value.as_i64().unwrap_or(0).wrapping_add(random.random_range(-2..=2));
            let edge = u64::MAX >> random.random_range(0..64);
            *value = if random.random() { near.into() } else { edge.into() };
        }
    }
}
