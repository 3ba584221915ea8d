//! Sixteen numbers at once. All arithmetic wraps, so the kernels agree on any input.
//!
//! The compiler does not vectorise the portable kernel from plain loops, which makes it six times
//! as slow, so that goes through `wide`: SSE2 or NEON where there is either.

use bytemuck::{Pod, Zeroable, cast};
use outflank_game::simd::Simd;
use wide::{i16x16, i32x8};

/// One AVX2 register of `i16`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Vector(pub [i16; Vector::LANES]);

impl Vector {
    pub const LANES: usize = 16;

    #[inline(always)]
    fn portable(self) -> i16x16 {
        cast(self)
    }

    #[inline(always)]
    pub fn add(self, simd: impl Simd, other: Self) -> Self {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::add(proof, self, other),
            _ => cast(self.portable() + other.portable()),
        }
    }

    #[inline(always)]
    pub fn max(self, simd: impl Simd, other: Self) -> Self {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::max(proof, self, other),
            _ => cast(self.portable().max(other.portable())),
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
        fn all(simd: impl Simd, [a, b, c, d]: [Vector; 4]) -> (Vector, Vector, i32) {
            (a.add(simd, b), a.max(simd, b), Vector::dot(simd, &[a, b], &[c, d]))
        }
        let mut random = stream(1, "test", 0);
        let drawn = (0..200).map(|_| from_fn(|_| Vector(from_fn(|_| random.random()))));
        for vectors in drawn.chain([[Vector([i16::MIN; Vector::LANES]); 4]]) {
            for kernel in Kernel::available() {
                if let Kernel::Avx2(simd) = kernel {
                    assert_eq!(all(simd, vectors), all(Portable, vectors));
                }
            }
        }
        let [two, three] = [2, -3].map(|lane| Vector([lane; Vector::LANES]));
        assert_eq!(all(Portable, [two, three, three, three]), (Vector([-1; 16]), two, 48));
    }
}
