//! `gtp` and `nboard`.

use std::io::{self, BufReader};

use anyhow::Result;
use clap::Args;
use outflank_protocol::{Entrant, serve_gtp, serve_nboard};

use crate::args::{GameArg, SeedArg};
use crate::engines::EngineArg;

const SEED_HELP: &str = "The seed of random, greedy and drawn holes [default: a new one]";

#[derive(Args)]
#[command(mut_arg("seed", |arg| arg.help(SEED_HELP)))]
pub struct Gtp {
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    seed: SeedArg,
}

impl Gtp {
    pub fn run(self) -> Result<()> {
        let (rules, entrant) = self.engine.entrant(self.game.game.as_ref())?;
        let is_random =
            matches!(entrant, Entrant::Baseline(..)) || !rules.hole_choices().is_empty();
        let seed = self.seed.or((!is_random).then_some(0))?;
        Ok(serve_gtp(&*entrant.player(), &rules, seed, io::stdin().lock(), io::stdout().lock())?)
    }
}

#[derive(Args)]
pub struct NBoard {
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    game: GameArg,
}

impl NBoard {
    pub fn run(self) -> Result<()> {
        let (rules, searcher, book) = self.engine.with_book(self.game.game.as_ref())?;
        Ok(serve_nboard(
            searcher,
            book.as_deref(),
            &rules,
            BufReader::new(io::stdin()),
            io::stdout().lock(),
        )?)
    }
}
