//! Game phases. Every feature has a weight at each of a few phase points, and a position takes its
//! weights from the two phase points around it.

/// The number of phase points, evenly spaced from the end of the game (0) to its beginning.
pub const PHASE_POINTS: usize = 7;

/// A place between two neighbouring phase points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    /// The phase point towards the end of the game; the other is the next.
    pub point: u8,
    /// The share of the next phase point, out of [`Phase::WHOLE`].
    pub share: u8,
}

impl Phase {
    /// The sum of the two phase points' shares.
    pub const WHOLE: u32 = 64;

    /// The phase at `stage` of a game's `stages`.
    ///
    /// ```
    /// # use outflank_eval::Phase;
    /// assert_eq!(Phase::new(16, 64), Phase { point: 1, share: 32 });
    /// assert_eq!(Phase::new(64, 64), Phase { point: 5, share: 64 });
    /// ```
    #[inline]
    pub fn new(stage: u32, stages: u32) -> Self {
        let spans = PHASE_POINTS as u32 - 1;
        let place = stage.min(stages) * spans * Self::WHOLE / stages.max(1);
        let point = (place / Self::WHOLE).min(spans - 1);
        Self { point: point as u8, share: (place - point * Self::WHOLE) as u8 }
    }

    /// The shares of its two phase points.
    pub(crate) fn pair(self) -> [i32; 2] {
        [Self::WHOLE as u8 - self.share, self.share].map(i32::from)
    }

    /// The row at this phase, rounded, of a matrix with a row for each phase point.
    pub(crate) fn blend(self, matrix: &[i16]) -> impl Iterator<Item = i16> {
        let (length, shares) = (matrix.len() / PHASE_POINTS, self.pair());
        let (late, early) = matrix[usize::from(self.point) * length..].split_at(length);
        late.iter().zip(early).map(move |(&late, &early)| {
            let sum = i32::from(late) * shares[0] + i32::from(early) * shares[1];
            ((sum + Self::WHOLE as i32 / 2) >> Self::WHOLE.ilog2()) as i16
        })
    }

    /// Every phase point's share, as fractions that add up to 1.
    #[inline(always)]
    pub fn shares(self) -> [f32; PHASE_POINTS] {
        let place = f32::from(self.point) + f32::from(self.share) / Self::WHOLE as f32;
        std::array::from_fn(|point| (1.0 - (place - point as f32).abs()).max(0.0))
    }
}
