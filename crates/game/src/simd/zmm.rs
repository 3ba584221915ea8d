//! One AVX-512 register.
//!
//! Each operation is an instruction if the token proves AVX-512, and else a plain loop. So the
//! kernels that are written in it hold no `unsafe`, and their very source runs on any processor
//! with [`EmulatedAvx512`](super::EmulatedAvx512). The loops are the instructions' safe twins.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use bytemuck::{Pod, cast};

use super::Simd;

#[cfg(target_arch = "x86_64")]
type Register = __m512i;
#[cfg(not(target_arch = "x86_64"))]
type Register = [u64; 8];

/// A bit for each of the eight lanes.
pub type Mask = u8;

/// Eight lanes of 64 bits, unless a method says otherwise. Arithmetic wraps, and a shift by 64 or
/// more gives 0.
#[derive(Clone, Copy)]
pub struct Zmm<S>(Register, S);

/// The `instruction` or its `twin`, as one type.
macro_rules! either {
    ($simd:expr, $instruction:expr, $twin:expr) => {
        match $simd.avx512() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the token proves the instruction, which touches no memory.
            Some(_) => cast(unsafe { $instruction }),
            _ => cast($twin),
        }
    };
}

/// Methods of two registers that work lane by lane, on lanes of the given type.
macro_rules! lanewise {
    ($($(#[$doc:meta])* $vis:vis $name:ident: $instruction:ident, $lane:ty, $twin:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $vis fn $name(self, other: Self) -> Self {
            type Lanes = [$lane; 64 / size_of::<$lane>()];
            let twin = |a: Lanes, b: Lanes| -> Lanes { from_fn(|lane| $twin(a[lane], b[lane])) };
            Self(either!(self.1, $instruction(self.0, other.0), twin(self.get(), other.get())), self.1)
        }
    )*};
}

macro_rules! operators {
    ($($operator:ident $name:ident: $instruction:ident, $twin:expr;)*) => {$(
        impl<S: Simd> $operator for Zmm<S> {
            type Output = Self;
            lanewise! { $name: $instruction, u64, $twin; }
        }

        impl<S: Simd> $operator<u64> for Zmm<S> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: u64) -> Self {
                self.$name(Self::splat(self.1, other))
            }
        }
    )*};
}

operators! {
    BitAnd bitand: _mm512_and_si512, u64::bitand;
    BitOr bitor: _mm512_or_si512, u64::bitor;
    BitXor bitxor: _mm512_xor_si512, u64::bitxor;
    Add add: _mm512_add_epi64, u64::wrapping_add;
    Sub sub: _mm512_sub_epi64, u64::wrapping_sub;
    Shl shl: _mm512_sllv_epi64, |a: u64, by: u64| a.unbounded_shl(by.min(64) as u32);
    Shr shr: _mm512_srlv_epi64, |a: u64, by: u64| a.unbounded_shr(by.min(64) as u32);
}

impl<S: Simd> Not for Zmm<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ u64::MAX
    }
}

impl<S: Simd> Zmm<S> {
    /// The register of any 64 bytes.
    #[inline(always)]
    pub fn new(simd: S, bytes: impl Pod) -> Self {
        Self(cast(bytes), simd)
    }

    /// The same number in every lane.
    #[inline(always)]
    pub fn splat(simd: S, lane: u64) -> Self {
        Self(either!(simd, _mm512_set1_epi64(lane as i64), [lane; 8]), simd)
    }

    /// The numbers of the lowest eight bits of a `set`, and 0 in the lanes that are left.
    #[inline(always)]
    pub fn bits_of(simd: S, set: u64) -> Self {
        let numbers: [u8; 64] = from_fn(|bit| bit as u8);
        let mut bits = numbers.into_iter().map(u64::from).filter(|bit| set >> bit & 1 == 1);
        let lanes = either!(
            simd,
            _mm512_cvtepu8_epi64(_mm512_castsi512_si128(_mm512_maskz_compress_epi8(
                set,
                cast(numbers)
            ))),
            from_fn::<_, 8, _>(|_| bits.next().unwrap_or(0))
        );
        Self(lanes, simd)
    }

    /// Its 64 bytes, as any type.
    #[inline(always)]
    pub fn get<T: Pod>(self) -> T {
        cast(self.0)
    }

    #[inline(always)]
    fn lanes(self) -> [u64; 8] {
        self.get()
    }

    /// Its token.
    #[inline(always)]
    pub fn simd(self) -> S {
        self.1
    }

    lanewise! {
        /// Each lane rotated to the left.
        pub rotate: _mm512_rolv_epi64, u64, |a: u64, by: u64| a.rotate_left(by as u32);
        /// The greater lanes, with their signs.
        pub max: _mm512_max_epi64, i64, i64::max;
        /// The products of the low halves of the lanes, with their signs.
        pub times: _mm512_mul_epi32, i64, |a: i64, b: i64| i64::from(a as i32) * i64::from(b as i32);
        /// The sums of 16-bit lanes.
        pub add_words: _mm512_add_epi16, i16, i16::wrapping_add;
    }

    /// The high byte of each 16-bit lane, with its sign.
    #[inline(always)]
    pub fn high_bytes(self) -> Self {
        Self(
            either!(
                self.1,
                _mm512_srai_epi16::<8>(self.0),
                self.get::<[i16; 32]>().map(|it| it >> 8)
            ),
            self.1,
        )
    }

    /// In each quarter, the bytes at some `places`, which are below 16.
    #[inline(always)]
    pub fn shuffle_bytes(self, places: Self) -> Self {
        let twin = |bytes: [u8; 64], places: [u8; 64]| -> [u8; 64] {
            from_fn(|at| bytes[at / 16 * 16 + usize::from(places[at]) % 16])
        };
        Self(
            either!(self.1, _mm512_shuffle_epi8(self.0, places.0), twin(self.get(), places.get())),
            self.1,
        )
    }

    /// The zeros above each lane's highest bit.
    #[inline(always)]
    pub fn leading_zeros(self) -> Self {
        Self(
            either!(
                self.1,
                _mm512_lzcnt_epi64(self.0),
                self.lanes().map(|it| u64::from(it.leading_zeros()))
            ),
            self.1,
        )
    }

    /// The bits of each lane.
    #[inline(always)]
    pub fn count(self) -> Self {
        Self(
            either!(
                self.1,
                _mm512_popcnt_epi64(self.0),
                self.lanes().map(|it| u64::from(it.count_ones()))
            ),
            self.1,
        )
    }

    /// The same with the `other`'s lanes where the `mask` says.
    #[inline(always)]
    pub fn replace(self, mask: Mask, other: Self) -> Self {
        let lane = |lane: usize| if mask >> lane & 1 == 1 { other } else { self }.lanes()[lane];
        Self(
            either!(
                self.1,
                _mm512_mask_blend_epi64(mask, self.0, other.0),
                from_fn::<_, 8, _>(lane)
            ),
            self.1,
        )
    }

    /// The bits that any lane has.
    #[inline(always)]
    pub fn union(self) -> u64 {
        either!(
            self.1,
            _mm512_reduce_or_epi64(self.0),
            self.lanes().into_iter().fold(0, u64::bitor)
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;
    use crate::simd::{EmulatedAvx512, Kernel};

    fn all<S: Simd>(simd: S, lanes: [[u64; 8]; 2]) -> (Vec<[u64; 8]>, u64) {
        let ([a, b], mask) = (lanes.map(|lanes| Zmm::new(simd, lanes)), lanes[0][0] as Mask);
        let (by, places) = (b & 127, b & 0x0F0F_0F0F_0F0F_0F0F);
        let registers = [
            a & b,
            a | b,
            a ^ b,
            a + b,
            a - b,
            a << by,
            a >> by,
            !a,
            a.rotate(by),
            a.max(b),
            a.times(b),
            a.add_words(b),
            a.high_bytes(),
            a.shuffle_bytes(places),
            (a >> by).leading_zeros(),
            a.count(),
            a.replace(mask, b),
            Zmm::bits_of(simd, (a >> by).lanes()[0]),
        ];
        (registers.map(Zmm::lanes).into(), (a & 0xF00F & b).union())
    }

    #[test]
    fn the_instructions_equal_their_twins() {
        let mut random = stream(1, "test", 0);
        for lanes in (0..500).map(|_| random.random()) {
            for kernel in Kernel::available() {
                assert_eq!(
                    crate::with_simd!(kernel, |simd| all(simd, lanes)),
                    all(EmulatedAvx512, lanes)
                );
            }
        }
        assert_eq!(Zmm::bits_of(EmulatedAvx512, 0b10110).lanes(), [1, 2, 4, 0, 0, 0, 0, 0]);
    }
}
