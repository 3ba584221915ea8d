//! Positions with their targets, as a model takes them.

use outflank_engine::{Trace, Tracer};
use outflank_eval::{Equivariance, Layout, Permutation, Phase};
use outflank_game::Score;
use outflank_game::simd::prefetch;
use outflank_rules::{Board, Rules};
use outflank_store::FileError;
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::shuffle_buffer::TrainingItem;
use crate::targets::moves_and_targets;

/// The games that one thread turns into samples at a time.
const PART_GAMES: usize = 64;

/// No board has more symmetries.
pub(crate) const SYMMETRIES: usize = 16;

/// A table entry as the slot of its parameter, and the symmetry that moves its row to the sum.
#[derive(Clone, Copy, Debug, bytemuck::TransparentWrapper)]
#[repr(transparent)]
pub struct Feature(u32);

impl Feature {
    /// Where the model keeps its parameter.
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as usize / SYMMETRIES
    }

    /// The number of its symmetry.
    #[inline(always)]
    pub fn symmetry(self) -> usize {
        self.0 as usize % SYMMETRIES
    }
}

/// A position with its target.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// One feature for each instance of the layout, and then the counts.
    pub features: &'a [Feature],
    /// Its phase.
    pub phase: Phase,
    /// What it should be worth, in score units.
    pub target: f32,
}

/// A sample whose features stay where they were written, so that shuffling it is cheap.
#[derive(Clone, Copy)]
struct Label {
    part: u16,
    phase: Phase,
    first: u32,
    target: f32,
}

#[derive(Default)]
struct Part {
    trace: Trace,
    targets: Vec<f32>,
}

/// The samples of some games.
#[derive(Default)]
pub struct Samples {
    parts: Vec<Part>,
    labels: Vec<Label>,
    features: usize,
}

/// Some of those.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    all: &'a Samples,
    labels: &'a [Label],
}

impl Samples {
    /// All of them.
    pub fn all(&self) -> Batch<'_> {
        Batch { all: self, labels: &self.labels }
    }

    /// Puts them in a random order.
    pub fn shuffle(&mut self, random: &mut impl Rng) {
        self.labels.shuffle(random);
    }
}

impl<'a> Batch<'a> {
    /// The number of its samples.
    pub fn len(self) -> usize {
        self.labels.len()
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.labels.is_empty()
    }

    /// Takes off its first `count` samples, or all if it has fewer.
    pub fn take(&mut self, count: usize) -> Self {
        let (labels, rest) = self.labels.split_at(count.min(self.len()));
        self.labels = rest;
        Self { labels, ..*self }
    }

    /// Its samples in batches of `size`.
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        self.labels.chunks(size).map(move |labels| Self { labels, ..self })
    }

    /// Its samples in order.
    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Sample<'a>> {
        self.labels.iter().map(move |&label| self.sample(label))
    }

    #[inline(always)]
    fn sample(self, Label { part, phase, first, target }: Label) -> Sample<'a> {
        let codes = &self.all.parts[usize::from(part)].trace.entries[first as usize..];
        let features = bytemuck::TransparentWrapper::wrap_slice(&codes[..self.all.features]);
        Sample { features, phase, target }
    }

    /// The features of the sample with this `number`, or of the last.
    #[inline(always)]
    pub(crate) fn features(self, number: usize) -> &'a [Feature] {
        self.sample(self.labels[number.min(self.len() - 1)]).features
    }

    /// Starts loading the features of the sample with this `number`, if there is one.
    #[inline(always)]
    pub(crate) fn prefetch(self, number: usize) {
        const PER_LINE: usize = 16;
        if let Some(&Label { part, first, .. }) = self.labels.get(number) {
            let codes = self.all.parts[usize::from(part)].trace.entries.as_ptr();
            for offset in (0..self.all.features + PER_LINE - 1).step_by(PER_LINE) {
                prefetch(codes.wrapping_add(first as usize + offset));
            }
        }
    }
}

/// Turns games into [`Samples`], on all threads.
pub struct Sampler {
    rules: Rules,
    tracer: Tracer,
    /// Each table entry as a feature, with the symmetry that moves its parameter's row to its own.
    codes: Vec<u32>,
    /// For each feature, what turns that symmetry into the one that moves the row on to the sum.
    placings: Vec<[u8; SYMMETRIES]>,
    features: usize,
}

impl Sampler {
    /// A sampler of the features of `layout`, whose parameters lie in these `slots`.
    pub(crate) fn new(rules: &Rules, layout: &Layout, moves: &Equivariance, slots: &[u32]) -> Self {
        let code = |(parameter, &symmetry)| {
            slots[parameter as usize] * SYMMETRIES as u32 + u32::from(symmetry)
        };
        let codes = layout.folding().parameter.into_iter().zip(&moves.entries).map(code).collect();
        let placing = |&feature: &Permutation| {
            std::array::from_fn(|own| {
                let whole = moves.symmetries.get(own).map(|own| own.then(feature));
                let number = moves.symmetries.iter().position(|&known| Some(known) == whole);
                (number.unwrap_or(0) ^ own) as u8
            })
        };
        let placings = moves.features.iter().map(placing).collect();
        let (tracer, features) = (Tracer::new(rules, layout), layout.active_features());
        Self { rules: rules.clone(), tracer, codes, placings, features }
    }

    /// Replaces `samples` by those of `games` in the order of play, with targets of that `lambda`.
    pub fn fill(
        &self,
        games: &[TrainingItem],
        lambda: f32,
        samples: &mut Samples,
    ) -> Result<(), FileError> {
        samples.parts.resize_with(games.len().div_ceil(PART_GAMES), Part::default);
        let parts = games.par_chunks(PART_GAMES).zip(&mut samples.parts).with_max_len(1);
        let results = parts.map(|(games, part)| {
            part.trace.entries.clear();
            part.trace.stages.clear();
            part.targets.clear();
            // The games were shuffled, so each lies somewhere else in memory.
            games
                .iter()
                .flat_map(|game| game.plies().iter().step_by(8))
                .for_each(|ply| prefetch(ply));
            games
                .iter()
                .try_for_each(|game| self.add(game, lambda, part))
                .map(|()| self.encode(part))
        });
        results.collect::<Vec<_>>().into_iter().collect::<Result<(), _>>()?;
        self.label(samples);
        Ok(())
    }

    /// The samples of some `positions` with their scores.
    pub fn positions<'a>(&self, positions: impl Iterator<Item = (&'a Board, Score)>) -> Samples {
        let mut part = Part::default();
        positions.for_each(|(board, score)| self.add_position(board, score, &mut part));
        self.encode(&mut part);
        let mut samples = Samples { parts: vec![part], ..Samples::default() };
        self.label(&mut samples);
        samples
    }

    fn add(&self, item: &TrainingItem, lambda: f32, part: &mut Part) -> Result<(), FileError> {
        match item {
            TrainingItem::Game(game, block) => {
                let (moves, targets) = moves_and_targets(&self.rules, game, lambda);
                part.targets.extend(targets);
                self.tracer.trace(game.hole, &moves, &mut part.trace).map_err(|number| {
                    block.damaged(game.number, format_args!("move {number} is illegal"))
                })
            }
            TrainingItem::Labelled(group) => {
                group.positions(&self.rules).try_for_each(|position| {
                    position.map(|(board, score)| self.add_position(&board, score, part))
                })
            }
        }
    }

    fn add_position(&self, board: &Board, score: Score, part: &mut Part) {
        self.tracer.position(board, &mut part.trace);
        part.targets.push(score as f32);
    }

    fn encode(&self, part: &mut Part) {
        for entries in part.trace.entries.chunks_exact_mut(self.features) {
            for (entry, placing) in entries.iter_mut().zip(&self.placings) {
                let code = self.codes[*entry as usize];
                *entry = code ^ u32::from(placing[Feature(code).symmetry()]);
            }
        }
    }

    fn label(&self, samples: &mut Samples) {
        let stages = self.rules.shape().stages;
        let phases = Vec::from_iter((0..=stages).map(|stage| Phase::new(stage, stages)));
        samples.features = self.features;
        samples.labels.clear();
        for (part, Part { trace, targets }) in (0..).zip(&samples.parts) {
            let label = |(number, (&stage, &target)): (usize, (&u32, _))| {
                let first = (number * self.features) as u32;
                Label { part, phase: phases[stage.min(stages) as usize], first, target }
            };
            samples.labels.extend(trace.stages.iter().zip(targets).enumerate().map(label));
        }
    }
}
