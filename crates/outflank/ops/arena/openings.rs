//! `openings`.

use outflank_arena::{Openings, Panel};
use outflank_engine::Player;
use outflank_rules::Board;

use crate::ops::prelude::*;

/// Openings that are made between two looks at the control.
const STEP: usize = 500;

/// The settings of [`openings`].
#[derive(Args, Clone, Debug, SmartDefault)]
pub struct OpeningsConfig {
    /// How many to make; a longer list begins with the shorter one
    #[arg(long, value_name = "N", default_value_t = Self::default().count)]
    #[default(1000)]
    pub count: usize,
    /// The engine that judges which are level, such as runs/hex,depth=6 [default: the one that
    /// `match` uses]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// The file to write, a transcript on each line [default: stdout]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The seed of all random choices [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// A list of openings.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct OpeningsReport {
    /// Their transcripts.
    pub openings: Vec<String>,
}

/// Makes balanced openings, of which no two are mirror images.
pub fn openings(config: &OpeningsConfig, control: &Control) -> Result<OpeningsReport> {
    within("count", config.count, 1..=1_000_000)?;
    let _output = output::claim(&config.out, config.force)?;
    let (rules, judge) = match &config.engine {
        None => (config.game.or_othello(), shipped::judge(&config.game.or_othello(), [].iter())),
        Some(engine) => {
            let (rules, player) = engines::one(&engine.spec, config.game.rules())?;
            (rules, Panel(vec![engines::analysing(player)?]))
        }
    };
    let mut openings = Openings::balanced(&rules, seed_or(config.seed, None, control)?, &judge);
    for goal in (0..config.count).step_by(STEP) {
        control.progress("openings", openings.first(goal)?.len() as u64, config.count as u64, "");
        check_stop(control, "nothing was kept")?;
    }
    let boards = openings.first(config.count)?;
    let report = OpeningsReport { openings: boards.iter().map(Board::named_transcript).collect() };
    output::save(config.out.as_ref(), || report.to_string())?;
    control.note(format_args!(
        "{} openings of {rules}, which `{}` finds level",
        count(boards.len() as u64),
        judge.name()
    ));
    if boards.len() < config.count {
        control.warn("this board gave no more distinct openings");
    }
    Ok(report)
}

impl fmt::Display for OpeningsReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.openings.iter().try_for_each(|opening| writeln!(f, "{opening}"))
    }
}
