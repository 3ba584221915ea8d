//! What the numbers mean.

use outflank_eval::{Activation, GROUP, Kind, Network, PHASE_POINTS, Phase, Weights};
use outflank_game::{COUNTS, Cell};
use serde::Serialize;

#[derive(Serialize)]
pub struct Description {
    version: u32,
    game: String,
    model: Kind,
    fingerprint: String,
    cells: Vec<String>,
    radix: u16,
    instances: Vec<Instance>,
    count_offsets: [usize; COUNTS],
    anchors: usize,
    stages: u32,
    phase_steps: u32,
    score_unit: i32,
    score_limit: i32,
    network: Option<Sizes>,
}

#[derive(Serialize)]
struct Instance {
    name: String,
    cells: Vec<String>,
    offset: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    lanes: Option<[u8; GROUP]>,
}

#[derive(Serialize)]
struct Sizes {
    width: usize,
    hidden: usize,
    shift: u32,
    activation: Activation,
    #[serde(skip_serializing_if = "Option::is_none")]
    ceiling: Option<i16>,
    row_scale: f32,
}

fn instances(weights: &Weights) -> Vec<Instance> {
    let (layout, moves) = (weights.layout(), crate::moves(weights));
    let instance = |(name, (number, (cells, offset))): (&str, (usize, (&[u8], usize)))| Instance {
        lanes: moves.as_ref().map(|moves| moves.features[number].inverse().0),
        name: name.to_owned(),
        cells: cells.iter().map(|&byte| Cell::from_byte(byte).to_string()).collect(),
        offset,
    };
    layout.instance_names().zip(layout.instances().enumerate()).map(instance).collect()
}

pub fn of(weights: &Weights) -> Description {
    let (rules, layout) = (weights.rules(), weights.layout());
    let sizes = |network: &Network| Sizes {
        activation: network.activation,
        ceiling: (network.activation == Activation::Squared).then(|| network.ceiling()),
        width: network.layers.width,
        hidden: network.layers.hidden,
        shift: Network::SHIFT,
        row_scale: network.row_scale,
    };
    Description {
        version: crate::version(weights),
        game: rules.clone().into(),
        model: weights.kind(),
        fingerprint: weights.fingerprint().to_owned(),
        cells: rules.shape().cells.iter().map(Cell::to_string).collect(),
        radix: layout.radix(),
        instances: instances(weights),
        count_offsets: layout.count_tables(),
        anchors: PHASE_POINTS,
        stages: rules.shape().stages,
        phase_steps: Phase::WHOLE,
        score_unit: rules.scale().score(1),
        score_limit: rules.scale().max() - 1,
        network: weights.network().map(sizes),
    }
}
