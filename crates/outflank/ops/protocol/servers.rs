//! `gtp` and `nboard`.

use std::io::{BufRead, Write};

use outflank_players::AnyPlayer;
use outflank_protocol::{serve_gtp, serve_nboard};

use crate::ops::prelude::*;

/// The settings of [`gtp`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct GtpConfig {
    /// The engine and its limits, such as runs/othello,depth=6 [default: the shipped weights]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The seed of random, greedy and drawn holes [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// Answers GTP commands, for any game, until `quit` or the end of the input.
pub fn gtp(
    config: &GtpConfig,
    input: impl BufRead,
    output: impl Write,
    control: &Control,
) -> Result<()> {
    let (rules, player) = engines::one(&engines::spec(&config.engine), config.game.rules())?;
    let is_random = matches!(player, AnyPlayer::Baseline(..)) || !rules.hole_choices().is_empty();
    let seed = seed_or(config.seed, (!is_random).then_some(0), control)?;
    Ok(serve_gtp(&*player.player(), &rules, seed, input, output)?)
}

/// The settings of [`nboard`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct NBoardConfig {
    /// The engine and its limits, such as runs/othello,depth=6 [default: the shipped weights]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
}

/// Answers NBoard's commands until `quit` or the end of the input.
pub fn nboard(
    config: &NBoardConfig,
    input: impl BufRead + Send + 'static,
    output: impl Write,
) -> Result<()> {
    let (rules, player) = engines::one(&engines::spec(&config.engine), config.game.rules())?;
    let (searcher, book) = engines::own_search(player)?;
    Ok(serve_nboard(searcher, book.as_deref(), &rules, input, output)?)
}
