//! Measures how many games the margin test saves on the generations of a run.
//!
//!     cargo run --release -p outflank-arena --example margin_savings -- runs/othello [PAIRS]
//!
//! Neighbouring generations play a long match at depth 2. Those matches give the discs that one
//! Elo is worth, and so the margin bounds that equal the Elo bounds. Both tests then run many times
//! on the same random draws from each match's pairs.

use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use outflank_arena::{Openings, Tournament};
use outflank_engine::{SearchPlayer, Settings};
use outflank_eval::Weights;
use outflank_game::Margin;
use outflank_game::random::stream;
use outflank_job::{Control, RunFolder};
use outflank_stats::{Margins, Model, Pentanomial, Samples, Sprt, Verdict};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SEED: u64 = 1;
const DEFAULT_PAIRS: u64 = 10_000;
const MATCHES: usize = 12;
const TRIALS: u64 = 200;
/// H1 in logistic Elo; H0 is 0.
const ELO1: f64 = 20.0;
const ERROR_RATE: f64 = 0.05;
/// Further apart, nobody needs a test, and discs stop growing in step with Elo.
const MOST_ELO: f64 = 100.0;

/// A long match between two generations.
struct Sample {
    name: String,
    pairs: Vec<[Margin; 2]>,
    elo: f64,
    discs: f64,
}

/// What the Elo test and the margin test did, summed over trials.
#[derive(Default)]
struct Totals {
    trials: f64,
    games: [f64; 2],
    accepted: [f64; 2],
    agreed: f64,
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let run = PathBuf::from(args.next().ok_or("give a run folder")?);
    let pairs = args.next().map_or(Ok(DEFAULT_PAIRS), |pairs| pairs.parse())?;
    let generations = generations(&run);
    let judge = searcher(generations.last().ok_or("the folder has no generations")?)?;
    let rules = judge.weights.rules();
    let mut openings = Openings::balanced(rules, SEED, &judge);

    let mut samples = Vec::new();
    let stride = (generations.len() / MATCHES).max(1);
    for pair in generations.windows(2).rev().step_by(stride).take(MATCHES) {
        samples.push(play([&pair[1], &pair[0]], &mut openings, pairs)?);
    }
    samples.retain(|sample| sample.elo.abs() <= MOST_ELO);
    let moment = |of: fn(&Sample) -> f64| samples.iter().map(|it| it.elo * of(it)).sum::<f64>();
    let discs_per_elo = moment(|it| it.discs) / moment(|it| it.elo);
    let discs1 = (100.0 * ELO1 * discs_per_elo).round() / 100.0;
    if discs1.is_nan() || discs1 <= 0.0 {
        return Err("no generations are close enough to compare; give a longer run".into());
    }
    let margin = Model::Margin { largest: rules.shape().max_margin };
    let test = |model, bound| Sprt::new(model, [0.0, bound], ERROR_RATE, ERROR_RATE);
    report(&samples, [test(Model::Logistic, ELO1)?, test(margin, discs1)?]);
    Ok(())
}

fn generations(run: &Path) -> Vec<PathBuf> {
    let paths = (0..).map(|number| RunFolder(run.into()).weights(number));
    paths.take_while(|path| path.is_file()).collect()
}

fn searcher(path: &Path) -> Result<SearchPlayer> {
    let name = path.file_stem().unwrap_or_default().display().to_string();
    let settings = Settings { depth: Some(2), hash_mb: Some(1), ..Settings::default() };
    Ok(SearchPlayer { name, weights: Arc::new(Weights::load(path)?), settings })
}

fn play(paths: [&Path; 2], openings: &mut Openings, rounds: u64) -> Result<Sample> {
    let (newer, older) = (searcher(paths[0])?, searcher(paths[1])?);
    let mut tournament =
        Tournament::new(newer.weights.rules(), &[&newer, &older], vec![[0, 1]], SEED);
    let mut pairs = Vec::new();
    tournament.play(openings, Some(rounds), &Control::new(), |pair, tally| {
        if tally.pairs.pairs() > pairs.len() as u64 {
            pairs.push([pair.games[0].outcome.margin, -pair.games[1].outcome.margin]);
        }
        Ok(Continue(()))
    })?;
    let tally = &tournament.tallies()[0];
    let (elo, discs) = tally.pairs.estimate().zip(tally.margins.estimate()).ok_or("no games")?;
    Ok(Sample { name: newer.name.clone(), pairs, elo: elo.elo, discs: discs.mean })
}

/// The verdict of `test` on one trial's draws, and the games that it took.
fn decide(test: &Sprt, sample: &Sample, trial: u64) -> (Verdict, f64) {
    let mut random = stream(SEED, "trial", trial);
    let (mut pairs, mut margins) = (Pentanomial::default(), Margins::default());
    loop {
        let pair = *sample.pairs.choose(&mut random).expect("there were games");
        pairs.add(pair);
        margins.add(pair);
        if let Some(verdict) = test.verdict(test.llr(&pairs, &margins)) {
            return (verdict, 2.0 * pairs.pairs() as f64);
        }
    }
}

fn report(samples: &[Sample], tests: [Sprt; 2]) {
    println!("Elo test:    {}\nMargin test: {}\n", tests[0], tests[1]);
    println!(
        "against its parent   Elo  discs   games: Elo  margin  ratio   H1: Elo  margin  agree"
    );
    let mut all = Totals::default();
    for sample in samples {
        let trial = |trial| tests.each_ref().map(|test| decide(test, sample, trial));
        let mut totals = Totals::default();
        for results in (0..TRIALS).into_par_iter().map(trial).collect::<Vec<_>>() {
            totals.add(results);
            all.add(results);
        }
        println!("{:<17}{:+7.1}{:+7.2}{}", sample.name, sample.elo, sample.discs, totals.row());
    }
    println!("{:<31}{}", "all", all.row());
}

impl Totals {
    fn add(&mut self, results: [(Verdict, f64); 2]) {
        self.trials += 1.0;
        self.agreed += f64::from(results[0].0 == results[1].0);
        for (test, (verdict, games)) in results.into_iter().enumerate() {
            self.games[test] += games;
            self.accepted[test] += f64::from(verdict == Verdict::H1);
        }
    }

    fn row(&self) -> String {
        let [by_elo, by_margin] = self.games.map(|games| games / self.trials);
        let [elo_h1, margin_h1, agreed] =
            [self.accepted[0], self.accepted[1], self.agreed].map(|n| 100.0 * n / self.trials);
        let ratio = by_margin / by_elo;
        format!("{by_elo:13.0}{by_margin:8.0}{ratio:7.2}{elo_h1:9.0}%{margin_h1:7.0}%{agreed:6.0}%")
    }
}
