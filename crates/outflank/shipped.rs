//! The weights that are built into the program, which an ENGINE calls `default`.

use std::sync::{Arc, OnceLock};

use outflank_arena::Panel;
use outflank_engine::{SearchPlayer, Settings};
use outflank_eval::Weights;
use outflank_presets::FILES;
use outflank_rules::Rules;

use crate::Result;
use crate::error::bail;

static OTHELLO: (&str, &[u8]) = ("othello", include_bytes!("../../data/othello.weights"));

/// The depth at which openings are judged.
const JUDGE_DEPTH: u32 = 4;
/// The same for a judge that knows nothing, and for games that begin with more than `FEW_MOVES`, in
/// which judging would take longer than playing.
const GLANCE_DEPTH: u32 = 2;
const FEW_MOVES: usize = 20;
/// More judges would take longer and say much the same.
const MAX_JUDGES: usize = 3;

/// The shipped weights for a game.
pub fn weights(rules: &Rules) -> Result<Arc<Weights>> {
    static LOADED: [OnceLock<Arc<Weights>>; 1 + FILES.len()] = [const { OnceLock::new() }; _];
    let preset = rules.preset().map(|preset| preset.name);
    let mut all = [&OTHELLO].into_iter().chain(FILES).zip(&LOADED);
    let Some(((_, bytes), loaded)) = all.find(|((name, _), _)| Some(*name) == preset) else {
        bail!(
            Engine,
            "no weights are shipped for {rules}; make some with `outflank learn --game {rules}`, \
             and give its run folder in place of `default`"
        );
    };
    let load = || Weights::from_bytes(bytes).expect("the shipped weights are tested").into();
    Ok(loaded.get_or_init(load).clone())
}

/// The shipped weights if the game has any, for where weights only save time.
pub fn or_untrained(rules: &Rules) -> Arc<Weights> {
    weights(rules).unwrap_or_else(|_| Weights::untrained(rules).into())
}

/// What a run of a game is measured against, if weights ship for it.
#[cfg(feature = "train")]
pub fn yardstick(rules: &Rules) -> Option<outflank_learn::Yardstick> {
    // Measured as `docs/performance.md` says. New weights for Othello need new figures.
    let known: &[_] = if rules.is_othello() { &[("NTest", -316.0)] } else { &[] };
    Some(outflank_learn::Yardstick { weights: weights(rules).ok()?, known })
}

/// Who chooses level openings, unless the user names an engine: the shipped weights, else the last
/// few of the `players` that are trained.
pub fn judge<'a>(
    rules: &Rules,
    players: impl DoubleEndedIterator<Item = &'a SearchPlayer>,
) -> Panel {
    let mut judges = Vec::from_iter(weights(rules).map(|weights| ("default", weights)));
    if judges.is_empty() {
        for player in players.rev().filter(|player| player.weights.is_trained()) {
            let is_new = judges.iter().all(|it| it.1.fingerprint() != player.weights.fingerprint());
            if is_new && judges.len() < MAX_JUDGES {
                judges.push((
                    player.name.split(",depth=").next().unwrap_or(""),
                    player.weights.clone(),
                ));
            }
        }
        // The order of the players does not change the openings.
        judges.sort_by(|a, b| a.1.fingerprint().cmp(b.1.fingerprint()));
    }
    let is_wide = rules.start(None).legal().len() > FEW_MOVES;
    let depth = if judges.is_empty() || is_wide { GLANCE_DEPTH } else { JUDGE_DEPTH };
    if judges.is_empty() {
        judges.push(("untrained", Weights::untrained(rules).into()));
    }
    let settings = Settings { depth: Some(depth), hash_mb: Some(1), ..Settings::default() };
    let judge = |(name, weights)| SearchPlayer {
        name: format!("{name},depth={depth}"),
        weights,
        settings: settings.clone(),
    };
    Panel(judges.into_iter().map(judge).collect())
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use outflank_train::Training;

    use super::*;

    #[test]
    fn a_preset_s_default_model_is_that_of_its_shipped_weights() {
        for rules in Rules::presets() {
            let usual = Training::usual(&rules, None, None).model;
            assert_eq!(usual, weights(&rules).unwrap().kind(), "{rules}");
        }
    }
}
