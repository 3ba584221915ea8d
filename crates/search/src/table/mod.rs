//! The transposition table, shared by the threads of a search without locks.
//!
//! A slot is two words: the packed entry, and the key exclusive-ored with it. A slot that two
//! threads wrote at once then matches no key. The bucket's number already tells the hash's low
//! bits, so the key holds the table's *epoch* in their place, and a new epoch empties the table.
//!
//! `unsafe` is here to see memory that the system zeroes lazily as atomics. The tests compare the
//! table with a plain map.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use outflank_game::simd::prefetch;
use outflank_game::{Action, Pages, Score};

use crate::worker::{Best, INFINITY, Window};

const EPOCH_MASK: u64 = 0xFFF;
const MIN_BUCKETS: usize = EPOCH_MASK as usize + 1;
const AGES: u8 = 64;

type Slot = [AtomicU64; 2];

/// One cache line.
#[repr(C, align(64))]
struct Bucket([Slot; 4]);

/// What a search of one position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub lower: Score,
    pub upper: Score,
    /// The best move, unless the search failed low: then all were bad, and none is known to be best.
    pub action: Option<Action>,
    pub depth: u32,
    pub prune: u8,
}

impl Entry {
    /// The entry of a search in `window` that returned `score`.
    #[inline(always)]
    pub fn new(window: Window, Best { score, action }: Best, depth: u32, prune: u8) -> Self {
        let lower = if score > window.alpha { score } else { -INFINITY };
        let upper = if score < window.beta { score } else { INFINITY };
        Self { lower, upper, action: (score > window.alpha).then_some(action), depth, prune }
    }

    /// Whether the bounds hold for a search to `depth` at a level of pruning. A full-width search
    /// takes no deeper result, so that it equals minimax whatever the table holds.
    #[inline(always)]
    pub fn answers(&self, depth: u32, prune: u8) -> bool {
        self.prune <= prune && (self.depth == depth || self.depth > depth && prune > 0)
    }

    /// The score that settles a search in `window`, if the bounds do.
    #[inline(always)]
    pub fn settles(&self, window: Window) -> Option<Score> {
        if self.lower >= window.beta || self.lower == self.upper {
            Some(self.lower)
        } else {
            (self.upper <= window.alpha).then_some(self.upper)
        }
    }

    /// What to keep of this entry and a `newer` one for the same position.
    #[inline(always)]
    fn merged(self, newer: Self) -> Self {
        if (self.depth, newer.prune) > (newer.depth, self.prune) {
            return self;
        }
        let action = newer.action.or(self.action);
        let (lower, upper) = (self.lower.max(newer.lower), self.upper.min(newer.upper));
        if (self.depth, self.prune) == (newer.depth, newer.prune) && lower <= upper {
            Self { lower, upper, action, ..newer }
        } else {
            Self { action, ..newer }
        }
    }

    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.lower as u16)
            | u64::from(self.upper as u16) << 16
            | u64::from(self.action.unwrap_or(Action::NONE).0) << 32
            | u64::from(self.depth) << 48
            | u64::from(self.prune) << 55
            | u64::from(age) << 58
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            lower: (word as i16).into(),
            upper: ((word >> 16) as i16).into(),
            action: Some(Action((word >> 32) as u16)).filter(|&action| action != Action::NONE),
            depth: (word >> 48) as u32 & 0x7F,
            prune: (word >> 55) as u8 & 7,
        }
    }
}

pub struct TranspositionTable {
    /// Owns what `buckets` points to.
    _memory: Pages<u8>,
    buckets: &'static [Bucket],
    epoch: u64,
    /// Counts the searches of an epoch, so that the entries of earlier ones give way.
    age: u8,
}

impl TranspositionTable {
    /// The largest table within `bytes`, or the smallest there is.
    pub fn new(bytes: usize) -> Self {
        let count = 1 << (bytes / size_of::<Bucket>()).max(MIN_BUCKETS).ilog2();
        let Some(mut memory) = Pages::<u8>::try_zeroed(count * size_of::<Bucket>()) else {
            // The size is an upper limit, so a machine that cannot give it gets less.
            assert!(count > MIN_BUCKETS, "out of memory");
            return Self::new(bytes / 2);
        };
        // SAFETY: the mapping is page-aligned, long enough and zeroed, and zero is a valid atomic.
        // It never moves, is reached in no other way, and `buckets` does not leave this struct.
        let buckets = unsafe { std::slice::from_raw_parts(memory.as_mut_ptr().cast(), count) };
        Self { _memory: memory, buckets, epoch: 1, age: 0 }
    }

    /// Makes the table behave as a new one. Only one call in thousands sweeps the memory.
    pub fn clear(&mut self) {
        if self.epoch == EPOCH_MASK {
            let words = self.buckets.iter().flat_map(|bucket| bucket.0.as_flattened());
            words.for_each(|word| word.store(0, Relaxed));
            self.epoch = 0;
        }
        (self.epoch, self.age) = (self.epoch + 1, 0);
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[hash as usize & (self.buckets.len() - 1)]
    }

    #[inline(always)]
    fn key(&self, hash: u64) -> u64 {
        hash & !EPOCH_MASK | self.epoch
    }

    /// Starts loading the bucket of a position that will soon be looked up.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    #[inline(always)]
    pub fn probe(&self, hash: u64) -> Option<Entry> {
        for [check, word] in &self.bucket(hash).0 {
            let word = word.load(Relaxed);
            if check.load(Relaxed) ^ word == self.key(hash) {
                return Some(Entry::unpack(word));
            }
        }
        None
    }

    /// Stores over the position's own entry, or else over the one that cost the least to find.
    #[inline(always)]
    pub fn store(&self, hash: u64, mut entry: Entry) {
        let slots = &self.bucket(hash).0;
        let (mut victim, mut least) = (&slots[0], i32::MAX);
        for slot in slots {
            let word = slot[1].load(Relaxed);
            let key = slot[0].load(Relaxed) ^ word;
            if key == self.key(hash) {
                (victim, entry) = (slot, Entry::unpack(word).merged(entry));
                break;
            }
            let searches_ago = self.age.wrapping_sub((word >> 58) as u8) % AGES;
            let worth = Entry::unpack(word).depth as i32 - 4 * i32::from(searches_ago);
            let worth = if key & EPOCH_MASK == self.epoch { worth } else { i32::MIN };
            if worth < least {
                (victim, least) = (slot, worth);
            }
        }
        let word = entry.pack(self.age);
        victim[0].store(self.key(hash) ^ word, Relaxed);
        victim[1].store(word, Relaxed);
    }
}

#[cfg(test)]
mod tests;
