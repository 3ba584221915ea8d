//! Which code plays which game. Each variant costs one copy of the search for each kernel.

use std::sync::Arc;

use outflank_game::simd::Simd;
use outflank_game::{Bits256, Cell, CellSet, Game, Lattice, Shape};

use crate::five::MiracleFive;
use crate::flipping::{Flipping, Grid, Narrow, Tables, Wide};
use crate::ming_mang::{Field, MingMang};
use crate::plane::Plane;
use crate::reversi::Reversi;
use crate::revolution::Revolution;
use crate::spec::Spec;

/// Work that is compiled for each board representation and kernel.
pub trait GameVisitor {
    /// What the work gives.
    type Output;

    /// Does the work for `game`.
    fn visit<G: Game>(self, game: G) -> Self::Output;
}

/// All that a game needs and that is worth making only once.
pub(crate) enum Representation {
    Flipping { cells: Width, start: [Vec<Cell>; 2], anti: bool },
    Reversi { must_flip: bool },
    Revolution { gaps: u8 },
    MingMang(Arc<Field>),
    MiracleFive { hops: bool },
}

/// The smallest bitboard that holds a board of flipping.
pub(crate) enum Width {
    Narrow(u64),
    Wide(Box<Tables<u128>>),
    Widest(Box<Tables<Bits256>>),
}

fn narrow_bit(cell: Cell) -> u32 {
    (8 * cell.row() + cell.column()) as u32
}

impl Width {
    fn of(shape: &Shape) -> Self {
        let side = shape.width().max(shape.height()) as u32;
        let plain = shape.lattice == Lattice::Square && shape.lines.iter().all(|line| !line.closed);
        if plain && side <= 8 {
            Self::Narrow(u64::from_bits(shape.cells.iter().copied().map(narrow_bit)))
        } else if side <= u128::SIDE {
            Self::Wide(Box::new(Tables::new(shape)))
        } else {
            Self::Widest(Box::new(Tables::new(shape)))
        }
    }
}

fn flipping<B: Grid>(grid: B, start: &[Vec<Cell>; 2], anti: bool) -> Flipping<B> {
    let set =
        |cells: &Vec<Cell>| B::Cells::from_bits(cells.iter().filter_map(|&cell| grid.bit(cell)));
    let start = start.each_ref().map(set);
    Flipping::new(grid, start, anti)
}

impl Representation {
    pub fn new(spec: &Spec, shape: &Shape) -> Self {
        match *spec {
            Spec::Flipping { ref layout, anti } => {
                let plan = layout.plan();
                Self::Flipping { cells: Width::of(shape), start: [plan.black, plan.white], anti }
            }
            Spec::Reversi { must_flip } => Self::Reversi { must_flip },
            Spec::Revolution { gaps } => Self::Revolution { gaps },
            Spec::MingMang { run, .. } => Self::MingMang(Arc::new(Field::new(shape, run))),
            Spec::MiracleFive { hops } => Self::MiracleFive { hops },
        }
    }

    pub fn visit<V: GameVisitor>(
        &self,
        simd: impl Simd,
        hole: Option<Cell>,
        visitor: V,
    ) -> V::Output {
        let (own, simd) = (simd, simd.common());
        match *self {
            Self::Flipping { ref cells, ref start, anti } => match cells {
                Width::Narrow(cells) => {
                    let grid = Narrow::new(own, cells & !u64::from_bits(hole.map(narrow_bit)));
                    visitor.visit(flipping(grid, start, anti))
                }
                Width::Wide(tables) => {
                    visitor.visit(flipping(Wide::new(simd, tables, hole), start, anti))
                }
                Width::Widest(tables) => {
                    visitor.visit(flipping(Wide::new(simd, tables, hole), start, anti))
                }
            },
            Self::Reversi { must_flip } => visitor.visit(Reversi::new(simd, must_flip)),
            Self::Revolution { gaps } => visitor.visit(Revolution::new(simd, gaps)),
            Self::MingMang(ref field) => visitor.visit(MingMang::new(simd, field.clone())),
            Self::MiracleFive { hops } => visitor.visit(MiracleFive::new(simd, hops)),
        }
    }
}
