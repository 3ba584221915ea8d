//! Mirror images of moves and of games.

use outflank_game::{Cell, Move, Symmetry};

use crate::state::Setup;
use crate::{Board, Content};

impl Board {
    /// The move that corresponds to `mv` under one of the game's symmetries.
    pub fn image(&self, mv: Move, symmetry: &Symmetry) -> Move {
        // A panel is named by its top-left cell, which a symmetry takes to another of its four.
        let panel = |cell: Cell| Cell::from_byte(cell.byte() & 0xEE);
        match symmetry.piece_move(mv) {
            Move::Shift { from, to } if self.rules().has_panels() => {
                Move::Shift { from: panel(from), to: panel(to) }
            }
            image => image,
        }
    }

    /// The symmetries that leave this position as it is, the identity first.
    pub fn own_symmetries(&self) -> Vec<&Symmetry> {
        let shape = self.rules().shape();
        let look = |cell| (self.at(cell), self.is_marked(cell));
        let keeps = |symmetry: &&Symmetry| {
            shape.cells.iter().all(|&cell| look(cell) == look(symmetry.cell(cell)))
        };
        shape.symmetries.iter().filter(keeps).collect()
    }

    /// This game turned so that all mirror images of its position give the same one, and the
    /// symmetry that turns its moves back.
    pub fn canonical(&self) -> (Self, &Symmetry) {
        let shape = self.rules().shape();
        let there = &shape.symmetries[self.canonical_form().1[0]];
        let undoes =
            |back: &&Symmetry| shape.cells.iter().all(|&cell| back.cell(there.cell(cell)) == cell);
        let back = shape.symmetries.iter().find(undoes).expect("symmetries form a group");
        (self.mirrored(there).expect("a symmetry keeps to the rules"), back)
    }

    fn mirrored(&self, symmetry: &Symmetry) -> Option<Self> {
        let (start, mut setup) = (self.rewound(0), Setup::default());
        for &cell in &self.rules().shape().cells {
            let image = symmetry.cell(cell);
            match start.at(cell) {
                Content::Disc(color) => setup.discs[usize::from(color != start.side())].push(image),
                Content::Hole if self.hole() != Some(cell) => setup.gaps.push(image),
                _ => {}
            }
            setup.marks.extend(start.is_marked(cell).then_some(image));
        }
        let hole = self.hole().map(|hole| symmetry.cell(hole));
        let mut board = self.rules().start(hole).set_up(start.side(), &setup)?;
        for &mv in self.moves() {
            board.play(self.image(mv, symmetry)).ok()?;
        }
        Some(board)
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use rand::seq::IndexedRandom;

    use crate::Rules;

    #[test]
    fn all_mirror_images_have_one_canonical_form_whose_moves_turn_back() {
        let others =
            ["othello,hole=a1", "othello,size=4x6", "revolution,gaps=2", "reversi,must-flip"];
        for rules in Rules::presets().into_iter().chain(others.map(|spec| spec.parse().unwrap())) {
            let random = &mut stream(1, "mirror", 0);
            let mut board = rules.random_start(random);
            while let Some(&mv) = board.legal().choose(random).filter(|_| board.moves().len() < 40)
            {
                let (canonical, back) = board.canonical();
                for symmetry in &rules.shape().symmetries {
                    let image = board.mirrored(symmetry).unwrap();
                    assert_eq!(image.canonical().0.diagram(), canonical.diagram(), "{board:?}");
                }
                let turned = canonical.legal().into_iter().map(|mv| board.image(mv, back));
                assert_eq!(turned.filter(|&mv| board.is_legal(mv)).count(), board.legal().len());
                board.play(mv).unwrap();
            }
        }
    }
}
