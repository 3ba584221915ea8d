//! From positions to table indices, incrementally.

use outflank_game::{COUNTS, Cell, CellSet, Game};

use crate::Layout;

/// One number for each pattern instance, in wrapping arithmetic.
///
/// As the state of a position it is the index less that of an empty board: an own disc counts +1
/// and the other's −1, times the cell's power. Passing the turn then only changes the sign.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Digits<C: CellSet>(C::Numbers);

impl<C: CellSet> Digits<C> {
    const ZERO: Self = Self(C::ZEROS);

    #[inline(always)]
    pub(crate) fn lanes(&self) -> &[u16] {
        self.0.as_ref()
    }

    /// The compiler turns this loop into a few vector instructions.
    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(u16, u16) -> u16) {
        for (lane, &operand) in self.0.as_mut().iter_mut().zip(other.lanes()) {
            *lane = operation(*lane, operand);
        }
    }
}

/// A [`Layout`] on one game's bitboard.
pub struct Features<C: CellSet> {
    /// For each bit, the power of its cell in each instance.
    powers: Vec<Digits<C>>,
    empty_board: Digits<C>,
    /// The cells of the layout, if holes count as a digit; otherwise none.
    hole_cells: C,
    /// Where each instance's table begins.
    firsts: Vec<u32>,
    count_tables: [u32; COUNTS],
}

impl<C: CellSet> Features<C> {
    /// The features of a valid layout.
    pub fn new<G: Game<Cells = C>>(layout: &Layout, game: &G) -> Self {
        let mut features = Self {
            powers: vec![Digits::ZERO; C::WIDTH],
            empty_board: Digits::ZERO,
            hole_cells: C::EMPTY,
            firsts: layout.firsts(),
            count_tables: layout.count_tables().map(|first| first as u32),
        };
        for (lane, (cells, _)) in layout.instances().enumerate() {
            for (digit, &cell) in cells.iter().enumerate() {
                let bit = game.bit(Cell::from_byte(cell)).expect("the layout is on the board");
                let power = layout.radix.pow(digit as u32);
                features.powers[bit as usize].0.as_mut()[lane] = power;
                features.empty_board.0.as_mut()[lane] += power;
                if layout.radix == 4 {
                    features.hole_cells = features.hole_cells | C::single(bit);
                }
            }
        }
        features
    }

    /// Adds `times` the powers of each of `cells`.
    #[inline(always)]
    fn add(&self, sum: &mut Digits<C>, cells: C, times: i16) {
        for bit in cells.bits() {
            let add = |sum: u16, power: u16| sum.wrapping_add(power.wrapping_mul(times as u16));
            sum.combine(&self.powers[bit as usize], add);
        }
    }

    /// The state of a position, from scratch.
    #[inline(always)]
    pub fn refresh<G: Game<Cells = C>>(&self, game: &G, position: &G::Position) -> Digits<C> {
        let [own, other] = game.discs(position);
        let mut digits = Digits::ZERO;
        self.add(&mut digits, own, 1);
        self.add(&mut digits, other, -1);
        digits
    }

    /// The state of `child` from that of its `parent`.
    #[inline(always)]
    pub fn update<G: Game<Cells = C>>(
        &self,
        game: &G,
        digits: &Digits<C>,
        parent: &G::Position,
        child: &G::Position,
    ) -> Digits<C> {
        let ([mover, waiter], [waiter_after, mover_after]) =
            (game.discs(parent), game.discs(child));
        let mut gain = Digits::ZERO;
        if G::PLACES_ONLY {
            self.add(&mut gain, mover_after & waiter, 1);
            let flipped = gain;
            gain.combine(&flipped, u16::wrapping_add);
            let placed = mover_after & !(mover | waiter);
            if !placed.is_empty() {
                gain.combine(&self.powers[placed.first() as usize], u16::wrapping_add);
            }
        } else {
            self.add(&mut gain, mover_after & !mover, 1);
            self.add(&mut gain, waiter & !waiter_after, 1);
            self.add(&mut gain, mover & !mover_after, -1);
            self.add(&mut gain, waiter_after & !waiter, -1);
        }
        gain.combine(digits, |gain, before| gain.wrapping_add(before).wrapping_neg());
        gain
    }

    /// Each instance's index in its own table.
    #[inline(always)]
    pub(crate) fn indices(&self, digits: &Digits<C>, holes: C) -> Digits<C> {
        let mut indices = self.empty_board;
        indices.combine(digits, u16::wrapping_add);
        self.add(&mut indices, holes & self.hole_cells, 2);
        indices
    }

    /// The entries of a position's counts.
    #[inline(always)]
    pub(crate) fn count_entries(&self, counts: [u8; COUNTS]) -> [u32; COUNTS] {
        std::array::from_fn(|count| self.count_tables[count] + u32::from(counts[count]))
    }

    /// Appends the table entries of all [`Layout::active_features`] of a position to `entries`.
    #[inline(always)]
    pub fn list<G: Game<Cells = C>>(
        &self,
        game: &G,
        digits: &Digits<C>,
        position: &G::Position,
        entries: &mut Vec<u32>,
    ) {
        let indices = self.indices(digits, game.holes(position));
        entries.extend(
            self.firsts
                .iter()
                .zip(indices.lanes())
                .map(|(&first, &index)| first + u32::from(index)),
        );
        entries.extend_from_slice(&self.count_entries(game.counts(position)));
    }
}
