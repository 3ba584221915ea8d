//! A network of [`Activation::Relu`](crate::Activation::Relu) as the search reads it.
//!
//! An entry's pattern weights and its row lie side by side in 16-bit lanes, so up to a width of 24
//! each feature touches one cache line.

use outflank_game::simd::{Simd, Zmm};
use outflank_game::{COUNTS, Pages, Score};

use crate::kernel::Vector;
use crate::{Layers, Network, PHASE_POINTS, Phase, Weights};

/// The lanes before the row, which hold the pattern weight at each phase point.
const PATTERN_LANES: usize = PHASE_POINTS + 1;
const HALF: i32 = 1 << (Network::SHIFT - 1);

/// Every table entry's lanes, and the dense layers blended for every stage.
pub struct ReluSum {
    /// The vectors that the lanes of one entry fill.
    vectors: usize,
    entries: Pages<Vector>,
    firsts: Vec<u32>,
    hidden_weights: Vec<Vector>,
    stages: Vec<Stage>,
}

struct Stage {
    /// The phase points' shares, and then the output's weights on the row.
    output: Vec<Vector>,
    /// The bias of each hidden unit, and the output's weight on it.
    hidden: Vec<[i32; 2]>,
}

impl Stage {
    fn new(layers: &Layers<i16>, phase: Phase) -> Self {
        let mut shares = [0; PATTERN_LANES];
        for (lane, share) in shares[phase.point.into()..].iter_mut().zip(phase.pair()) {
            *lane = (share << (Network::SHIFT - Phase::WHOLE.ilog2())) as i16;
        }
        let hidden = phase.blend(&layers.hidden_biases).zip(phase.blend(&layers.hidden_output));
        Self {
            output: vectors(shares.into_iter().chain(phase.blend(&layers.output))),
            hidden: hidden.map(|(bias, weight)| [bias.into(), weight.into()]).collect(),
        }
    }
}

fn vectors(lanes: impl Iterator<Item = i16>) -> Vec<Vector> {
    Vec::from_iter(lanes).as_chunks().0.iter().copied().map(Vector).collect()
}

impl ReluSum {
    pub fn new(weights: &Weights, network: &Network) -> Self {
        let (layers, folding) = (&network.layers, weights.layout().folding());
        let lanes = PATTERN_LANES + layers.width;
        let points: [_; PHASE_POINTS] = std::array::from_fn(|point| weights.at_phase_point(point));
        let mut entries = Pages::zeroed(folding.parameter.len() * lanes / Vector::LANES);
        let places = bytemuck::cast_slice_mut::<_, i16>(&mut entries).chunks_mut(lanes);
        for (place, &parameter) in places.zip(&folding.parameter) {
            let parameter = parameter as usize;
            place[..PHASE_POINTS].copy_from_slice(&points.map(|values| values[parameter]));
            let row = &network.rows[parameter * layers.width..][..layers.width];
            place[PATTERN_LANES..].copy_from_slice(row);
        }
        let units = layers.hidden_weights.chunks(layers.width);
        let stages = weights.rules().shape().stages;
        Self {
            vectors: lanes / Vector::LANES,
            entries,
            firsts: weights.layout().firsts(),
            hidden_weights: vectors(units.flat_map(|unit| [&[0; PATTERN_LANES], unit].concat())),
            stages: (0..=stages)
                .map(|stage| Stage::new(layers, Phase::new(stage, stages)))
                .collect(),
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
            || match self.vectors {
                1 => self.dense::<1>(simd, stage, self.sum(simd, indices, counts)),
                2 => self.dense::<2>(simd, stage, self.sum_line(simd, indices, counts)),
                _ => self.dense::<4>(simd, stage, self.sum(simd, indices, counts)),
            },
        )
    }

    /// [`Self::sum`] for entries of one cache line, which is one register of AVX-512.
    #[inline(always)]
    fn sum_line<S: Simd>(&self, simd: S, indices: &[u16], counts: [u32; COUNTS]) -> [Vector; 2] {
        if !S::HAS_ZMM {
            return self.sum(simd, indices, counts);
        }
        let (entries, mut sum) = (self.entries.as_chunks::<2>().0, Zmm::splat(simd, 0));
        for (&first, &index) in self.firsts.iter().zip(indices) {
            sum = sum.add_words(Zmm::new(simd, entries[first as usize + usize::from(index)]));
        }
        for entry in counts {
            sum = sum.add_words(Zmm::new(simd, entries[entry as usize]));
        }
        sum.get()
    }

    #[inline(always)]
    fn sum<const N: usize>(
        &self,
        simd: impl Simd,
        indices: &[u16],
        counts: [u32; COUNTS],
    ) -> [Vector; N] {
        let (entries, mut sum) = (self.entries.as_chunks::<N>().0, [Vector::default(); N]);
        for (&first, &index) in self.firsts.iter().zip(indices) {
            add(simd, &mut sum, &entries[first as usize + usize::from(index)]);
        }
        for entry in counts {
            add(simd, &mut sum, &entries[entry as usize]);
        }
        sum
    }

    #[inline(always)]
    fn dense<const N: usize>(&self, simd: impl Simd, stage: &Stage, mut sum: [Vector; N]) -> Score {
        // The row is rectified, and the pattern weights pass as they are.
        let mut floor = [Vector::default(); N];
        floor[0].0[..PATTERN_LANES].fill(i16::MIN);
        for (vector, floor) in sum.iter_mut().zip(floor) {
            *vector = vector.max(simd, floor);
        }
        let mut total = Vector::dot(simd, &sum, &stage.output.as_chunks().0[0]);
        for (weights, &[bias, output]) in
            self.hidden_weights.as_chunks().0.iter().zip(&stage.hidden)
        {
            let unit = (rounded(Vector::dot(simd, &sum, weights)) + bias).max(0);
            total = total.wrapping_add(unit.wrapping_mul(output));
        }
        rounded(total)
    }
}

#[inline(always)]
fn add<const N: usize>(simd: impl Simd, sum: &mut [Vector; N], entry: &[Vector; N]) {
    for (sum, &vector) in sum.iter_mut().zip(entry) {
        *sum = sum.add(simd, vector);
    }
}

#[inline(always)]
fn rounded(products: i32) -> i32 {
    products.wrapping_add(HALF) >> Network::SHIFT
}
