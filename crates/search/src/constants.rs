//! The numbers of the search that were found by experiment.
//!
//! In an ordinary build [`Constants`] is empty, and each of its methods is a literal. With the
//! feature `tunable` it holds the values, so that two engines of one process can differ.

macro_rules! constants {
    ($($(#[doc = $doc:literal])+ $name:ident = $value:literal in $range:expr;)*) => {
        /// The constants of one search. Scores are in 128ths of a disc in Othello.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Constants {
            $(#[cfg(feature = "tunable")] $name: i32,)*
        }

        impl Constants {
            /// The values that the search is built with.
            pub const USUAL: Self = Self { $(#[cfg(feature = "tunable")] $name: $value,)* };

            /// Each name, its usual value, and the values that the search can work with.
            pub const ALL: &[(&str, i32, std::ops::RangeInclusive<i32>)] =
                &[$((stringify!($name), $value, $range)),*];

            $($(#[doc = $doc])+
            #[inline(always)]
            pub const fn $name(&self) -> i32 {
                cfg_select! { feature = "tunable" => self.$name, _ => $value }
            })*

            /// The values in the order of [`Self::ALL`].
            pub fn values(&self) -> Vec<i32> {
                vec![$(self.$name()),*]
            }

            /// The constant of this `name`, if this build can change it.
            pub fn get_mut(&mut self, name: &str) -> Option<&mut i32> {
                $(#[cfg(feature = "tunable")]
                if name == stringify!($name) {
                    return Some(&mut self.$name);
                })*
                let _ = name;
                None
            }
        }
    };
}

constants! {
    /// Half the width of the window that a pass begins with.
    aspiration = 128 in 1..=4096;
    /// A move that looks this much worse than alpha need not be ranked more finely.
    hopeless = 1024 in 0..=8192;
    /// A solve of so few empty cells is not worth any evaluation.
    blind_empties = 10 in 0..=64;
    /// Ranking looks one ply deeper for every three of depth beyond this, in the midgame.
    ranking_onset = 6 in 1..=64;
    /// The same when solving.
    solving_ranking_onset = 16 in 1..=64;
    /// The most sixteenths of the game's promise that count beside the score in a rank.
    haste = 4 in 0..=64;
    /// The same when solving.
    solving_haste = 22 in 0..=64;
}

impl Default for Constants {
    fn default() -> Self {
        Self::USUAL
    }
}
