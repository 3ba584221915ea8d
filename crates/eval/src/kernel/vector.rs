//! Sixteen numbers at once. All arithmetic wraps, so the kernels agree on any input.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use outflank_game::simd::Simd;

/// One AVX2 register of `i16`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Vector(pub [i16; Vector::LANES]);

impl Vector {
    pub const LANES: usize = 16;

    #[inline(always)]
    pub fn add(self, simd: impl Simd, other: Self) -> Self {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::add(proof, self, other),
            _ => Self(from_fn(|lane| self.0[lane].wrapping_add(other.0[lane]))),
        }
    }

    #[inline(always)]
    pub fn max(self, simd: impl Simd, other: Self) -> Self {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::max(proof, self, other),
            _ => Self(from_fn(|lane| self.0[lane].max(other.0[lane]))),
        }
    }

    /// The sum of the products of all lanes.
    #[inline(always)]
    pub fn dot<const N: usize>(simd: impl Simd, left: &[Self; N], right: &[Self; N]) -> i32 {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::dot(proof, left, right),
            _ => {
                let lanes = bytemuck::cast_slice::<_, i16>;
                let products = lanes(left).iter().zip(lanes(right));
                products.fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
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
