//! The weights that are built into the program, which an ENGINE calls `default`.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use outflank_eval::Weights;
use outflank_rules::Rules;

const OTHELLO: &[u8] = include_bytes!("../../data/othello.weights");

/// The shipped weights for a game.
pub fn weights(rules: &Rules) -> Result<Arc<Weights>> {
    static LOADED: OnceLock<Arc<Weights>> = OnceLock::new();
    if *rules != Rules::othello() {
        bail!(
            "no weights are shipped for {rules}; make some with `outflank learn --game {rules}`, \
             and give its run folder in place of `default`"
        );
    }
    let load = || Weights::from_bytes(OTHELLO).expect("the shipped weights are tested").into();
    Ok(LOADED.get_or_init(load).clone())
}

/// The shipped weights if the game has any, for where weights only save time.
pub fn or_untrained(rules: &Rules) -> Arc<Weights> {
    weights(rules).unwrap_or_else(|_| Weights::untrained(rules).into())
}
