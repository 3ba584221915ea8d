//! Games and positions.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::watch::raised;

/// The rules of a game, from a spec such as "othello" or "hex", or from a board file.
#[pyclass(module = "outflank", frozen, eq, str = "{0}")]
#[derive(Clone, PartialEq)]
pub struct Game(pub outflank::Game);

/// The game of a `Game`, a spec or a path.
pub fn game_of(value: &Bound<PyAny>) -> PyResult<outflank::Game> {
    match value.cast::<Game>() {
        Ok(game) => Ok(game.get().0.clone()),
        Err(_) => {
            outflank::Game::load(&value.extract::<PathBuf>()?.to_string_lossy()).map_err(raised)
        }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (spec = None))]
    fn new(spec: Option<&Bound<PyAny>>) -> PyResult<Self> {
        spec.map_or_else(|| "othello".parse().map_err(raised), game_of).map(Self)
    }

    /// The position in which the game begins. The seed draws any hole.
    #[pyo3(signature = (seed = 0))]
    fn start(&self, seed: u64) -> Position {
        Position(self.0.seeded_start(seed))
    }

    /// The position of a diagram: the cells in reading order (X, O or -), then the side to move.
    fn position(&self, diagram: &str) -> PyResult<Position> {
        self.0.position(diagram).map(Position).map_err(raised)
    }

    /// The rows and the columns of its planes.
    #[getter]
    fn grid(&self) -> (usize, usize) {
        self.0.grid().into()
    }

    fn __repr__(&self) -> String {
        format!("Game('{}')", self.0)
    }
}

/// A game in progress. Its text is a diagram.
#[pyclass(module = "outflank", str = "{0}")]
#[derive(Clone)]
pub struct Position(pub outflank::Position);

#[pymethods]
impl Position {
    /// Plays a move or a transcript. If any move is illegal, none is played.
    fn play(&mut self, moves: &str) -> PyResult<()> {
        self.0.play(moves).map_err(raised)
    }

    /// The legal moves: only "pass" when one is due, and none at the end.
    fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// Another position that stands the same.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// Its game.
    #[getter]
    fn game(&self) -> Game {
        Game(self.0.game())
    }

    /// Whether it is Black's turn.
    #[getter]
    fn black_to_move(&self) -> bool {
        self.0.black_to_move()
    }

    /// Black's final margin, once the game is over.
    #[getter]
    fn margin(&self) -> Option<i32> {
        self.0.margin()
    }

    /// The moves so far.
    #[getter]
    fn transcript(&self) -> String {
        self.0.transcript()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn _repr_svg_(&self) -> String {
        self.0.to_svg()
    }
}
