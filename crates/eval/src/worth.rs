//! What each cell is worth to the patterns.

use std::collections::BTreeMap;

use outflank_game::Cell;

use crate::{Phase, Weights};

impl Weights {
    /// For each cell, the mean score of holding it: half of what the patterns gain if its disc is
    /// the mover's and not the other's. The mean is over those of the `positions`, each a stage
    /// and its table entries, that have a disc there or on a symmetric cell.
    pub fn cell_worth<'a>(
        &self,
        positions: impl Iterator<Item = (u32, &'a [u32])>,
    ) -> BTreeMap<Cell, f64> {
        let (folding, radix) = (self.layout().folding(), usize::from(self.layout().radix));
        let mut totals = BTreeMap::<Cell, (f64, u32)>::new();
        for (stage, entries) in positions {
            let shares = Phase::new(stage, self.rules().shape().stages).shares();
            let weight = |entry: usize| -> f64 {
                let at = |point| {
                    f32::from(self.at_phase_point(point)[folding.parameter[entry] as usize])
                };
                shares
                    .iter()
                    .enumerate()
                    .filter(|(_, share)| **share > 0.0)
                    .map(|(point, share)| share * at(point))
                    .sum::<f32>()
                    .into()
            };
            let mut gains = [None; 256];
            for ((cells, first), &entry) in self.layout().instances().zip(entries) {
                for (place, &cell) in cells.iter().enumerate() {
                    let (entry, power) = (entry as usize, radix.pow(place as u32));
                    if let digit @ (0 | 2) = (entry - first) / power % radix {
                        let others = entry - digit * power;
                        *gains[usize::from(cell)].get_or_insert(0.0) +=
                            weight(others + 2 * power) - weight(others);
                    }
                }
            }
            for (byte, gain) in
                (0..=u8::MAX).zip(gains).filter_map(|(byte, gain)| Some((byte, gain?)))
            {
                for symmetry in &self.rules().shape().symmetries {
                    let (sum, count) =
                        totals.entry(symmetry.cell(Cell::from_byte(byte))).or_default();
                    (*sum, *count) = (*sum + gain / 2.0, *count + 1);
                }
            }
        }
        totals.into_iter().map(|(cell, (sum, count))| (cell, sum / f64::from(count))).collect()
    }
}
