//! The inverse of an export, also from tensors in floating point.

use std::path::Path;

use half::{bf16, f16};
use outflank_eval::{
    Activation, Equivariance, Layers, Layout, Network, PHASE_POINTS, TrainingRecord, Weights,
};
use outflank_game::Cell;
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem, fingerprint};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use crate::FILES;
use crate::quantise::{rounded, scales};
use crate::ties::Ties;

const NEWEST: u32 = 2;
/// Rows that are to be one may differ by this share of their size, which covers rounding.
const TOLERANCE: f64 = 0.02;

/// What an import needs of `description.json`. The sizes are those of the tensors.
#[derive(Deserialize)]
struct Description {
    version: u32,
    game: Rules,
    instances: Vec<Instance>,
    network: Option<Kind>,
}

#[derive(Deserialize)]
struct Instance {
    name: String,
    cells: Vec<String>,
    offset: usize,
}

#[derive(Clone, Copy, Deserialize)]
struct Kind {
    #[serde(default)]
    activation: Activation,
    ceiling: Option<i16>,
    row_scale: Option<f32>,
}

struct Tensor {
    shape: Vec<usize>,
    numbers: Vec<f64>,
    /// Whether it is in the integers of play, and not in the game's unit.
    is_whole: bool,
}

/// The weights in `folder`, without statistics for pruning.
pub fn import(folder: &Path) -> Result<Weights, FileError> {
    let (tensors, path) = (folder.join(FILES[0]), folder.join(FILES[1]));
    let description = serde_json::from_str::<Description>(&outflank_text::read_text(&path)?);
    let description = description
        .map_err(|why| Problem::Other(format!("{why}; take the file that `export` writes")))
        .at(&path)?;
    if description.version > NEWEST {
        return Err(
            Problem::Newer { kind: "export", found: description.version, known: NEWEST }.at(&path)
        );
    }
    let why =
        "its instances are not the symmetric forms of some patterns, in the order of an export";
    let layout = description.layout().ok_or_else(|| Problem::Other(why.into())).at(&path)?;
    let bytes = std::fs::read(&tensors).at(&tensors)?;
    description.weights(layout, &bytes).map_err(Problem::Other).at(&tensors)
}

impl Description {
    fn layout(&self) -> Option<Layout> {
        let cells = |it: &Instance| {
            it.cells.iter().map(|cell| cell.parse().ok()).collect::<Option<Vec<Cell>>>()
        };
        let all =
            self.instances.iter().map(|it| Some((it, cells(it)?))).collect::<Option<Vec<_>>>()?;
        let firsts = all
            .chunk_by(|a, b| a.0.offset == b.0.offset)
            .map(|table| (&*table[0].0.name, &table[0].1[..]));
        let layout = Layout::of_patterns(self.game.shape(), firsts)?;
        let given = all
            .iter()
            .map(|(it, cells)| (Vec::from_iter(cells.iter().map(|cell| cell.byte())), it.offset));
        given
            .eq(layout.instances().map(|(cells, offset)| (cells.to_vec(), offset)))
            .then_some(layout)
    }

    fn weights(&self, layout: Layout, bytes: &[u8]) -> Result<Weights, String> {
        let file = SafeTensors::deserialize(bytes)
            .map_err(|why| format!("not a safetensors file: {why}"))?;
        let kind = match (self.network, file.tensor("rows").is_ok()) {
            (None, true) => {
                return Err("it has `rows`, but description.json has no `network`".into());
            }
            (kind, has_rows) => kind.filter(|_| has_rows || file.tensor("output").is_ok()),
        };
        let is_squared = kind.is_some_and(|kind| kind.activation == Activation::Squared);
        let ties =
            Ties::of(&layout, is_squared.then(|| Equivariance::new(&layout, self.game.shape())));
        let (entries, parameters) = (ties.lanes.len(), ties.folding.parameters);

        // The sum is linear, so the mean of mirror images gives the mean of their evaluations.
        let patterns = tensor(&file, "patterns", [Some(PHASE_POINTS), Some(entries)])?;
        let place =
            |at: usize| at / entries * parameters + ties.folding.parameter[at % entries] as usize;
        let unit = f64::from(self.game.scale().score(1));
        let values = fold(&patterns.numbers, place, PHASE_POINTS * parameters);
        let values = rounded("patterns", &values, if patterns.is_whole { 1.0 } else { unit })?;
        let network = kind
            .map(|kind| network(&file, kind, &ties, unit, layout.active_features()))
            .transpose()?;

        let settings = format!("from tensors {}", fingerprint(bytes));
        let record =
            TrainingRecord { command: "import".into(), seed: 0, games: 0, samples: 0, settings };
        let weights = Weights::new(&self.game, layout, values, vec![record]);
        let weights = network.into_iter().fold(weights, Weights::with_network);
        Weights::from_bytes(&weights.to_bytes())
            .map_err(|_| "its integers are beyond those of an export".into())
    }
}

fn network(
    file: &SafeTensors,
    kind: Kind,
    ties: &Ties,
    unit: f64,
    features: usize,
) -> Result<Network, String> {
    /// What relu networks of our own have, about.
    const USUAL_SCALE: f32 = 40.0;
    let rows = tensor(file, "rows", [Some(ties.lanes.len()), None])?;
    let width = rows.shape[1];
    kind.activation.check_width(width)?;
    let output = tensor(file, "output", [Some(PHASE_POINTS), Some(width)])?;
    if output.is_whole != rows.is_whole {
        return Err("`rows` and `output` must both be integers, or both floating point".into());
    }
    let in_rows = |at: usize| {
        ties.folding.parameter[at / width] as usize * width
            + Ties::source(ties.lanes[at / width], at % width)
    };
    let in_output = |at: usize| at / width * width + Ties::source(ties.output, at % width);
    let shared = tied("rows", &rows.numbers, in_rows, ties.folding.parameters * width)?;
    let weights = tied("output", &output.numbers, in_output, PHASE_POINTS * width)?;

    // A parameter's row is that of its first entry, which has all its lanes.
    let mut own = Vec::with_capacity(shared.len());
    for (entry, &parameter) in ties.folding.parameter.iter().enumerate() {
        if parameter as usize * width == own.len() {
            own.extend((0..width).map(|lane| shared[in_rows(entry * width + lane)]));
        }
    }
    let weights = Vec::from_iter((0..weights.len()).map(|at| weights[in_output(at)]));
    let [row_scale, output_scale] = if rows.is_whole {
        [1.0; 2]
    } else {
        scales(kind.activation, &own, &weights, unit, features)?
    };
    let mut layers = Layers::without_hidden(width, rounded("output", &weights, output_scale)?);
    if let Some(hidden) = file
        .tensor("hidden_weights")
        .ok()
        .and_then(|it| it.shape().first().copied())
        .filter(|&it| it > 0)
    {
        let whole = |name, shape: [usize; 2]| match tensor(file, name, shape.map(Some))? {
            Tensor { numbers, is_whole: true, .. } if rows.is_whole => rounded(name, &numbers, 1.0),
            _ => Err("a hidden layer is imported only as the integers of an export".to_owned()),
        };
        layers = Layers {
            hidden,
            hidden_weights: whole("hidden_weights", [hidden, width])?,
            hidden_biases: whole("hidden_biases", [PHASE_POINTS, hidden])?,
            hidden_output: whole("hidden_output", [PHASE_POINTS, hidden])?,
            ..layers
        };
    }
    let stated = kind
        .ceiling
        .map(|it| f32::from(it) / Network::CEILING)
        .or(kind.row_scale)
        .unwrap_or(USUAL_SCALE);
    let (rows, row_scale) = (
        rounded("rows", &own, row_scale)?.into(),
        if rows.is_whole { stated } else { row_scale as f32 },
    );
    Ok(Network { activation: kind.activation, layers, row_scale, samples: 0, rows })
}

/// For each of `count` places, the mean of the `numbers` that have it.
fn fold(numbers: &[f64], place: impl Fn(usize) -> usize, count: usize) -> Vec<f64> {
    let mut sums = vec![(0.0, 0.0_f64); count];
    for (at, number) in numbers.iter().enumerate() {
        let (sum, count) = &mut sums[place(at)];
        (*sum, *count) = (*sum + number, *count + 1.0);
    }
    sums.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect()
}

/// The same for numbers that must agree, since their mean would be another network.
fn tied(
    name: &str,
    numbers: &[f64],
    place: impl Fn(usize) -> usize,
    count: usize,
) -> Result<Vec<f64>, String> {
    let means = fold(numbers, &place, count);
    let apart: f64 =
        numbers.iter().enumerate().map(|(at, it)| (it - means[place(at)]).powi(2)).sum();
    if apart > TOLERANCE.powi(2) * numbers.iter().map(|it| it * it).sum::<f64>() {
        return Err(format!(
            "`{name}` differs between mirror images, which share their numbers; tie them in training as {} says",
            FILES[3]
        ));
    }
    Ok(means)
}

/// The matrix of this `name`, whose sides are those of `shape` where that has them.
fn tensor(file: &SafeTensors, name: &str, shape: [Option<usize>; 2]) -> Result<Tensor, String> {
    fn read<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f64) -> Vec<f64> {
        bytes.as_chunks().0.iter().copied().map(number).collect()
    }
    let view = file
        .tensor(name)
        .map_err(|_| format!("it has no tensor `{name}`, only {:?}", file.names()))?;
    if view.shape().len() != 2
        || shape.iter().zip(view.shape()).any(|(due, side)| due.is_some_and(|due| due != *side))
    {
        let due =
            shape.map(|side| side.map_or("width".to_owned(), |side| side.to_string())).join(", ");
        return Err(format!("`{name}` has the shape {:?}, and must have [{due}]", view.shape()));
    }
    let (numbers, is_whole) = match (view.dtype(), view.data()) {
        (Dtype::I8, bytes) => (read(bytes, |it| i8::from_le_bytes(it).into()), true),
        (Dtype::I16, bytes) => (read(bytes, |it| i16::from_le_bytes(it).into()), true),
        (Dtype::I32, bytes) => (read(bytes, |it| i32::from_le_bytes(it).into()), true),
        (Dtype::I64, bytes) => (read(bytes, |it| i64::from_le_bytes(it) as f64), true),
        (Dtype::F16, bytes) => (read(bytes, |it| f16::from_le_bytes(it).into()), false),
        (Dtype::BF16, bytes) => (read(bytes, |it| bf16::from_le_bytes(it).into()), false),
        (Dtype::F32, bytes) => (read(bytes, |it| f32::from_le_bytes(it).into()), false),
        (Dtype::F64, bytes) => (read(bytes, f64::from_le_bytes), false),
        (other, _) => return Err(format!("`{name}` is of {other:?}; save it as F32")),
    };
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(format!("`{name}` holds {number}; the training has diverged")),
        None => Ok(Tensor { shape: view.shape().into(), numbers, is_whole }),
    }
}
