//! Which numbers of the unfolded tables are one and the same, since they are mirror images.

use std::array::from_fn;

use outflank_eval::{Equivariance, Folding, GROUP, Layout, Permutation};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

pub struct Ties {
    pub folding: Folding,
    /// For each entry, the lane of its parameter's row that each lane of an odd group takes.
    pub lanes: Vec<[u8; GROUP]>,
    /// The same for the output's weights, on a row of their own.
    pub output: [u8; GROUP],
}

impl Ties {
    /// Those of a `layout`, whose lanes make these `moves` if any.
    pub fn of(layout: &Layout, moves: Option<Equivariance>) -> Self {
        let (folding, still) = (layout.folding(), Permutation::IDENTITY.0);
        let Some(moves) = moves else {
            return Self { lanes: vec![still; folding.parameter.len()], folding, output: still };
        };
        let mut orbits = vec![still; folding.parameters];
        moves.symmetric.iter().for_each(|&(parameter, own)| orbits[parameter as usize] = own.0);
        let lanes = |(&parameter, &symmetry): (&u32, &u8)| {
            let from = moves.symmetries[usize::from(symmetry)].inverse().0;
            from_fn(|lane| orbits[parameter as usize][usize::from(from[lane])])
        };
        let lanes = folding.parameter.iter().zip(&moves.entries).map(lanes).collect();
        Self { folding, lanes, output: moves.output().0 }
    }

    /// The place in a parameter's row of a `lane` of an entry's, whose odd groups take `lanes`.
    pub fn source(lanes: [u8; GROUP], lane: usize) -> usize {
        let (group, within) = (lane / GROUP, lane % GROUP);
        group * GROUP + if group % 2 == 1 { lanes[within].into() } else { within }
    }

    pub fn file(&self) -> Vec<u8> {
        let parameters =
            Vec::from_iter(self.folding.parameter.iter().flat_map(|it| it.to_le_bytes()));
        let tensors = [
            ("parameter", Dtype::I32, vec![self.lanes.len()], &parameters[..]),
            ("lanes", Dtype::U8, vec![self.lanes.len(), GROUP], self.lanes.as_flattened()),
            ("output_lanes", Dtype::U8, vec![GROUP], &self.output),
        ];
        let views = tensors.map(|(name, kind, shape, bytes)| {
            (name, TensorView::new(kind, shape, bytes).expect("the shape fits"))
        });
        safetensors::serialize(views, None).expect("the tensors are valid")
    }
}
