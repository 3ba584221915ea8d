//! One step of gradient descent on a batch, on all threads.
//!
//! 1. *Forward.* The pattern weights and each slice of a network give their part of every
//!    evaluation. Nothing is changed, so threads may also split the samples.
//! 2. The parts are added up in a fixed order, which gives the errors.
//! 3. If the network's steps are whitened, threads split the samples for that.
//! 4. *Backward.* Each part steps its own weights, sample by sample. Threads may also split the
//!    tables, since those share no weight.
//!
//! So every weight sees the same additions in the same order, however many threads there are.

use std::ops::Range;

use outflank_eval::Layout;
use rayon::prelude::*;

use crate::kernel::{AnyTask, bind};
use crate::network::Network;
use crate::samples::Batch;
use crate::slice::{Activity, Slice};
use crate::whitening::{Whiten, Whitening};
use crate::{Loss, Model, UNIT, head, pattern_weights, slice};

/// How many samples ahead their features are fetched, and then their weights.
pub(crate) const LOOKAHEAD: usize = 6;
pub(crate) const ROWS_AHEAD: usize = 2;

/// The tasks for each thread. More than one lets a thread that is ahead take over from another.
const TASKS_EACH: usize = 2;
/// A thread is worth calling on for so many samples of one part of a model.
const TASK_SAMPLES: usize = 64;

/// The features that use one table, and its parameters.
#[derive(Clone)]
pub(crate) struct Table {
    pub features: Range<usize>,
    pub parameters: Range<usize>,
}

impl Table {
    pub fn all_of(layout: &Layout) -> Vec<Self> {
        let (folding, mut entry, mut feature) = (layout.folding(), 0, 0);
        let parameter = |entry: usize| {
            folding.parameter.get(entry).map_or(folding.parameters, |&it| it as usize)
        };
        let table = |(entries, features)| {
            let table = Self {
                features: feature..feature + features,
                parameters: parameter(entry)..parameter(entry + entries),
            };
            (entry, feature) = (entry + entries, feature + features);
            table
        };
        layout.table_sizes().zip(layout.table_features()).map(table).collect()
    }
}

/// The `values` of some neighbouring tables, from the slot `first` on.
pub(crate) struct Share<'a, T> {
    pub features: Range<usize>,
    pub first: usize,
    pub values: &'a mut [T],
}

/// Splits `values` into up to `count` shares with about as many features each.
fn shares<'a, T>(
    mut values: &'a mut [T],
    tables: &'a [Table],
    count: usize,
) -> impl Iterator<Item = Share<'a, T>> {
    let all = tables.last().map_or(1, |table| table.features.end);
    let share =
        move |table: &Table| (table.features.start + table.features.end) * count / (2 * all);
    tables.chunk_by(move |one, next| share(one) == share(next)).map(move |tables| {
        let (first, last) = (&tables[0], &tables[tables.len() - 1]);
        let own = values.split_off_mut(..last.parameters.end - first.parameters.start);
        Share {
            features: first.features.start..last.features.end,
            first: first.parameters.start,
            values: own.expect("the tables cover the values"),
        }
    })
}

/// What a step finds on its way, kept to spare allocations.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The pattern sums; then the evaluations; then the errors.
    values: Vec<f32>,
    slices: Vec<(Vec<f32>, Vec<Activity>)>,
}

/// How a batch is shared out.
#[derive(Clone, Copy)]
struct Split {
    is_parallel: bool,
    /// The tasks for each part of the model.
    tasks: usize,
}

impl Split {
    fn run(self, tasks: Vec<AnyTask>) {
        if self.is_parallel {
            tasks.into_par_iter().with_max_len(1).for_each(|task| task());
        } else {
            tasks.into_iter().for_each(|task| task());
        }
    }
}

impl Model {
    fn split(&self, batch: Batch) -> Split {
        let parts = 1 + self.network.as_ref().map_or(0, |network| network.slices.len());
        let (threads, most) = (rayon::current_num_threads(), batch.len() / TASK_SAMPLES);
        let tasks = (TASKS_EACH * threads).div_ceil(parts).min(most);
        if threads > 1 && tasks > 0 {
            Split { is_parallel: true, tasks }
        } else {
            Split { is_parallel: false, tasks: 1 }
        }
    }

    /// The evaluation of each sample, in score units.
    pub(crate) fn evaluate<'a>(&self, batch: Batch, scratch: &'a mut Scratch) -> &'a [f32] {
        let (split, kernel, mut tasks) = (self.split(batch), self.rules.kernel(), Vec::new());
        let size = batch.len().div_ceil(split.tasks).max(1);
        scratch.values.resize(batch.len(), 0.0);
        for (batch, outputs) in batch.chunks(size).zip(scratch.values.chunks_mut(size)) {
            tasks.push(bind(
                kernel,
                pattern_weights::Forward { parameters: &self.patterns, batch, outputs },
            ));
        }
        if let Some(Network { slices, settings, forth: shuffles, steepest, .. }) = &self.network {
            scratch.slices.resize_with(slices.len(), Default::default);
            for (Slice { rows, head }, (outputs, activities)) in
                slices.iter().zip(&mut scratch.slices)
            {
                outputs.resize(batch.len(), 0.0);
                activities.resize(batch.len(), Activity::default());
                let (output, activation, steepest) =
                    (&head.weights, settings.activation, *steepest);
                let results = outputs.chunks_mut(size).zip(activities.chunks_mut(size));
                for (batch, (outputs, activities)) in batch.chunks(size).zip(results) {
                    let task = slice::Forward {
                        rows,
                        output,
                        activation,
                        steepest,
                        shuffles,
                        batch,
                        outputs,
                        activities,
                    };
                    tasks.push(bind(kernel, task));
                }
            }
        }
        split.run(tasks);

        for (outputs, _) in &scratch.slices {
            scratch.values.iter_mut().zip(outputs).for_each(|(sum, output)| *sum += UNIT * output);
        }
        &scratch.values
    }

    /// The mean steepness of the network in the first samples of a `batch`.
    pub(crate) fn steepness(&self, mut batch: Batch) -> f32 {
        let (mut scratch, batch) = (Scratch::default(), batch.take(4 * TASK_SAMPLES));
        self.evaluate(batch, &mut scratch);
        self.whiten(batch, &mut scratch);
        let activities = scratch.slices.iter().flat_map(|(_, activities)| activities);
        activities.map(|it| it.steepness).sum::<f32>() / batch.len() as f32
    }

    /// The whitening of the network in a `batch`.
    pub(crate) fn whitening(&self, batch: Batch) -> Whitening {
        let mut scratch = Scratch::default();
        self.evaluate(batch, &mut scratch);
        Whitening::fit(&Vec::from_iter(scratch.slices.iter().map(|(_, it)| it.as_slice())))
    }

    /// Whitens the slopes in the `scratch` of a `batch`, if the network asks for that.
    fn whiten(&self, batch: Batch, scratch: &mut Scratch) {
        let Some(Network { whitening: Some(Whitening { matrix, steepest, .. }), .. }) =
            &self.network
        else {
            return;
        };
        // A sample needs all slices, so only the samples are split.
        let size = batch.len().div_ceil(rayon::current_num_threads()).max(TASK_SAMPLES);
        let mut parts =
            Vec::from_iter(scratch.slices.iter_mut().map(|(_, it)| it.chunks_mut(size)));
        let task = || {
            let slices = parts.iter_mut().map(Iterator::next).collect::<Option<_>>()?;
            Some(bind(self.rules.kernel(), Whiten { matrix, steepest: *steepest, slices }))
        };
        self.split(batch).run(std::iter::from_fn(task).collect());
    }

    /// Adds the errors on a `batch` to `loss`, and leaves them in the `scratch`.
    pub(crate) fn measure(&self, batch: Batch, scratch: &mut Scratch, loss: &mut Loss) {
        self.evaluate(batch, scratch);
        for (sample, value) in batch.iter().zip(&mut scratch.values) {
            *value = sample.target - *value;
            loss.add(sample.phase, *value);
        }
    }

    /// Trains on a `batch` at `pace` times the rates, and adds the errors before that to `loss`.
    pub(crate) fn step(&mut self, batch: Batch, pace: f32, scratch: &mut Scratch, loss: &mut Loss) {
        self.measure(batch, scratch, loss);
        self.whiten(batch, scratch);
        let (split, kernel, mut tasks) = (self.split(batch), self.rules.kernel(), Vec::new());
        let (errors, sparse_pace) = (&scratch.values[..], pace * self.caution);
        for share in shares(&mut self.patterns, &self.tables, split.tasks) {
            tasks.push(bind(
                kernel,
                pattern_weights::Backward { share, batch, errors, pace: sparse_pace },
            ));
        }
        if let Some(Network { slices, settings, rates, back: shuffles, orbits, .. }) =
            &mut self.network
        {
            let (settings, rates, shuffles, orbits) =
                (&*settings, &rates[..], &shuffles[..], *orbits);
            let row_pace = sparse_pace * settings.row_rate as f32 / UNIT;
            for (Slice { rows, head }, (_, activities)) in slices.iter_mut().zip(&scratch.slices) {
                // The head is little work, and goes with the first share.
                let mut head = Some(bind(
                    kernel,
                    head::Backward { head, settings, orbits, batch, activities, errors, pace },
                ));
                for share in shares(rows, &self.tables, split.tasks) {
                    let task = slice::Backward {
                        share,
                        rates,
                        shuffles,
                        batch,
                        activities,
                        errors,
                        pace: row_pace,
                    };
                    let both = head.take().into_iter().chain([bind(kernel, task)]);
                    tasks.push(Box::new(|| both.for_each(|task| task())));
                }
            }
        }
        split.run(tasks);
        self.count(batch);
    }
}
