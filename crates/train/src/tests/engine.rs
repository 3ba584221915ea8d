//! The trainer's floating point against the engine's integers.

use std::sync::Arc;

use outflank_data::{GameRecord, Ply};
use outflank_engine::{SearchEngine, Settings};
use outflank_eval::{PHASE_POINTS, Weights};
use outflank_game::simd::Kernel;
use outflank_rules::{Board, Rules};

use super::{first_game, games, models, trained};
use crate::{CalibrationSet, Device, Model, NetworkSettings, TrainError};

/// The engine's evaluation of each position of a game that makes a sample.
fn evaluations(weights: &Arc<Weights>, rules: &Rules, game: &GameRecord) -> Vec<f32> {
    let (mut engine, mut played) =
        (SearchEngine::new(weights.clone(), Settings::default()), Vec::new());
    let visit = |board: &_, ply: &Ply| {
        played.extend((ply.score.is_some() || !ply.random).then(|| engine.evaluate(board) as f32));
    };
    game.replay(rules, visit).unwrap();
    played
}

/// The trainer's features are updated move by move, and the engine's made afresh here.
fn differences(rules: &Rules, settings: Option<NetworkSettings>, count: u64) -> (Model, Vec<f32>) {
    let (_folder, data) = games(rules, count);
    let (model, _) = trained(rules, settings, &data, 1);
    let weights = Arc::new(Weights::from_bytes(&model.weights(Vec::new()).to_bytes()).unwrap());
    let (game, samples) = first_game(&model, &data);
    let samples = samples.all();
    let played = evaluations(&weights, rules, &game);
    assert_eq!(
        played,
        evaluations(&weights, &rules.with_kernel(Kernel::Portable), &game),
        "{rules}"
    );
    assert_eq!(played.len(), samples.iter().len());
    let features = model.layout.active_features() as f32;
    assert!(played.iter().any(|score| score.abs() > features), "{rules} learnt nothing");

    let max = rules.scale().max() as f32;
    let pairs = model.predict(samples).into_iter().zip(played);
    (model, pairs.map(|(trained, played)| (trained.clamp(-max, max) - played).abs()).collect())
}

fn mean(numbers: &[f32]) -> f32 {
    numbers.iter().sum::<f32>() / numbers.len() as f32
}

#[test]
fn pattern_weights_differ_only_by_rounding_in_every_game() {
    for rules in Rules::presets() {
        let (model, differences) =
            differences(&rules, None, 600 / u64::from(rules.typical_plies()) + 2);
        // Each weight is rounded by at most half a unit, and so is their sum.
        let bound = (model.layout.active_features() + 1) as f32 / 2.0;
        assert!(differences.iter().all(|&difference| difference <= bound), "{rules}");
    }
}

#[test]
fn a_quantised_network_errs_by_under_a_fifth_of_a_disc() {
    let rules = Rules::othello();
    for settings in models().into_iter().flatten() {
        let error =
            mean(&differences(&rules, Some(settings), 3000).1) / rules.scale().score(1) as f32;
        assert!(0.0 < error && error < 0.2, "{settings:?}: {error}");
    }
}

#[test]
fn pattern_weights_make_up_for_most_of_the_rounding_of_rows() {
    // Rows matter only once a few epochs have made the output steep.
    for (spec, epochs) in [("mini", 6), ("hex", 3)] {
        let rules: Rules = spec.parse().unwrap();
        let (_folder, data) = games(&rules, 600);
        let (model, _) = trained(&rules, Some(NetworkSettings::default()), &data, epochs);
        let calibration = CalibrationSet::of(&data).unwrap();
        let [plain, compensated] =
            [model.weights(Vec::new()), calibration.weights(&model, Vec::new(), 0).unwrap()]
                .map(|weights| calibration.rounding_error(&model, &weights.into()));
        assert!(compensated < 0.75 * plain, "{spec}: {compensated} and {plain}");
    }
}

#[test]
fn a_network_serves_in_every_game() {
    for rules in Rules::presets() {
        let settings = NetworkSettings { width: 16, ..NetworkSettings::default() };
        let (_, differences) =
            differences(&rules, Some(settings), 600 / u64::from(rules.typical_plies()) + 2);
        assert!(mean(&differences) < rules.scale().max() as f32 / 250.0, "{rules}");
    }
}

#[test]
fn a_network_gives_all_symmetric_positions_one_score() {
    for spec in ["mini", "othello,size=4x6", "hex", "nip", "black-hole", "gundru"] {
        let rules: Rules = spec.parse().unwrap();
        let (_folder, data) = games(&rules, 40);
        let (model, _) = trained(&rules, Some(NetworkSettings::default()), &data, 1);
        let mut engine = SearchEngine::new(model.weights(Vec::new()).into(), Settings::default());
        let mut turned = 0;
        for game in &data.blocks()[0].read().unwrap()[..4] {
            let visit = |board: &Board, _: &Ply| {
                let image = board.canonical().0;
                turned += usize::from(image.diagram() != board.diagram());
                assert_eq!(
                    engine.evaluate(board),
                    engine.evaluate(&image),
                    "{spec}: {}",
                    board.diagram()
                );
            };
            game.replay(&rules, visit).unwrap();
        }
        assert!(turned > 20, "{spec}");
    }
}

#[test]
fn a_model_goes_on_from_a_file_where_it_was() {
    let rules: Rules = "othello,size=4x6".parse().unwrap();
    let (_folder, data) = games(&rules, 2000);
    for settings in models() {
        let (model, _) = trained(&rules, settings, &data, 1);
        let again = Model::new(&model.weights(Vec::new()), settings, 2);
        let (_, samples) = first_game(&model, &data);
        let pairs = model.predict(samples.all()).into_iter().zip(again.predict(samples.all()));
        let differences: Vec<_> = pairs.map(|(before, after)| (before - after).abs()).collect();
        assert!(mean(&differences) < 0.1 * rules.scale().score(1) as f32, "{settings:?}");
    }
}

#[test]
fn training_keeps_a_network_within_the_engines_integers() {
    let rules: Rules = "othello,size=4x6".parse().unwrap();
    let (_folder, data) = games(&rules, 300);
    let (mut model, _) = trained(&rules, Some(NetworkSettings::default()), &data, 1);
    // As after a long run: a row and an output weight of a lane that is never active are far out.
    let slice = &mut model.network.as_mut().unwrap().slices[0];
    slice.rows[model.tables.last().unwrap().parameters.clone()]
        .iter_mut()
        .for_each(|row| row.lanes_mut()[0] = -30.0);
    slice.head.weights[PHASE_POINTS - 1].lanes_mut()[0] = 9.0;
    super::plan(&data, 1)
        .advance(&mut model, (&data, &[]), &Device::Cpu, &mut Default::default())
        .unwrap();

    let weights = CalibrationSet::of(&data).unwrap().weights(&model, Vec::new(), 0).unwrap();
    let again = Model::new(&weights, Some(NetworkSettings::default()), 1);
    let [trained, stored] = [model, again].map(|model| {
        let network = model.network.unwrap();
        let rows = (0..model.slots.len()).flat_map(|slot| network.row(slot));
        Vec::from_iter(rows.chain(network.layers().output))
    });
    assert!(
        trained
            .iter()
            .zip(stored)
            .all(|(trained, stored)| (trained - stored).abs() <= 0.501 / 32.0)
    );
}

#[test]
fn a_network_that_outgrows_the_engines_integers_gives_no_weights() {
    let rules: Rules = "othello,size=4x6".parse().unwrap();
    let (_folder, data) = games(&rules, 300);
    let (mut model, _) = trained(&rules, Some(NetworkSettings::default()), &data, 1);
    let calibration = CalibrationSet::of(&data).unwrap();
    assert!(calibration.weights(&model, Vec::new(), 0).is_ok());

    // Rows that nearly cancel, and that no byte can hold.
    let network = model.network.as_mut().unwrap();
    network.slices[0].rows.iter_mut().for_each(|row| row.lanes_mut()[0] -= 100.0);
    let counted = model.tables.last().unwrap().parameters.clone();
    let lift = 100.0 * model.layout.active_features() as f32;
    network.slices[0].rows[counted].iter_mut().for_each(|row| row.lanes_mut()[0] += lift + 10.0);
    assert!(matches!(calibration.weights(&model, Vec::new(), 0), Err(TrainError::Diverged(_))));
}
