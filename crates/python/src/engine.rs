//! Engines, and Python functions as their evaluators.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{AllowTypeChange, IntoPyArray, PyArrayLikeDyn, PyArrayMethods, PyUntypedArrayMethods};
use outflank::{EngineSpec, Margins, Model};
use pyo3::prelude::*;

use crate::position::Position;
use crate::watch::{raised, watched};

/// A Python function as a model.
struct Function {
    evaluate: Py<PyAny>,
    /// What it last raised.
    exception: Mutex<Option<PyErr>>,
}

impl Model for Function {
    fn evaluate(&self, planes: Vec<f32>, shape: [usize; 4]) -> Result<Margins, String> {
        Python::attach(|py| {
            let call = || {
                let margins =
                    self.evaluate.bind(py).call1((planes.into_pyarray(py).reshape(shape)?,))?;
                let margins: PyArrayLikeDyn<f32, AllowTypeChange> = margins.extract()?;
                Ok((margins.as_array().iter().copied().collect(), margins.shape().to_vec()))
            };
            call().map_err(|error: PyErr| {
                let why = format!("raised {error}");
                *self.exception.lock().expect("nothing panics under it") = Some(error);
                why
            })
        })
    }
}

/// Something that plays: an ENGINE as on the command line, such as "default,depth=6".
///
/// With `evaluate`, it is our search with that function in the place of weights. The function takes
/// float32 planes [N, 2, H, W], the mover's discs and then the other's, and returns N margins.
#[pyclass(module = "outflank", frozen)]
pub struct Engine {
    text: String,
    pub spec: EngineSpec,
    function: Option<Arc<Function>>,
    /// The engine of the last search, with its game.
    running: Mutex<Option<(outflank::Game, outflank::Engine)>>,
}

impl Engine {
    /// The same `error`, with anything that this engine's function has raised as its cause.
    pub fn blame(&self, py: Python, error: PyErr) -> PyErr {
        if let Some(cause) = self.function.as_ref().and_then(|it| it.exception.lock().ok()?.take())
        {
            error.set_cause(py, Some(cause));
        }
        error
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (spec = None, *, evaluate = None))]
    fn new(spec: Option<PathBuf>, evaluate: Option<Py<PyAny>>) -> PyResult<Self> {
        let text = spec.as_ref().map_or("".into(), |spec| spec.to_string_lossy()).into_owned();
        let spec =
            if text.is_empty() { EngineSpec::default() } else { text.parse().map_err(raised)? };
        let function =
            evaluate.map(|evaluate| Arc::new(Function { evaluate, exception: Mutex::default() }));
        let spec = function.iter().fold(spec, |spec, function| spec.with_model(function.clone()));
        Ok(Self { text, spec, function, running: Mutex::default() })
    }

    /// Chooses a move in a game that is not over.
    fn search<'py>(&self, py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyAny>> {
        let (position, running) =
            (&position.0, || self.running.lock().expect("nothing panics under it"));
        let choice = watched(py, None, |control| {
            let (game, kept) = (position.game(), running().take());
            let kept = kept.filter(|it| it.0 == game).map(|it| Ok(it.1));
            let mut engine =
                kept.unwrap_or_else(|| outflank::Engine::from_spec(&game, &self.spec))?;
            let choice = engine.search_with(position, control)?;
            *running() = Some((game, engine));
            Ok(choice)
        });
        let outflank::Choice { mv, score, exact, line, .. } =
            choice.map_err(|error| self.blame(py, error))?;
        py.import("outflank._results")?.call_method1("Choice", (mv, score, exact, line))
    }

    fn __repr__(&self) -> String {
        format!(
            "Engine('{}'{})",
            self.text,
            if self.function.is_some() { ", evaluate=…" } else { "" }
        )
    }
}
