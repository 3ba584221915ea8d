//! Making up for the rounding of a network's rows.
//!
//! Rows have 8 bits, and the output grows steeper in them the longer a network is trained. But its
//! slope by a lane is much the same in all positions of a phase. So most of what a small change to a
//! row does is a constant, which the entry's pattern weights can undo. That halves the error.

use std::array::from_fn;

use crate::{Activation, Equivariance, GROUP, Network, PHASE_POINTS, Phase, Weights};

/// A number for each phase point.
type ByPhase = [f32; PHASE_POINTS];

/// For each lane, the mean score that one step of its sum adds.
pub struct MeanSlopes(Vec<ByPhase>);

impl MeanSlopes {
    /// Those of a squared network in some `positions`, each a stage and its table entries. Other
    /// models have none.
    pub fn of<'a>(
        weights: &Weights,
        positions: impl Iterator<Item = (u32, &'a [u32])>,
    ) -> Option<Self> {
        let network = weights.network().filter(|it| it.activation == Activation::Squared)?;
        let (layout, shape, width) =
            (weights.layout(), weights.rules().shape(), network.layers.width);
        let (folding, moves) = (layout.folding(), Equivariance::new(layout, shape));

        // The derivatives of the squares, summed at each phase point by its share.
        let (mut totals, mut seen) = (vec![ByPhase::default(); width], ByPhase::default());
        for (stage, entries) in positions {
            let mut sums = vec![[0_i16; GROUP]; width / GROUP];
            for (&entry, &placing) in entries.iter().zip(&moves.features) {
                let row = &network.rows[folding.parameter[entry as usize] as usize * width..];
                let moved = moves.symmetries[usize::from(moves.entries[entry as usize])];
                for (group, (sum, &lanes)) in sums.iter_mut().zip(row.as_chunks().0).enumerate() {
                    let lanes =
                        if group % 2 == 0 { lanes } else { moved.then(placing).apply(lanes) };
                    *sum = from_fn(|lane| sum[lane] + lanes[lane]);
                }
            }
            let shares = Phase::new(stage, shape.stages).shares();
            add(&mut seen, shares, 1.0);
            for (total, &sum) in totals.iter_mut().zip(sums.as_flattened()) {
                if (0..network.ceiling()).contains(&sum) {
                    add(total, shares, 2.0 * f32::from(sum));
                }
            }
        }

        let one = (Phase::WHOLE << Network::SHIFT) as f32;
        let slope = |lane: usize, point: usize| {
            let first = lane - lane % GROUP;
            let mut group = from_fn(|at| totals[first + at][point]);
            // A row's moving lanes are added to all those of their orbit alike.
            if first / GROUP % 2 == 1 {
                group = moves.output().average(group);
            }
            let weight = f32::from(network.layers.output[point * width + lane]) / one;
            weight * group[lane % GROUP] / seen[point].max(1.0)
        };
        Some(Self((0..width).map(|lane| from_fn(|point| slope(lane, point))).collect()))
    }

    /// The mean score that a `change` to each lane of a row adds, at each phase point.
    pub fn effect(&self, change: impl Iterator<Item = f32>) -> ByPhase {
        let mut effect = ByPhase::default();
        self.0.iter().zip(change).for_each(|(&slopes, change)| add(&mut effect, slopes, change));
        effect
    }
}

fn add(sum: &mut ByPhase, numbers: ByPhase, factor: f32) {
    sum.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += factor * number);
}
