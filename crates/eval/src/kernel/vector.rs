//! Sixteen numbers at once. All arithmetic wraps, so the kernels agree on any input.
//!
//! The compiler does not vectorise the portable kernel from plain loops, which makes it six times
//! as slow, so that goes through `wide`: SSE2 or NEON where there is either.

use bytemuck::{Pod, Zeroable, cast};
use outflank_game::simd::Simd;
use wide::{i16x16, i32x8, u8x16};

/// One AVX2 register of `i16`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Vector(pub [i16; Vector::LANES]);

/// A method that has an AVX2 kernel of its name, and its portable twin.
macro_rules! lanewise {
    ($($(#[$doc:meta])* $name:ident($a:ident, $b:ident) => $portable:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, simd: impl Simd, other: Self) -> Self {
            match (simd.avx2(), self.portable(), other.portable()) {
                #[cfg(target_arch = "x86_64")]
                (Some(proof), ..) => super::avx2::$name(proof, self, other),
                (_, $a, $b) => cast($portable),
            }
        }
    )*};
}

impl Vector {
    pub const LANES: usize = 16;

    #[inline(always)]
    fn portable(self) -> i16x16 {
        cast(self)
    }

    #[inline(always)]
    pub fn splat(lane: i16) -> Self {
        Self([lane; Self::LANES])
    }

    lanewise! {
        add(a, b) => a + b;
        sub(a, b) => a - b;
        max(a, b) => a.max(b);
        min(a, b) => a.min(b);
        mul(a, b) => a * b;
        /// The products divided by 2¹⁵ and rounded, of lanes that are not both the least.
        mul_fraction(a, b) => a.mul_scale_round(b);
        /// In each half, the bytes at the `other`'s places, which are below 16.
        shuffle(a, b) => {
            let ([a, c], [b, d]): ([u8x16; 2], [u8x16; 2]) = (cast(a), cast(b));
            [a.shuffle(b), c.shuffle(d)]
        };
    }

    /// The high byte of each lane, with its sign.
    #[inline(always)]
    pub fn high_bytes(self, simd: impl Simd) -> Self {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::high_bytes(proof, self),
            _ => cast(self.portable() >> 8),
        }
    }

    /// The sum of the products of all lanes.
    #[inline(always)]
    pub fn dot<const N: usize>(simd: impl Simd, left: &[Self; N], right: &[Self; N]) -> i32 {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::dot(proof, left, right),
            _ => {
                let products = left.iter().zip(right).map(|(a, b)| a.portable().dot(b.portable()));
                let sums = products.fold(i32x8::ZERO, |sums, products| sums + products);
                sums.to_array().into_iter().fold(0, i32::wrapping_add)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use outflank_game::random::stream;
    use outflank_game::simd::{Kernel, Portable};
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_kernels_agree_even_where_sums_wrap() {
        fn all(simd: impl Simd, [a, b, c, d]: [Vector; 4]) -> ([Vector; 8], i32) {
            let (positive, places) =
                (a.max(simd, Vector::default()), Vector(b.0.map(|it| it & 0x0f0f)));
            let lanewise = [
                a.add(simd, b),
                a.max(simd, b),
                a.sub(simd, b),
                a.min(simd, b),
                a.mul(simd, b),
                positive.mul_fraction(simd, b),
                a.shuffle(simd, places),
                a.high_bytes(simd),
            ];
            (lanewise, Vector::dot(simd, &[a, b], &[c, d]))
        }
        let mut random = stream(1, "test", 0);
        let drawn = (0..200).map(|_| from_fn(|_| Vector(from_fn(|_| random.random()))));
        for vectors in drawn.chain([[Vector([i16::MIN; Vector::LANES]); 4]]) {
            for kernel in Kernel::available() {
                assert_eq!(
                    outflank_game::with_simd!(kernel, |simd| all(simd, vectors)),
                    all(Portable, vectors)
                );
            }
        }
        let [two, three] = [2, -3].map(|lane| Vector([lane; Vector::LANES]));
        let expected = [-1, 2, 5, -3, -6, 0, 0, 0].map(Vector::splat);
        assert_eq!(all(Portable, [two, three, three, three]), (expected, 48));
    }
}
