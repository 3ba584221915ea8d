//! Games as the trainer eats them.

use outflank_engine::{Trace, Tracer};
use outflank_eval::{Layout, Phase};
use outflank_game::simd::prefetch;
use outflank_records::PositionGroup;
use outflank_rules::Rules;
use outflank_store::FileError;

use crate::{TrainingItem, targets};

/// Positions with their targets.
#[derive(Default)]
pub struct Samples {
    trace: Trace,
    targets: Vec<f32>,
    width: usize,
    stages: u32,
}

/// A position with its target.
pub struct Sample<'a> {
    /// The entries that stand for its parameters.
    pub entries: &'a [u32],
    /// Its phase.
    pub phase: Phase,
    /// What it should be worth, in score units.
    pub target: f32,
}

impl Samples {
    /// No samples yet, of a game.
    pub fn new(rules: &Rules) -> Self {
        Self { stages: rules.shape().stages, ..Self::default() }
    }

    /// Adds a position by its table entries, of which all have the same number, and its stage.
    pub fn push(&mut self, entries: &[u32], stage: u32, target: f32) {
        self.width = entries.len();
        self.trace.entries.extend_from_slice(entries);
        self.trace.stages.push(stage);
        self.targets.push(target);
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// All of them, in order.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Sample<'_>> {
        let labels = self.trace.stages.iter().zip(&self.targets);
        let positions = self.trace.entries.chunks_exact(self.width.max(1));
        positions.zip(labels).map(|(entries, (&stage, &target))| Sample {
            entries,
            phase: Phase::new(stage, self.stages),
            target,
        })
    }
}

/// Turns games into [`Samples`].
pub struct Sampler<'a> {
    rules: &'a Rules,
    tracer: Tracer,
    width: usize,
    lambda: f32,
}

impl<'a> Sampler<'a> {
    /// A sampler of the features of `layout`, with targets of that `lambda`.
    pub fn new(rules: &'a Rules, layout: &Layout, lambda: f32) -> Self {
        let (tracer, width) = (Tracer::new(rules, layout), layout.active_features());
        Self { rules, tracer, width, lambda }
    }

    /// Replaces `samples` by those of `games`, in the order of play.
    pub fn fill(&self, games: &[TrainingItem], samples: &mut Samples) -> Result<(), FileError> {
        samples.trace.entries.clear();
        samples.trace.stages.clear();
        samples.targets.clear();
        let mut moves = Vec::new();
        // The games were shuffled, so each lies somewhere else in memory.
        games.iter().flat_map(|game| game.plies().iter().step_by(8)).for_each(|ply| prefetch(ply));
        for item in games {
            let (game, block) = match item {
                TrainingItem::Game(game, block) => (game, block),
                TrainingItem::Labelled(group) => {
                    self.add_labelled(group, samples)?;
                    continue;
                }
            };
            let targets = targets(self.rules, game, self.lambda);
            moves.clear();
            moves.extend(
                game.plies.iter().zip(&targets).map(|(ply, target)| (ply.mv, target.is_some())),
            );

            let traced = self.tracer.trace(game.hole, &moves, &mut samples.trace);
            traced.map_err(|number| {
                block.damaged(game.number, format_args!("move {number} is illegal"))
            })?;
            samples.targets.extend(targets.iter().flatten());
        }
        (samples.width, samples.stages) = (self.width, self.rules.shape().stages);
        Ok(())
    }

    fn add_labelled(&self, group: &PositionGroup, samples: &mut Samples) -> Result<(), FileError> {
        for position in group.positions(self.rules) {
            let (board, score) = position?;
            self.tracer.position(&board, &mut samples.trace);
            samples.targets.push(score as f32);
        }
        Ok(())
    }
}
