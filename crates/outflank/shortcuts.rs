//! Short ways to call two of the operations.

use std::path::Path;

use crate::error::{bail, ensure};
use crate::ops::{self, ArenaConfig, MatchConfig, SelfplayConfig};
use crate::{Control, Engine, Game, Result};

/// Lets an engine play itself until `folder` holds so many `games`, as `outflank selfplay` does.
/// Calling it again resumes or extends the batch. The seed is below 2⁶³.
pub fn selfplay(engine: &Engine, games: u64, seed: u64, folder: impl AsRef<Path>) -> Result<()> {
    // Without a limit of its own, an `Engine` searches to depth 4 and not as briefly as self-play.
    let spec = engine.spec.clone().or_limits(&"depth=4".parse()?);
    let (out, game) = (folder.as_ref().into(), Some(Game(engine.rules.clone())));
    let config = SelfplayConfig {
        games,
        out,
        engine: Some(spec.into()),
        game,
        seed: Some(seed),
        ..Default::default()
    };
    ops::selfplay(&config, &Control::new()).map(drop)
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
/// to whole pairs.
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
    let (rules, other) = (&first.rules, &second.rules);
    ensure!(rules == other, Usage, "one engine plays {rules}, and the other {other}");
    let arena =
        ArenaConfig { game: Some(Game(rules.clone())), seed: Some(seed), ..Default::default() };
    let [first, second] = [first, second].map(|engine| engine.spec.clone().unnamed().into());
    let config = MatchConfig { first, second, games: Some(games), arena, ..Default::default() };
    let report = ops::play_match(&config, &Control::new())?;
    let ops::MatchReport { wins, draws, losses, ref figures, .. } = report;
    let (Some(score), Some(elo), Some(elo_error)) = (report.score, figures.elo, figures.elo_error)
    else {
        bail!(Input, "this board has no openings");
    };
    let (forfeits, elo_low, elo_high) =
        (report.tally.forfeited(), figures.elo_low, figures.elo_high);
    Ok(MatchResult { wins, draws, losses, forfeits, score, elo, elo_error, elo_low, elo_high })
}
