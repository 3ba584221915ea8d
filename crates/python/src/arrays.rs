//! What comes as NumPy arrays: training batches, and many boards in step.

use std::sync::Mutex;

use numpy::{
    AllowTypeChange, IntoPyArray, PyArray1, PyArray2, PyArray4, PyArrayLike1, PyArrayMethods,
};
use outflank::Batch;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::operations::parse;
use crate::position::game_of;
use crate::watch::{raised, watched};

/// An iterator of batches.
#[pyclass(module = "outflank", frozen)]
pub struct Batches(Mutex<outflank::Batches>, [usize; 2]);

#[pyfunction]
pub fn batches(settings: &Bound<PyDict>, show: &Bound<PyAny>) -> PyResult<Batches> {
    let config = parse(settings)?.0;
    let batches =
        watched(settings.py(), Some(show), |control| outflank::batches(&config, control))?;
    let grid = batches.grid;
    Ok(Batches(batches.into(), grid))
}

#[pymethods]
impl Batches {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let next = py.detach(|| self.0.lock().expect("nothing panics under it").next());
        let Some(Batch { planes, features, stage, target, .. }) =
            next.transpose().map_err(raised)?
        else {
            return Ok(None);
        };
        let (count, width) = (target.len(), features.len() / target.len());
        let arrays = (
            planes.into_pyarray(py).reshape([count, 2, self.1[0], self.1[1]])?,
            features.into_pyarray(py).reshape([count, width])?,
            stage.into_pyarray(py),
            target.into_pyarray(py),
        );
        py.import("outflank._results")?.call_method1("Batch", arrays).map(Some)
    }
}

/// Many games of placing, which all take a move at once.
///
/// An action is the number of a cell, row by row, and the one after the last cell is the pass. A
/// forced pass is a step like any other. The seed draws any holes, and `random_actions`.
#[pyclass(module = "outflank")]
pub struct Boards(outflank::Boards);

#[pymethods]
impl Boards {
    #[new]
    #[pyo3(signature = (game, count, *, seed = 0))]
    fn new(game: &Bound<PyAny>, count: usize, seed: u64) -> PyResult<Self> {
        outflank::Boards::new(&game_of(game)?, count, seed).map(Self).map_err(raised)
    }

    /// Plays an action on each board; a finished game ignores its own. If any is illegal, none is played.
    fn step(&mut self, actions: &Bound<PyAny>) -> PyResult<()> {
        // A fraction is a mistake, which a cast would hide.
        let (py, array) =
            (actions.py(), actions.py().import("numpy")?.call_method1("asarray", (actions,))?);
        let array = array.call_method1("astype", ("int64", "C", "same_kind"))?;
        let actions = array.extract::<PyArrayLike1<i64>>()?.to_vec()?;
        py.detach(|| self.0.step(&actions)).map_err(raised)
    }

    /// Begins the games anew for which `chosen` is true, or else all.
    #[pyo3(signature = (chosen = None))]
    fn reset(&mut self, chosen: Option<PyArrayLike1<bool, AllowTypeChange>>) -> PyResult<()> {
        let chosen = chosen.map_or_else(|| vec![true; self.__len__()], |it| it.as_array().to_vec());
        self.0.reset(&chosen).map_err(raised)
    }

    /// A legal action for each board, and the pass for a finished one.
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        py.detach(|| self.0.random_actions()).into_pyarray(py)
    }

    /// [N, 2, H, W]: the mover's discs, and then the other's.
    #[getter]
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray4<f32>>> {
        let [count, rows, columns] = self.0.shape();
        py.detach(|| self.0.planes()).into_pyarray(py).reshape([count, 2, rows, columns])
    }

    /// [N, H × W + 1]: whether each action is legal. In a finished game none is.
    #[getter]
    fn legal<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let [count, rows, columns] = self.0.shape();
        py.detach(|| self.0.legal()).into_pyarray(py).reshape([count, rows * columns + 1])
    }

    /// Whether each game is over.
    #[getter]
    fn done<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.0.margins().iter().map(Option::is_some))
    }

    /// Black's final margin in each game, and 0 until it is over.
    #[getter]
    fn margin<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i32>> {
        PyArray1::from_iter(py, self.0.margins().iter().map(|margin| margin.unwrap_or(0)))
    }

    /// Whether Black is to move on each board.
    #[getter]
    fn black_to_move<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.0.black_to_move().into_pyarray(py)
    }

    fn __len__(&self) -> usize {
        self.0.shape()[0]
    }
}
