//! The bitboards against the rules as they are written, walked along each `Shape`'s own lines, on
//! lopsided positions whose runs are longer than those of real games.

use std::collections::BTreeSet;

use outflank_game::random::stream;
use outflank_game::{Cell, Color, Family, Move};
use outflank_rules::{Board, Content, Rules};
use rand::RngExt;

use crate::{drawn, every_game};

const OWN: Content = Content::Disc(Color::Black);
const OTHER: Content = Content::Disc(Color::White);

/// The cells that follow `cell` each way along each of its lines, and whether that is closed.
fn rays(rules: &Rules, cell: Cell) -> Vec<(Vec<Cell>, bool)> {
    let mut rays = Vec::new();
    for line in &rules.shape().lines {
        let Some(at) = line.cells.iter().position(|&on| on == cell) else { continue };
        let (mut before, mut after) = (line.cells[..at].to_vec(), line.cells[at + 1..].to_vec());
        if line.closed {
            after.append(&mut before);
            before = after.clone();
        }
        before.reverse();
        rays.extend([(before, line.closed), (after, line.closed)]);
    }
    rays
}

/// What Black encloses from `cell`, without the help of a piece that has `left` its cell.
fn enclosed(board: &Board, cell: Cell, left: Option<Cell>) -> BTreeSet<Cell> {
    let mut taken = BTreeSet::new();
    for (ray, _) in rays(board.rules(), cell) {
        let run = ray.iter().take_while(|&&on| board.at(on) == OTHER).count();
        if ray.get(run).is_some_and(|&end| board.at(end) == OWN && Some(end) != left) {
            taken.extend(&ray[..run]);
        }
    }
    taken
}

fn turned_by(board: &Board, mv: Move) -> BTreeSet<Cell> {
    let mut after = board.clone();
    after.play(mv).unwrap();
    let cells = board.rules().shape().cells.iter().copied();
    cells.filter(|&cell| board.at(cell) == OTHER && after.at(cell) == OWN).collect()
}

/// Positions with Black to move, from nearly empty to nearly all White's.
fn positions(rules: &Rules) -> impl Iterator<Item = Board> {
    (0..40).map(|number| {
        let (mut random, cells) = (stream(2, "positions", number), &rules.shape().cells);
        let white = [0.05, 0.5, 0.8, 0.9][number as usize % 4];
        drawn(rules, Color::Black, |cell| match () {
            () if cells[1..3].contains(&cell) => 'X',
            () if cell == cells[3] || random.random_bool(white) => 'O',
            () if random.random_bool(0.1 + white / 2.0) => 'X',
            () => '-',
        })
    })
}

#[test]
fn discs_flip_along_the_lines() {
    let plain = |rules: &Rules| rules.options().contains(&"anti") && !rules.shape().roaming_holes;
    for rules in every_game().filter(plain) {
        for board in positions(&rules) {
            for &cell in
                rules.shape().cells.iter().filter(|&&cell| board.at(cell) == Content::Empty)
            {
                let (mv, flips) = (Move::Place(cell), enclosed(&board, cell, None));
                assert_eq!(board.is_legal(mv), !flips.is_empty(), "{board:?} {mv}");
                assert!(flips.is_empty() || turned_by(&board, mv) == flips, "{board:?} {mv}");
            }
        }
    }
}

#[test]
fn pieces_slide_and_capture_along_the_lines() {
    let plain = |rules: &Rules| {
        rules.shape().family == Family::Capturing && !rules.to_string().contains("run=")
    };
    for rules in every_game().filter(plain) {
        for board in positions(&rules) {
            let mut slides = BTreeSet::new();
            for &from in rules.shape().cells.iter().filter(|&&cell| board.at(cell) == OWN) {
                let straight = rays(&rules, from).into_iter().filter(|(_, closed)| !closed);
                for to in straight.flat_map(|(ray, _)| {
                    ray.into_iter().take_while(|&to| board.at(to) == Content::Empty)
                }) {
                    let mv = Move::Shift { from, to };
                    assert_eq!(
                        turned_by(&board, mv),
                        enclosed(&board, to, Some(from)),
                        "{board:?} {mv}"
                    );
                    slides.insert(mv);
                }
            }
            assert_eq!(slides, board.legal().into_iter().filter(|&mv| mv != Move::Pass).collect());
        }
    }
}
