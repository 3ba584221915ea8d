//! Games as the trainer eats them.

use outflank_engine::{Trace, Tracer};
use outflank_eval::{Folding, Layout, Phase};
use outflank_records::{Block, GameRecord};
use outflank_rules::Rules;
use outflank_store::FileError;

use crate::targets;

/// A game, and the block to blame if it is damaged.
pub type Sourced<'a> = (GameRecord, &'a Block);

/// Positions with their targets.
#[derive(Default)]
pub struct Samples {
    /// Its entries are the numbers of parameters here.
    trace: Trace,
    targets: Vec<f32>,
    /// The order in which to take them.
    pub order: Vec<u32>,
    width: usize,
    stages: u32,
}

/// A position with its target.
pub struct Sample<'a> {
    pub parameters: &'a [u32],
    pub phase: Phase,
    pub target: f32,
}

impl Samples {
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Sample<'_>> {
        self.order.iter().map(|&number| {
            let number = number as usize;
            Sample {
                parameters: &self.trace.entries[number * self.width..][..self.width],
                phase: Phase::new(self.trace.stages[number], self.stages),
                target: self.targets[number],
            }
        })
    }
}

/// Turns games into [`Samples`].
pub struct Sampler<'a> {
    rules: &'a Rules,
    tracer: Tracer,
    folding: Folding,
    width: usize,
    lambda: f32,
}

impl<'a> Sampler<'a> {
    pub fn new(rules: &'a Rules, layout: &Layout, lambda: f32) -> Self {
        let (tracer, width) = (Tracer::new(rules, layout), layout.active_features());
        Self { rules, tracer, folding: layout.folding(), width, lambda }
    }

    /// Replaces `samples` by those of `games`, in the order of play.
    pub fn fill(&self, games: &[Sourced], samples: &mut Samples) -> Result<(), FileError> {
        samples.trace.entries.clear();
        samples.trace.stages.clear();
        samples.targets.clear();
        let (mut targets, mut moves) = (Vec::new(), Vec::new());
        for (game, block) in games {
            targets.clear();
            targets.extend(targets::backwards(self.rules, game, self.lambda));
            targets.reverse();
            moves.clear();
            moves.extend(
                game.plies.iter().zip(&targets).map(|(ply, target)| (ply.mv, target.is_some())),
            );

            let first = samples.trace.entries.len();
            let traced = self.tracer.trace(game.hole, &moves, &mut samples.trace);
            traced.map_err(|number| {
                block.damaged(game.number, format_args!("move {number} is illegal"))
            })?;
            for entry in &mut samples.trace.entries[first..] {
                *entry = self.folding.parameter[*entry as usize];
            }
            samples.targets.extend(targets.iter().flatten());
        }
        samples.order.clear();
        samples.order.extend(0..samples.targets.len() as u32);
        (samples.width, samples.stages) = (self.width, self.rules.shape().stages);
        Ok(())
    }
}
