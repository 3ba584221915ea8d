//! Many games: for training, and for measuring.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use outflank_arena::{Openings, play_pairs};
use outflank_records::MAX_GAMES;
use outflank_selfplay::{Recipe, Variety};
use outflank_stats::Samples;

use crate::{Engine, Error, Result, shipped};

/// The most games of a match, all of whose openings are made first.
const MAX_MATCH_GAMES: u64 = 10_000_000;

/// Lets an engine play itself until `folder` holds so many `games`, as `outflank selfplay` does.
/// Calling it again resumes or extends the batch. The seed is below 2⁶³.
pub fn selfplay(engine: &Engine, games: u64, seed: u64, folder: impl AsRef<Path>) -> Result<()> {
    check_games(games, MAX_GAMES)?;
    let (rules, player) = (&engine.rules, &*engine.player);
    let recipe = Recipe { rules, player, seed, variety: Variety::usual(rules) };
    recipe.aim_at(folder.as_ref(), games).map_err(Error::new)?;
    recipe.fill(folder.as_ref(), 0..games, &AtomicBool::new(false), |_| {}).map_err(Error::new)?;
    Ok(())
}

/// A match, from the side of its first engine.
///
/// A game that repeats an earlier one counts in the results and the score, but is no new evidence,
/// so its pair is left out of the Elo.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchResult {
    /// The games won.
    pub wins: u64,
    /// The games drawn.
    pub draws: u64,
    /// The games lost.
    pub losses: u64,
    /// The games that the first and the second engine lost by a crash, on time or by another fault.
    pub forfeits: [u64; 2],
    /// The share of the points, from 0 to 1.
    pub score: f64,
    /// The difference in Elo.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub elo_error: f64,
    /// The lower end of that interval. There is none if every game was lost, and `elo` is then
    /// only a stand-in for minus infinity.
    pub elo_low: Option<f64>,
    /// The upper end, likewise.
    pub elo_high: Option<f64>,
}

/// Plays balanced openings with both colours, as `outflank match` does. The `games` are rounded up
/// to whole pairs, and are fewer if a small board has too few openings.
///
/// ```
/// # use outflank::{Engine, play_match};
/// let game = "othello".parse()?;
/// let (search, greedy) = (Engine::new(&game, "default,depth=1")?, Engine::new(&game, "greedy")?);
/// let result = play_match(&search, &greedy, 20, 1)?;
/// assert!(result.wins > result.losses);
/// # Ok::<(), outflank::Error>(())
/// ```
pub fn play_match(first: &Engine, second: &Engine, games: u64, seed: u64) -> Result<MatchResult> {
    check_games(games, MAX_MATCH_GAMES)?;
    let (rules, other) = (&first.rules, &second.rules);
    if rules != other {
        return Err(Error::saying(format_args!("one engine plays {rules}, and the other {other}")));
    }
    let judge = shipped::judge(rules);
    let mut openings = Openings::balanced(rules, seed, &judge);
    let openings = openings.first(games.div_ceil(2) as usize).map_err(Error::new)?;
    let players = [&*first.player, &*second.player];
    let tally = play_pairs(players, openings, seed, &AtomicBool::new(false)).map_err(Error::new)?;
    let figures = tally.all.score().zip(tally.pairs.estimate());
    let (score, estimate) = figures.ok_or_else(|| Error::saying("this board has no openings"))?;
    Ok(MatchResult {
        wins: tally.all.wins,
        draws: tally.all.draws,
        losses: tally.all.losses,
        forfeits: tally.forfeited(),
        score,
        elo: estimate.elo,
        elo_error: estimate.elo_error,
        elo_low: estimate.elo_low,
        elo_high: estimate.elo_high,
    })
}

fn check_games(games: u64, most: u64) -> Result<()> {
    let why = || Error::saying(format_args!("give 1 to {most} games, not {games}"));
    (1..=most).contains(&games).then_some(()).ok_or_else(why)
}
