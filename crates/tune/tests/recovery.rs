//! Tuning an engine whose strength is a known function of its parameters.
//!
//! `cargo test -p outflank-tune --test recovery -- --nocapture` prints the games that it takes.

use outflank_game::random::stream;
use outflank_tune::{Course, Plan};
use rand::RngExt;
use rand_distr::StandardNormal;

const PARAMETERS: [&str; 4] = ["a=20,0,100", "b=0.9,0.0,1.0", "c=2,1,12", "idle=5.0,0,10"];

/// The standard deviation of a game's margin, as in Othello at low depths.
const NOISE: f64 = 20.0;
/// The margin that one Elo is then worth.
const DISCS_PER_ELO: f64 = 0.072;

/// The Elo that some values give away: 30 at the start.
fn loss(values: &[f64]) -> f64 {
    let square = |value: f64, best: f64, start: f64| ((value - best) / (start - best)).powi(2);
    15.0 * square(values[0], 65.0, 20.0)
        + 9.0 * square(values[1], 0.4, 0.9)
        + 6.0 * square(values[2], 7.0, 2.0)
}

/// Of so many `seeds`, those in which tuning wins back 80% of that.
fn successes(games: u64, signal: fn(f64) -> f64, seeds: u64) -> usize {
    let succeeds = |&seed: &u64| {
        let plan = Plan::new(PARAMETERS.map(|it| it.parse().unwrap()).into(), games, None, seed);
        let (mut course, mut random) = (Course::new(&plan), stream(seed, "mock", 0));
        while !course.is_finished(&plan) {
            let lead = |[first, second]: &[Vec<f64>; 2]| {
                let mean = DISCS_PER_ELO * (loss(second) - loss(first));
                let game = |_| signal(mean + NOISE * random.sample::<f64, _>(StandardNormal));
                (0..plan.trial_games).map(game).sum::<f64>() / plan.trial_games as f64
            };
            let leads: Vec<_> = course.trials(&plan).iter().map(lead).collect();
            course.advance(&plan, &leads);
        }
        let tuned = plan.parameters.iter().zip(course.estimate(&plan));
        loss(&tuned.map(|(it, value)| it.text(value).parse().unwrap()).collect::<Vec<_>>()) <= 6.0
    };
    (1..=seeds).filter(succeeds).count()
}

#[test]
fn most_of_the_elo_is_recovered_and_sooner_by_margins() {
    let needed = |signal| {
        let is_enough = |games: &u64| successes(*games, signal, 200) >= 180;
        (1..=16).map(|count| 640 * count).find(is_enough).expect("10,240 games are enough")
    };
    let (by_margins, by_results) = (needed(|margin| margin), needed(f64::signum));
    println!("9 of 10 seeds need {by_margins} games by margins, and {by_results} by results");
    assert!(by_margins < by_results);
    assert_eq!(successes(20_000, |margin| margin, 10), 10);
}
