//! How the board's symmetries move the lanes of a network's rows.
//!
//! Symmetric instances of a pattern share a table, so a plain sum of their rows says what is on the
//! board, but not where. In every second group of eight lanes, each lane therefore stands for a
//! cell, and an instance adds its row moved by the symmetry that puts the pattern in its place.
//! Turning the board then only permutes the sums. The output's weights are equal on lanes that can
//! be exchanged, so the evaluation is the same in all symmetric positions.

use std::array::from_fn;
use std::collections::BTreeSet;

use outflank_game::{COUNTS, Cell, Shape};

use crate::Layout;
use crate::layout::COUNT_ENTRIES;

/// The lanes of a row that are moved together.
pub const GROUP: usize = 8;

/// The lane to which each lane of a group moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutation(pub [u8; GROUP]);

impl Permutation {
    /// The one that moves nothing.
    pub const IDENTITY: Self = Self([0, 1, 2, 3, 4, 5, 6, 7]);

    /// This one, and then the `next`.
    pub fn then(self, next: Self) -> Self {
        Self(self.0.map(|lane| next.0[usize::from(lane)]))
    }

    /// The one that undoes it.
    pub fn inverse(self) -> Self {
        let mut inverse = Self::IDENTITY;
        (0..).zip(self.0).for_each(|(from, to)| inverse.0[usize::from(to)] = from);
        inverse
    }

    /// The `lanes` after the move.
    pub fn apply<T: Copy>(self, lanes: [T; GROUP]) -> [T; GROUP] {
        let mut moved = lanes;
        self.0.iter().zip(lanes).for_each(|(&to, lane)| moved[usize::from(to)] = lane);
        moved
    }
}

/// For each lane, the least lane to which some symmetries move it. Lanes with the same must be equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orbits(pub [u8; GROUP]);

impl Orbits {
    fn of(group: impl Iterator<Item = Permutation>) -> Self {
        let least =
            |least: [u8; GROUP], moved: Permutation| from_fn(|at| least[at].min(moved.0[at]));
        Self(group.fold(Permutation::IDENTITY.0, least))
    }

    /// The `lanes`, each replaced by the mean of its orbit.
    pub fn average(self, lanes: [f32; GROUP]) -> [f32; GROUP] {
        let (mut sums, mut counts) = ([0.0; GROUP], [0.0; GROUP]);
        for (orbit, lane) in self.0.map(usize::from).into_iter().zip(lanes) {
            sums[orbit] += lane;
            counts[orbit] += 1.0;
        }
        self.0.map(usize::from).map(|orbit| sums[orbit] / counts[orbit])
    }
}

/// The moves of lanes that go with a [`Layout`].
#[derive(Clone, Debug)]
pub struct Equivariance {
    /// The move of each of the board's symmetries.
    pub symmetries: Vec<Permutation>,
    /// For each feature, the move from its table's entries to the sum.
    pub features: Vec<Permutation>,
    /// For each table entry, the symmetry that moves its parameter's row to its own.
    pub entries: Vec<u8>,
    /// The parameters that are their own mirror images, and the lanes that this makes equal.
    pub symmetric: Vec<(u32, Orbits)>,
}

impl Equivariance {
    /// Those of a layout of this board.
    pub fn new(layout: &Layout, shape: &Shape) -> Self {
        let (symmetries, parameters) = (lane_moves(shape), layout.folding().parameter);
        let (mut features, mut entries, mut symmetric) = (Vec::new(), Vec::new(), Vec::new());
        for pattern in &layout.patterns {
            let cells = &pattern.instances[0];
            let images = Vec::from_iter(shape.symmetries.iter().map(|symmetry| {
                Vec::from_iter(
                    cells.iter().map(|&cell| symmetry.cell(Cell::from_byte(cell)).byte()),
                )
            }));
            let placing = |instance| images.iter().position(|image| image == instance);
            let placings = pattern.instances.iter().map(|it| placing(it).expect("it is an image"));
            features.extend(placings.map(|symmetry| symmetries[symmetry]));

            // The symmetries that keep the pattern in place, and each index as they read it.
            let reading = |image: &Vec<u8>| {
                let place = |cell| image.iter().position(|own| own == cell).map(|at| at as u8);
                Some(layout.images(&cells.iter().map(place).collect::<Option<Vec<_>>>()?))
            };
            let readings = images.iter().enumerate();
            let readings = Vec::from_iter(readings.filter_map(|(at, it)| Some((at, reading(it)?))));
            for index in 0..readings[0].1.len() {
                let least = readings.iter().min_by_key(|(_, read)| read[index]);
                let &(symmetry, _) = least.expect("the identity keeps it in place");
                let keeping = readings.iter().filter(|(_, read)| read[index] == index);
                if symmetry == 0 && keeping.clone().count() > 1 {
                    let orbits = Orbits::of(keeping.map(|&(symmetry, _)| symmetries[symmetry]));
                    symmetric.push((parameters[entries.len()], orbits));
                }
                entries.push(symmetry as u8);
            }
        }

        // Counts are the same in every symmetric position.
        let everywhere = Orbits::of(symmetries.iter().copied());
        features.extend([Permutation::IDENTITY; COUNTS]);
        symmetric.extend(parameters[entries.len()..].iter().map(|&count| (count, everywhere)));
        entries.extend([0; COUNTS * COUNT_ENTRIES]);
        Self { symmetries, features, entries, symmetric }
    }

    /// The same with no lane ever moved.
    pub fn still(self) -> Self {
        let still = |moves: Vec<Permutation>| vec![Permutation::IDENTITY; moves.len()];
        let (symmetries, features) = (still(self.symmetries), still(self.features));
        Self { symmetries, features, symmetric: Vec::new(), ..self }
    }

    /// The lanes whose output weights must be equal.
    pub fn output(&self) -> Orbits {
        Orbits::of(self.symmetries.iter().copied())
    }
}

/// The lanes stand for the largest sets of symmetric cells that they have room for: on 8×8, for b1
/// and its seven images. Lanes that are left over never move. Stored weights rely on this choice.
fn lane_moves(shape: &Shape) -> Vec<Permutation> {
    let orbit = |&cell: &Cell| BTreeSet::from_iter(shape.symmetries.iter().map(|it| it.cell(cell)));
    let (mut moves, mut first) = (vec![Permutation::IDENTITY; shape.symmetries.len()], 0);
    while let Some(cells) = shape
        .cells
        .iter()
        .rev()
        .map(orbit)
        .filter(|it| first + it.len() <= GROUP)
        .max_by_key(BTreeSet::len)
    {
        for (symmetry, moved) in shape.symmetries.iter().zip(&mut moves) {
            for (lane, &cell) in moved.0[first..].iter_mut().zip(&cells) {
                *lane = (first + cells.range(..symmetry.cell(cell)).count()) as u8;
            }
        }
        first += cells.len();
    }
    moves
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::*;

    #[test]
    fn each_symmetry_of_the_square_takes_a_lane_somewhere_else() {
        let moves = lane_moves(Rules::othello().shape());
        assert_eq!(BTreeSet::from_iter(moves.iter().map(|moved| moved.0[0])).len(), 8);
        assert_eq!(
            Orbits::of(moves.into_iter()).average([8.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
            [1.0; 8]
        );
    }

    #[test]
    fn the_moves_are_a_group_on_every_board() {
        for rules in Rules::presets() {
            let moves = lane_moves(rules.shape());
            for (&one, &other) in moves.iter().flat_map(|one| moves.iter().map(move |it| (one, it)))
            {
                assert!(moves.contains(&one.then(other.inverse())), "{rules}");
            }
        }
    }
}
