//! `rescore`.

use outflank_records::Entry;
use outflank_selfplay::Rescoring;
use outflank_store::place_of;

use crate::ops::prelude::*;

const LIMITS: &str = "depth=6,exact=14,prune=4";

/// The settings of [`rescore`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct RescoreConfig {
    /// Self-play data or run folders, or whole games in any other format. They are left as they are
    #[arg(value_name = "DATA", required = true)]
    pub data: Vec<PathBuf>,
    /// The folder for the games with their new scores. Running again resumes
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The search [default: default,depth=6,exact=14,prune=4]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// Only solve the endings, from the engine's exact=, and keep the earlier scores
    #[arg(long)]
    pub endings: bool,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
}

/// Games with new scores.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RescoreReport {
    #[serde(skip)]
    folder: PathBuf,
    /// The games in the folder.
    pub games: u64,
    /// Those that this call has scored.
    pub rescored: u64,
    /// The time that it took.
    pub seconds: f64,
}

/// Scores stored games again, with a deeper search or exact endings.
pub fn rescore(config: &RescoreConfig, control: &Control) -> Result<RescoreReport> {
    let (began, mut left_out) = (Instant::now(), 0);
    if let Some(data) =
        config.data.iter().find(|data| place_of(&config.out).starts_with(place_of(data)))
    {
        bail!(Usage, "‹out› must lie outside {}", data.display());
    }
    let is_whole = |entry: &Entry| {
        let is_whole = entry.board().margin().is_some() && !entry.board().is_set_up();
        left_out += u64::from(!is_whole);
        is_whole
    };
    let options = config.records.options(config.game.rules(), control);
    let all = input::training_data(&config.data, options, 0, is_whole)?;
    let data = all.games();
    if left_out > 0 {
        let (first, why) = (
            config.data[0].display(),
            "a data folder holds only games from the usual start to the end",
        );
        ensure!(data.games() > 0, Input, "{first}: {why}; `outflank analyze` scores any others");
        control.note(format_args!("left out {}: {why}", counted(left_out, "record")));
    }
    let (_, player) = engines::one(&engines::spec_or(&config.engine, LIMITS), Some(data.rules()))?;
    let rescoring =
        Rescoring { data, searcher: &engines::analysing(player)?, endings: config.endings };
    let filled = rescoring.fill(&config.out, control)?;
    engines::check_model(rescoring.searcher)?;
    check_stop(control, "the same command resumes")?;
    let (folder, seconds) = (config.out.clone(), began.elapsed().as_secs_f64());
    Ok(RescoreReport { folder, games: filled.total, rescored: filled.played, seconds })
}

impl fmt::Display for RescoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, games, rescored, seconds } = self;
        let [games, rescored] = [games, rescored].map(|&number| counted(number, "game"));
        write!(f, "{}: {games}; rescored {rescored} in {seconds:.1} s", folder.display())
    }
}
