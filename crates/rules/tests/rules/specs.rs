//! The names of games.

use std::collections::HashSet;

use outflank_rules::{OPTIONS, PRESETS, Rules};

use crate::{VARIANTS, cell, rules};

#[test]
fn names_read_back_and_slugs_are_distinct_and_safe() {
    let mut slugs = HashSet::new();
    for name in PRESETS.iter().map(|preset| preset.name).chain(VARIANTS) {
        let game = rules(name);
        assert_eq!(game.to_string(), name);
        let json = serde_json::to_string(&game).unwrap();
        assert_eq!(serde_json::from_str::<Rules>(&json).unwrap(), game);
        let slug = game.slug();
        assert!(slug.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-')), "{slug}");
        assert!(slugs.insert(slug));
    }
}

#[test]
fn a_preset_serves_itself_and_its_board_with_a_fixed_hole() {
    let serving = |name| rules(name).preset().map(|preset| preset.name);
    for preset in &PRESETS {
        assert_eq!(serving(preset.name), Some(preset.name));
    }
    assert_eq!(serving("othello,hole=b2"), Some("black-hole"));
    assert_eq!(serving("othello,size=4"), None);
}

#[test]
fn one_game_has_one_name() {
    for (spelling, name) in [
        ("othello,size=6", "mini"),
        ("mini,size=8x8", "othello"),
        ("othello,anti", "anti"),
        ("anti,anti", "anti"),
        ("anti,size=10", "grand,anti"),
        (" Othello , SIZE = 4X6 ,", "othello,size=4x6"),
        ("mini,hole=F6+a1+f6", "black-hole,size=6,hole=a1+f6"),
        ("anti,hole=j10,start=parallel,size=10", "black-hole,size=10,start=parallel,hole=j10,anti"),
        ("revolution,gaps=1", "revolution"),
        ("ming-mang,size=8,run=6", "ming-mang"),
        ("gundru,size=9,run=7", "gundru,run=7"),
        ("board=4/1OX1/1XO1/4", "othello,size=4"),
        ("board=4/1xx1/1oo1/4,anti", "anti,size=4,start=parallel"),
    ] {
        assert_eq!(rules(spelling), rules(name));
        assert_eq!(rules(spelling).to_string(), name);
    }
}

#[test]
fn mistakes_are_explained() {
    for (spec, words) in [
        ("otello", "did you mean othello?"),
        ("blackhole", "did you mean black-hole?"),
        ("chess", "\"chess\"; `outflank games`"),
        ("", "unknown game"),
        ("othello,siz=6", "did you mean size?"),
        ("reversi,anti", "reversi has no option \"anti\"; it takes must-flip"),
        ("hex,size=6", "hex has no option"),
        ("othello,size=7", "sides are even"),
        ("othello,size=99999999999999999999", "from 4 to 16"),
        ("othello,size", "write size=N"),
        ("othello,anti=no", "write anti"),
        ("othello,size=6,size=8", "only once"),
        ("othello,start=crossed", "start=parallel"),
        ("othello,hole=d4", "centre"),
        ("mini,hole=g1", "off the 6×6 board"),
        ("othello,hole=", "name cells"),
        ("othello,size=4,hole=a2+b1+c1+a3+d2+d3+b4+c4", "neither player can move"),
        ("revolution,gaps=3", "from 1 to 2"),
        ("ming-mang,size=4", "from 5 to 16"),
        ("ming-mang,run=0", "from 1 to 64"),
        ("board=", "no cells"),
        ("board=16X", "at most 16"),
        ("board=4/17", "row 2"),
        ("board=é", "row 1"),
        ("board=XO", "neither player can move"),
    ] {
        let error = spec.parse::<Rules>().unwrap_err().to_string();
        assert!(error.contains(words), "{spec}: {error}");
    }
}

#[test]
fn every_option_that_a_game_takes_is_listed() {
    let taken: HashSet<_> = Rules::presets().iter().flat_map(Rules::options).copied().collect();
    assert_eq!(taken, OPTIONS.iter().map(|option| option.key).collect());
}

#[test]
fn weights_for_a_drawn_hole_serve_any_one_fixed_hole() {
    let serves = |weights, game| rules(weights).serves(&rules(game));
    assert!(serves("hex", "hex") && serves("black-hole", "othello,hole=a1"));
    assert!(serves("black-hole,size=10,anti", "grand,anti,hole=c3"));
    for game in ["othello", "anti,hole=c3", "mini,hole=a1", "black-hole,hole=b1+f7"] {
        assert!(!serves("black-hole", game), "{game}");
    }
    assert!(!serves("black-hole,hole=c3", "black-hole"));
    let choices = rules("black-hole").hole_choices().to_vec();
    assert_eq!((choices.len(), choices.contains(&cell("d4"))), (60, false));
}

#[test]
fn shapes_have_their_cells_and_symmetries() {
    for (spec, cells, symmetries) in [
        ("othello,size=4x6", 24, 4),
        ("black-hole", 64, 8),
        ("black-hole,hole=c3", 63, 2),
        ("eight-stars", 88, 8),
        ("annexation", 64, 8),
        ("nip", 52, 8),
        ("hex", 91, 12),
        ("macbeth", 72, 12),
        ("miracle-five", 90, 4),
    ] {
        let shape = rules(spec).shape().clone();
        assert_eq!((shape.cells.len(), shape.symmetries.len()), (cells, symmetries), "{spec}");
    }
}
