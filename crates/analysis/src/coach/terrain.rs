//! Corners, frontiers, regions and stable discs, from the lines of any board.

use std::collections::{BTreeMap, BTreeSet};

use outflank_game::{Cell, Color};
use outflank_rules::{Board, Content};

/// A line that passes through a cell.
struct Crossing {
    /// The next cell each way, unless the line ends or meets a hole.
    beside: [Option<Cell>; 2],
    /// Whether no cell of the line, as far as any hole, is empty.
    is_full: bool,
}

/// A position of a game of flipping, cell by cell.
pub struct Terrain<'a> {
    board: &'a Board,
    crossings: BTreeMap<Cell, Vec<Crossing>>,
}

impl<'a> Terrain<'a> {
    pub fn new(board: &'a Board) -> Self {
        let shape = board.rules().shape();
        let is_hole = |cell: &Cell| board.at(*cell) == Content::Hole;
        let cells = shape.cells.iter().filter(|cell| !is_hole(cell));
        let mut crossings: BTreeMap<_, _> = cells.map(|&cell| (cell, Vec::new())).collect();
        for line in &shape.lines {
            for run in line.cells.split(is_hole) {
                let is_ring = line.closed && run.len() == line.cells.len();
                let is_full = run.iter().all(|&cell| board.at(cell) != Content::Empty);
                for (place, cell) in run.iter().enumerate() {
                    let back = run[..place].last().or(run.last().filter(|_| is_ring));
                    let ahead = run.get(place + 1).or(run.first().filter(|_| is_ring));
                    let beside = [back.copied(), ahead.copied()];
                    crossings.entry(*cell).or_default().push(Crossing { beside, is_full });
                }
            }
        }
        Self { board, crossings }
    }

    fn holding(&self, content: Content) -> impl Iterator<Item = Cell> {
        self.crossings.keys().copied().filter(move |&cell| self.board.at(cell) == content)
    }

    fn lines(&self, cell: Cell) -> &[Crossing] {
        self.crossings.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub fn empty_neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let neighbours = self.lines(cell).iter().flat_map(|line| line.beside).flatten();
        neighbours.filter(|&cell| self.board.at(cell) == Content::Empty)
    }

    /// Whether a disc on the cell could be enclosed along no line.
    pub fn is_corner(&self, cell: Cell) -> bool {
        self.lines(cell).iter().all(|line| line.beside.contains(&None))
    }

    pub fn corners(&self, color: Color) -> usize {
        self.holding(Content::Disc(color)).filter(|&cell| self.is_corner(cell)).count()
    }

    /// The discs next to an empty cell.
    pub fn frontier(&self, color: Color) -> usize {
        let is_open = |&cell: &Cell| self.empty_neighbours(cell).next().is_some();
        self.holding(Content::Disc(color)).filter(is_open).count()
    }

    /// The discs whose every line is full, ends at them, or has another such disc beside them.
    /// None of these can ever flip; a few others may be as safe.
    pub fn stable(&self, color: Color) -> BTreeSet<Cell> {
        let mut stable = BTreeSet::new();
        loop {
            let shields = |next: &Option<Cell>| next.is_none_or(|cell| stable.contains(&cell));
            let is_safe = |&cell: &Cell| {
                self.lines(cell).iter().all(|line| line.is_full || line.beside.iter().any(shields))
            };
            let found: BTreeSet<_> = self.holding(Content::Disc(color)).filter(is_safe).collect();
            if found.len() == stable.len() {
                return stable;
            }
            stable = found;
        }
    }

    /// The groups of empty cells that touch.
    pub fn regions(&self) -> Vec<Vec<Cell>> {
        let mut left: BTreeSet<_> = self.holding(Content::Empty).collect();
        let region = || {
            let (mut region, mut done) = (vec![left.pop_first()?], 0);
            while let Some(&cell) = region.get(done) {
                region.extend(self.empty_neighbours(cell).filter(|next| left.remove(next)));
                done += 1;
            }
            Some(region)
        };
        std::iter::from_fn(region).collect()
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::Family;
    use outflank_game::random::stream;
    use outflank_rules::Rules;
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn corners_follow_the_board() {
        for (game, corners) in
            [("othello", 4), ("eight-stars", 8), ("hex", 6), ("nip", 0), ("othello,hole=a1", 5)]
        {
            let board = game.parse::<Rules>().unwrap().start(None);
            let terrain = Terrain::new(&board);
            let found = terrain.crossings.keys().filter(|&&cell| terrain.is_corner(cell));
            assert_eq!(found.count(), corners, "{game}");
        }
    }

    #[test]
    fn stable_discs_never_flip_and_in_the_end_are_all() {
        let random = &mut stream(1, "test", 0);
        let flips = |rules: &Rules| rules.shape().family == Family::Flipping && !rules.has_panels();
        for rules in Rules::presets().into_iter().filter(flips) {
            let (mut board, mut known) = (rules.random_start(random), BTreeSet::new());
            while let Some(&mv) = board.legal().choose(random) {
                board.play(mv).unwrap();
                let stable = Terrain::new(&board).stable(Color::Black);
                assert!(stable.is_superset(&known), "{board:?}");
                known = stable;
            }
            assert!(board.empties() > 0 || known.len() == board.count(Color::Black), "{board:?}");
        }
    }
}
