//! `check-engine`.

use outflank_players::{AnyPlayer, Resolver};
use outflank_protocol::{Finding, Status};

use crate::ops::prelude::*;

/// An author waits for these trials, so patience is shorter than in a match.
const DEFAULTS: &str = "timeout=10s";

/// The settings of [`check_engine`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct CheckEngineConfig {
    /// The program, at a level where it answers within 10 s: 'gtp=COMMAND' or 'nboard=COMMAND'
    #[arg(value_name = "ENGINE")]
    pub engine: EngineSpec,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// Append the dialogue with outside programs to this file; - is stderr
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

/// How a program did in each trial of its protocol.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CheckEngineReport {
    checks: Vec<Finding>,
    /// The checks that failed.
    pub failures: usize,
    /// Those that gave a warning.
    pub warnings: usize,
}

/// Tries a program's GTP or NBoard protocol, and says what is wrong with it.
pub fn check_engine(config: &CheckEngineConfig, control: &Control) -> Result<CheckEngineReport> {
    let (each, log) = (DEFAULTS.parse()?, engines::open_log(&config.log, control)?);
    let resolver = Resolver { each: Some(&each), log, ..engines::resolver(config.game.rules()) };
    let (rules, AnyPlayer::Program(program)) = resolver.one(&config.engine.spec)? else {
        bail!(Usage, "name a program: 'gtp=COMMAND' or 'nboard=COMMAND'");
    };
    let mut checks = Vec::new();
    program.check(&rules, &mut |finding| {
        control.partial(describe(&finding));
        checks.push(finding);
    });
    let count = |status| checks.iter().filter(|finding| finding.status == status).count();
    Ok(CheckEngineReport {
        failures: count(Status::Failed),
        warnings: count(Status::Warning),
        checks,
    })
}

impl CheckEngineReport {
    /// Fails if the program would stop a match or forfeit games.
    pub fn check(&self) -> Result<()> {
        ensure!(
            self.failures == 0,
            Engine,
            "the engine is not fit for a match; `‹log› -` shows the dialogue"
        );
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

impl fmt::Display for CheckEngineReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { checks, failures, warnings } = self;
        let passed = checks.len() - failures - warnings;
        write!(f, "\n{passed} passed, {warnings} with a warning, {failures} failed")
    }
}
