//! The steps of a tuning.
//!
//! A *trial* moves every parameter up or down at random, and plays those values against the
//! opposite ones. The lead, signed by a parameter's direction and summed over the trials of a step,
//! estimates that parameter's slope. Each parameter's steps are divided by the root mean square of
//! its own slopes, as in AdaGrad. So they need no unit of strength, and a sensitive parameter does
//! not overshoot. The result is the mean of the second half of the path (Polyak and Ruppert).

use outflank_game::random::stream;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::Parameter;

/// The trials of a step. Each starts two engines, and fewer would let the parameters mask each other.
pub const TRIALS: usize = 16;

/// More steps gain little, and each is a wait for the slowest game, or for a cluster's queue.
const USUAL_STEPS: u64 = 100;

/// A trial moves a parameter by this share of its range, in a tuning of [`USUAL_GAMES`]. Noise
/// falls with a longer move and bias grows, and their sum is least at the sixth root of the games.
const DELTA: f64 = 0.2;
const USUAL_GAMES: f64 = 10_000.0;
const MAX_DELTA: f64 = 0.3;

/// A step with a usual slope moves a parameter by so many deltas, over the root of its number.
const RATE: f64 = 1.0;
/// The first steps count as if this share of all had gone before, since little is known by then.
const HEAD_START: f64 = 0.05;

/// What is tuned, and in how many games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The seed.
    pub seed: u64,
    /// The number of steps.
    pub steps: u64,
    /// The games of each trial.
    pub trial_games: u64,
    /// The parameters.
    pub parameters: Vec<Parameter>,
}

impl Plan {
    /// A plan for at least so many `games`, in at most so many `steps`.
    pub fn new(parameters: Vec<Parameter>, games: u64, steps: Option<u64>, seed: u64) -> Self {
        let rounds = games.div_ceil(2 * TRIALS as u64);
        let pairs = rounds.div_ceil(steps.unwrap_or(USUAL_STEPS));
        Self { seed, steps: rounds.div_ceil(pairs), trial_games: 2 * pairs, parameters }
    }

    /// The games of so many `steps`.
    pub fn games(&self, steps: u64) -> u64 {
        steps * TRIALS as u64 * self.trial_games
    }

    /// How far a trial moves a `parameter` to either side.
    pub fn delta(&self, parameter: &Parameter) -> f64 {
        // Without `powf`, whose last digit differs between machines.
        let share = DELTA * libm::cbrt(USUAL_GAMES / self.games(self.steps) as f64).sqrt();
        let delta = parameter.delta.unwrap_or(share.min(MAX_DELTA) * parameter.range());
        if parameter.whole { delta.max(0.5) } else { delta }
    }
}

/// How far a tuning has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    /// The values at the start and after each step.
    pub(crate) path: Vec<Vec<f64>>,
    /// Each parameter's sum of squared slopes.
    squares: Vec<f64>,
    /// The games that were lost by a fault.
    pub forfeits: u64,
}

impl Course {
    /// The course before the first step.
    pub fn new(plan: &Plan) -> Self {
        let start: Vec<_> = plan.parameters.iter().map(|parameter| parameter.start).collect();
        Self { squares: vec![0.0; start.len()], path: vec![start], forfeits: 0 }
    }

    /// Whether this can be a course of the `plan`.
    pub(crate) fn fits(&self, plan: &Plan) -> bool {
        let is_sound = |row: &Vec<f64>| {
            row.len() == plan.parameters.len() && row.iter().all(|it| it.is_finite())
        };
        !self.path.is_empty() && self.path.iter().chain([&self.squares]).all(is_sound)
    }

    /// The steps that are done.
    pub fn steps(&self) -> u64 {
        self.path.len() as u64 - 1
    }

    /// Whether those are all.
    pub fn is_finished(&self, plan: &Plan) -> bool {
        self.steps() >= plan.steps
    }

    /// The two sets of values that meet in each trial of the next step.
    pub fn trials(&self, plan: &Plan) -> Vec<[Vec<f64>; 2]> {
        let mut random = stream(plan.seed, "trials", self.steps());
        let trial = |_| {
            let mut sides = [Vec::new(), Vec::new()];
            for (parameter, value) in plan.parameters.iter().zip(&self.path[self.path.len() - 1]) {
                let shift = plan.delta(parameter) * if random.random() { 1.0 } else { -1.0 };
                // Rounding at random keeps the mean, and one draw for both keeps them apart.
                let dither: f64 = random.random();
                for (side, value) in sides.iter_mut().zip([value + shift, value - shift]) {
                    let value = if parameter.whole { (value + dither).floor() } else { value };
                    side.push(value.clamp(parameter.min, parameter.max));
                }
            }
            sides
        };
        (0..TRIALS).map(trial).collect()
    }

    /// Takes the next step. `leads` has the mean lead of the first side of each trial, in any unit.
    pub fn advance(&mut self, plan: &Plan, leads: &[f64]) {
        let (trials, step) = (self.trials(plan), self.path.len() as f64);
        let mut values = self.path[self.path.len() - 1].clone();
        for (number, parameter) in plan.parameters.iter().enumerate() {
            let terms =
                trials.iter().zip(leads).map(|([a, b], lead)| lead * (a[number] - b[number]));
            let slope = terms.sum::<f64>() / parameter.range();
            self.squares[number] += slope * slope;
            if slope != 0.0 {
                let usual = (self.squares[number] / step).sqrt();
                let rate =
                    RATE * plan.delta(parameter) / (step + HEAD_START * plan.steps as f64).sqrt();
                values[number] =
                    (values[number] + rate * slope / usual).clamp(parameter.min, parameter.max);
            }
        }
        self.path.push(values);
    }

    /// The best guess of each parameter so far.
    pub fn estimate(&self, plan: &Plan) -> Vec<f64> {
        self.estimate_at(self.path.len() - 1, plan)
    }

    pub(crate) fn estimate_at(&self, step: usize, plan: &Plan) -> Vec<f64> {
        let late = &self.path[step.div_ceil(2)..=step];
        let mean =
            |number: usize| late.iter().map(|row| row[number]).sum::<f64>() / late.len() as f64;
        (0..plan.parameters.len()).map(mean).collect()
    }
}
