//! Bitboards of three widths behind one trait.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of cells, one bit each. Which bit is which cell is the game's business.
pub trait CellSet:
    Copy
    + Eq
    + Debug
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// An array with one small number for each bit.
    type Numbers: Copy + Send + Sync + AsRef<[u16]> + AsMut<[u16]>;

    /// [`CellSet::Numbers`] that are all zero.
    const ZEROS: Self::Numbers;
    /// The number of bits.
    const WIDTH: usize;
    /// No cell.
    const EMPTY: Self;

    /// The set of one cell.
    fn single(bit: u32) -> Self;
    /// The number of cells.
    fn count(self) -> u32;
    /// The lowest bit of a set that is not empty.
    fn first(self) -> u32;
    /// The set without its lowest bit.
    fn rest(self) -> Self;
    /// The set as 64-bit words, for hashing.
    fn words(self) -> impl Iterator<Item = u64>;

    /// Whether there is no cell.
    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether `bit` is in the set.
    #[inline(always)]
    fn has(self, bit: u32) -> bool {
        !(self & Self::single(bit)).is_empty()
    }

    /// The bits, lowest first.
    #[inline(always)]
    fn bits(self) -> Bits<Self> {
        Bits(self)
    }

    /// The set of the given bits.
    fn from_bits(bits: impl IntoIterator<Item = u32>) -> Self {
        bits.into_iter().fold(Self::EMPTY, |set, bit| set | Self::single(bit))
    }
}

/// The iterator of [`CellSet::bits`].
#[derive(Clone, Copy, Debug)]
pub struct Bits<S>(S);

impl<S: CellSet> Iterator for Bits<S> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0.is_empty() {
            return None;
        }
        let bit = self.0.first();
        self.0 = self.0.rest();
        Some(bit)
    }
}

macro_rules! integer_cell_set {
    ($integer:ty) => {
        impl CellSet for $integer {
            type Numbers = [u16; Self::BITS as usize];

            const ZEROS: Self::Numbers = [0; Self::BITS as usize];
            const WIDTH: usize = Self::BITS as usize;
            const EMPTY: Self = 0;

            #[inline(always)]
            fn single(bit: u32) -> Self {
                1 << bit
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn rest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn words(self) -> impl Iterator<Item = u64> {
                (0..Self::BITS / 64).map(move |word| (self >> (64 * word)) as u64)
            }
        }
    };
}

integer_cell_set!(u64);
integer_cell_set!(u128);

/// A set for the largest boards, low word first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits256(pub [u64; 4]);

macro_rules! wordwise {
    ($trait:ident, $method:ident) => {
        impl $trait for Bits256 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}

wordwise!(BitAnd, bitand);
wordwise!(BitOr, bitor);
wordwise!(BitXor, bitxor);

impl Not for Bits256 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; 4])
    }
}

impl CellSet for Bits256 {
    type Numbers = [u16; 256];

    const ZEROS: Self::Numbers = [0; 256];
    const WIDTH: usize = 256;
    const EMPTY: Self = Self([0; 4]);

    #[inline(always)]
    fn single(bit: u32) -> Self {
        Self(std::array::from_fn(|word| u64::from(word as u32 == bit / 64) << (bit % 64)))
    }

    #[inline(always)]
    fn has(self, bit: u32) -> bool {
        self.0[bit as usize / 64].has(bit % 64)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.words().map(u64::count_ones).sum()
    }

    #[inline(always)]
    fn first(self) -> u32 {
        let word = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * word as u32 + self.0[word].first()
    }

    #[inline(always)]
    fn rest(self) -> Self {
        self ^ Self::single(self.first())
    }

    #[inline(always)]
    fn words(self) -> impl Iterator<Item = u64> {
        self.0.into_iter()
    }
}
