//! All that decides the games of a batch.

use std::path::Path;

use outflank_data::{Batch, DATA_FOLDER};
use outflank_engine::{Player, pinned_inputs};
use outflank_rules::{Board, Rules};
use outflank_store::{FileError, fingerprint, fingerprint_number};
use serde::{Deserialize, Serialize};

/// What makes the games of a deterministic engine differ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Randomness {
    /// The fewest and the most random plies with which a game opens.
    pub opening_plies: [u32; 2],
    /// The share of later moves that are random, until the score is exact.
    pub random_moves: f64,
}

impl Randomness {
    /// What trained best on 8×8 Othello, where longer openings and more random moves gained
    /// nothing. The opening grows with the square root of a game's length, since small boards
    /// need a larger share of their plies to vary at all.
    pub fn usual(rules: &Rules) -> Self {
        const OTHELLO_PLIES: u32 = 60;
        const OTHELLO_OPENING: u32 = 11;
        let longest = (OTHELLO_OPENING.pow(2) * rules.typical_plies() / OTHELLO_PLIES).isqrt();
        Self { opening_plies: [2, longest.max(4)], random_moves: 0.04 }
    }
}

/// A batch of games, each of which follows from this and its number alone.
#[derive(Clone, Copy)]
pub struct BatchConfig<'a> {
    /// The game.
    pub rules: &'a Rules,
    /// Who plays both sides.
    pub player: &'a dyn Player,
    /// The seed of all random choices, at most `i64::MAX` as TOML demands.
    pub seed: u64,
    /// The random moves.
    pub randomness: Randomness,
    /// Lines of play from the usual start. If there are any, each game begins with one of them.
    pub openings: &'a [Board],
}

/// A [`BatchConfig`] as its folder keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The game.
    pub game: Rules,
    /// The seed.
    pub seed: u64,
    /// The player's identity.
    pub engine: String,
    /// The files that it reads besides; see [`pinned_inputs`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<String>,
    /// The fingerprint of the openings, if there are any.
    pub openings: Option<String>,
    /// The random moves.
    #[serde(flatten)]
    pub randomness: Randomness,
}

impl Settings {
    /// What `folder` was begun with, if it is a data folder.
    pub fn read(folder: &Path) -> Result<Option<Self>, FileError> {
        DATA_FOLDER.read(folder)
    }

    /// What its chunks have in common.
    pub fn batch(&self) -> Batch {
        let Randomness { opening_plies: [fewest, most], random_moves } = self.randomness;
        let Self { seed, engine, .. } = self;
        let game = String::from(self.game.clone());
        let inputs = self.inputs.concat() + self.openings.as_deref().unwrap_or_default();
        let text = format!("{game}\n{seed}\n{engine}\n{fewest}\n{most}\n{random_moves}\n{inputs}");
        Batch::new(&self.game, fingerprint_number(text.as_bytes()))
    }
}

impl BatchConfig<'_> {
    /// The config as `folder` keeps it, or would.
    pub fn settings(&self, folder: &Path) -> Result<Settings, FileError> {
        let (game, engine) = (self.rules.clone(), self.player.identity());
        let stored = Settings::read(folder)?.filter(|stored| stored.engine == engine);
        let stored = stored.as_ref().map(|stored| &stored.inputs[..]);
        let inputs = pinned_inputs(self.player, self.rules, folder, stored)?;
        let lines: String = self.openings.iter().map(|board| board.transcript() + "\n").collect();
        let openings = (!lines.is_empty()).then(|| fingerprint(lines.as_bytes()));
        Ok(Settings {
            game,
            seed: self.seed,
            engine,
            inputs,
            openings,
            randomness: self.randomness,
        })
    }
}
