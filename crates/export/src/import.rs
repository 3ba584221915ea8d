//! The inverse of an export, also from tensors in floating point.

use std::path::Path;

use outflank_eval::{
    Activation, Equivariance, Layers, Layout, Network, PHASE_POINTS, TrainingRecord, Weights,
};
use outflank_game::Cell;
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem, fingerprint};
use safetensors::SafeTensors;
use serde::Deserialize;

use crate::FILES;
use crate::quantise::{rounded, scales};
use crate::tensors::{Tensor, tensor};
use crate::ties::Ties;

/// The latest version of the files.
const NEWEST: u32 = 2;
/// Rows that are to be one may differ by this share of their size, which covers rounding.
const TOLERANCE: f64 = 0.02;

/// Tensors do not say what they have learnt from. They count as knowing so many games, each seen twice,
/// since the rates and the decay of untrained weights would wreck them.
const ASSUMED_GAMES: u64 = 1_000_000;

/// What an import needs of `description.json`. The sizes are those of the tensors.
#[derive(Deserialize)]
struct Description {
    version: u32,
    game: Rules,
    instances: Vec<Instance>,
    network: Option<NetworkInfo>,
}

#[derive(Deserialize)]
struct Instance {
    name: String,
    cells: Vec<String>,
    offset: usize,
}

#[derive(Clone, Copy, Deserialize)]
struct NetworkInfo {
    #[serde(default)]
    activation: Activation,
    ceiling: Option<i16>,
    row_scale: Option<f32>,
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
        let info = match (self.network, file.tensor("rows").is_ok()) {
            (None, true) => {
                return Err("it has `rows`, but description.json has no `network`".into());
            }
            (info, has_rows) => info.filter(|_| has_rows || file.tensor("output").is_ok()),
        };
        let is_squared = info.is_some_and(|info| info.activation == Activation::Squared);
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
        let (games, samples) =
            (ASSUMED_GAMES, 2 * ASSUMED_GAMES * u64::from(self.game.typical_plies()));
        let network = info
            .map(|info| network(&file, info, &ties, unit, layout.active_features(), samples))
            .transpose()?;

        let settings = format!("those counts are assumed, for tensors {}", fingerprint(bytes));
        let record = TrainingRecord { command: "import".into(), seed: 0, games, samples, settings };
        let weights = Weights::new(&self.game, layout, values, vec![record]);
        let weights = match network {
            Some(network) => weights.with_network(network),
            None => weights,
        };
        Weights::from_bytes(&weights.to_bytes())
            .map_err(|_| "its integers are beyond those of an export".into())
    }
}

fn network(
    file: &SafeTensors,
    info: NetworkInfo,
    ties: &Ties,
    unit: f64,
    features: usize,
    samples: u64,
) -> Result<Network, String> {
    /// What relu networks of our own have, about.
    const USUAL_SCALE: f32 = 40.0;
    let rows = tensor(file, "rows", [Some(ties.lanes.len()), None])?;
    let width = rows.shape[1];
    info.activation.check_width(width)?;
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
        scales(info.activation, &own, &weights, unit, features)?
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
    let stated = info
        .ceiling
        .map(|it| f32::from(it) / Network::CEILING)
        .or(info.row_scale)
        .unwrap_or(USUAL_SCALE);
    let (rows, row_scale) = (
        rounded("rows", &own, row_scale)?.into(),
        if rows.is_whole { stated } else { row_scale as f32 },
    );
    Ok(Network { activation: info.activation, layers, row_scale, samples, rows })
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
