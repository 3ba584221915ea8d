//! `openings`.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use outflank_arena::Openings;
use outflank_rules::Board;
use serde::Serialize;

use crate::args::{ForceArg, GameArg, SeedArg, ThreadsArg};
use crate::engines::{EngineArg, Spec};
use crate::output::{self, JsonArg, count};
use crate::progress::Progress;
use crate::shipped;

/// Openings that are made between two looks at the progress.
const STEP: usize = 500;

#[derive(Args)]
pub struct OpeningsArgs {
    /// How many to make; a longer list begins with the shorter one
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,

    /// The engine that judges which are level, such as runs/hex,depth=6 [default: the one that
    /// `match` uses]
    #[arg(long, value_name = "ENGINE")]
    engine: Option<Spec>,

    /// The file to write, a transcript on each line
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,

    #[command(flatten)]
    force: ForceArg,

    #[command(flatten)]
    game: GameArg,

    #[command(flatten)]
    seed: SeedArg,

    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct List {
    openings: Vec<String>,
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.openings.iter().try_for_each(|opening| writeln!(f, "{opening}"))
    }
}

impl OpeningsArgs {
    pub fn run(self) -> Result<()> {
        let _output = self.force.claim([&self.out], false)?;
        let file = Some(self.out.as_path()).filter(|&path| path != "-");
        self.threads.install()?;
        let (rules, judge) = match self.engine {
            None => (self.game.or_othello(), shipped::judge(&self.game.or_othello())),
            engine => EngineArg { engine }.searcher(self.game.game.as_ref())?,
        };
        let mut openings = Openings::balanced(&rules, self.seed.or(None)?, &judge);
        let boards = make(&mut openings, self.count as usize)?;
        let list = List { openings: boards.iter().map(Board::named_transcript).collect() };
        if let Some(path) = file {
            output::to_file(path, |out| Ok(write!(out, "{list}")?))?;
        }
        if file.is_none() || self.json.json {
            self.json.print(&list)?;
        }
        let made = count(boards.len() as u64);
        output::note(format_args!("{made} openings of {rules}, judged by {}", judge.name));
        if boards.len() < self.count as usize {
            output::note("warning: this board gave no more distinct openings");
        }
        Ok(())
    }
}

fn make<'a>(openings: &'a mut Openings, wanted: usize) -> Result<&'a [Board]> {
    let mut progress = Progress::new("openings");
    for goal in (0..wanted).step_by(STEP) {
        progress.update(openings.first(goal)?.len() as u64, wanted as u64, "");
    }
    Ok(openings.first(wanted)?)
}
