//! The numbers of a weights file, arranged so that they compress well.
//!
//! A weight differs little from that at the phase point before, so the payload holds the differences,
//! and then the rows of a network as they are. Each part is zigzag-coded, all low bytes first.

use outflank_store::{unzigzag, zigzag};

use crate::PHASE_POINTS;

pub fn encode(values: &[i16], rows: &[i16]) -> Vec<u8> {
    let before = std::iter::repeat_n(&0, values.len() / PHASE_POINTS).chain(values);
    let changes: Vec<_> =
        values.iter().zip(before).map(|(now, &was)| now.wrapping_sub(was)).collect();
    let mut payload = Vec::with_capacity(2 * (values.len() + rows.len()));
    for part in [&changes, rows] {
        for byte in 0..2 {
            payload.extend(part.iter().map(|&number| zigzag(number).to_le_bytes()[byte]));
        }
    }
    payload
}

/// The pattern weights of so many `parameters`, and the rows.
pub fn decode(payload: &[u8], parameters: usize) -> (Vec<i16>, Vec<i16>) {
    let (changes, rows) = payload.split_at(2 * PHASE_POINTS * parameters);
    let mut values = numbers(changes);
    for index in parameters..values.len() {
        values[index] = values[index].wrapping_add(values[index - parameters]);
    }
    (values, numbers(rows))
}

fn numbers(part: &[u8]) -> Vec<i16> {
    let (low, high) = part.split_at(part.len() / 2);
    low.iter().zip(high).map(|(&low, &high)| unzigzag(u16::from_le_bytes([low, high]))).collect()
}
