//! Margins, and the fixed point in which the search handles them.

/// A final result in the game's own unit, such as discs.
pub type Margin = i32;

/// A margin for the side to move in the fixed point of a [`Scale`]. It always fits an `i16`.
pub type Score = i32;

/// A game's fixed point: the finest power of two at which its largest margin is at most
/// [`Scale::RANGE`]. Scores of all games thus have about the same size.
///
/// ```
/// # use outflank_game::Scale;
/// let othello = Scale::new(64);
/// assert_eq!((othello.score(2), othello.margin(-192)), (256, -1.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    shift: u32,
    max_margin: Margin,
}

impl Scale {
    /// No margin scores more. Only the bonus for a quick sudden win goes beyond it.
    pub const RANGE: Score = 8192;

    /// The scale of a game whose margins lie within `±max_margin`, which is 1 to 256.
    pub const fn new(max_margin: Margin) -> Self {
        Self { shift: (Self::RANGE / max_margin).ilog2(), max_margin }
    }

    /// The score of a margin.
    #[inline(always)]
    pub const fn score(self, margin: Margin) -> Score {
        margin << self.shift
    }

    /// The score of the largest margin.
    #[inline(always)]
    pub const fn max(self) -> Score {
        self.score(self.max_margin)
    }

    /// The largest margin that scores no more than `score`.
    #[inline(always)]
    pub const fn floor(self, score: Score) -> Margin {
        score >> self.shift
    }

    /// A score in the game's unit, without any bonus for a quick win.
    pub fn margin(self, score: Score) -> f64 {
        f64::from(score.clamp(-self.max(), self.max())) / f64::from(self.score(1))
    }
}
