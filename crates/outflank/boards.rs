//! Many games in step, for reinforcement learning.

use outflank_game::Family;
use outflank_rules::{InStep, in_step};

use crate::error::{bail, ensure};
use crate::{Game, Result};

const MAX_BOARDS: usize = 1 << 24;

/// Many games of placing, which all take a move at once.
///
/// An action is the number of a cell, row by row on the game's [grid](Game::grid), and the one after
/// the last cell is the pass: 65 actions on 8×8. A forced pass is a step like any other.
///
/// ```
/// let mut boards = outflank::Boards::new(&"othello".parse()?, 100, 1)?;
/// while boards.margins().contains(&None) {
///     let actions = boards.random_actions();
///     boards.step(&actions)?;
/// }
/// # Ok::<(), outflank::Error>(())
/// ```
pub struct Boards {
    games: Box<dyn InStep>,
    count: usize,
    grid: [usize; 2],
}

impl Boards {
    /// So many games at their start. The `seed` draws any holes, and [`Self::random_actions`].
    pub fn new(game: &Game, count: usize, seed: u64) -> Result<Self> {
        let places = game.0.shape().family == Family::Flipping && !game.0.has_panels();
        ensure!(places, Usage, "{game} has moves that place no disc; play it with a Position");
        ensure!(
            (1..=MAX_BOARDS).contains(&count),
            Usage,
            "there may be 1 to {MAX_BOARDS} boards, not {count}"
        );
        Ok(Self { games: in_step(&game.0, count, seed), count, grid: game.grid() })
    }

    /// The number of boards, and the rows and the columns of each.
    pub fn shape(&self) -> [usize; 3] {
        [self.count, self.grid[0], self.grid[1]]
    }

    /// Plays an action on each board; a finished game ignores its own. If any is illegal, none is played.
    pub fn step(&mut self, actions: &[i64]) -> Result<()> {
        self.check_length(actions.len())?;
        if let Err(board) = self.games.step(actions) {
            bail!(Input, "action {} is not legal on board {board}", actions[board]);
        }
        Ok(())
    }

    /// Begins the games anew for which `chosen` is true.
    pub fn reset(&mut self, chosen: &[bool]) -> Result<()> {
        self.check_length(chosen.len()).map(|()| self.games.reset(chosen))
    }

    fn check_length(&self, length: usize) -> Result<()> {
        ensure!(
            length == self.count,
            Usage,
            "give a value for each of the {} boards, not {length}",
            self.count
        );
        Ok(())
    }

    /// A legal action for each board, and the pass for a finished one.
    pub fn random_actions(&mut self) -> Vec<i64> {
        self.games.random_actions()
    }

    /// For each board, whether each action is legal. In a finished game none is.
    pub fn legal(&self) -> Vec<bool> {
        self.games.legal()
    }

    /// For each board, the mover's discs and then the other's.
    pub fn planes(&self) -> Vec<f32> {
        self.games.planes()
    }

    /// Black's final margin in each game that is over.
    pub fn margins(&self) -> Vec<Option<i32>> {
        self.games.margins()
    }

    /// Whether Black is to move on each board.
    pub fn black_to_move(&self) -> Vec<bool> {
        self.games.black_to_move()
    }
}
