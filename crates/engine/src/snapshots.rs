//! Positions in a few words each, from which planes and features are made in any symmetry.

use outflank_game::simd::Simd;
use outflank_game::{COUNTS, Cell, CellSet, Game, Move};
use outflank_rules::{Board, GameVisitor, Rules};

use crate::trace::replay;

/// Positions of one game, whatever its representation.
pub struct Snapshots {
    rules: Rules,
    /// The cell of each bit of a set, where it has one.
    cells: Vec<Option<Cell>>,
    /// For each position the mover's discs, the other's, and the holes.
    sets: Vec<u64>,
    /// For each position its stage and its counts.
    numbers: Vec<(u32, [u8; COUNTS])>,
}

enum Add<'a> {
    Game(&'a [(Move, bool)]),
    Position(&'a Board),
}

struct Visit<'a>(&'a mut Snapshots, Add<'a>);

impl GameVisitor for Visit<'_> {
    type Output = Result<(), usize>;

    fn visit<G: Game>(self, game: G) -> Self::Output {
        let Self(all, add) = self;
        if all.cells.is_empty() {
            all.cells = vec![None; G::Cells::WIDTH];
            for &cell in &all.rules.shape().cells {
                all.cells[game.bit(cell).expect("it is on the board") as usize] = Some(cell);
            }
        }
        game.simd().enter(
            #[inline(always)]
            || match add {
                Add::Game(moves) => replay(
                    &game,
                    moves,
                    #[inline(always)]
                    |position, _, wanted| {
                        if wanted {
                            all.push(&game, position);
                        }
                    },
                ),
                Add::Position(board) => {
                    all.push(&game, &board.state::<G>().expect("it is of this game").position);
                    Ok(())
                }
            },
        )
    }
}

impl Snapshots {
    /// No positions yet.
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), cells: Vec::new(), sets: Vec::new(), numbers: Vec::new() }
    }

    #[inline(always)]
    fn push<G: Game>(&mut self, game: &G, position: &G::Position) {
        let [own, other] = game.discs(position);
        for set in [own, other, game.holes(position)] {
            self.sets.extend(set.words());
        }
        self.numbers.push((game.stage(position), game.counts(position)));
    }

    /// Removes all positions.
    pub fn clear(&mut self) {
        self.sets.clear();
        self.numbers.clear();
    }

    /// Adds the position before each move that is marked as wanted, as [`Tracer::trace`](crate::Tracer::trace) does.
    pub fn add_game(&mut self, hole: Option<Cell>, moves: &[(Move, bool)]) -> Result<(), usize> {
        self.rules.clone().visit(hole, Visit(self, Add::Game(moves)))
    }

    /// Adds one position.
    pub fn add_position(&mut self, board: &Board) {
        let _ = board.rules().visit(board.hole(), Visit(self, Add::Position(board)));
    }

    /// Puts the positions in this `order`. In a loop that does nothing else, the cache misses overlap.
    pub fn reorder(&mut self, order: impl Iterator<Item = usize> + Clone) {
        let words = 3 * self.cells.len() / 64;
        self.numbers = order.clone().map(|at| self.numbers[at]).collect();
        let mut sets = Vec::with_capacity(self.sets.len());
        order.for_each(|at| sets.extend_from_slice(&self.sets[words * at..][..words]));
        self.sets = sets;
    }

    /// The cell that each bit of a set stands for, once there is a position.
    pub fn cells(&self) -> &[Option<Cell>] {
        &self.cells
    }

    /// The position with this `number`: the words of the mover's discs, of the other's and of the
    /// holes; its stage; and its counts.
    #[inline]
    pub fn get(&self, number: usize) -> ([&[u64]; 3], u32, [u8; COUNTS]) {
        let (words, (stage, counts)) = (self.cells.len() / 64, self.numbers[number]);
        (
            std::array::from_fn(|set| &self.sets[(3 * number + set) * words..][..words]),
            stage,
            counts,
        )
    }
}
