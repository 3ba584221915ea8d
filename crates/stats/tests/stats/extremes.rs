//! Empty, lopsided and huge results.

use outflank_game::random::stream;
use outflank_stats::{Margins, Model, Pairing, Pentanomial, Samples, Sprt, SprtError, Wdl, rate};
use rand::seq::IndexedRandom;

const COUNTS: [u64; 5] = [0, 1, 1000, 1 << 40, u64::MAX];

fn assert_finite(samples: &(impl Samples + std::fmt::Debug)) {
    let mut figures = Vec::new();
    if let Some(it) = samples.estimate() {
        figures.extend([it.score, it.elo, it.elo_error, it.los]);
        figures.extend([it.elo_low, it.elo_high, it.nelo, it.nelo_error].into_iter().flatten());
    }
    for model in [Model::Normalized, Model::Logistic] {
        for bounds in [[0.0, 5.0], [-200.0, 200.0], [0.0, 1e-320]] {
            let test = Sprt::new(model, bounds, 1e-320, 0.05).unwrap();
            figures.push(test.llr(samples, &Margins::default()));
            figures.extend(test.thresholds());
        }
    }
    assert!(figures.iter().all(|figure| figure.is_finite()), "{samples:?}: {figures:?}");
}

#[test]
fn no_counts_give_nan_or_infinity() {
    for code in 0..COUNTS.len().pow(5) {
        let counts = [0, 1, 2, 3, 4].map(|digit| COUNTS[code / 5_usize.pow(digit) % 5]);
        assert_finite(&Pentanomial(counts));
        if let [wins, draws, losses, 0, 0] = counts {
            assert_finite(&Wdl { wins, draws, losses });
        }
    }
}

#[test]
fn no_results_give_ratings_of_nan_or_infinity() {
    for trial in 0..2000 {
        let mut random = stream(1, "extreme ratings", trial);
        let pairings = [[0, 1], [1, 2], [2, 3], [3, 0], [1, 3], [4, 4]].map(|players| {
            let [wins, draws, losses] = [(); 3].map(|()| *COUNTS.choose(&mut random).unwrap());
            Pairing { players, results: Wdl { wins, draws: draws % 2, losses } }
        });
        for rating in rate(5, &pairings, &[(0, 0.0), (3, 500.0)][..trial as usize % 3]) {
            assert!(rating.elo.is_finite() && rating.error.is_finite(), "{pairings:?}");
        }
    }
    assert_eq!(rate(0, &[], &[]), []);
}

#[test]
fn no_games_give_no_estimate_and_no_evidence() {
    assert_eq!(Wdl::default().estimate(), None);
    for model in [Model::Normalized, Model::Logistic, Model::Margin { largest: 64 }] {
        let test = Sprt::new(model, [0.0, 5.0], 0.05, 0.05).unwrap();
        assert_eq!(test.llr(&Pentanomial::default(), &Margins::default()), 0.0);
    }
}

#[test]
fn unanimous_results_keep_an_honest_interval() {
    let sweep = Wdl { wins: 100, draws: 0, losses: 0 };
    assert_eq!(sweep.estimate().unwrap().to_string(), "at least +570");
    assert_eq!(sweep.reversed().estimate().unwrap().to_string(), "at most -570");
    assert_eq!(Wdl { wins: 2, ..sweep }.estimate().unwrap().los, 0.875);
    let level = Pentanomial([0, 0, 50, 0, 0]).estimate().unwrap();
    assert_eq!(format!("{:.2} ± {:.2}", level.elo, level.elo_error), "0.00 ± 24.75");
    assert_eq!((level.nelo, level.los), (None, 0.5));
}

#[test]
fn a_few_equal_margins_do_not_end_the_margin_test() {
    let test = Sprt::new(Model::Margin { largest: 64 }, [0.0, 2.0], 0.05, 0.05).unwrap();
    let mut margins = Margins::default();
    let decided = (1..).find(|_| {
        margins.add([2, 2]);
        test.verdict(test.llr(&Pentanomial::default(), &margins)).is_some()
    });
    // A wipe-out in one pair of 33 would make the mean 0, and (32/33)^96 is just under 1/19.
    assert_eq!(decided, Some(96));
}

#[test]
fn impossible_tests_are_refused() {
    let error = |bounds, alpha| Sprt::new(Model::Normalized, bounds, alpha, 0.05).unwrap_err();
    assert_eq!(error([5.0, 5.0], 0.05), SprtError::Order);
    for bound in [201.0, f64::NAN, f64::INFINITY] {
        assert_eq!(error([0.0, bound], 0.05), SprtError::Range(Model::Normalized));
    }
    for alpha in [0.0, 0.95, f64::NAN] {
        assert_eq!(error([0.0, 5.0], alpha), SprtError::Rates);
    }
}
