//! The token of each kernel. That of an instruction set exists only if the processor has it.

use super::Simd;

/// The token of the kernels that run anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

/// For tests: the kernels of AVX-512 on any processor, with plain loops for its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EmulatedAvx512;

/// Proof of AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

/// Proof of the same, and of AVX-512 F, BW, CD, DQ, VL, VBMI2 and VPOPCNTDQ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

/// Proof of NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

/// The items of [`Simd`] that name a kernel and the one that stands in for it on other boards.
macro_rules! identity {
    ($name:literal, $common:ident, $token:expr) => {
        type Common = $common;

        #[inline(always)]
        fn common(self) -> $common {
            $token
        }

        fn name(self) -> &'static str {
            $name
        }
    };
}

impl Simd for Portable {
    identity!("portable", Portable, Portable);
}

impl Simd for EmulatedAvx512 {
    const HAS_ZMM: bool = true;
    identity!("emulated avx512", Portable, Portable);
}

#[cfg(target_arch = "aarch64")]
impl Neon {
    pub(super) fn detect() -> Option<Self> {
        // Every usual target has it from the start, so there is nothing for `enter` to enable.
        cfg!(target_feature = "neon").then_some(Self(()))
    }
}

impl Simd for Neon {
    identity!("neon", Portable, Portable);

    #[inline(always)]
    fn neon(self) -> Option<Neon> {
        Some(self)
    }
}

/// Implements the detection and the token of an x86 kernel from one list of features.
#[cfg(target_arch = "x86_64")]
macro_rules! x86 {
    ($token:ident, [$($feature:tt),*], $($items:tt)*) => {
        impl $token {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
            }
        }

        impl Simd for $token {
            $($items)*

            #[inline(always)]
            fn avx2(self) -> Option<Avx2> {
                Some(Avx2(()))
            }

            #[inline(always)]
            #[allow(unsafe_code)]
            fn enter<T>(self, body: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])*
                #[inline]
                fn with_features<T>(body: impl FnOnce() -> T) -> T {
                    body()
                }
                // SAFETY: the token is made only after `detect` has found these features, or more.
                unsafe { with_features(body) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
x86! { Avx2, ["avx2", "bmi1", "bmi2", "lzcnt", "popcnt"],
    identity!("avx2", Avx2, Avx2(()));
}

#[cfg(target_arch = "x86_64")]
x86! { Avx512,
    ["avx2", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512cd", "avx512dq",
        "avx512vl", "avx512vbmi2", "avx512vpopcntdq"],

    const HAS_ZMM: bool = true;
    identity!("avx512", Avx2, Avx2(()));

    #[inline(always)]
    fn avx512(self) -> Option<Avx512> {
        Some(self)
    }
}
