//! ENGINE arguments, turned into the game and its players.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use clap::Args;
use outflank_book::{Book, Booked};
use outflank_engine::{Player, Searcher};
use outflank_eval::Weights;
pub use outflank_protocol::Spec;
use outflank_protocol::{Entrant, Lineup, LineupError, Log};
use outflank_rules::Rules;

use crate::args::Usage;
use crate::{output, shipped};

/// What an ENGINE is, for the end of a command's help.
pub const HELP: &str = "\
An ENGINE is a comma-separated list. It begins with a weights file, a run folder, default,
untrained, random, greedy, gtp=COMMAND or nboard=COMMAND, and goes on with any of:
  depth=N  exact=N  prune=off|N  nodes=N  time=100ms  tc=10+0.1  threads=N  hash=MB  book=FILE
  name=TEXT, and for outside programs: dir=PATH  init=LINE  timeout=60s
Examples:  runs/othello,depth=6   default,time=100ms   'gtp=gtp-rhino -l 3,name=rhino'";

/// The engine of a command that has one.
#[derive(Args, Clone)]
#[command(after_help = HELP)]
pub struct EngineArg {
    /// The engine and its limits, such as runs/othello,depth=6 [default: the shipped weights]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<Spec>,
}

impl EngineArg {
    /// Gives our search the command's own `limits`, such as `depth=2,exact=8`, unless the user
    /// set a limit.
    pub fn or_limits(&self, limits: &str) -> Self {
        let limits = limits.parse().expect("a command's own limits are valid");
        Self { engine: Some(self.engine.clone().unwrap_or_default().or_limits(&limits)) }
    }

    /// The game and the engine. Without a `game` it is that of the weights, else Othello.
    pub fn entrant(&self, game: Option<&Rules>) -> Result<(Rules, Entrant)> {
        let (rules, mut entrants) =
            enter(&lineup(game), &[self.engine.clone().unwrap_or_default()])?;
        Ok((rules, entrants.remove(0)))
    }

    /// As [`Self::entrant`], for a command that takes any player.
    pub fn player(&self, game: Option<&Rules>) -> Result<(Rules, Arc<dyn Player>)> {
        self.entrant(game).map(|(rules, entrant)| (rules, entrant.player()))
    }

    /// The game that `--game` or the engine's weights name. Without one, files may choose it.
    pub fn stated_game(&self, game: Option<&Rules>) -> Result<Option<Rules>> {
        match self.engine.as_ref().and_then(Spec::path) {
            Some(_) if game.is_none() => Ok(Some(self.entrant(None)?.0)),
            _ => Ok(game.cloned()),
        }
    }

    /// As [`Self::entrant`], for a command that plays with our own search and any `book=`.
    pub fn with_book(&self, game: Option<&Rules>) -> Result<(Rules, Searcher, Option<Arc<Book>>)> {
        let (rules, entrant) = self.entrant(game)?;
        own_search(entrant).map(|(searcher, book)| (rules, searcher, book))
    }

    /// As [`Self::entrant`], for a command that analyses with our own search.
    pub fn searcher(&self, game: Option<&Rules>) -> Result<(Rules, Searcher)> {
        let (rules, entrant) = self.entrant(game)?;
        Ok((rules, analysing(entrant)?))
    }
}

/// Our search and its book. Any other engine is refused.
fn own_search(entrant: Entrant) -> Result<(Searcher, Option<Arc<Book>>)> {
    let why = "this command needs Outflank's own search: give --engine a weights file, \
               a run folder, default or untrained";
    match entrant {
        Entrant::Search(searcher) => Ok((searcher, None)),
        Entrant::Booked(Booked { searcher, book }) => Ok((searcher, Some(book))),
        _ => Err(Usage(why.into()).into()),
    }
}

/// Our search, for a command that searches every position.
pub fn without_book(entrant: Entrant) -> Result<Searcher> {
    let (searcher, None) = own_search(entrant)? else {
        return Err(Usage("this command searches every position; leave out book=".into()).into());
    };
    Ok(searcher)
}

/// The same for one that searches single positions, where no clock runs.
pub fn analysing(entrant: Entrant) -> Result<Searcher> {
    let searcher = without_book(entrant)?;
    if searcher.settings.clock.is_some() {
        let why = "this command has no clock: give depth=, nodes= or time=, not tc=";
        return Err(Usage(why.into()).into());
    }
    Ok(searcher)
}

/// What the engines of a command that has several share.
#[derive(Args)]
#[command(after_help = HELP)]
pub struct EnginesArgs {
    /// Defaults for all engines, such as depth=4 or tc=10+0.1
    #[arg(long, value_name = "LIST")]
    pub each: Option<Spec>,

    #[command(flatten)]
    pub log: LogArg,
}

impl EnginesArgs {
    /// The game, and the players in the order of `specs`, no two of one name. Without a `game` it
    /// is that of the first weights file, else Othello.
    pub fn players(
        &self,
        specs: &[Spec],
        game: Option<&Rules>,
    ) -> Result<(Rules, Vec<Arc<dyn Player>>)> {
        let lineup = Lineup { each: self.each.as_ref(), log: self.log.open()?, ..lineup(game) };
        let (rules, entrants) = enter(&lineup, specs)?;
        Ok((rules, entrants.into_iter().map(Entrant::player).collect()))
    }
}

/// The `specs` with each run folder replaced by all its generations.
pub fn with_generations(specs: &[Spec]) -> Result<Vec<Spec>> {
    Ok(specs.iter().map(Spec::generations).collect::<Result<Vec<_>, _>>()?.concat())
}

/// A lineup with the shipped weights, and neither defaults nor a log.
pub fn lineup(game: Option<&Rules>) -> Lineup<'_> {
    Lineup { game, each: None, log: None, shipped: |rules| Ok(shipped::weights(rules)?) }
}

/// As [`Lineup::weights`], with a name that has none as wrong usage.
pub fn weights(name: &Path, game: Option<&Rules>) -> Result<Arc<Weights>> {
    lineup(game).weights(name).map_err(blame)
}

/// As [`Lineup::enter`], with mistakes in the specs as wrong usage.
pub fn enter(lineup: &Lineup, specs: &[Spec]) -> Result<(Rules, Vec<Entrant>)> {
    lineup.enter(specs).map_err(blame)
}

fn blame(error: LineupError) -> anyhow::Error {
    match error {
        LineupError::Spec(why) => Usage(why.to_string()).into(),
        other => other.into(),
    }
}

#[derive(Args)]
pub struct LogArg {
    /// Append the dialogue with outside programs to this file; - is stderr
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl LogArg {
    pub fn open(&self) -> Result<Option<Log>> {
        let Some(path) = self.log.clone() else { return Ok(None) };
        if path == Path::new("-") {
            return Ok(Some(Log::new(|line| output::note(line.trim_end()))));
        }
        let file = append_to(&path).with_context(|| format!("--log {}", path.display()))?;
        let failed = AtomicBool::new(false);
        // A log that cannot be written is no reason to lose the games.
        Ok(Some(Log::new(move |line| {
            if let Err(error) = (&file).write_all(line.as_bytes())
                && !failed.swap(true, Ordering::Relaxed)
            {
                output::note(format_args!("warning: --log {}: {error}", path.display()));
            }
        })))
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    if path.is_file() && !is_log(path)? {
        return Err(io::Error::other("this file exists, and is no log; choose another name"));
    }
    std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    File::options().create(true).append(true).open(path)
}

/// Whether lines may be added to a file: it is empty, begins as our logs do, or is called a log.
fn is_log(path: &Path) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut head)?;
    let is_called_so = path.extension().is_some_and(|end| end == "log") && !head.contains(&0);
    Ok(head.is_empty() || is_called_so || Log::begins(&String::from_utf8_lossy(&head)))
}
