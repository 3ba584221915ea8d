//! Figures that other testing tools print.

use std::collections::HashMap;
use std::path::Path;

use outflank_stats::{Margins, Model, Pentanomial, Samples, Sprt, Wdl};

type Row = HashMap<String, String>;

fn number(row: &Row, column: &str) -> Option<f64> {
    Some(&row[column]).filter(|text| !text.is_empty()).map(|text| text.parse().unwrap())
}

fn check(row: &Row, samples: &impl Samples) {
    let estimate = samples.estimate().unwrap();
    let mut figures = vec![
        ("elo", Some(estimate.elo)),
        ("elo_error", Some(estimate.elo_error)),
        ("nelo", estimate.nelo),
        ("nelo_error", estimate.nelo_error),
        ("los_percent", Some(100.0 * estimate.los)),
    ];
    if !row["model"].is_empty() {
        let model = if row["model"] == "logistic" { Model::Logistic } else { Model::Normalized };
        let [elo0, elo1, alpha, beta] =
            ["elo0", "elo1", "alpha", "beta"].map(|column| number(row, column).unwrap());
        let test = Sprt::new(model, [elo0, elo1], alpha, beta).unwrap();
        let ([lower, upper], llr) = (test.thresholds(), test.llr(samples, &Margins::default()));
        figures.extend([("llr", Some(llr)), ("lower", Some(lower)), ("upper", Some(upper))]);
    }
    for (column, ours) in figures {
        let Some(theirs) = number(row, column) else { continue };
        let close = (ours.unwrap() - theirs).abs() <= number(row, "tolerance").unwrap();
        assert!(close, "row {}: {column} is {ours:?}, not {theirs}", row["id"]);
    }
}

#[test]
#[ignore = "needs OUTFLANK_DATA"]
fn every_published_case_in_our_models_is_reproduced() {
    let folder = std::env::var_os("OUTFLANK_DATA").expect("set OUTFLANK_DATA to the public data");
    // A relative path is meant from the workspace's root, as in the program's own tests.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let mut reader = csv::Reader::from_path(folder.join("stats-cases.csv")).unwrap();
    let mut rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
    rows.retain(|row| ["", "normalized", "logistic"].contains(&row["model"].as_str()));
    assert_eq!(rows.len(), 25);
    for row in &rows {
        let count = |column: &str| row[column].parse().unwrap();
        if row["wins"].is_empty() {
            let columns = ["pairs_0", "pairs_0.5", "pairs_1", "pairs_1.5", "pairs_2"];
            check(row, &Pentanomial(columns.map(count)));
        } else {
            let [wins, draws, losses] = ["wins", "draws", "losses"].map(count);
            check(row, &Wdl { wins, draws, losses });
        }
    }
}

#[test]
fn the_worked_pairs_are_reproduced() {
    let it = Pentanomial([43, 61, 144, 55, 37]).estimate().unwrap();
    let figures = [it.elo, it.elo_error, it.nelo.unwrap(), it.nelo_error.unwrap(), 100.0 * it.los];
    assert_eq!(format!("{figures:.2?}"), "[-9.20, 20.93, -11.50, 26.11, 19.41]");
}

#[test]
fn the_mean_margin_has_the_interval_of_its_pairs() {
    let mut margins = Margins::default();
    assert_eq!(margins.estimate(), None);
    margins.add([10, -6]);
    assert_eq!(margins.estimate().unwrap().to_string(), "+2.00");
    margins.add([4, 4]);
    margins.add([20, -2]);
    // Means of 2, 4 and 9 have a deviation of √13.
    assert_eq!(margins.estimate().unwrap().to_string(), "+5.00 ± 4.08");
}
