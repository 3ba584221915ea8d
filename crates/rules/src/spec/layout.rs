//! The boards of the games of flipping.

use std::fmt;

use outflank_game::{Cell, Lattice, Line, Shape};

use super::{Plan, grid};

const NIP_RIM: &str = "c1 d1 e1 f1 g2 h3 h4 h5 h6 g7 f8 e8 d8 c8 b7 a6 a5 a4 a3 b2";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Rectangle(Rectangle),
    Figure(Figure),
    /// A user's board that is none of the others.
    Custom(Plan),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub width: u8,
    pub height: u8,
    pub parallel: bool,
    pub holes: Holes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Holes {
    /// These, in reading order. Most games have none.
    Fixed(Vec<Cell>),
    /// One, drawn for each game.
    Drawn,
}

impl Holes {
    pub fn fixed(&self) -> &[Cell] {
        match self {
            Self::Fixed(holes) => holes,
            Self::Drawn => &[],
        }
    }
}

/// A preset's board that takes no options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    EightStars,
    Annexation,
    Nip,
    Hex,
    Macbeth,
}

fn cells(names: &str) -> Vec<Cell> {
    names.split(' ').map(|name| name.parse().expect("a cell")).collect()
}

impl Rectangle {
    pub const fn new(width: u8, height: u8) -> Self {
        Self { width, height, parallel: false, holes: Holes::Fixed(Vec::new()) }
    }

    /// The four centre cells, in reading order.
    pub fn centre(&self) -> [Cell; 4] {
        let (column, row) = (self.width / 2 - 1, self.height / 2 - 1);
        [0, 1, 16, 17].map(|offset| Cell::from_byte(16 * row + column + offset))
    }

    pub fn grid(&self) -> impl Iterator<Item = Cell> {
        grid(self.width.into(), self.height.into())
    }

    fn plan(&self) -> Plan {
        let [a, b, c, d] = self.centre();
        let (black, white) = if self.parallel { ([a, b], [c, d]) } else { ([b, c], [a, d]) };
        let cells = self.grid().filter(|cell| !self.holes.fixed().contains(cell)).collect();
        Plan { lattice: Lattice::Square, cells, black: black.into(), white: white.into() }
    }
}

impl Figure {
    fn plan(self) -> Plan {
        // `cut` takes a cell's distances from the nearest sides.
        let square = |side: u8, cut: fn(i32, i32) -> bool| {
            let mut plan = Rectangle::new(side, side).plan();
            let inward = |n: i32| n.min(i32::from(side) - 1 - n);
            plan.cells.retain(|cell| !cut(inward(cell.column()), inward(cell.row())));
            plan
        };
        let hexagon = |hole: fn(i32, i32) -> bool, black: &str, white: &str| {
            let exists = |x: i32, y: i32| (x - y).abs() <= 5 && !hole(x, y);
            let all = grid(11, 11).filter(|cell| exists(cell.column(), cell.row())).collect();
            Plan {
                lattice: Lattice::Hexagonal,
                cells: all,
                black: cells(black),
                white: cells(white),
            }
        };
        match self {
            Self::EightStars => square(10, |x, y| x + y < 2),
            Self::Annexation => square(10, |x, y| x < 3 && y < 3),
            Self::Nip => square(8, |x, y| x + y < 2),
            Self::Hex => hexagon(|_, _| false, "d4 e5 g6 h6 f7 f8", "f4 f5 d6 e6 g7 h8"),
            Self::Macbeth => hexagon(|x, y| x % 2 == 1 && y % 2 == 1, "e5 g6 f7", "f5 e6 g7"),
        }
    }
}

impl Layout {
    /// The layout of a drawn board: a preset's, if it is one, so that their files mix.
    pub fn of(plan: Plan) -> Self {
        let (width, height) = plan.size();
        let holes =
            grid(width, height).filter(|cell| !plan.cells.contains(cell)).collect::<Vec<_>>();
        let sized = [width, height].iter().all(|side| *side >= 4 && side % 2 == 0);
        let rectangles =
            [false, true].into_iter().filter(|_| sized && holes.is_empty()).map(|parallel| {
                Self::Rectangle(Rectangle { parallel, ..Rectangle::new(width as u8, height as u8) })
            });
        // Not `nip`: a drawing has no closed line.
        let figures = [Figure::EightStars, Figure::Annexation, Figure::Hex, Figure::Macbeth];
        let mut known = rectangles.chain(figures.map(Self::Figure));
        known.find(|layout| layout.plan() == plan).unwrap_or(Self::Custom(plan))
    }

    pub fn plan(&self) -> Plan {
        match self {
            Self::Rectangle(rectangle) => rectangle.plan(),
            Self::Figure(figure) => figure.plan(),
            Self::Custom(plan) => plan.clone(),
        }
    }

    pub fn shape(&self) -> Shape {
        let plan = self.plan();
        let mut shape = Shape::new(plan.lattice, plan.cells);
        match self {
            Self::Rectangle(Rectangle { holes: Holes::Drawn, .. }) => {
                shape.roaming_holes = true;
                shape.max_margin -= 1;
            }
            Self::Figure(Figure::Nip) => {
                shape.lines.push(Line { cells: cells(NIP_RIM), closed: true })
            }
            _ => {}
        }
        shape
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rectangle(rectangle) => rectangle.fmt(f),
            Self::Figure(Figure::EightStars) => f.write_str("eight-stars"),
            Self::Figure(Figure::Annexation) => f.write_str("annexation"),
            Self::Figure(Figure::Nip) => f.write_str("nip"),
            Self::Figure(Figure::Hex) => f.write_str("hex"),
            Self::Figure(Figure::Macbeth) => f.write_str("macbeth"),
            Self::Custom(plan) => plan.fmt(f),
        }
    }
}

impl fmt::Display for Rectangle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, usual_side) = match (self.width, self.height) {
            _ if self.holes != Holes::Fixed(Vec::new()) => ("black-hole", 8),
            (6, 6) => ("mini", 6),
            (10, 10) => ("grand", 10),
            _ => ("othello", 8),
        };
        f.write_str(name)?;
        if self.width != self.height {
            write!(f, ",size={}x{}", self.width, self.height)?;
        } else if self.width != usual_side {
            write!(f, ",size={}", self.width)?;
        }
        if self.parallel {
            f.write_str(",start=parallel")?;
        }
        for (number, hole) in self.holes.fixed().iter().enumerate() {
            write!(f, "{}{hole}", if number == 0 { ",hole=" } else { "+" })?;
        }
        Ok(())
    }
}
