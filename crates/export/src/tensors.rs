//! The numbers, to and from a safetensors file.

use half::{bf16, f16};
use outflank_eval::{Layers, Network, PHASE_POINTS, Weights};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

/// A matrix of `i16` with its name and shape.
struct Matrix(&'static str, [usize; 2], Vec<u8>);

fn bytes<'a>(numbers: impl IntoIterator<Item = &'a i16>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Tables are unfolded: each entry has its own copy of the parameter that it shares.
pub fn file(weights: &Weights) -> Vec<u8> {
    let folding = weights.layout().folding();
    let parameters = || folding.parameter.iter().map(|&parameter| parameter as usize);
    let entries = folding.parameter.len();
    let at = |point| parameters().map(move |parameter| &weights.at_phase_point(point)[parameter]);
    let mut matrices =
        vec![Matrix("patterns", [PHASE_POINTS, entries], bytes((0..PHASE_POINTS).flat_map(at)))];

    if let Some(Network { layers, rows, .. }) = weights.network() {
        let &Layers { width, hidden, .. } = layers;
        let mut rows =
            Vec::from_iter(parameters().flat_map(|at| &rows[at * width..][..width]).copied());
        if let Some(moves) = crate::moves(weights) {
            for (row, &symmetry) in rows.chunks_mut(width).zip(&moves.entries) {
                for group in row.as_chunks_mut().0.iter_mut().skip(1).step_by(2) {
                    *group = moves.symmetries[usize::from(symmetry)].apply(*group);
                }
            }
        }
        matrices.extend([
            Matrix("rows", [entries, width], bytes(&rows)),
            Matrix("output", [PHASE_POINTS, width], bytes(&layers.output)),
            Matrix("hidden_weights", [hidden, width], bytes(&layers.hidden_weights)),
            Matrix("hidden_biases", [PHASE_POINTS, hidden], bytes(&layers.hidden_biases)),
            Matrix("hidden_output", [PHASE_POINTS, hidden], bytes(&layers.hidden_output)),
        ]);
    }

    let views = matrices.iter().map(|Matrix(name, shape, bytes)| {
        (name, TensorView::new(Dtype::I16, shape.into(), bytes).expect("the shape fits"))
    });
    let metadata =
        [("version".to_owned(), crate::version(weights).to_string())].into_iter().collect();
    safetensors::serialize(views, Some(metadata)).expect("the tensors are valid")
}

/// A matrix that was read, whatever the type of its numbers.
pub struct Tensor {
    pub shape: Vec<usize>,
    pub numbers: Vec<f64>,
    /// Whether it is in the integers of play, and not in the game's unit.
    pub is_whole: bool,
}

/// The matrix of this `name`, whose sides are those of `shape` where that has them.
pub fn tensor(file: &SafeTensors, name: &str, shape: [Option<usize>; 2]) -> Result<Tensor, String> {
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
