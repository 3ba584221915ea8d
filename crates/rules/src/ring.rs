//! A closed line, such as the rim of `nip` or `gundru`.

use outflank_game::{Cell, CellSet};

use crate::plane::Plane;

/// A closed line of fewer than 64 cells.
#[derive(Debug)]
pub(crate) struct Ring<C> {
    cells: C,
    /// The bits, in order round the ring.
    bits: Vec<u32>,
    /// The place of each bit in `bits`.
    places: [u8; 256],
}

impl<C: Plane> Ring<C> {
    pub fn new(cells: &[Cell]) -> Self {
        let bits: Vec<_> = cells.iter().copied().filter_map(C::bit).collect();
        let mut places = [0; 256];
        for (place, &bit) in bits.iter().enumerate() {
            places[bit as usize] = place as u8;
        }
        Self { cells: C::from_bits(bits.iter().copied()), bits, places }
    }

    pub fn cells(&self) -> C {
        self.cells
    }

    /// The cells just behind a run of the other's discs that begins next to an own disc.
    #[inline(never)]
    pub fn run_ends(&self, own: C, other: C) -> C {
        let (own, other) = (self.places_of(own), self.places_of(other));
        let mut ends = 0_u64;
        for turn in [1, self.bits.len() - 1] {
            let mut front = self.turned(own, turn) & other;
            while front != 0 {
                front = self.turned(front, turn);
                ends |= front & !other;
                front &= other;
            }
        }
        C::from_bits(ends.bits().map(|place| self.bits[place as usize]))
    }

    /// The runs of at most `longest` of the other's discs between `bit` and one of `own`. That
    /// must not hold `bit`, for a disc cannot close its own run.
    #[inline(always)]
    pub fn flips(&self, own: C, other: C, bit: u32, longest: u32) -> C {
        if self.cells.has(bit) { self.walk(own, other, bit, longest) } else { C::EMPTY }
    }

    #[inline(never)]
    fn walk(&self, own: C, other: C, bit: u32, longest: u32) -> C {
        let length = self.bits.len();
        let mut flips = C::EMPTY;
        for turn in [1, length - 1] {
            let next = |place: usize| {
                if place + turn < length { place + turn } else { place + turn - length }
            };
            let (mut run, mut place) = (C::EMPTY, next(self.places[bit as usize].into()));
            let mut room = longest;
            while room > 0 && other.has(self.bits[place]) {
                run = run | C::single(self.bits[place]);
                (place, room) = (next(place), room - 1);
            }
            if own.has(self.bits[place]) {
                flips = flips | run;
            }
        }
        flips
    }

    /// The ring's part of a set, with one bit for each place.
    #[inline(always)]
    fn places_of(&self, set: C) -> u64 {
        let mut places = 0;
        for (word, first) in (set & self.cells).words().zip([0, 64, 128, 192]) {
            for bit in word.bits() {
                places |= 1 << self.places[first + bit as usize];
            }
        }
        places
    }

    #[inline(always)]
    fn turned(&self, places: u64, turn: usize) -> u64 {
        let length = self.bits.len();
        (places << turn | places >> (length - turn)) & ((1 << length) - 1)
    }
}
