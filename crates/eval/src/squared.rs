//! A network of [`Activation::Squared`](crate::Activation::Squared) as the search reads it.
//!
//! An entry is its pattern weights in 16 bytes, and then its row in a byte a lane, so up to a width
//! of 48 each feature touches one cache line. The bytes are never unpacked. Each 16-bit word holds
//! a lane that stays in place in its low byte, and one that [moves](crate::Equivariance) in its
//! high byte. The words are summed as they are, and so are their high bytes; the sums of the low
//! bytes follow from the difference.
//!
//! The indices are updated move by move, but the rows are summed afresh: a move changes a third of
//! them and the side that they are seen from, so two running sums would take more additions.

use std::array::from_fn;

use outflank_game::simd::{Simd, Zmm};
use outflank_game::{COUNTS, Pages, Score};

use crate::kernel::Vector;
use crate::{Equivariance, GROUP, Network, PHASE_POINTS, Permutation, Phase, Weights};

/// A cache line.
type Line = [Vector; 2];
/// A quarter of that: the pattern weights, or two groups of lanes.
type Words = [i16; GROUP];

const QUARTERS: usize = size_of::<Line>() / size_of::<Words>();
/// Added to low bytes, so that they never borrow from high ones.
const BIAS: i16 = 128;

/// Every table entry's lines, and the output's weights blended for every stage.
pub struct SquaredSum {
    /// The lines of one entry.
    lines: usize,
    entries: Pages<Line>,
    firsts: Vec<u32>,
    /// Each instance's shuffle of bytes, for the first line of an entry and for the others.
    shuffles: Vec<[Line; 2]>,
    /// The instances that each move belongs to.
    by_move: Vec<(Permutation, Vec<usize>)>,
    /// The biases of all features.
    bias: Vector,
    ceiling: Vector,
    stages: Vec<Stage>,
}

struct Stage {
    /// The phase points' shares.
    shares: Vector,
    /// For each line, the output's weights on its low and on its high bytes.
    output: Vec<[Line; 2]>,
}

/// The group of lanes with this `number`, or zeros if there is none.
fn group(lanes: &[i16], number: usize) -> Words {
    lanes.as_chunks().0.get(number).copied().unwrap_or_default()
}

impl Stage {
    fn new(network: &Network, lines: usize, phase: Phase) -> Self {
        let mut shares = Vector::default();
        shares.0[phase.point.into()..][..2]
            .copy_from_slice(&phase.pair().map(|share| share as i16));
        let weights = Vec::from_iter(phase.blend(&network.layers.output));
        let on = |line: usize, byte: usize| -> Line {
            let pair = |quarter: usize| (QUARTERS * line + quarter).checked_sub(1);
            let words =
                |quarter| pair(quarter).map_or([0; GROUP], |at| group(&weights, 2 * at + byte));
            bytemuck::cast::<[Words; QUARTERS], _>(from_fn(words))
        };
        Self { shares, output: (0..lines).map(|line| [on(line, 0), on(line, 1)]).collect() }
    }
}

/// The shuffle of a line that moves the high bytes of each quarter.
fn shuffle(moves: [Permutation; QUARTERS]) -> Line {
    let sources = |moved: Permutation| -> [[u8; 2]; GROUP] {
        from_fn(|word| [2 * word as u8, 2 * moved.inverse().0[word] + 1])
    };
    bytemuck::cast(moves.map(sources))
}

impl SquaredSum {
    pub fn new(weights: &Weights, network: &Network) -> Self {
        let (layout, shape, width) =
            (weights.layout(), weights.rules().shape(), network.layers.width);
        let (folding, moves) = (layout.folding(), Equivariance::new(layout, shape));
        let lines = (1 + width.div_ceil(2 * GROUP)).div_ceil(QUARTERS);
        let points: [_; PHASE_POINTS] = from_fn(|point| weights.at_phase_point(point));

        let mut entries = Pages::zeroed(folding.parameter.len() * lines);
        let places =
            bytemuck::cast_slice_mut::<Line, Words>(&mut entries).chunks_mut(lines * QUARTERS);
        for ((place, &parameter), &symmetry) in places.zip(&folding.parameter).zip(&moves.entries) {
            let (parameter, moved) = (parameter as usize, moves.symmetries[usize::from(symmetry)]);
            place[0][..PHASE_POINTS].copy_from_slice(&points.map(|values| values[parameter]));
            let row = &network.rows[parameter * width..][..width];
            for (pair, words) in place[1..].iter_mut().enumerate() {
                let (low, high) = (group(row, 2 * pair), moved.apply(group(row, 2 * pair + 1)));
                *words = from_fn(|lane| (high[lane] << 8) + (low[lane] + BIAS));
            }
        }

        let first = |&moved| shuffle([Permutation::IDENTITY, moved, moved, moved]);
        let other = |&moved| shuffle([moved; QUARTERS]);
        let mut by_move: Vec<(Permutation, Vec<usize>)> = Vec::new();
        for (instance, &moved) in moves.features.iter().enumerate().rev().skip(COUNTS) {
            match by_move.iter_mut().find(|(known, _)| *known == moved) {
                Some((_, instances)) => instances.push(instance),
                None => by_move.push((moved, vec![instance])),
            }
        }
        let stage = |stage| Stage::new(network, lines, Phase::new(stage, shape.stages));
        Self {
            lines,
            entries,
            firsts: layout.firsts(),
            shuffles: moves.features.iter().map(|moved| [first(moved), other(moved)]).collect(),
            by_move,
            bias: Vector::splat(BIAS.wrapping_mul(layout.active_features() as i16)),
            ceiling: Vector::splat(network.ceiling()),
            stages: (0..=shape.stages).map(stage).collect(),
        }
    }

    /// The evaluation of the instances' `indices` and the entries of the `counts`. A call costs
    /// little beside it, and keeps the search small.
    #[inline(never)]
    pub fn evaluate(
        &self,
        simd: impl Simd,
        stage: u32,
        indices: &[u16],
        counts: [u32; COUNTS],
    ) -> Score {
        let stage = &self.stages[stage as usize];
        simd.enter(
            #[inline(always)]
            || {
                // Spelt out, so that the usual widths multiply no index. Two lines in one sweep
                // wait for memory only once.
                let total = match self.lines {
                    1 => self.part::<_, 1>(simd, stage, [0, 1], indices, counts),
                    2 => self.part::<_, 2>(simd, stage, [0, 2], indices, counts),
                    lines => {
                        let mut total = 0_i32;
                        for line in 0..lines {
                            let part =
                                self.part::<_, 1>(simd, stage, [line, lines], indices, counts);
                            total = total.wrapping_add(part);
                        }
                        total
                    }
                };
                total.wrapping_add(Phase::WHOLE as i32 / 2) >> Phase::WHOLE.ilog2()
            },
        )
    }

    /// What `N` of the `lines` add to the evaluation, from the line `from` on.
    #[inline(always)]
    fn part<S: Simd, const N: usize>(
        &self,
        simd: S,
        stage: &Stage,
        [from, lines]: [usize; 2],
        indices: &[u16],
        counts: [u32; COUNTS],
    ) -> i32 {
        let sums = self.sums::<S, N>(simd, [from, lines], indices, counts);
        let mut total =
            if from == 0 { Vector::dot(simd, &[sums[0][0][0]], &[stage.shares]) } else { 0 };
        for (sums, weights) in sums.into_iter().zip(&stage.output[from..][..N]) {
            total = total.wrapping_add(self.output(simd, sums, weights));
        }
        total
    }

    /// The sums of the words, and those of their high bytes, in each of those lines.
    #[inline(always)]
    fn sums<S: Simd, const N: usize>(
        &self,
        simd: S,
        [from, lines]: [usize; 2],
        indices: &[u16],
        counts: [u32; COUNTS],
    ) -> [[Line; 2]; N] {
        let (entries, mut sums) = (&self.entries[from..], [[Line::default(); 2]; N]);
        let entry =
            |first: u32, index: u16| &entries[(first as usize + usize::from(index)) * lines..][..N];
        let instances = self.firsts.iter().zip(indices).zip(&self.shuffles);
        if S::HAS_ZMM {
            let mut wide = [[Zmm::splat(simd, 0); 2]; N];
            for ((&first, &index), shuffles) in instances {
                let entry = entry(first, index);
                for (line, [words, high]) in wide.iter_mut().enumerate() {
                    let shuffle = Zmm::new(simd, shuffles[(from + line).min(1)]);
                    let moved = Zmm::new(simd, entry[line]).shuffle_bytes(shuffle);
                    (*words, *high) = (words.add_words(moved), high.add_words(moved.high_bytes()));
                }
            }
            for (sums, [words, high]) in sums.iter_mut().zip(wide) {
                *sums = [words.get(), high.get()];
            }
        } else if simd.avx2().is_some() || simd.neon().is_some() {
            for ((&first, &index), shuffles) in instances {
                for (line, (sums, entry)) in sums.iter_mut().zip(entry(first, index)).enumerate() {
                    let [low, high] = shuffles[(from + line).min(1)];
                    add(simd, sums, [entry[0].shuffle(simd, low), entry[1].shuffle(simd, high)]);
                }
            }
        } else {
            // SSE2 cannot shuffle bytes, so rows with the same move are summed first, and moved once.
            for (line, sums) in sums.iter_mut().enumerate() {
                for (moved, instances) in &self.by_move {
                    let mut alike = [Line::default(); 2];
                    for &instance in instances {
                        add(
                            simd,
                            &mut alike,
                            entry(self.firsts[instance], indices[instance])[line],
                        );
                    }
                    add_moved(simd, sums, alike, *moved, usize::from(from + line == 0));
                }
            }
        }
        for count in counts {
            for (sums, &entry) in sums.iter_mut().zip(entry(count, 0)) {
                add(simd, sums, entry);
            }
        }
        sums
    }

    #[inline(always)]
    fn output(&self, simd: impl Simd, [words, high]: [Line; 2], weights: &[Line; 2]) -> i32 {
        let mut active = [Vector::default(); 4];
        let mut weighted = active;
        for half in 0..2 {
            let carried = high[half].mul(simd, Vector::splat(1 << 8));
            let low = words[half].sub(simd, carried).sub(simd, self.bias);
            for (byte, sum) in [low, high[half]].into_iter().enumerate() {
                let at = 2 * half + byte;
                active[at] = sum.max(simd, Vector::default()).min(simd, self.ceiling);
                let raised = active[at].mul(simd, Vector::splat(1 << (15 - Network::SHIFT)));
                weighted[at] = raised.mul_fraction(simd, weights[byte][half]);
            }
        }
        Vector::dot(simd, &active, &weighted)
    }
}

/// Adds a `part` of the sums, with its high bytes `moved` in each quarter from the `first` on.
#[inline(always)]
fn add_moved(
    simd: impl Simd,
    [words, high]: &mut [Line; 2],
    part: [Line; 2],
    moved: Permutation,
    first: usize,
) {
    let mut placed = part[1];
    let quarters = bytemuck::cast_mut::<Line, [Words; QUARTERS]>(&mut placed);
    for (to, from) in
        quarters.iter_mut().zip(bytemuck::cast_ref::<Line, [Words; QUARTERS]>(&part[1])).skip(first)
    {
        moved.0.iter().zip(from).for_each(|(&lane, &sum)| to[usize::from(lane) % GROUP] = sum);
    }
    for half in 0..2 {
        let change = placed[half].sub(simd, part[1][half]).mul(simd, Vector::splat(1 << 8));
        words[half] = words[half].add(simd, part[0][half]).add(simd, change);
        high[half] = high[half].add(simd, placed[half]);
    }
}

#[inline(always)]
fn add(simd: impl Simd, [words, high]: &mut [Line; 2], entry: Line) {
    for half in 0..2 {
        words[half] = words[half].add(simd, entry[half]);
        high[half] = high[half].add(simd, entry[half].high_bytes(simd));
    }
}
