//! From the engines of an operation to its game and its players.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use outflank_book::{Book, BookPlayer};
use outflank_engine::{Crowding, Fault, SearchPlayer};
use outflank_eval::Weights;
use outflank_players::{AnyPlayer, Resolver, Spec};
use outflank_process::Log;

use super::prelude::*;

/// What an ENGINE is, for the end of a command's help.
pub const HELP: &str = "\
An ENGINE is a comma-separated list. It begins with a weights file, an .onnx file, a run folder,
default, untrained, random, greedy, gtp=COMMAND, nboard=COMMAND, or one of edax, egaroucid,
neural-reversi, ntest and grhino (with =PATH if it is not on the PATH). It goes on with any of:
  depth=N  exact=N  prune=off|1..5  nodes=N  time=100ms  tc=10+0.1  threads=N  hash=MB  book=FILE
  name=TEXT, and for outside programs: dir=PATH  init=LINE  timeout=60s
exact=N solves positions with up to N empty cells. A higher prune= is faster and less sure.
Examples:  runs/othello,depth=6   default,time=100ms   'gtp=gtp-rhino -m 3,name=rhino'";

/// The spec of an engine that may be left out.
pub fn spec(engine: &Option<EngineSpec>) -> Spec {
    engine.clone().unwrap_or_default().spec
}

/// The same with an operation's own `limits`, such as `depth=2,exact=8`, unless it has one.
pub fn spec_or(engine: &Option<EngineSpec>, limits: &str) -> Spec {
    spec(engine).or_limits(&limits.parse().expect("an operation's own limits are valid"))
}

/// A resolver with the shipped weights, and neither defaults nor a log.
pub fn resolver(game: Option<&Rules>) -> Resolver<'_> {
    Resolver { game, each: None, log: None, shipped: |rules| Ok(shipped::weights(rules)?) }
}

/// The game and the player. Without a `game` it is that of the weights, else Othello.
pub fn one(spec: &Spec, game: Option<&Rules>) -> Result<(Rules, AnyPlayer)> {
    Ok(resolver(game).one(spec)?)
}

/// As [`one`], but `default` makes do without weights where none are shipped.
pub fn one_or_untrained(
    spec: &Spec,
    game: Option<&Rules>,
    control: &Control,
) -> Result<(Rules, AnyPlayer)> {
    let (rules, player) =
        Resolver { shipped: |rules| Ok(shipped::or_untrained(rules)), ..resolver(game) }
            .one(spec)?;
    if matches!(&player, AnyPlayer::Search(search) if !search.weights.is_trained()) {
        control.note(format_args!(
            "note: these weights are untrained, so only exact scores mean much; \
             `outflank learn --game {rules}` makes a run folder for ‹engine›"
        ));
    }
    Ok((rules, player))
}

/// The game that the setting or the engine's weights name. Without one, files may choose it.
pub fn stated_game(spec: &Spec, game: Option<&Rules>) -> Result<Option<Rules>> {
    Ok(if game.is_none() && spec.names_game() { Some(one(spec, None)?.0) } else { game.cloned() })
}

/// The weights of a file, a run folder, `default` or `untrained`.
pub fn weights(name: &Path, game: Option<&Rules>) -> Result<Arc<Weights>> {
    Ok(resolver(game).weights(name)?)
}

/// Our search and its book. Any other player is refused.
pub fn own_search(player: AnyPlayer) -> Result<(SearchPlayer, Option<Arc<Book>>)> {
    match player {
        AnyPlayer::Search(searcher) => Ok((searcher, None)),
        AnyPlayer::BookPlayer(BookPlayer { searcher, book }) => Ok((searcher, Some(book))),
        _ => bail!(
            Usage,
            "this command needs Outflank's own search: give ‹engine› a weights file, a run folder, default or untrained"
        ),
    }
}

/// Our search, for an operation that searches every position.
pub fn without_book(player: AnyPlayer) -> Result<SearchPlayer> {
    let (searcher, book) = own_search(player)?;
    ensure!(book.is_none(), Usage, "this command searches every position; leave out book=");
    Ok(searcher)
}

/// The same for one that searches single positions, where no clock runs.
pub fn analysing(player: AnyPlayer) -> Result<SearchPlayer> {
    let searcher = without_book(player)?;
    ensure!(
        searcher.settings.clock.is_none(),
        Usage,
        "this command has no clock: give depth=, nodes= or time=, not tc="
    );
    Ok(searcher)
}

/// Does some `work` with many games at once, if that gives a user's model larger batches and
/// harms none of the players. Most of those threads only wait for the model.
pub fn crowded<T: Send>(
    players: impl IntoIterator<Item = Crowding>,
    work: impl FnOnce() -> T + Send,
) -> T {
    const GAMES_AT_ONCE: usize = 64;
    let players = Vec::from_iter(players);
    let helps = players.contains(&Crowding::Helps) && !players.contains(&Crowding::Harms);
    let threads = GAMES_AT_ONCE.max(rayon::current_num_threads());
    match helps.then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(work),
        _ => work(),
    }
}

/// Fails if the player's weights are a user's model that has failed.
pub fn check_model(searcher: &SearchPlayer) -> Result<()> {
    searcher.weights.check().map_err(|why| Error::from(Fault::Model(why)).about(&searcher.name))
}

/// The log of the dialogue with outside programs. That of `-` comes as notes.
pub fn open_log(path: &Option<PathBuf>, control: &Control) -> Result<Option<Log>> {
    let (Some(path), control) = (path.clone(), control.clone()) else { return Ok(None) };
    if path == Path::new("-") {
        return Ok(Some(Log::new(move |line| control.note(line.trim_end()))));
    }
    let file = append_to(&path)
        .map_err(|why| Error::from(why).about(format_args!("‹log› {}", path.display())))?;
    let failed = AtomicBool::new(false);
    // A log that cannot be written is no reason to lose the games.
    Ok(Some(Log::new(move |line| {
        if let Err(error) = (&file).write_all(line.as_bytes())
            && !failed.swap(true, Ordering::Relaxed)
        {
            control.warn(format_args!("‹log› {}: {error}", path.display()));
        }
    })))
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
