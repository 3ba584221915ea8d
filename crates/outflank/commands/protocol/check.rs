//! `check-engine`.

use std::fmt;

use anyhow::{Result, ensure};
use clap::Args;
use outflank_protocol::{Entrant, Finding, Lineup, Status};
use serde::Serialize;

use crate::args::{GameArg, Usage};
use crate::engines::{self, LogArg, Spec};
use crate::output::{self, JsonArg};

/// An author waits for these trials, so patience is shorter than in a match.
const DEFAULTS: &str = "timeout=10s";

#[derive(Args)]
#[command(after_help = engines::HELP)]
pub struct CheckEngine {
    /// The program, at a level where it answers within 10 s: 'gtp=COMMAND' or 'nboard=COMMAND'
    #[arg(value_name = "ENGINE")]
    engine: Spec,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    log: LogArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Report {
    checks: Vec<Finding>,
    failures: usize,
    warnings: usize,
}

impl CheckEngine {
    pub fn run(self) -> Result<()> {
        let (each, game) = (DEFAULTS.parse()?, self.game.game.as_ref());
        let lineup = Lineup { each: Some(&each), log: self.log.open()?, ..engines::lineup(game) };
        let (rules, mut entrants) = engines::enter(&lineup, &[self.engine])?;
        let Some(Entrant::Program(program)) = entrants.pop() else {
            return Err(Usage("name a program: 'gtp=COMMAND' or 'nboard=COMMAND'".into()).into());
        };
        let mut checks = Vec::new();
        program.check(&rules, &mut |finding| {
            if !self.json.json {
                // If stdout fails, it will again for the summary.
                let _ = output::line(describe(&finding));
            }
            checks.push(finding);
        });
        let count = |status| checks.iter().filter(|finding| finding.status == status).count();
        let (failures, warnings) = (count(Status::Failed), count(Status::Warning));
        output::unless_closed(self.json.print(&Report { checks, failures, warnings }))?;
        ensure!(failures == 0, "the engine is not fit for a match; `--log -` shows the dialogue");
        Ok(())
    }
}

fn describe(Finding { check, status, detail }: &Finding) -> String {
    let status = match status {
        Status::Ok => "ok",
        Status::Warning => "warning",
        Status::Failed => "FAILED",
    };
    let details = detail.lines().map(|line| format!("\n{:11}{line}", ""));
    format!("{status:9}{check}") + &details.collect::<String>()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { checks, failures, warnings } = self;
        let passed = checks.len() - failures - warnings;
        write!(f, "\n{passed} passed, {warnings} with a warning, {failures} failed")
    }
}
