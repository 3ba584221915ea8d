//! Reversi as it was played in the 19th century.

use outflank_game::simd::Simd;
use outflank_game::{Action, COUNTS, Cell, CellSet, Game, Margin, Move, hash_words};

use crate::flipping::{Discs, Grid, Narrow, Placements};

const CENTRE: u64 = 0x18_1800_0000;
const DISCS_EACH: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    discs: Discs<u64>,
    /// The discs that the player to move and the other have left.
    hands: [u8; 2],
}

impl Position {
    #[inline(always)]
    fn passed(&self) -> Self {
        Self { discs: self.discs.passed(), hands: [self.hands[1], self.hands[0]] }
    }

    #[inline(always)]
    fn empty(&self) -> u64 {
        !(self.discs.own | self.discs.other)
    }
}

#[derive(Clone)]
pub(crate) struct Reversi<S> {
    grid: Narrow<S>,
    must_flip: bool,
}

impl<S: Simd> Reversi<S> {
    pub fn new(simd: S, must_flip: bool) -> Self {
        Self { grid: Narrow::new(simd, u64::MAX), must_flip }
    }

    #[inline(always)]
    fn moves(&self, position: &Position) -> u64 {
        let (Discs { own, other }, empty) = (position.discs, position.empty());
        if position.hands[0] == 0 {
            return 0;
        }
        if empty & CENTRE != 0 {
            return empty & CENTRE;
        }
        let touching = if self.must_flip { 0 } else { self.grid.around(own) & empty };
        self.grid.moves(own, other) | touching
    }
}

impl<S: Simd> Game for Reversi<S> {
    type Simd = S;
    type Cells = u64;
    type Position = Position;
    type Actions = Placements<u64>;

    const PLACES_ONLY: bool = true;

    #[inline(always)]
    fn simd(&self) -> S {
        self.grid.simd()
    }

    #[inline(always)]
    fn cell(&self, bit: u32) -> Cell {
        self.grid.cell(bit)
    }

    #[inline(always)]
    fn bit(&self, cell: Cell) -> Option<u32> {
        self.grid.bit(cell)
    }

    #[inline(always)]
    fn to_move(&self, action: Action) -> Move {
        self.grid.to_move(action)
    }

    #[inline(always)]
    fn to_action(&self, mv: Move) -> Option<Action> {
        self.grid.to_action(mv)
    }

    fn start(&self) -> Position {
        Position { discs: Discs { own: 0, other: 0 }, hands: [DISCS_EACH; 2] }
    }

    /// A diagram does not say who placed the discs, so the players are taken to have alternated.
    fn setup(&self, [own, other]: [u64; 2], marks: u64, gaps: u64) -> Option<Position> {
        let filled = own | other;
        let placed = filled.count() as u8;
        let hands = [DISCS_EACH - placed / 2, DISCS_EACH - placed.div_ceil(2)];
        let centre_first = filled & CENTRE == CENTRE || filled & !CENTRE == 0;
        let possible = centre_first && marks | gaps == 0;
        possible.then_some(Position { discs: Discs { own, other }, hands })
    }

    #[inline(always)]
    fn actions(&self, position: &Position) -> Self::Actions {
        Placements(self.moves(position))
    }

    #[inline(always)]
    fn play(&self, position: &Position, action: Action) -> Position {
        if action == Action::PASS {
            return position.passed();
        }
        let (Position { discs, hands }, bit) = (*position, action.0.into());
        let flips = self.grid.flips(discs.own, discs.other, bit);
        Position { discs: discs.placed(bit, flips), hands: [hands[1], hands[0] - 1] }
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Margin> {
        let over = self.moves(position) == 0 && self.moves(&position.passed()) == 0;
        let Discs { own, other } = position.discs;
        over.then_some(own.count() as Margin - other.count() as Margin)
    }

    #[inline(always)]
    fn hash(&self, position: &Position) -> u64 {
        hash_words([position.discs.own, position.discs.other, position.hands[0].into()])
    }

    #[inline(always)]
    fn horizon(&self, position: &Position) -> u32 {
        self.empties(position)
    }

    #[inline(always)]
    fn discs(&self, position: &Position) -> [u64; 2] {
        [position.discs.own, position.discs.other]
    }

    fn in_hand(&self, position: &Position) -> Option<[u8; 2]> {
        Some(position.hands)
    }

    #[inline(always)]
    fn empties(&self, position: &Position) -> u32 {
        position.empty().count()
    }

    #[inline(always)]
    fn counts(&self, position: &Position) -> [u8; COUNTS] {
        let (own, other) = (self.moves(position), self.moves(&position.passed()));
        [own.count() as u8, other.count() as u8, self.empties(position) as u8]
    }
}
