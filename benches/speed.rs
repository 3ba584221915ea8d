//! The speeds that matter, each on every kernel that this processor runs.

#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::sync::Arc;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use outflank_data::Dataset;
use outflank_engine::{SearchPlayer, Settings};
use outflank_eval::{Kind, Weights};
use outflank_game::simd::Kernel;
use outflank_job::Control;
use outflank_rules::Rules;
use outflank_selfplay::{BatchConfig, Randomness};
use outflank_train::{Advance, Device, Model, Training, TrainingPlan, TrainingState};
use rayon::ThreadPoolBuilder;
use tempfile::TempDir;

const GAMES: u64 = 5000;

/// The shipped weights, or for the pattern model their tables alone.
fn player(model: Kind) -> SearchPlayer {
    let mut weights = Weights::from_bytes(include_bytes!("../data/othello.weights")).unwrap();
    if model == Kind::Pattern {
        weights = Model::new(&weights, None, 1).weights(Vec::new());
    }
    SearchPlayer {
        name: String::new(),
        weights: Arc::new(weights),
        settings: Settings::fixed(2, 8),
    }
}

fn play(rules: &Rules, player: &SearchPlayer) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let config =
        BatchConfig { rules, player, seed: 1, randomness: Randomness::usual(rules), openings: &[] };
    config.fill(folder.path(), 0..GAMES, &Control::new()).unwrap();
    folder
}

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft 11");
    for kernel in Kernel::available() {
        let board = Rules::othello().with_kernel(kernel).start(None);
        group.bench_function(kernel.to_string(), |bencher| bencher.iter(|| board.perft(11)));
    }
}

fn selfplay(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("self-play games");
    group.throughput(Throughput::Elements(GAMES));
    let models = [Kind::Pattern, Kind::Neural];
    for (kernel, model) in Kernel::available().into_iter().flat_map(|k| models.map(|m| (k, m))) {
        let player = player(model);
        let rules = Rules::othello().with_kernel(kernel);
        for threads in [1, 2] {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            group.bench_function(
                BenchmarkId::new(format!("{model}, {kernel}"), threads),
                |bencher| {
                    bencher.iter(|| pool.install(|| play(&rules, &player)));
                },
            );
        }
    }
}

fn training(criterion: &mut Criterion) {
    let folder = play(&Rules::othello(), &player(Kind::Pattern));
    let data = Dataset::open(&[folder.path().to_owned()]).unwrap();
    let pool = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let train = |mut model: Model| {
        let plan =
            TrainingPlan::new(&Training::usual(data.rules(), None, None), 1, 4 * GAMES, GAMES);
        let mut standing = TrainingState::default();
        while plan.advance(&mut model, (&data, &[]), &Device::Cpu, &mut standing).unwrap()
            == Advance::Ongoing
        {}
        standing.samples()
    };
    let mut group = criterion.benchmark_group("training samples");
    let models = [Kind::Pattern, Kind::Neural];
    for (kernel, name) in Kernel::available().into_iter().flat_map(|k| models.map(|m| (k, m))) {
        let rules = Rules::othello().with_kernel(kernel);
        let training = Training::usual(&rules, None, Some(name));
        let blank = Model::new(&training.origin(&rules, None).unwrap(), training.network, 1);
        group.throughput(Throughput::Elements(train(blank.clone())));
        group.bench_function(format!("{name}, {kernel}"), |bencher| {
            let timed = |model| pool.install(|| train(model));
            bencher.iter_batched(|| blank.clone(), timed, BatchSize::PerIteration);
        });
    }
}

criterion_group! {
    name = speed;
    config = Criterion::default().sample_size(10).warm_up_time(std::time::Duration::from_secs(1));
    targets = perft, selfplay, training
}
criterion_main!(speed);
