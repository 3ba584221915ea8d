//! The weights that are built into the program, which an ENGINE calls `default`.

use std::sync::{Arc, OnceLock};

use outflank_engine::{SearchPlayer, Settings};
use outflank_eval::Weights;
use outflank_rules::Rules;

use crate::Result;
use crate::error::bail;

macro_rules! with_small_weights {
    ($($name:literal),*) => {
        [
            ("othello", include_bytes!("../../data/othello.weights")),
            $(($name, include_bytes!(concat!("../../data/presets/", $name, ".weights")))),*
        ]
    };
}

static FILES: [(&str, &[u8]); 15] = with_small_weights![
    "mini",
    "grand",
    "anti",
    "black-hole",
    "eight-stars",
    "annexation",
    "nip",
    "hex",
    "macbeth",
    "reversi",
    "revolution",
    "ming-mang",
    "gundru",
    "miracle-five"
];

/// The depth at which openings are judged.
const JUDGE_DEPTH: u32 = 4;
/// The same for a judge that knows nothing, and for games that begin with more than `FEW_MOVES`, in
/// which judging would take longer than playing.
const GLANCE_DEPTH: u32 = 2;
const FEW_MOVES: usize = 20;

/// The shipped weights for a game.
pub fn weights(rules: &Rules) -> Result<Arc<Weights>> {
    static LOADED: [OnceLock<Arc<Weights>>; FILES.len()] = [const { OnceLock::new() }; _];
    let serves = |name: &str| name.parse().is_ok_and(|preset: Rules| preset.serves(rules));
    let Some(number) = FILES.iter().position(|(name, _)| serves(name)) else {
        bail!(
            Engine,
            "no weights are shipped for {rules}; make some with `outflank learn --game {rules}`, \
             and give its run folder in place of `default`"
        );
    };
    let load =
        || Weights::from_bytes(FILES[number].1).expect("the shipped weights are tested").into();
    Ok(LOADED[number].get_or_init(load).clone())
}

/// The shipped weights if the game has any, for where weights only save time.
pub fn or_untrained(rules: &Rules) -> Arc<Weights> {
    weights(rules).unwrap_or_else(|_| Weights::untrained(rules).into())
}

/// What a run of a game is measured against, if weights ship for it.
#[cfg(feature = "train")]
pub fn yardstick(rules: &Rules) -> Option<outflank_learn::Yardstick> {
    // Measured as `docs/performance.md` says. New weights for Othello need new figures.
    let known: &[_] = if *rules == Rules::othello() { &[("NTest", -171.0)] } else { &[] };
    Some(outflank_learn::Yardstick { weights: weights(rules).ok()?, known })
}

/// The engine that chooses level openings, unless the user names one.
pub fn judge(rules: &Rules) -> SearchPlayer {
    let weights = or_untrained(rules);
    let knows = weights.is_trained();
    let is_wide = rules.start(None).legal().len() > FEW_MOVES;
    let depth = if knows && !is_wide { JUDGE_DEPTH } else { GLANCE_DEPTH };
    let name = format!("{},depth={depth}", if knows { "default" } else { "untrained" });
    let settings = Settings { depth: Some(depth), hash_mb: Some(1), ..Settings::default() };
    SearchPlayer { name, weights, settings }
}
