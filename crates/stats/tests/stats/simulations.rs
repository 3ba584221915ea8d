//! Seeded matches whose true strengths are known.

use outflank_game::random::{Stream, stream};
use outflank_stats::{
    Margins, Model, Pairing, Pentanomial, Samples, Sprt, Verdict, Wdl, elo_of_score, rate,
    score_of_elo,
};
use rand::RngExt;
use rand_distr::{Binomial, Distribution, Normal};

/// About the share of draws in Othello between engines.
const DRAWS: f64 = 0.04;

/// The chances of a loss, a draw and a win at a given mean score.
fn game_law(score: f64) -> [f64; 3] {
    [1.0 - score - DRAWS / 2.0, DRAWS, score - DRAWS / 2.0]
}

/// The chances of each total of a pair, from an opening that favours one colour.
fn pair_law(elo: f64) -> [f64; 5] {
    let [favoured, other] = [0.15, -0.15].map(|edge| game_law(score_of_elo(elo) + edge));
    let mut law = [0.0; 5];
    (0..9).for_each(|both| law[both / 3 + both % 3] += favoured[both / 3] * other[both % 3]);
    law
}

fn multinomial<const N: usize>(law: [f64; N], mut samples: u64, random: &mut Stream) -> [u64; N] {
    std::array::from_fn(|value| {
        let chance = law[value] / law[value..].iter().sum::<f64>();
        let count = Binomial::new(samples, chance).unwrap().sample(random);
        samples -= count;
        count
    })
}

/// The figures of so many pairs that they are the truth.
fn truth(elo: f64) -> outflank_stats::Estimate {
    Pentanomial(pair_law(elo).map(|chance| (chance * 1e15) as u64)).estimate().unwrap()
}

/// Checks that 94 to 96% of 10,000 trials cover the truth.
fn assert_covers(purpose: &'static str, covers: impl Fn(&mut Stream) -> bool) {
    let covered = (0..10_000).filter(|&trial| covers(&mut stream(1, purpose, trial))).count();
    assert!((9400..=9600).contains(&covered), "{purpose}: {covered} of 10,000");
}

#[test]
fn intervals_of_elo_cover_the_truth() {
    let play = |random: &mut Stream| {
        let elo = random.random_range(-100.0..100.0);
        (elo, Pentanomial(multinomial(pair_law(elo), 500, random)).estimate().unwrap())
    };
    assert_covers("Elo", |random| {
        let (elo, found) = play(random);
        (found.elo_low.unwrap()..found.elo_high.unwrap()).contains(&elo)
    });
    assert_covers("normalised Elo", |random| {
        let (elo, found) = play(random);
        (found.nelo.unwrap() - truth(elo).nelo.unwrap()).abs() < found.nelo_error.unwrap()
    });
}

/// A pair's margins around `mean`, with about the spread of Othello at a small depth.
fn bell(mean: f64, random: &mut Stream) -> [i32; 2] {
    let total = Normal::new(2.0 * mean, 28.0).unwrap().sample(random).round() as i32;
    [total / 2, total - total / 2].map(|margin| margin.clamp(-64, 64))
}

/// Close pairs and a rare wipe-out, where a test that trusts the sample's variance goes wrong.
fn skewed(mean: f64, random: &mut Stream) -> [i32; 2] {
    const USUAL: i32 = 4;
    let wipe_out = random.random_bool((f64::from(USUAL) - mean) / f64::from(USUAL + 64));
    if wipe_out { [-64, -64] } else { [USUAL, USUAL + random.random_range(-2..=2)] }
}

#[test]
fn intervals_of_the_margin_cover_the_truth() {
    assert_covers("margin", |random| {
        let (mean, mut margins) = (random.random_range(-6.0..6.0), Margins::default());
        (0..500).for_each(|_| margins.add(bell(mean, random)));
        let found = margins.estimate().unwrap();
        (found.mean - mean).abs() < found.error.unwrap()
    });
}

#[test]
fn intervals_of_ratings_cover_the_truth() {
    let mut covered = [0; 2];
    for trial in 0..10_000 {
        let mut random = stream(1, "ratings", trial);
        let elos = [(); 4].map(|()| random.random_range(-100.0..100.0));
        let pairings = [[0, 1], [0, 2], [1, 2], [2, 3]].map(|players: [usize; 2]| {
            let law = game_law(score_of_elo(elos[players[0]] - elos[players[1]]));
            let [losses, draws, wins] = multinomial(law, 1000, &mut random);
            Pairing { players, results: Wdl { wins, draws, losses } }
        });
        let zeros = [(Some(0), elos[0]), (None, elos.iter().sum::<f64>() / 4.0)];
        for (covered, (anchor, zero)) in covered.iter_mut().zip(zeros) {
            let found = rate(4, &pairings, anchor.map(|player| (player, 0.0)).as_slice())[3];
            *covered += u32::from((found.elo - (elos[3] - zero)).abs() < found.error);
        }
    }
    assert!(covered.iter().all(|covered| (9400..=9700).contains(covered)), "{covered:?}");
}

/// Runs a test many times under each hypothesis, looking after every pair. Neither error may be
/// more than three standard errors above its rate, nor below `least` of it.
fn assert_keeps_rates(
    model: Model,
    bounds: [f64; 2],
    least: f64,
    pair: impl Fn(usize, &mut Stream) -> [i32; 2],
) {
    const TRIALS: u32 = 1500;
    let (alpha, beta) = (0.05, 0.1);
    let test = Sprt::new(model, bounds, alpha, beta).unwrap();
    for (truth, wrong, rate) in [(0, Verdict::H1, alpha), (1, Verdict::H0, beta)] {
        let verdict = |trial: u32| {
            let mut random = stream(truth as u64, "sequential", trial.into());
            let (mut pairs, mut margins) = (Pentanomial::default(), Margins::default());
            let look = || {
                let played = pair(truth, &mut random);
                pairs.add(played);
                margins.add(played);
                test.verdict(test.llr(&pairs, &margins))
            };
            std::iter::repeat_with(look).flatten().next()
        };
        let errors = (0..TRIALS).filter(|&trial| verdict(trial) == Some(wrong)).count();
        let found = errors as f64 / f64::from(TRIALS);
        let slack = 3.0 * (rate * (1.0 - rate) / f64::from(TRIALS)).sqrt();
        assert!((least * rate - slack..rate + slack).contains(&found), "{test}: {wrong:?} {found}");
    }
}

/// The signs of a pair's margins at a lead of `elo`.
fn signs(elo: f64, random: &mut Stream) -> [i32; 2] {
    let counts = multinomial(pair_law(elo), 1, random);
    let total = counts.iter().position(|&count| count == 1).unwrap() as i32 - 2;
    [total / 2, total - total / 2]
}

#[test]
fn the_logistic_test_keeps_its_error_rates() {
    let bounds = [0.0, 30.0];
    assert!((elo_of_score(truth(30.0).score) - 30.0).abs() < 1e-6);
    assert_keeps_rates(Model::Logistic, bounds, 1.0, |truth, random| signs(bounds[truth], random));
}

#[test]
fn the_normalised_test_keeps_its_error_rates() {
    let elos = [-10.0, 30.0];
    let bounds = elos.map(|elo| truth(elo).nelo.unwrap());
    assert_keeps_rates(Model::Normalized, bounds, 1.0, |truth, random| signs(elos[truth], random));
}

#[test]
fn the_margin_test_keeps_its_error_rates() {
    let (model, bounds) = (Model::Margin { largest: 64 }, [0.0, 3.0]);
    assert_keeps_rates(model, bounds, 0.5, |truth, random| bell(bounds[truth], random));
}

#[test]
fn the_margin_test_keeps_its_error_rates_on_skewed_and_small_samples() {
    let model = Model::Margin { largest: 64 };
    let (close, wide) = ([0.0, 3.0], [-10.0, 10.0]);
    assert_keeps_rates(model, close, 0.0, |truth, random| skewed(close[truth], random));
    assert_keeps_rates(model, wide, 0.0, |truth, random| bell(wide[truth], random));
}
