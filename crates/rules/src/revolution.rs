//! Othello on sliding panels.
//!
//! A placement is coded by its bit. A slide is coded by 64 plus a bit of the gap that it fills: the
//! gap's four cells stand for the four sides from which a panel can come.

use outflank_game::simd::Simd;
use outflank_game::{Action, COUNTS, Cell, CellSet, Game, Margin, Move, hash_words};

use crate::flipping::{Discs, Grid, Narrow, Placements};

/// The panel `a1`–`b2`, and the top-left cells of all panels.
const PANEL: u64 = 0x0303;
const PANEL_NAMES: u64 = 0x0055_0055_0055_0055;
/// The gaps at the start: `a1`–`b2`, and `g7`–`h8` if there are two.
const FIRST_GAPS: [u64; 2] = [PANEL, PANEL << 54];
const START: Discs<u64> = Discs { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36 };
const FIRST_SLIDE: u32 = 64;
/// Which cell of a gap, counted from its top left, stands for the panel at which offset.
const SIDES: [(u32, (i32, i32)); 4] = [(0, (0, -2)), (1, (2, 0)), (8, (-2, 0)), (9, (0, 2))];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    discs: Discs<u64>,
    gaps: u64,
    /// Whether the player to move, and the other, has not slid since the last disc was placed.
    may_slide: [bool; 2],
}

impl Position {
    #[inline(always)]
    fn passed(&self) -> Self {
        let [own, other] = self.may_slide;
        Self { discs: self.discs.passed(), gaps: self.gaps, may_slide: [other, own] }
    }

    #[inline(always)]
    fn empty(&self) -> u64 {
        !(self.discs.own | self.discs.other | self.gaps)
    }
}

#[derive(Clone)]
pub(crate) struct Revolution<S> {
    grid: Narrow<S>,
    first_gaps: u64,
}

impl<S: Simd> Revolution<S> {
    pub fn new(simd: S, gaps: u8) -> Self {
        let first_gaps = FIRST_GAPS.iter().take(gaps.into()).sum();
        Self { grid: Narrow::new(simd, u64::MAX), first_gaps }
    }

    /// The top-left bits of the panel and the gap of a slide's bit, unless the panel is off the board.
    #[inline(always)]
    fn ends_of(&self, slide: u32) -> Option<(u32, u32)> {
        let (corner, offset) = SIDES[(slide & 1 | slide >> 2 & 2) as usize];
        let to = slide - corner;
        Some((self.grid.bit(self.grid.cell(to).offset(offset)?)?, to))
    }

    /// The position after a slide, if that is one and flips something.
    #[inline(always)]
    fn slid(&self, position: &Position, slide: u32) -> Option<Position> {
        let (from, to) = self.ends_of(slide)?;
        let carry = |discs: u64| discs & !(PANEL << from) | (discs >> from & PANEL) << to;
        let (own, other) = (carry(position.discs.own), carry(position.discs.other));
        let mut flips = 0;
        for bit in (own & PANEL << to).bits() {
            flips |= self.grid.flips(own, other, bit);
        }
        (flips != 0).then_some(Position {
            discs: Discs { own: other ^ flips, other: own ^ flips },
            gaps: position.gaps ^ PANEL << from ^ PANEL << to,
            may_slide: [position.may_slide[1], false],
        })
    }

    #[inline(never)]
    fn slides(&self, position: &Position) -> u64 {
        self.simd().enter(
            #[inline(always)]
            || {
                let mut slides = 0;
                for slide in if position.may_slide[0] { position.gaps } else { 0 }.bits() {
                    slides |= u64::from(self.slid(position, slide).is_some()) << slide;
                }
                slides
            },
        )
    }

    #[inline(always)]
    fn placements(&self, position: &Position) -> u64 {
        self.grid.moves(position.discs.own, position.discs.other) & !position.gaps
    }

    #[inline(always)]
    fn is_stuck(&self, position: &Position) -> bool {
        self.placements(position) == 0 && self.slides(position) == 0
    }
}

impl<S: Simd> Game for Revolution<S> {
    type Simd = S;
    type Cells = u64;
    type Position = Position;
    type Actions = Placements<u128>;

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

    fn to_move(&self, action: Action) -> Move {
        match u32::from(action.0) {
            _ if action == Action::PASS => Move::Pass,
            bit @ ..FIRST_SLIDE => Move::Place(self.cell(bit)),
            code => {
                let (from, to) = self.ends_of(code - FIRST_SLIDE).expect("a slide on the board");
                Move::Shift { from: self.cell(from), to: self.cell(to) }
            }
        }
    }

    fn to_action(&self, mv: Move) -> Option<Action> {
        let code = match mv {
            Move::Place(cell) => self.bit(cell)?,
            Move::Shift { from, to } => {
                let gap =
                    self.bit(to).filter(|&bit| PANEL_NAMES.has(bit) && self.bit(from).is_some())?;
                let (corner, _) = SIDES.iter().find(|side| to.offset(side.1) == Some(from))?;
                FIRST_SLIDE + gap + corner
            }
            Move::Pass => return Some(Action::PASS),
        };
        Some(Action(code as u16))
    }

    fn start(&self) -> Position {
        Position { discs: START, gaps: self.first_gaps, may_slide: [true; 2] }
    }

    fn setup(&self, [own, other]: [u64; 2], marks: u64, gaps: u64) -> Option<Position> {
        let whole_panels = (gaps & PANEL_NAMES) * PANEL == gaps;
        let possible = whole_panels
            && gaps.count() == self.first_gaps.count()
            && marks | (own | other) & gaps == 0;
        possible.then_some(Position { discs: Discs { own, other }, gaps, may_slide: [true; 2] })
    }

    #[inline(always)]
    fn actions(&self, position: &Position) -> Self::Actions {
        let slides = u128::from(self.slides(position)) << FIRST_SLIDE;
        Placements(slides | u128::from(self.placements(position)))
    }

    #[inline(always)]
    fn play(&self, position: &Position, action: Action) -> Position {
        let discs = position.discs;
        match u32::from(action.0) {
            _ if action == Action::PASS => position.passed(),
            bit @ ..FIRST_SLIDE => {
                let discs = discs.placed(bit, self.grid.flips(discs.own, discs.other, bit));
                Position { discs, gaps: position.gaps, may_slide: [true; 2] }
            }
            code => self.slid(position, code - FIRST_SLIDE).expect("a legal slide"),
        }
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Margin> {
        if !(self.is_stuck(position) && self.is_stuck(&position.passed())) {
            return None;
        }
        Some(position.discs.margin(self.empties(position)))
    }

    #[inline(always)]
    fn hash(&self, position: &Position) -> u64 {
        // A gap's name is an even bit of an even row, which leaves room for the rights.
        let rest = position.gaps & PANEL_NAMES | u64::from(self.rights(position)) << 8;
        hash_words([position.discs.own, position.discs.other, rest])
    }

    /// Each disc that is placed can be followed by two slides.
    #[inline(always)]
    fn horizon(&self, position: &Position) -> u32 {
        3 * self.empties(position) + self.rights(position).count_ones()
    }

    #[inline(always)]
    fn discs(&self, position: &Position) -> [u64; 2] {
        [position.discs.own, position.discs.other]
    }

    #[inline(always)]
    fn holes(&self, position: &Position) -> u64 {
        position.gaps
    }

    #[inline(always)]
    fn rights(&self, position: &Position) -> u8 {
        u8::from(position.may_slide[0]) | u8::from(position.may_slide[1]) << 1
    }

    #[inline(always)]
    fn empties(&self, position: &Position) -> u32 {
        position.empty().count()
    }

    /// Slides are too slow to count at every leaf.
    #[inline(always)]
    fn counts(&self, position: &Position) -> [u8; COUNTS] {
        let (own, other) = (self.placements(position), self.placements(&position.passed()));
        [own.count() as u8, other.count() as u8, self.empties(position) as u8]
    }
}
