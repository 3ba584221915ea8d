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

// Those of pruning were tuned together by `outflank tune` at 3 ms a move, and the rest on node
// counts and times. Margins are in hundredths of that of the level of pruning.
constants! {
    /// Half the width of the window that a pass begins with.
    aspiration = 140 in 1..=4096;
    /// Under a limit of nodes or time, the midgame passes end so many plies short of the game's end.
    shortfall = 4 in 1..=32;

    /// A move that looks this much worse than alpha need not be ranked more finely.
    ranking_margin = 1024 in 0..=8192;
    /// Ranking looks one ply deeper for every three of depth beyond this, at full width.
    ranking_onset = 6 in 1..=64;
    /// The same with pruning, whose shallow searches leave their best moves in the table.
    pruned_ranking_onset = 12 in 1..=64;
    /// The same when solving.
    solving_ranking_onset = 16 in 1..=64;
    /// The greatest weight of `Game::promise` in a move's rank at full width, in sixteenths.
    promise_weight = 4 in 0..=64;
    /// Its weight when solving.
    solving_promise_weight = 22 in 0..=64;
    /// A solve of so few empty cells is not worth any evaluation.
    blind_empties = 10 in 0..=64;
    /// From so many on, a null window needs neither the evaluator nor the shared table.
    lean_empties = 12 in 6..=15;

    /// The depth of ProbCut's shallow search, in hundredths of the deep one's.
    shallow_share = 65 in 0..=100;
    /// The same when solving, where plies are cheaper.
    solving_shallow_share = 40 in 0..=100;
    /// The same in passes that only prepare an exact one.
    scouting_shallow_share = 23 in 0..=100;
    /// ProbCut's margin.
    margin = 100 in 1..=400;
    /// The margin at which the static evaluation alone stands in for a search of several plies.
    static_margin = 280 in 1..=1000;
    /// The hundredths of ProbCut's margin that the static evaluation must reach for a shallow
    /// search to be tried.
    attempt_margin = 20 in 0..=100;
    /// One ply from the leaves, the margin below alpha at which the static evaluation stands in
    /// for that ply.
    frontier_low = 200 in 1..=1000;
    /// The same above alpha. It is small, as the mover has yet to choose the best move.
    frontier_high = 50 in 0..=1000;

    /// From this depth on, late moves are first searched a ply less deep.
    reduce_depth = 5 in 2..=128;
    /// A move is late if so many come before it.
    reduce_place = 6 in 1..=64;

    /// On a clock, the hundredths of the usual time in which to begin a pass if the best move has
    /// just changed.
    unsteady_time = 170 in 1..=400;
    /// The same if it has stood for three passes.
    steady_time = 75 in 1..=400;
}

impl Default for Constants {
    fn default() -> Self {
        Self::USUAL
    }
}
