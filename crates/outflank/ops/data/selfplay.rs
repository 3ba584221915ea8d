//! `selfplay`.

use outflank_data::{DataSummary, Dataset, MAX_GAMES};
use outflank_records::Entry;
use outflank_rules::Board;
use outflank_selfplay::{BatchConfig, Randomness, Settings, Shard};

use super::batch::Batch;
use super::randomness::RandomnessConfig;
use super::summary_text;
use crate::ops::prelude::*;

const LIMITS: &str = "depth=2,exact=8";

/// The settings of [`selfplay`].
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(after_help = engines::HELP)]
#[serde(default)]
pub struct SelfplayConfig {
    /// The games of the whole batch, those that are already in the folder included
    #[arg(long, value_name = "N")]
    pub games: u64,
    /// The folder for the games. Running again resumes or extends it
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Who plays both sides [default: default,depth=2,exact=8]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// Begin each game with one of these openings, in any format; --opening-plies is then 0 by default
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Leave out and count invalid openings, instead of stopping at the first
    #[arg(long, requires = "openings")]
    pub skip_invalid: bool,
    /// The random moves.
    #[command(flatten)]
    pub randomness: RandomnessConfig,
    /// Play only part I of N, with I from 0. Shards may write to one folder at the same time
    #[arg(long, value_name = "I/N", conflicts_with_all = ["cluster", "dry_run"])]
    #[serde(skip)]
    pub shard: Option<Shard>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The seed of all random choices [default: that of the work being resumed, else a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// A batch of self-play games.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SelfplayReport {
    #[serde(skip)]
    pub(super) folder: PathBuf,
    #[serde(skip)]
    pub(super) rules: Rules,
    /// Its seed.
    pub seed: u64,
    /// Its counts.
    #[serde(flatten)]
    pub summary: DataSummary,
    /// The games that this call has played.
    pub played: u64,
    /// The time that this call took.
    pub seconds: f64,
}

/// Lets an engine play itself, and stores the games for training.
pub fn selfplay(config: &SelfplayConfig, control: &Control) -> Result<SelfplayReport> {
    config.with_batch(control, |batch| {
        batch.config.set_goal(&config.out, config.games)?;
        let numbers = config.shard.map_or(0..config.games, |shard| shard.of(config.games));
        let filled = batch.fill(numbers.clone(), control)?;
        if filled.damaged > 0 {
            control.warn(format_args!(
                "removed {}, to play those games again",
                counted(filled.damaged, "damaged chunk")
            ));
        }
        let data = Dataset::open_range(std::slice::from_ref(&config.out), numbers)?;
        let summary = DataSummary::take(&data, control)?;
        check_stop(
            control,
            format_args!("{} saved; run the same command to go on", counted(data.games(), "game")),
        )?;
        Ok(batch.summed_up(summary, filled.played))
    })
}

impl SelfplayConfig {
    pub(crate) fn with_batch<T>(
        &self,
        control: &Control,
        work: impl FnOnce(&mut Batch) -> Result<T>,
    ) -> Result<T> {
        within("games", self.games, 1..=MAX_GAMES)?;
        ensure!(
            self.shard.is_none() || self.seed.is_some(),
            Usage,
            "‹shard› needs ‹seed›, which all shards share"
        );
        let is_folder =
            !(["", "-"].iter().any(|it| self.out == Path::new(it)) || self.out.is_file());
        ensure!(
            is_folder,
            Usage,
            "‹out› must be a folder; `outflank convert` then writes its games as one file"
        );
        let stored = Settings::read(&self.out)?;
        let game =
            stored.as_ref().map(|stored| self.game.confirm(&stored.game, &self.out)).transpose()?;
        let (rules, player) = engines::one(
            &engines::spec_or(&self.engine, LIMITS),
            game.as_ref().or(self.game.rules()),
        )?;
        let openings = &self.openings.as_ref().map_or(Ok(Vec::new()), |path| {
            read_openings(path, input::options(Some(&rules), self.skip_invalid, control))
        })?;
        let usual = match &stored {
            Some(stored) => stored.randomness,
            None if openings.is_empty() => Randomness::usual(&rules),
            None => Randomness { opening_plies: [0, 0], ..Randomness::usual(&rules) },
        };
        let (player, randomness) = (player.player(), self.randomness.over(usual)?);
        let seed = seed_or(self.seed, stored.map(|stored| stored.seed), control)?;
        let config = BatchConfig { rules: &rules, player: &*player, seed, randomness, openings };
        work(&mut Batch::new(config, &self.out, self.games))
    }
}

fn read_openings(path: &Path, options: outflank_records::ReadOptions) -> Result<Vec<Board>> {
    let opening = |entry: Entry| entry.into_record().opening(None);
    let openings = input::read(path, options, opening)?;
    match openings.iter().position(|board| board.is_set_up() || board.margin().is_some()) {
        Some(place) => bail!(
            Input,
            "{}: opening {} is a bare position or a finished game; self-play stores moves, so give \
             each opening as its first moves",
            path.display(),
            place + 1
        ),
        None => Ok(openings),
    }
}

impl fmt::Display for SelfplayReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, rules, seed, summary, played, seconds } = self;
        writeln!(f, "{}: {rules}, seed {seed}: {}", folder.display(), summary_text(summary))?;
        if *played == 0 {
            return write!(f, "nothing was left to play; asking for more games extends the batch");
        }
        let speed = match *played as f64 / seconds {
            speed if speed < 100.0 => format!("{speed:.2}"),
            speed => count(speed as u64),
        };
        write!(f, "played {} in {seconds:.1} s ({speed} games a second)", counted(*played, "game"))
    }
}
