//! Seeded random streams that never overlap.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The generator of all seeded choices.
pub type Stream = ChaCha8Rng;

/// The stream for item `number` (a game, a pair, an epoch) of some `purpose` under a user's seed.
///
/// The seed and the purpose, a word of at most 24 bytes, are the cipher's key and the number is
/// its nonce, so streams that differ in any of the three are independent.
///
/// ```
/// # use outflank_game::random::stream;
/// # use rand::Rng;
/// assert_eq!(stream(1, "game", 2).next_u64(), stream(1, "game", 2).next_u64());
/// assert_ne!(stream(1, "game", 2).next_u64(), stream(2, "game", 1).next_u64());
/// ```
pub fn stream(seed: u64, purpose: &'static str, number: u64) -> Stream {
    let mut key = [0; 32];
    let (seed_bytes, purpose_bytes) = key.split_at_mut(8);
    seed_bytes.copy_from_slice(&seed.to_le_bytes());
    purpose_bytes[..purpose.len()].copy_from_slice(purpose.as_bytes());
    let mut stream = Stream::from_seed(key);
    stream.set_stream(number);
    stream
}
