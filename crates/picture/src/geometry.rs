//! Where each cell lies in a picture.

use std::fmt::Write;

use outflank_game::{Cell, Lattice};
use outflank_rules::{Look, Rules};

/// The distance between neighbouring cells, in pixels.
pub const PITCH: f64 = 44.0;
/// The space between two panels.
const PANEL_GAP: f64 = 4.0;
/// The circle of a round board, which is just wide enough for the discs inside it.
pub const RIM_RADIUS: f64 = 3.85 * PITCH;
/// From the centre of the outermost cell to its label, and to the picture's edge.
const LABEL_DISTANCE: f64 = 0.95 * PITCH;
const SLANTED_LABEL_DISTANCE: f64 = 1.15 * PITCH;
const MARGIN: f64 = 1.3 * PITCH;
/// The height of a row of hexagons, as a part of their width: √3/2.
const ROW_OF_HEXAGONS: f64 = 0.866_025;

/// A place in a picture.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Point {
    /// Pixels to the right.
    pub x: f64,
    /// Pixels down.
    pub y: f64,
}

impl Point {
    /// To a tenth of a pixel, which keeps the file short.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x: tenths(x), y: tenths(y) }
    }

    pub(crate) fn plus(self, x: f64, y: f64) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    /// The point that is so many `pixels` along the way to `to`.
    pub fn towards(self, to: Self, pixels: f64) -> Self {
        let part = pixels / (to.x - self.x).hypot(to.y - self.y);
        self.plus(part * (to.x - self.x), part * (to.y - self.y))
    }

    pub(crate) fn midway(self, to: Self) -> Self {
        Self::new(self.x.midpoint(to.x), self.y.midpoint(to.y))
    }
}

pub fn tenths(pixels: f64) -> f64 {
    // Adding zero turns −0 into 0.
    (pixels * 10.0).round() / 10.0 + 0.0
}

/// The SVG path through `points`.
pub fn path(points: impl IntoIterator<Item = Point>) -> String {
    let mut path = String::new();
    for Point { x, y } in points {
        let command = if path.is_empty() { 'M' } else { 'L' };
        write!(path, "{command}{x} {y}").expect("a string takes any text");
    }
    path
}

/// A game's board, laid out.
pub struct Geometry<'a> {
    pub rules: &'a Rules,
    pub look: Look,
    pub places: Vec<Cell>,
    /// The corners of the box round the places' centres.
    pub least: Point,
    pub most: Point,
}

impl<'a> Geometry<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let origin = Point::new(0.0, 0.0);
        let plain =
            Self { rules, look: rules.look(), places: rules.places(), least: origin, most: origin };
        let corner = |pick: fn(f64, f64) -> f64| {
            let centres = plain.places.iter().map(|&cell| plain.centre(cell));
            centres.reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or(origin)
        };
        Self { least: corner(f64::min), most: corner(f64::max), ..plain }
    }

    fn is_hexagonal(&self) -> bool {
        self.rules.shape().lattice == Lattice::Hexagonal
    }

    /// A place on the lattice, which may be off the board.
    fn point(&self, column: i32, row: i32) -> Point {
        let (x, y) = (f64::from(column) * PITCH, f64::from(row) * PITCH);
        match self.look {
            _ if self.is_hexagonal() => Point::new(x - y / 2.0, y * ROW_OF_HEXAGONS),
            Look::Panels => Point::new(
                x + f64::from(column / 2) * PANEL_GAP,
                y + f64::from(row / 2) * PANEL_GAP,
            ),
            _ => Point::new(x, y),
        }
    }

    pub fn centre(&self, cell: Cell) -> Point {
        let point = self.point(cell.column(), cell.row());
        if self.look == Look::Round && self.rules.is_special(cell) {
            return self.point(3, 3).midway(self.point(4, 4)).towards(point, RIM_RADIUS);
        }
        point
    }

    /// The middle of the panel whose top-left cell is given.
    pub fn panel_centre(&self, cell: Cell) -> Point {
        self.centre(cell).plus(PITCH / 2.0, PITCH / 2.0)
    }

    /// The closed path round a cell's square or hexagon.
    pub fn outline(&self, cell: Cell) -> String {
        let (half, third) = (PITCH / 2.0, PITCH * ROW_OF_HEXAGONS / 3.0);
        let square = [(-half, -half), (half, -half), (half, half), (-half, half)];
        let hexagon = [(0., -2.), (1., -1.), (1., 1.), (0., 2.), (-1., 1.), (-1., -1.)]
            .map(|(x, y)| (x * half, y * third));
        let corners = if self.is_hexagonal() { &hexagon[..] } else { &square };
        path(corners.iter().map(|&(x, y)| self.centre(cell).plus(x, y))) + "Z"
    }

    /// The first place of each column, or of each row.
    fn firsts(&self, line: fn(Cell) -> i32) -> impl Iterator<Item = Cell> {
        let first = move |n| self.places.iter().copied().find(|&cell| line(cell) == n);
        (0..i32::from(Cell::MAX_SIDE)).filter_map(first)
    }

    /// The point so many `pixels` before a cell along its column.
    fn up_the_column(&self, cell: Cell, pixels: f64) -> Point {
        self.centre(cell).towards(self.point(cell.column(), cell.row() - 1), pixels)
    }

    /// The columns' letters and the rows' numbers. Those of hexagons continue their lines.
    pub fn labels(&self) -> Vec<(Point, String)> {
        let letter = |top: Cell| {
            let at = match self.is_hexagonal() {
                true => self.up_the_column(top, SLANTED_LABEL_DISTANCE),
                false => Point::new(self.point(top.column(), 0).x, self.least.y - LABEL_DISTANCE),
            };
            (at, top.to_string()[..1].to_owned())
        };
        let number = |left: Cell| {
            let Point { x, y } = self.point(left.column(), left.row());
            let edge = if self.is_hexagonal() { x } else { self.least.x };
            (Point::new(edge - LABEL_DISTANCE, y), (left.row() + 1).to_string())
        };
        self.firsts(Cell::column).map(letter).chain(self.firsts(Cell::row).map(number)).collect()
    }

    /// The path of the strokes that lead from letters to their columns, where those slant.
    pub fn ticks(&self) -> String {
        let tick = |top| {
            path([0.0, SLANTED_LABEL_DISTANCE - 11.0].map(|pixels| self.up_the_column(top, pixels)))
        };
        self.firsts(Cell::column).filter(|_| self.is_hexagonal()).map(tick).collect()
    }

    /// The left, top, width and height of a picture with so many pixels `below` the board.
    pub fn view(&self, below: f64) -> [f64; 4] {
        let Self { least, most, .. } = self;
        let (width, height) = (most.x - least.x + 2.0 * MARGIN, most.y - least.y + MARGIN + below);
        [least.x - MARGIN, least.y - MARGIN, width, height].map(f64::round)
    }
}
