//! The numbers, as a safetensors file.

use outflank_eval::{Layers, Network, PHASE_POINTS, Weights};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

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
