//! The kernels of a step. Their twin is the CPU's step, which the trainer's tests compare them with.
//!
//! Each thread has one lane of one sample. The first group of lanes are the pattern weights: they have
//! no activation, and fixed output weights that pick those of the phase. The network's slices follow.
//!
//! Many samples step the same row at once. So rows are in fixed point and are added to atomically:
//! that needs no sorting by row, and sums of integers are the same in any order.

use cubecl::prelude::*;
use outflank_eval::{GROUP, Network, PHASE_POINTS};

/// The numbers in a sample's label: its phase point, the share of the next point, and its target.
pub const LABEL: usize = 3;
/// The rates of a row: one for each pattern weight, and one for the rest.
pub const RATES: usize = GROUP + 1;
/// A feature is its row times this, plus the number of the move that takes the row to the sum.
pub const MOVES: usize = 16;

/// The lanes of a slice: a group that stays in place, and one that is moved.
const SLICE: usize = 2 * GROUP;
const CEILING: f32 = Network::CEILING;
/// The integers that stand for 1. They leave room for all that a weights file can hold.
const PATTERN_ONE: f32 = (1 << 15) as f32;
const ROW_ONE: f32 = (1 << 23) as f32;

/// The integer that stands for 1 in a `lane` of the table.
pub fn one(lane: usize) -> f32 {
    if lane < GROUP { PATTERN_ONE } else { ROW_ONE }
}

/// What the kernels are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The features of a sample.
    pub features: usize,
    /// The lanes of a row: the pattern weights, and then whole slices.
    pub lanes: usize,
    /// Whether the activation is the square, and not the relu.
    pub is_squared: bool,
    /// Whether the steps of the network's rows are whitened.
    pub is_whitened: bool,
}

impl Shape {
    /// The lanes whose steps are shortened together: a slice, or all that are whitened.
    fn span(self) -> usize {
        if self.is_whitened { self.lanes - GROUP } else { SLICE }
    }
}

/// What the way forward leaves for each lane of each sample of a batch.
#[derive(CubeType, CubeLaunch)]
pub struct Activity {
    /// What the lane adds to the evaluation.
    parts: Box<[f32]>,
    /// The gradient of the output by the lane's sum.
    slopes: Box<[f32]>,
    /// That by its output weight.
    activations: Box<[f32]>,
    /// The whitened slopes, if there are any.
    whitened: Box<[f32]>,
}

/// A batch: `count` samples of a window, from the `first` on.
#[derive(CubeType, CubeLaunch)]
pub struct Batch {
    features: Box<[u32]>,
    labels: Box<[f32]>,
    /// For each move, the lane of a row that each lane of a moved group comes from.
    moves: Box<[u32]>,
    first: usize,
    count: usize,
}

#[cube]
impl Batch {
    /// The place in the table that a `feature` adds to a `lane` of the sum.
    fn place(&self, feature: usize, lane: usize, #[comptime] shape: Shape) -> usize {
        let mut own = lane;
        if lane >= SLICE && lane % SLICE < GROUP {
            own = lane - lane % GROUP + self.moves[feature % MOVES * GROUP + lane % GROUP] as usize;
        }
        feature / MOVES * shape.lanes + own
    }
}

/// The direction of the step of a network's lane.
#[cube]
fn direction(activity: &Activity, at: usize, #[comptime] shape: Shape) -> f32 {
    if shape.is_whitened { activity.whitened[at] } else { activity.slopes[at] }
}

/// How far the output moves by a step of the [`Shape::span`] of lanes that begins at `first`.
#[cube]
fn steepness(activity: &Activity, first: usize, #[comptime] shape: Shape) -> f32 {
    let mut sum = 0.0_f32;
    for at in first..first + comptime!(shape.span()) {
        sum += activity.slopes[at] * direction(activity, at, shape);
    }
    sum
}

/// Sums the rows of each sample, and applies the activation. The network's output counts `unit` times.
#[cube(launch)]
pub fn forward(
    batch: &Batch,
    table: &[i32],
    output: &[f32],
    activity: &mut Activity,
    unit: f32,
    #[comptime] shape: Shape,
) {
    if ABSOLUTE_POS >= batch.count * shape.lanes {
        terminate!();
    }
    let sample = batch.first + ABSOLUTE_POS / shape.lanes;
    let lane = ABSOLUTE_POS % shape.lanes;
    let mut sum = 0.0_f32;
    for at in sample * shape.features..(sample + 1) * shape.features {
        sum += table[batch.place(batch.features[at] as usize, lane, shape)] as f32;
    }

    let late = batch.labels[LABEL * sample] as usize * shape.lanes + lane;
    let share = batch.labels[LABEL * sample + 1];
    let weight = (1.0 - share) * output[late] + share * output[late + shape.lanes];
    if lane < GROUP {
        activity.parts[ABSOLUTE_POS] = weight * sum / PATTERN_ONE;
        activity.slopes[ABSOLUTE_POS] = weight;
    } else {
        let mut value = max(sum / ROW_ONE, 0.0_f32);
        let mut slope = select(value > 0.0, 1.0_f32, 0.0_f32);
        if shape.is_squared {
            slope = select(value < CEILING, 2.0 * value, 0.0_f32);
            value = min(value, CEILING) * min(value, CEILING);
        }
        activity.parts[ABSOLUTE_POS] = unit * weight * value;
        activity.slopes[ABSOLUTE_POS] = weight * slope;
        activity.activations[ABSOLUTE_POS] = value;
    }
}

/// Multiplies the network's slopes in each of `count` samples by a symmetric `matrix`.
#[cube(launch)]
pub fn whiten(activity: &mut Activity, matrix: &[f32], count: usize, #[comptime] shape: Shape) {
    let lane = ABSOLUTE_POS % shape.lanes;
    if ABSOLUTE_POS >= count * shape.lanes || lane < GROUP {
        terminate!();
    }
    let mut sum = 0.0_f32;
    for other in GROUP..shape.lanes {
        let weight = matrix[(other - GROUP) * (shape.lanes - GROUP) + lane - GROUP];
        sum += weight * activity.slopes[ABSOLUTE_POS - lane + other];
    }
    activity.whitened[ABSOLUTE_POS] = sum;
}

/// How far a step goes.
#[derive(CubeType, CubeLaunch)]
pub struct Pace {
    rates: Box<[f32]>,
    /// The factor on those.
    factor: f32,
    /// The greatest steepness that a step follows in full.
    steepest: f32,
}

/// The gradients of the output weights, for each of their steps in a window.
#[derive(CubeType, CubeLaunch)]
pub struct HeadSums {
    sums: Box<[Atomic<i32>]>,
    /// Where those of the coming step begin.
    first: usize,
    /// The integer that stands for 1.
    one: f32,
}

/// Steps the rows of each sample, and adds to the gradient of the output weights. Each sample's error
/// and steepness are left in the `outcomes`.
#[cube(launch)]
pub fn backward(
    batch: &Batch,
    table: &[Atomic<i32>],
    activity: &Activity,
    pace: &Pace,
    head: &HeadSums,
    outcomes: &mut [f32],
    #[comptime] shape: Shape,
) {
    if ABSOLUTE_POS >= batch.count * shape.lanes {
        terminate!();
    }
    let sample = batch.first + ABSOLUTE_POS / shape.lanes;
    let lane = ABSOLUTE_POS % shape.lanes;
    let start = ABSOLUTE_POS - lane;
    let span = comptime!(shape.span());
    let mut error = batch.labels[LABEL * sample + 2];
    for at in start..start + shape.lanes {
        error -= activity.parts[at];
    }
    if lane == 0 {
        let mut all = 0.0_f32;
        for part in 0..(shape.lanes - GROUP) / span {
            all += min(steepness(activity, start + GROUP + part * span, shape), pace.steepest);
        }
        outcomes[2 * sample] = error;
        outcomes[2 * sample + 1] = all;
    }

    let mut push = pace.factor * error;
    if lane < GROUP {
        push = push * activity.slopes[ABSOLUTE_POS] * PATTERN_ONE;
    } else {
        let own = steepness(activity, ABSOLUTE_POS - (lane - GROUP) % span, shape);
        push *= direction(activity, ABSOLUTE_POS, shape);
        push *= ROW_ONE * select(own > pace.steepest, pace.steepest / own, 1.0_f32);

        let late = head.first + batch.labels[LABEL * sample] as usize * shape.lanes + lane;
        let share = batch.labels[LABEL * sample + 1];
        let gradient = head.one * error * activity.activations[ABSOLUTE_POS];
        head.sums[late].fetch_add(((1.0 - share) * gradient).round() as i32);
        head.sums[late + shape.lanes].fetch_add((share * gradient).round() as i32);
    }
    if push != 0.0 {
        for at in sample * shape.features..(sample + 1) * shape.features {
            let feature = batch.features[at] as usize;
            let rate = pace.rates[feature / MOVES * RATES + min(lane, GROUP)];
            table[batch.place(feature, lane, shape)].fetch_add((rate * push).round() as i32);
        }
    }
}

/// Adam's state and constants.
#[derive(CubeType, CubeLaunch)]
pub struct Adam {
    /// The running means of each gradient and of its square.
    moments: Box<[f32]>,
    beta1: f32,
    beta2: f32,
    epsilon: f32,
    /// The number of this step, from 1.
    step: f32,
}

/// Steps the output weights at this `rate`, along the `head`'s sums times a `factor`. In the moved groups
/// the sums are first multiplied by the matrix of `ties`, so that equal weights stay equal.
#[cube(launch)]
#[allow(clippy::too_many_arguments, reason = "each is bound to the kernel on its own")]
pub fn step_head(
    output: &mut [f32],
    head: &HeadSums,
    ties: &[f32],
    adam: &mut Adam,
    factor: f32,
    rate: f32,
    #[comptime] is_adam: bool,
    #[comptime] shape: Shape,
) {
    let lane = ABSOLUTE_POS % shape.lanes;
    if ABSOLUTE_POS >= PHASE_POINTS * shape.lanes || lane < GROUP {
        terminate!();
    }
    let own = head.first + ABSOLUTE_POS;
    let mut sum = head.sums[own].load() as f32;
    if lane % SLICE < GROUP {
        sum = 0.0;
        for other in 0..GROUP {
            let tie = ties[lane % GROUP * GROUP + other];
            sum += tie * head.sums[own - lane % GROUP + other].load() as f32;
        }
    }

    let mut direction = factor * sum / head.one;
    if is_adam {
        let at = 2 * ABSOLUTE_POS;
        let mean = adam.beta1 * adam.moments[at] + (1.0 - adam.beta1) * direction;
        let square = adam.beta2 * adam.moments[at + 1] + (1.0 - adam.beta2) * direction * direction;
        adam.moments[at] = mean;
        adam.moments[at + 1] = square;
        let spread = (square / (1.0 - adam.beta2.powf(adam.step))).sqrt();
        direction = mean / (1.0 - adam.beta1.powf(adam.step)) / (spread + adam.epsilon);
    }
    output[ABSOLUTE_POS] -= rate * direction;
}
