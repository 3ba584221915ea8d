//! A network's rows in floating point. They stay out of autodiff, where each step would sweep all
//! of them.

use std::array::from_fn;

use outflank_eval::Layout;
use outflank_game::Pages;
use outflank_game::random::Stream;
use outflank_game::simd::prefetch;
use rand::RngExt;

use crate::PatternWeights;
use crate::rate::{self, LANES, Lanes};

/// Tables up to this size begin with random rows, which sets the lanes apart. In larger ones, most
/// rows are seen too rarely to lose that noise again.
const SEEDED_ENTRIES: usize = 6561;
/// The largest random number in a row.
const NOISE: f32 = 0.15;

/// A row for each table entry: `N − 1` vectors of numbers, and a vector that repeats their rate.
#[derive(Clone)]
pub struct Rows {
    vectors: Pages<Lanes>,
    /// The `N` of the methods.
    pub stride: usize,
}

impl Rows {
    /// Fresh rows of `width` for the entries of `table`, which begin with those of `layout`.
    pub fn new(table: &PatternWeights, layout: &Layout, width: usize, random: &mut Stream) -> Self {
        let stride = width / LANES + 1;
        let mut vectors = Pages::zeroed(table.parameters.len() * stride);
        let mut seeded =
            layout.table_sizes().flat_map(|size| std::iter::repeat_n(size <= SEEDED_ENTRIES, size));
        for row in vectors.chunks_mut(stride) {
            if seeded.next() == Some(true) {
                row.as_flattened_mut().fill_with(|| random.random_range(-NOISE..NOISE));
            }
            row[stride - 1] = [table.first_rate; LANES];
        }
        Self { vectors, stride }
    }

    /// The numbers in a row.
    pub fn width(&self) -> usize {
        (self.stride - 1) * LANES
    }

    /// The numbers of a row, and then its rate.
    pub fn get(&self, entry: u32) -> &[f32] {
        &self.vectors[entry as usize * self.stride..].as_flattened()[..=self.width()]
    }

    /// Replaces the numbers of a row.
    pub fn set(&mut self, entry: u32, numbers: impl Iterator<Item = f32>) {
        let row = &mut self.vectors[entry as usize * self.stride..][..self.stride - 1];
        row.as_flattened_mut().iter_mut().zip(numbers).for_each(|(old, new)| *old = new);
    }

    /// The rate of a row.
    pub fn rate_mut(&mut self, entry: u32) -> &mut Lanes {
        &mut self.vectors[(entry as usize + 1) * self.stride - 1]
    }

    /// The sum of the rows at `entries`, with zeros in place of the rate. Meanwhile the rows and
    /// the weights of `table` that are `coming` are fetched.
    #[inline(always)]
    pub fn sum<const N: usize>(
        &self,
        entries: &[u32],
        table: &PatternWeights,
        coming: &[u32],
    ) -> [Lanes; N] {
        let (rows, mut sum) = (self.vectors.as_chunks::<N>().0, [[0.0; LANES]; N]);
        let parameters = table.parameters.as_ptr();
        for (&entry, &coming) in entries.iter().zip(coming) {
            let row: *const Lanes = rows.as_ptr().wrapping_add(coming as usize).cast();
            (0..N).step_by(2).for_each(|vector| prefetch(row.wrapping_add(vector)));
            prefetch(parameters.wrapping_add(coming as usize));
            let row = &rows[entry as usize];
            for vector in 0..N - 1 {
                sum[vector] = from_fn(|lane| sum[vector][lane] + row[vector][lane]);
            }
        }
        // Hidden from the optimiser, which would otherwise take the vectors apart.
        std::hint::black_box(sum)
    }

    /// Moves the rows at `entries` by `push` times their rates.
    #[inline(always)]
    pub fn step<const N: usize>(&mut self, entries: &[u32], push: [Lanes; N]) {
        let rows = self.vectors.as_chunks_mut::<N>().0;
        for &entry in entries {
            let row = &mut rows[entry as usize];
            let rate = row[N - 1];
            for vector in 0..N - 1 {
                row[vector] = from_fn(|lane| row[vector][lane] + rate[lane] * push[vector][lane]);
            }
            row[N - 1] = rate::after_step(rate, [rate::WEAR; LANES]);
        }
    }
}
