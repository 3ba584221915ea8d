//! Patterns from a board's geometry: no game has a list of its own.

use outflank_game::{Cell, Family, Lattice, Line, Shape};

type Step = (i32, i32);
/// A name for people, and cells in order.
pub type Candidate = (&'static str, Vec<Cell>);

/// Shapes that are laid into each corner in every way that fits best. Each begins at the corner,
/// and keeps its symmetry if only its first eight cells are taken.
const CORNER_SHAPES: [(&str, &[Step]); 4] = [
    ("corner block", &[(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2)]),
    (
        "corner strip",
        &[(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 1), (4, 0), (4, 1)],
    ),
    (
        "corner triangle",
        &[(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (3, 0), (0, 3), (2, 1), (1, 2)],
    ),
    (
        "corner spear",
        &[(0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (2, 2), (3, 3), (3, 2), (2, 3)],
    ),
];

/// The corner block, one step further in.
const INNER_BLOCK: (&str, &[Step]) =
    ("inner block", &[(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3), (3, 2), (2, 3), (3, 3)]);

/// A row of five with a cell on each side shows whether it is open, and whether it is six.
const ROW_WINDOW: usize = 7;
/// Games of moving pieces are long and slow, so their tables are kept small enough to fill.
const CAPTURE_WINDOW: usize = 8;

/// Patterns of at most `longest` cells, the most useful first. Some are symmetric forms of others.
pub fn candidates(shape: &Shape, longest: usize) -> Vec<Candidate> {
    let mut all = Vec::new();
    match shape.family {
        Family::Flipping => {
            let edges: Vec<_> = shape.lines.iter().filter_map(|l| Edge::new(shape, l)).collect();
            let inner = |line: &&Line| edges.iter().all(|edge| edge.cells != line.cells);
            all.extend(edges.iter().flat_map(|edge| edge.whole(longest)));
            all.extend(lines(shape.lines.iter().filter(inner), 4, longest));
            all.extend(corners(shape, &CORNER_SHAPES, longest));
            all.extend(edges.iter().flat_map(|edge| edge.middles(longest)));
            all.extend(lines(shape.lines.iter().filter(|line| line.cells.len() < 4), 2, longest));
        }
        Family::Capturing => {
            all.extend(lines(shape.lines.iter(), 3, CAPTURE_WINDOW.min(longest)));
            all.extend(blocks(shape, longest));
        }
        Family::Aligning => {
            for line in shape.lines.iter().filter(|line| line.cells.len() >= 5) {
                let windows = line.cells.windows(ROW_WINDOW.min(line.cells.len()));
                all.extend(windows.map(|window| ("line", window.to_vec())));
            }
        }
    }
    all
}

/// As [`candidates`], for a network. It puts small patterns together by itself, so it gains more
/// from wider rows than from patterns that overlap, and it lacks only a view of the middle.
pub fn network_candidates(shape: &Shape, longest: usize) -> Vec<Candidate> {
    let mut all = candidates(shape, longest);
    if shape.family == Family::Flipping {
        let straight = shape.lines.iter().filter(|line| !line.closed);
        let long = (3 * straight.map(|line| line.cells.len()).max().unwrap_or(0)).div_ceil(4);
        all.retain(|(name, cells)| match *name {
            "line" => cells.len() >= long.min(longest),
            name => ["edge", "rim", "corner block", "corner strip"].contains(&name),
        });
        all.iter_mut().filter(|(name, _)| *name == "line").for_each(|it| it.0 = "long line");
        all.extend(corners(shape, &[INNER_BLOCK], longest));
    }
    all
}

/// Each line of at least `shortest` cells, in overlapping pieces if it is longer than `longest`.
fn lines<'a>(
    lines: impl Iterator<Item = &'a Line>,
    shortest: usize,
    longest: usize,
) -> Vec<Candidate> {
    let mut all = Vec::new();
    for line in lines.filter(|line| line.cells.len() >= shortest) {
        if line.closed {
            let length = longest.min(line.cells.len());
            let from =
                |first| line.cells.iter().cycle().skip(first).take(length).copied().collect();
            all.extend((0..line.cells.len()).step_by(longest).map(|first| ("rim", from(first))));
        } else {
            all.extend(pieces(&line.cells, longest).map(|piece| ("line", piece)));
        }
    }
    all
}

fn pieces(cells: &[Cell], longest: usize) -> impl Iterator<Item = Vec<Cell>> {
    let length = longest.min(cells.len());
    [&cells[..length], &cells[cells.len() - length..]].into_iter().map(<[Cell]>::to_vec)
}

/// The cells of `steps` from `origin` that are on the board.
fn laid(shape: &Shape, origin: Cell, steps: impl Iterator<Item = Step>) -> Vec<Cell> {
    steps.filter_map(|step| origin.offset(step)).filter(|&cell| shape.contains(cell)).collect()
}

/// A board without corners has the shapes laid on its safest cells.
fn corners(shape: &Shape, shapes: &[(&'static str, &[Step])], longest: usize) -> Vec<Candidate> {
    let least = shape.cells.iter().map(|&cell| shape.exposure(cell)).min();
    let corners: Vec<_> =
        shape.cells.iter().filter(|&&c| Some(shape.exposure(c)) == least).collect();
    let mut all = Vec::new();
    for &(name, steps) in shapes {
        let images: Vec<_> = steps.iter().take(longest).map(|&s| shape.lattice.images(s)).collect();
        for &&corner in &corners {
            let way = |turn| laid(shape, corner, images.iter().map(|image| image[turn]));
            let ways: Vec<_> = (0..images[0].len()).map(way).collect();
            let most = ways.iter().map(Vec::len).max();
            let best = ways.into_iter().filter(|way| Some(way.len()) == most);
            all.extend(best.map(|way| (name, way)));
        }
    }
    all
}

/// Every 3×3 block.
fn blocks(shape: &Shape, longest: usize) -> Vec<Candidate> {
    let steps = CORNER_SHAPES[0].1.iter().take(longest).copied();
    let all = shape.cells.iter().map(|&cell| laid(shape, cell, steps.clone()));
    all.filter(|block| block.len() == steps.len()).map(|block| ("block", block)).collect()
}

/// A line with nothing beyond it.
struct Edge<'a> {
    shape: &'a Shape,
    cells: &'a [Cell],
    inward: Step,
}

impl<'a> Edge<'a> {
    fn new(shape: &'a Shape, line: &'a Line) -> Option<Self> {
        let [first, second, _, _, ..] = line.cells[..] else { return None };
        let along = (second.column() - first.column(), second.row() - first.row());
        let across = |&(x, y): &Step| match shape.lattice {
            Lattice::Square => x * along.0 + y * along.1 == 0,
            Lattice::Hexagonal => x * along.1 != y * along.0,
        };
        let is_outside = |cell: Option<Cell>| cell.is_none_or(|cell| !shape.contains(cell));
        let inward = (shape.lattice.images((1, 0)).into_iter().filter(across))
            .find(|&(x, y)| line.cells.iter().all(|cell| is_outside(cell.offset((-x, -y)))))?;
        (!line.closed).then_some(Self { shape, cells: &line.cells, inward })
    }

    /// The cells `depth` rows further in than `cells`.
    fn inside(&self, cells: &[Cell], depth: i32) -> Vec<Cell> {
        let step = (depth * self.inward.0, depth * self.inward.1);
        cells.iter().flat_map(|&cell| laid(self.shape, cell, [step].into_iter())).collect()
    }

    /// About `length` cells from the middle of the row `depth` further in.
    fn middle(&self, length: usize, depth: i32) -> Vec<Cell> {
        let margin = self.cells.len().saturating_sub(length).div_ceil(2);
        self.inside(&self.cells[margin..self.cells.len() - margin], depth)
    }

    /// The edge itself, with the two cells diagonally next to its ends if there is room.
    fn whole(&self, longest: usize) -> Vec<Candidate> {
        let x_squares = self.inside(&[self.cells[1], self.cells[self.cells.len() - 2]], 1);
        if self.cells.len() + x_squares.len() <= longest {
            return vec![("edge", [self.cells, &x_squares].concat())];
        }
        pieces(self.cells, longest).map(|piece| ("edge", piece)).collect()
    }

    /// Two blocks on the middle of the edge: one with the edge's ends, and one deeper.
    fn middles(&self, longest: usize) -> [Candidate; 2] {
        let ends = vec![self.cells[0], self.cells[self.cells.len() - 1]];
        let block = [self.middle(4, 0), self.middle(4, 1)].concat();
        [("edge block", ends), ("edge pyramid", self.middle(2, 2))].map(|(name, extra)| {
            let mut cells = block.clone();
            cells.extend(extra.into_iter().filter(|cell| !block.contains(cell)));
            cells.truncate(longest);
            (name, cells)
        })
    }
}
