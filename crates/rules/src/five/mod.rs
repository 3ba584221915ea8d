//! `miracle-five`: five in a row with pieces that can move.
//!
//! The board has ten columns on a grid of eleven, so a step off its side lands on no cell.

mod moves;
mod rows;

use moves::{HAND, Moves, decode, encode};
use outflank_game::simd::Simd;
use outflank_game::{Action, COUNTS, Cell, CellSet, Game, Margin, Move, Repetition, hash_words};
use rows::{Threats, has_row};

use crate::plane::Plane;

pub(crate) const COLUMNS: u8 = 10;
pub(crate) const ROWS: u8 = 9;
/// The pieces of each player.
pub(crate) const PIECES: u32 = 12;
/// The game is drawn after so many plies.
pub(crate) const PLIES: u16 = 300;

const BOARD: u128 = rectangle(0, 0, COLUMNS as u32, ROWS as u32);
/// The rim and row 5: all but the two fields between them.
const BLUE: u128 = BOARD & !rectangle(1, 1, 8, 3) & !rectangle(1, 5, 8, 3);

const fn rectangle(left: u32, top: u32, width: u32, height: u32) -> u128 {
    match height {
        0 => 0,
        _ => {
            ((1 << width) - 1) << (top * u128::SIDE + left)
                | rectangle(left, top + 1, width, height - 1)
        }
    }
}

/// Whether a cell is in the blue zone.
pub(crate) fn is_blue(cell: Cell) -> bool {
    u128::bit(cell).is_some_and(|bit| BLUE.has(bit))
}

/// Nothing is ever captured, so the pieces that are not on the board are in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    own: u128,
    other: u128,
    marked: u128,
    plies_left: u16,
    /// Whether the other player has five in a row.
    lost: bool,
}

#[derive(Clone)]
pub(crate) struct MiracleFive<S> {
    simd: S,
    hops: bool,
}

impl<S: Simd> MiracleFive<S> {
    pub fn new(simd: S, hops: bool) -> Self {
        Self { simd, hops }
    }

    /// The number of moves with which the player to move wins at once.
    fn wins(&self, position: &Position) -> i32 {
        let near = Threats::of(position.own, position.other).winning != 0
            || (6..=COLUMNS.into()).any(|length| has_row(position.own, length));
        if !near {
            return 0;
        }
        self.actions(position).filter(|&action| self.play(position, action).lost).count() as i32
    }
}

/// One side's sharp threats as a small number. Without a piece in hand they mean much less.
#[inline(always)]
fn sharpness(threats: &Threats, pieces: u128) -> u8 {
    let level = 3 * threats.winning.count().min(2) + threats.open_threes.min(2);
    (3 * level + (PIECES - pieces.count()).min(2)) as u8
}

impl<S: Simd> Game for MiracleFive<S> {
    type Simd = S;
    type Cells = u128;
    type Position = Position;
    type Actions = Moves;

    const REPETITION: Repetition = Repetition::ThirdDraws;
    const SUDDEN_WINS: bool = true;

    #[inline(always)]
    fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn cell(&self, bit: u32) -> Cell {
        u128::cell(bit)
    }

    #[inline(always)]
    fn bit(&self, cell: Cell) -> Option<u32> {
        u128::bit(cell)
    }

    fn to_move(&self, action: Action) -> Move {
        match decode(action) {
            _ if action == Action::PASS => Move::Pass,
            (HAND, to) => Move::Place(self.cell(to)),
            (from, to) => Move::Shift { from: self.cell(from), to: self.cell(to) },
        }
    }

    fn to_action(&self, mv: Move) -> Option<Action> {
        Some(match mv {
            Move::Place(cell) => encode(HAND, self.bit(cell)?),
            Move::Shift { from, to } => encode(self.bit(from)?, self.bit(to)?),
            Move::Pass => Action::PASS,
        })
    }

    fn start(&self) -> Position {
        Position { own: 0, other: 0, marked: 0, plies_left: PLIES, lost: false }
    }

    fn setup(&self, [own, other]: [u128; 2], marked: u128, gaps: u128) -> Option<Position> {
        let possible = gaps == 0 && own.count().max(other.count()) <= PIECES && !has_row(own, 5);
        let lost = has_row(other, 5);
        possible.then_some(Position { own, other, marked, plies_left: PLIES, lost })
    }

    #[inline(never)]
    fn actions(&self, position: &Position) -> Moves {
        if self.outcome(position).is_some() {
            return Moves::default();
        }
        self.simd.enter(
            #[inline(always)]
            || Moves::new(position, self.hops),
        )
    }

    #[inline(always)]
    fn play(&self, position: &Position, action: Action) -> Position {
        let Position { mut own, other, mut marked, plies_left, .. } = *position;
        match decode(action) {
            _ if action == Action::PASS => {}
            (HAND, to) => own |= u128::single(to),
            (from, to) => {
                own ^= u128::single(from) | u128::single(to);
                marked = marked & !u128::single(from) | u128::single(to);
            }
        }
        Position {
            own: other,
            other: own,
            marked,
            plies_left: plies_left - 1,
            lost: has_row(own, 5),
        }
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Margin> {
        (position.lost || position.plies_left == 0).then_some(-Margin::from(position.lost))
    }

    #[inline(always)]
    fn hash(&self, position: &Position) -> u64 {
        let Position { own, other, marked, .. } = position;
        hash_words(own.words().chain(other.words()).chain(marked.words()))
    }

    #[inline(always)]
    fn horizon(&self, position: &Position) -> u32 {
        position.plies_left.into()
    }

    #[inline(always)]
    fn discs(&self, position: &Position) -> [u128; 2] {
        [position.own, position.other]
    }

    fn marks(&self, position: &Position) -> u128 {
        position.marked
    }

    fn in_hand(&self, position: &Position) -> Option<[u8; 2]> {
        Some(self.discs(position).map(|pieces| (PIECES - pieces.count()) as u8))
    }

    #[inline(always)]
    fn empties(&self, position: &Position) -> u32 {
        (BOARD & !(position.own | position.other)).count()
    }

    /// The pieces in both hands.
    #[inline(always)]
    fn stage(&self, position: &Position) -> u32 {
        2 * PIECES - (position.own | position.other).count()
    }

    /// Each side's sharp threats, and both sides' threes in one number.
    #[inline(never)]
    fn counts(&self, &Position { own, other, .. }: &Position) -> [u8; COUNTS] {
        const THREES: u32 = 6;
        self.simd.enter(
            #[inline(always)]
            || {
                let (ours, theirs) = (Threats::of(own, other), Threats::of(other, own));
                let threes = THREES * ours.threes.min(THREES - 1) + theirs.threes.min(THREES - 1);
                [sharpness(&ours, own), sharpness(&theirs, other), threes as u8]
            },
        )
    }

    /// It wins, else leaves the fewest winning replies, else has the longest row short of five.
    #[inline(never)]
    fn greed(&self, position: &Position, action: Action) -> i32 {
        let child = self.play(position, action);
        if child.lost {
            return 5;
        }
        let longest = (1..5).rev().find(|&length| has_row(child.other, length));
        longest.unwrap_or(0) as i32 - 5 * self.wins(&child)
    }
}
