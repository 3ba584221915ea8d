//! What `--game` says. Each game has exactly one [`Spec`], and one name.

mod board_file;
mod layout;
mod parse;
mod plan;
mod presets;

use std::fmt;

pub(crate) use layout::{Figure, Holes, Layout, Rectangle};
use outflank_game::{Cell, Family, Lattice, Line, Margin, Shape};
pub use parse::RulesError;
pub(crate) use plan::Plan;
pub use presets::{OPTIONS, PRESETS, Preset, SpecOption};

use crate::five;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spec {
    Flipping { layout: Layout, anti: bool },
    Reversi { must_flip: bool },
    Revolution { gaps: u8 },
    MingMang { side: u8, run: Option<u8>, gundru: bool },
    MiracleFive { hops: bool },
}

/// The cells of a grid, in reading order.
pub(crate) fn grid(width: i32, height: i32) -> impl Iterator<Item = Cell> {
    (0..width * height).filter_map(move |n| Cell::new(n % width, n / width))
}

impl Spec {
    pub fn rectangle(&self) -> Option<&Rectangle> {
        match self {
            Self::Flipping { layout: Layout::Rectangle(rectangle), .. } => Some(rectangle),
            _ => None,
        }
    }

    /// The same game with other holes, if its board takes any.
    pub fn with_holes(&self, holes: Holes) -> Self {
        let mut spec = self.clone();
        if let Self::Flipping { layout: Layout::Rectangle(rectangle), .. } = &mut spec {
            rectangle.holes = holes;
        }
        spec
    }

    /// If this game has one fixed hole: the game that draws its hole, and that hole.
    pub fn as_drawn(&self) -> Option<(Self, Cell)> {
        match self.rectangle()?.holes.fixed() {
            &[hole] => Some((self.with_holes(Holes::Drawn), hole)),
            _ => None,
        }
    }

    /// Whether a move can be a [`Move::Shift`](outflank_game::Move::Shift).
    pub fn has_shifts(&self) -> bool {
        match self {
            Self::Flipping { .. } | Self::Reversi { .. } => false,
            Self::Revolution { .. } | Self::MingMang { .. } | Self::MiracleFive { .. } => true,
        }
    }

    pub fn shape(&self) -> Shape {
        let plain = |width: u8, height: u8| {
            Shape::new(Lattice::Square, grid(width.into(), height.into()).collect())
        };
        match *self {
            Self::Flipping { ref layout, .. } => layout.shape(),
            Self::Reversi { .. } => plain(8, 8),
            Self::Revolution { gaps } => {
                let stages = 64 - 4 * u32::from(gaps);
                Shape { roaming_holes: true, stages, max_margin: stages as Margin, ..plain(8, 8) }
            }
            Self::MingMang { side, gundru, .. } => {
                let stages = 2 * (u32::from(side) - 1);
                let mut shape = Shape { family: Family::Capturing, stages, ..plain(side, side) };
                shape.lines.retain(|line| {
                    let (a, b) = (line.cells[0], line.cells[1]);
                    a.row() == b.row() || a.column() == b.column()
                });
                shape.lines.extend(gundru.then(|| rim(side.into())));
                shape
            }
            Self::MiracleFive { .. } => Shape {
                family: Family::Aligning,
                stages: 2 * five::PIECES,
                max_margin: 1,
                ..plain(five::COLUMNS, five::ROWS)
            },
        }
    }
}

/// The rim of a square, clockwise from `a1`.
fn rim(side: i32) -> Line {
    let last = side - 1;
    let edge = |edge: usize| {
        (0..last).map(move |n| [(n, 0), (last, n), (last - n, last), (0, last - n)][edge])
    };
    let cells = (0..4).flat_map(edge).filter_map(|(column, row)| Cell::new(column, row));
    Line { cells: cells.collect(), closed: true }
}

/// The canonical name, which reads back as the same game.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        let mut add = |wanted: bool, word: &str| words.extend(wanted.then(|| word.to_owned()));
        match *self {
            Self::Flipping { ref layout, anti } => {
                let name = layout.to_string();
                match name.strip_prefix("othello") {
                    Some(options) if anti => add(true, &format!("anti{options}")),
                    _ => {
                        add(true, &name);
                        add(anti, "anti");
                    }
                }
            }
            Self::Reversi { must_flip } => {
                add(true, "reversi");
                add(must_flip, "must-flip");
            }
            Self::Revolution { gaps } => {
                add(true, "revolution");
                add(gaps != 1, &format!("gaps={gaps}"));
            }
            Self::MingMang { side, run, gundru } => {
                let (name, usual_side) = if gundru { ("gundru", 9) } else { ("ming-mang", 8) };
                add(true, name);
                add(side != usual_side, &format!("size={side}"));
                add(run.is_some(), &format!("run={}", run.unwrap_or(0)));
            }
            Self::MiracleFive { hops } => {
                add(true, "miracle-five");
                add(!hops, "no-hop");
            }
        }
        f.pad(&words.join(","))
    }
}
