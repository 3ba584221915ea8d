//! `ming-mang` and `gundru`: pieces move like rooks and convert what they enclose.

mod field;
mod moves;

use std::sync::Arc;

pub(crate) use field::Field;
use moves::{Moves, decode, encode};
use outflank_game::simd::Simd;
use outflank_game::{
    Action, Bits256, COUNTS, Cell, CellSet, Game, Margin, Move, Repetition, hash_words,
};

use crate::plane::{Plane, each_axis};

/// The game is counted after so many plies without a capture,
pub(crate) const QUIET_PLIES: u8 = 100;
/// or after so many plies for each cell of the board.
pub(crate) const PLIES_PER_CELL: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    own: Bits256,
    other: Bits256,
    plies_left: u16,
    /// The plies since the last capture.
    quiet: u8,
    /// The passes in a row that led here.
    passes: u8,
}

#[derive(Clone)]
pub(crate) struct MingMang<S> {
    simd: S,
    field: Arc<Field>,
}

impl<S: Simd> MingMang<S> {
    pub fn new(simd: S, field: Arc<Field>) -> Self {
        Self { simd, field }
    }

    fn first_position(&self, own: Bits256, other: Bits256) -> Position {
        let plies_left = (PLIES_PER_CELL * self.field.side.pow(2)) as u16;
        Position { own, other, plies_left, quiet: 0, passes: 0 }
    }

    /// The pieces of the mover and of the other player after a piece move.
    #[inline(always)]
    fn after(&self, &Position { own, other, .. }: &Position, action: Action) -> [Bits256; 2] {
        let (from, to) = decode(action);
        let stay = own ^ Bits256::single(from);
        let taken = self.field.captures(stay, other, to);
        // A slide passes over no piece, so whatever is halfway was jumped.
        let leaps = self.field.may_jump(own) && [2, 2 * Bits256::SIDE].contains(&from.abs_diff(to));
        let jumped = if leaps { Bits256::single(from.midpoint(to)) } else { Bits256::EMPTY };
        [stay | Bits256::single(to) | taken, other & !(taken | jumped)]
    }

    /// One side's threats as a small number: the most that a move takes, and whether there is a
    /// second cell to take from.
    #[inline(never)]
    fn threat(&self, own: Bits256, other: Bits256) -> u8 {
        const MOST: u32 = 12;
        let (taken, cells) = self.simd.enter(
            #[inline(always)]
            || self.field.threats(own, other),
        );
        (2 * taken.min(MOST) + u32::from(cells > 1)) as u8
    }
}

impl<S: Simd> Game for MingMang<S> {
    type Simd = S;
    type Cells = Bits256;
    type Position = Position;
    type Actions = Moves;

    const REPETITION: Repetition = Repetition::Forbidden;
    const SUDDEN_WINS: bool = true;

    #[inline(always)]
    fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn cell(&self, bit: u32) -> Cell {
        Bits256::cell(bit)
    }

    #[inline(always)]
    fn bit(&self, cell: Cell) -> Option<u32> {
        Bits256::bit(cell)
    }

    fn to_move(&self, action: Action) -> Move {
        if action == Action::PASS {
            return Move::Pass;
        }
        let (from, to) = decode(action);
        Move::Shift { from: self.cell(from), to: self.cell(to) }
    }

    fn to_action(&self, mv: Move) -> Option<Action> {
        match mv {
            Move::Shift { from, to } if from.row() == to.row() || from.column() == to.column() => {
                Some(encode(self.bit(from)?, self.bit(to)?))
            }
            Move::Pass => Some(Action::PASS),
            _ => None,
        }
    }

    /// Black has the left column and the bottom row but its last cell, White the rest of the rim.
    fn start(&self) -> Position {
        let last = self.field.side - 1;
        let bit = |column: u32, row: u32| row * Bits256::SIDE + column;
        let black = (0..last).flat_map(|n| [bit(0, n), bit(n, last)]);
        let white = (1..=last).flat_map(|n| [bit(n, 0), bit(last, n)]);
        self.first_position(Bits256::from_bits(black), Bits256::from_bits(white))
    }

    fn setup(&self, [own, other]: [Bits256; 2], marks: Bits256, gaps: Bits256) -> Option<Position> {
        (!other.is_empty() && (marks | gaps).is_empty()).then(|| self.first_position(own, other))
    }

    #[inline(never)]
    fn actions(&self, position: &Position) -> Moves {
        if self.outcome(position).is_some() {
            return Moves::NONE;
        }
        let Position { own, other, .. } = *position;
        self.simd.enter(
            #[inline(always)]
            || Moves::new(own, each_axis!(|direction| self.field.targets(own, other, direction))),
        )
    }

    #[inline(never)]
    fn play(&self, position: &Position, action: Action) -> Position {
        self.simd.enter(
            #[inline(always)]
            || {
                let ([other, own], passes) = match action {
                    Action::PASS => ([position.own, position.other], position.passes + 1),
                    _ => (self.after(position, action), 0),
                };
                let quiet = if own == position.other { position.quiet + 1 } else { 0 };
                Position { own, other, plies_left: position.plies_left - 1, quiet, passes }
            },
        )
    }

    #[inline(never)]
    fn outcome(&self, position: &Position) -> Option<Margin> {
        let Position { own, other, plies_left, quiet, passes } = *position;
        self.simd.enter(
            #[inline(always)]
            || {
                if !self.field.can_move(own, other) {
                    return Some(-(self.field.side.pow(2) as Margin));
                }
                let counted = passes >= 2 || quiet >= QUIET_PLIES || plies_left == 0;
                counted.then(|| self.field.count(own, other))
            },
        )
    }

    #[inline(always)]
    fn hash(&self, position: &Position) -> u64 {
        hash_words(position.own.words().chain(position.other.words()))
    }

    #[inline(always)]
    fn horizon(&self, position: &Position) -> u32 {
        position.plies_left.into()
    }

    #[inline(always)]
    fn discs(&self, position: &Position) -> [Bits256; 2] {
        [position.own, position.other]
    }

    fn rights(&self, position: &Position) -> u8 {
        position.passes
    }

    #[inline(always)]
    fn empties(&self, position: &Position) -> u32 {
        (self.field.cells & !(position.own | position.other)).count()
    }

    /// The pieces of the weaker side.
    #[inline(always)]
    fn stage(&self, position: &Position) -> u32 {
        position.own.count().min(position.other.count()).min(2 * (self.field.side - 1))
    }

    /// Each side's threats, and the lead in pieces.
    #[inline(always)]
    fn counts(&self, &Position { own, other, .. }: &Position) -> [u8; COUNTS] {
        const LEVEL: i32 = 31;
        // A piece that changes colour changes the lead by two.
        let lead = (own.count() as i32 - other.count() as i32) / 2;
        let lead = (LEVEL + lead.clamp(-LEVEL, LEVEL)) as u8;
        [self.threat(own, other), self.threat(other, own), lead]
    }
}
