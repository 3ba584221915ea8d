//! Arguments that several commands share.

use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use outflank_cluster::allocated_cores;
use outflank_rules::{Board, Rules};
use outflank_store::{FileLock, place_of};
use rand::TryRng;

use crate::output;

/// A mistake on the command line that only shows after parsing. It exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

#[derive(Args)]
pub struct GameArg {
    /// The game: a preset with options, or a board file; `outflank games` lists them
    /// [default: what the given files say, else othello]
    #[arg(long, value_name = "SPEC", value_parser = Rules::from_argument)]
    pub game: Option<Rules>,
}

impl GameArg {
    /// The game, for a command that reads no file with a game in it.
    pub fn or_othello(&self) -> Rules {
        self.game.clone().unwrap_or_else(Rules::othello)
    }

    /// The game of the file at `path`, which `--game` must not contradict.
    pub fn confirm(&self, found: &Rules, path: &Path) -> Result<Rules> {
        match &self.game {
            Some(game) if game != found => bail!("{} is for {found}, not {game}", path.display()),
            _ => Ok(found.clone()),
        }
    }
}

#[derive(Args)]
pub struct PositionArgs {
    /// Moves from the start or from --position, such as f5d6c3
    #[arg(long, value_name = "TRANSCRIPT", allow_hyphen_values = true)]
    pub moves: Option<String>,

    /// The cells in reading order (X, O or -), then the side to move
    #[arg(long, value_name = "BOARD SIDE", allow_hyphen_values = true)]
    pub position: Option<String>,
}

impl PositionArgs {
    /// The game whose spec the position or the moves begin with.
    pub fn named(&self) -> Option<Rules> {
        Rules::named_in(self.position.as_deref().or(self.moves.as_deref())?)
    }

    pub fn board(&self, rules: &Rules) -> Result<Board> {
        let moves = self.moves.as_deref().unwrap_or("");
        let Some(diagram) = &self.position else {
            let source = if self.moves.is_some() { "--moves" } else { "the start" };
            return rules.parse_transcript(moves).context(source);
        };
        // A whole OBF line may be pasted, with its scores.
        let diagram = diagram.split(';').next().unwrap_or(diagram);
        let mut board = rules.parse_diagram(diagram).context("--position")?;
        board.play_transcript(moves).context("--moves")?;
        Ok(board)
    }
}

#[derive(Args)]
pub struct SeedArg {
    /// The seed of all random choices [default: the one of the work being resumed, else a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: Option<u64>,
}

impl SeedArg {
    /// The given seed, else the `stored` one, else a new one, which is printed.
    pub fn or(&self, stored: Option<u64>) -> Result<u64> {
        if let Some(seed) = self.seed.or(stored) {
            return Ok(seed);
        }
        let seed = rand::rngs::SysRng.try_next_u32().context("choosing a seed; give --seed")?;
        output::note(format_args!("seed {seed}"));
        Ok(seed.into())
    }
}

#[derive(Args)]
pub struct ThreadsArg {
    /// Threads to use [default: the cores that this process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsArg {
    pub fn count(&self) -> usize {
        // Not every cluster confines a job to the cores that it was given.
        let limits = [std::thread::available_parallelism().ok(), allocated_cores()];
        self.given().unwrap_or_else(|| limits.into_iter().flatten().min().map_or(1, NonZero::get))
    }

    pub fn given(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }

    /// Sizes rayon's pool, in which the library crates do their parallel work.
    pub fn install(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count());
        pool.build_global().context("starting threads; give a smaller --threads")
    }
}

#[derive(Args)]
pub struct ForceArg {
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// The right to write some outputs, which keeps other commands from them until it is dropped.
#[must_use]
pub struct Outputs {
    /// Whether none of them is stdout.
    pub leave_stdout: bool,
    _locks: Vec<FileLock>,
}

impl ForceArg {
    /// Takes the outputs of a command, unless that would lose or mix up any.
    pub fn claim<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a PathBuf>,
        json: bool,
    ) -> Result<Outputs> {
        let paths: Vec<_> = paths.into_iter().collect();
        self.check_all(&paths, json)?;
        // A device or a pipe is not replaced, and may be shared.
        let files = paths.iter().filter(|&&path| path != "-" && (path.is_file() || !path.exists()));
        let _locks = files.map(|path| FileLock::acquire(path)).collect::<Result<_, _>>()?;
        // Whoever had one of them may have finished it meanwhile.
        self.check_all(&paths, json)?;
        Ok(Outputs { leave_stdout: paths.iter().all(|&path| path != "-"), _locks })
    }

    /// The checks of [`Self::claim`] alone.
    pub fn check_all(&self, paths: &[&PathBuf], json: bool) -> Result<()> {
        let mut places = HashSet::new();
        for &path in paths {
            let is_stdout = path == "-";
            let place = if is_stdout { path.clone() } else { place_of(path) };
            if !places.insert(place) && path != "/dev/null" || is_stdout && json {
                let place = if is_stdout { "stdout".into() } else { path.to_string_lossy() };
                let why = format!("two outputs would go to {place}; give each a file of its own");
                return Err(Usage(why).into());
            }
            if path.is_dir() && !is_stdout {
                bail!("{} is a folder; name a file", path.display());
            }
            if path.is_file() && !is_stdout && !self.force {
                bail!(
                    "{} exists; choose another name, or overwrite it with --force",
                    path.display()
                );
            }
        }
        Ok(())
    }
}
