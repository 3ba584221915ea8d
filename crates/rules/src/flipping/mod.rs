//! Othello on any board: the rules once, over a [`Grid`] that finds moves and flips.

mod narrow;
mod tail;
mod wide;

pub(crate) use narrow::Narrow;
use outflank_game::simd::Simd;
use outflank_game::{Action, COUNTS, Cell, CellSet, Children, Game, Margin, Move, hash_pair};
pub(crate) use wide::{Tables, Wide};

/// The geometry of a board. Hot methods are `#[inline(always)]`.
pub(crate) trait Grid: Clone + Send + Sync + 'static {
    type Simd: Simd;
    type Cells: CellSet;

    fn simd(&self) -> Self::Simd;
    fn cell(&self, bit: u32) -> Cell;
    fn bit(&self, cell: Cell) -> Option<u32>;
    /// The cells that can hold a disc.
    fn cells(&self) -> Self::Cells;
    /// The empty cells on which `own` would flip something.
    fn moves(&self, own: Self::Cells, other: Self::Cells) -> Self::Cells;
    /// What an own disc on the empty cell `bit` flips; nothing if the move is illegal.
    fn flips(&self, own: Self::Cells, other: Self::Cells, bit: u32) -> Self::Cells;

    #[inline(always)]
    fn to_move(&self, action: Action) -> Move {
        if action == Action::PASS { Move::Pass } else { Move::Place(self.cell(action.0.into())) }
    }

    #[inline(always)]
    fn to_action(&self, mv: Move) -> Option<Action> {
        match mv {
            Move::Place(cell) => self.bit(cell).map(|bit| Action(bit as u16)),
            Move::Shift { .. } => None,
            Move::Pass => Some(Action::PASS),
        }
    }

    // The rest only speeds up the solver.

    /// The number of [`Grid::flips`] when `bit` is the only empty cell.
    #[inline(always)]
    fn last_flips(&self, own: Self::Cells, other: Self::Cells, bit: u32) -> u32 {
        self.flips(own, other, bit).count()
    }

    /// The cells that are never flipped.
    #[inline(always)]
    fn corners(&self) -> Self::Cells {
        Self::Cells::EMPTY
    }

    /// The cells next to any of `cells`, and maybe some of those.
    #[inline(always)]
    fn around(&self, _cells: Self::Cells) -> Self::Cells {
        !Self::Cells::EMPTY
    }

    /// Those of the `empty` cells whose part of the board has an odd number of them.
    #[inline(always)]
    fn odd_regions(&self, empty: Self::Cells) -> Self::Cells {
        empty
    }

    /// Some of the own discs that can never be flipped.
    #[inline(always)]
    fn stable(&self, own: Self::Cells, _other: Self::Cells) -> Self::Cells {
        own & self.corners()
    }

    /// Makes all the children of some `moves` at once, if a kernel can. `sign` is −1 where fewer
    /// discs win.
    #[inline(always)]
    fn expand(
        &self,
        _: Discs<Self::Cells>,
        _moves: Self::Cells,
        _sign: Margin,
        _: &mut DiscChildren<Self::Cells>,
    ) -> Option<()> {
        None
    }
}

type DiscChildren<C> = Children<Discs<C>, Placements<C>>;

/// The discs of the player to move, and of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Discs<C> {
    pub own: C,
    pub other: C,
}

impl<C: CellSet> Discs<C> {
    /// The final lead of the player to move. The empty cells go to whoever has more discs.
    #[inline(always)]
    pub fn margin(self, empties: u32) -> Margin {
        let lead = self.own.count() as Margin - self.other.count() as Margin;
        lead + lead.signum() * empties as Margin
    }

    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    #[inline(always)]
    pub fn placed(self, bit: u32, flips: C) -> Self {
        Self { own: self.other ^ flips, other: self.own ^ flips ^ C::single(bit) }
    }
}

/// A set of cells as moves, each coded by its bit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placements<C>(pub C);

impl<C: CellSet> Iterator for Placements<C> {
    type Item = Action;

    #[inline(always)]
    fn next(&mut self) -> Option<Action> {
        let bit = self.0.bits().next()?;
        self.0 = self.0.rest();
        Some(Action(bit as u16))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl<C: CellSet> ExactSizeIterator for Placements<C> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.0.count() as usize
    }
}

/// A game of placing and flipping under Othello's rules.
#[derive(Clone)]
pub(crate) struct Flipping<B: Grid> {
    grid: B,
    start: Discs<B::Cells>,
    holes: B::Cells,
    size: Margin,
    /// −1 where fewer discs win, else 1.
    sign: Margin,
}

impl<B: Grid> Flipping<B> {
    /// The game on `grid` from the discs of the first and the second player.
    pub fn new(grid: B, [own, other]: [B::Cells; 2], anti: bool) -> Self {
        let (size, sign) = (grid.cells().count() as Margin, if anti { -1 } else { 1 });
        Self { start: Discs { own, other }, holes: !grid.cells(), size, sign, grid }
    }

    #[inline(always)]
    fn empty(&self, discs: Discs<B::Cells>) -> B::Cells {
        self.grid.cells() & !(discs.own | discs.other)
    }

    /// The margin if the game ended here.
    #[inline(always)]
    fn final_margin(&self, discs: Discs<B::Cells>) -> Margin {
        self.sign * discs.margin(self.empty(discs).count())
    }
}

impl<B: Grid> Game for Flipping<B> {
    type Simd = B::Simd;
    type Cells = B::Cells;
    type Position = Discs<B::Cells>;
    type Actions = Placements<B::Cells>;

    const PLACES_ONLY: bool = true;
    const TAIL: u32 = tail::MAX_EMPTIES;

    #[inline(always)]
    fn simd(&self) -> B::Simd {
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

    fn start(&self) -> Self::Position {
        self.start
    }

    fn setup(
        &self,
        [own, other]: [B::Cells; 2],
        marks: B::Cells,
        gaps: B::Cells,
    ) -> Option<Self::Position> {
        ((own | other) & self.holes | marks | gaps).is_empty().then_some(Discs { own, other })
    }

    #[inline(always)]
    fn actions(&self, discs: &Self::Position) -> Self::Actions {
        Placements(self.grid.moves(discs.own, discs.other))
    }

    #[inline(always)]
    fn offers(&self, discs: &Self::Position, action: Action) -> bool {
        let bit = u32::from(action.0);
        (bit as usize) < B::Cells::WIDTH && self.actions(discs).0.has(bit)
    }

    #[inline(always)]
    fn play(&self, discs: &Self::Position, action: Action) -> Self::Position {
        if action == Action::PASS {
            return discs.passed();
        }
        let bit = action.0.into();
        discs.placed(bit, self.grid.flips(discs.own, discs.other, bit))
    }

    #[inline(always)]
    fn outcome(&self, discs: &Self::Position) -> Option<Margin> {
        let over = self.actions(discs).0.is_empty() && self.actions(&discs.passed()).0.is_empty();
        if over { Some(self.final_margin(*discs)) } else { None }
    }

    #[inline(always)]
    fn hash(&self, discs: &Self::Position) -> u64 {
        hash_pair([discs.own, discs.other])
    }

    #[inline(always)]
    fn horizon(&self, discs: &Self::Position) -> u32 {
        self.empties(discs)
    }

    #[inline(always)]
    fn discs(&self, discs: &Self::Position) -> [B::Cells; 2] {
        [discs.own, discs.other]
    }

    #[inline(always)]
    fn holes(&self, _: &Self::Position) -> B::Cells {
        self.holes
    }

    #[inline(always)]
    fn empties(&self, discs: &Self::Position) -> u32 {
        self.empty(*discs).count()
    }

    #[inline(always)]
    fn counts(&self, discs: &Self::Position) -> [u8; COUNTS] {
        let (own, other) = (self.actions(discs).len(), self.actions(&discs.passed()).len());
        [own as u8, other as u8, self.empties(discs) as u8]
    }

    fn greed(&self, discs: &Self::Position, action: Action) -> i32 {
        self.sign * self.play(discs, action).other.count() as i32
    }

    #[inline(always)]
    fn promise(
        &self,
        discs: &Self::Position,
        action: Action,
        child: &Self::Position,
        replies: &Self::Actions,
    ) -> i32 {
        self.solver_order(
            self.grid.odd_regions(self.empty(*discs)),
            action.0.into(),
            *child,
            replies.0,
        )
    }

    #[inline(always)]
    fn expand(
        &self,
        discs: &Self::Position,
        actions: Self::Actions,
        children: &mut DiscChildren<B::Cells>,
    ) {
        if self.grid.expand(*discs, actions.0, self.sign, children).is_some() {
            return;
        }
        let odd = self.grid.odd_regions(self.empty(*discs));
        for (number, bit) in actions.0.bits().enumerate() {
            let child = discs.placed(bit, self.grid.flips(discs.own, discs.other, bit));
            let replies = self.actions(&child);
            children.set(
                number,
                Action(bit as u16),
                (child, replies),
                self.solver_order(odd, bit, child, replies.0),
            );
        }
    }

    #[inline(always)]
    fn ceiling(&self, discs: &Self::Position, alpha: Margin) -> Option<Margin> {
        self.stability_ceiling(*discs, alpha)
    }

    #[inline(always)]
    fn solve_tail(
        &self,
        discs: &Self::Position,
        actions: &Self::Actions,
        alpha: Margin,
        nodes: &mut u64,
    ) -> Margin {
        self.tail(*discs, actions.0, alpha, nodes)
    }
}
