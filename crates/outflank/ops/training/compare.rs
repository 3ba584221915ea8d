//! `compare`.

use std::collections::HashSet;

use outflank_learn::{ComparedRun, Comparison, ComparisonPlan};
use outflank_players::Resolver;

use crate::ops::prelude::*;

/// The settings of [`compare`].
#[derive(Args, Clone, Debug, SmartDefault)]
#[command(after_help = engines::HELP)]
pub struct CompareConfig {
    /// Run folders of one game. Those that differ only in seed are taken together
    #[arg(value_name = "RUN", required = true)]
    pub runs: Vec<PathBuf>,
    /// Another engine for all to play; may be repeated. The first is the zero of the scale
    #[arg(long, value_name = "ENGINE")]
    pub anchor: Vec<EngineSpec>,
    /// Generations of each run to rate: the last, then the one with a third of its games, and so on
    #[arg(long, value_name = "N", default_value_t = Self::default().milestones)]
    #[default(4)]
    pub milestones: usize,
    /// Games in each match, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    #[default(400)]
    pub games: usize,
    /// Write a page with the charts
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the chart of strength by CPU time
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Defaults for all engines, such as depth=4 or time=5ms
    #[arg(long, value_name = "LIST")]
    pub each: Option<EngineSpec>,
    /// Append the dialogue with outside programs to this file; - is stderr
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The seed of all random choices [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// Rates several runs on one scale, and charts strength against games and CPU time.
pub fn compare(config: &CompareConfig, control: &Control) -> Result<Comparison> {
    within("milestones", config.milestones, 1..=20)?;
    within("games", config.games, 1..=1_000_000)?;
    ensure!(!config.runs.is_empty(), Usage, "give at least one run");
    let _outputs = output::claim(config.html.iter().chain(&config.svg), config.force)?;
    let mut places = HashSet::new();
    let is_again = |path: &&PathBuf| path.canonicalize().is_ok_and(|place| !places.insert(place));
    if let Some(path) = config.runs.iter().find(is_again) {
        bail!(Usage, "{} is given twice", path.display());
    }
    let has_rival = config.runs.len() + config.anchor.len() > 1 || config.milestones > 1;
    ensure!(
        has_rival,
        Usage,
        "one generation has nothing to play; add a run, ‹anchor› or ‹milestones›"
    );
    let runs =
        config.runs.iter().map(|path| ComparedRun::open(path)).collect::<Result<Vec<_>, _>>()?;
    let game = Some(Game(config.game.confirm(&runs[0].settings.game, &config.runs[0])?));
    for (run, path) in runs.iter().zip(&config.runs) {
        game.confirm(&run.settings.game, path)?;
    }
    let resolver = Resolver {
        each: config.each.as_ref().map(|each| &each.spec),
        ..engines::resolver(game.rules())
    };
    let stand_in = engines::without_book(resolver.one(&"untrained".parse()?)?.1)?;
    let log = engines::open_log(&config.log, control)?;
    // The runs have no ENGINE of their own, so `each` must be free to hold keys that a program
    // cannot be told.
    let anchor = |EngineSpec { spec, .. }: &EngineSpec| {
        let each = resolver.each.filter(|_| !spec.is_program());
        Ok(Resolver { each, log: log.clone(), ..resolver }.one(spec)?.1.player())
    };
    let plan = ComparisonPlan {
        runs: &runs,
        anchors: &config.anchor.iter().map(anchor).collect::<Result<Vec<_>>>()?,
        search: stand_in.settings,
        milestones: config.milestones,
        pairs: config.games.div_ceil(2),
        seed: seed_or(config.seed, None, control)?,
    };
    let Some(comparison) = plan.run(control)? else {
        bail!(Stopped, "interrupted; nothing was kept")
    };
    output::save(config.html.as_ref(), || comparison.page())?;
    output::save(config.svg.as_ref(), || comparison.picture())?;
    Ok(comparison)
}
