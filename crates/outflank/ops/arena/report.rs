//! The result of a match.

use outflank_arena::Tally;
use outflank_stats::Samples;

use super::figures::{Figures, figure, line};
use super::session::Session;
use crate::ops::prelude::*;

/// With fewer pairs, the normal approximation behind the intervals is rough.
const ENOUGH_PAIRS: u64 = 30;

/// A match, from the side of its first engine. A game that repeats an earlier one counts in the
/// results and the score, but its pair is left out of every figure with an interval.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    /// The two names.
    pub players: Vec<String>,
    /// All games.
    pub games: u64,
    /// Those that repeat no other.
    pub distinct_games: u64,
    /// The games won.
    pub wins: u64,
    /// The games drawn.
    pub draws: u64,
    /// The games lost.
    pub losses: u64,
    /// The share of the points, from 0 to 1.
    pub score: Option<f64>,
    /// The pairs with 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    /// The pairs that are one game with the names swapped.
    pub mirror_pairs: u64,
    /// The mean margin of a game.
    pub discs: Option<f64>,
    /// Half the width of its 95% interval.
    pub discs_error: Option<f64>,
    /// The games that either engine lost by a fault.
    pub forfeits: u64,
    /// Those that either gave up.
    pub resignations: u64,
    /// Elo, and the state of any test.
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(skip)]
    setting: String,
    #[serde(skip)]
    pub(crate) tally: Tally,
}

impl MatchReport {
    pub(crate) fn of(Session { settings, tournament, finish, origin, .. }: &Session) -> Self {
        let (players, test, tally) =
            (tournament.names(), finish.test, tournament.tallies()[0].clone());
        let setting = format!("{}; {origin}", settings.game);
        let discs = tally.margins.estimate();
        Self {
            players,
            games: tally.all.games(),
            distinct_games: tally.distinct.games(),
            wins: tally.all.wins,
            draws: tally.all.draws,
            losses: tally.all.losses,
            score: tally.all.score(),
            pairs: tally.pairs.0,
            mirror_pairs: tally.mirrors,
            discs: discs.map(|discs| discs.mean),
            discs_error: discs.and_then(|discs| discs.error),
            forfeits: tally.forfeited().iter().sum(),
            resignations: tally.resignations.iter().sum(),
            figures: Figures::new(
                tally.pairs.estimate(),
                test.map(|test| (test, tally.llr(&test))),
            ),
            setting,
            tally,
        }
    }

    fn games(&self) -> String {
        let Self { games, distinct_games, wins, draws, losses, .. } = *self;
        let [games, distinct, wins, draws, losses] =
            [games, distinct_games, wins, draws, losses].map(count);
        format!("{games} ({distinct} distinct): {wins} won, {draws} drawn, {losses} lost")
    }

    /// What a reader must know to trust the figures.
    fn remarks(&self) -> Vec<String> {
        let pairs = self.tally.pairs.pairs();
        let mirrors = format!(
            "Mirror pairs: {} of {} are one game with the names swapped, as between identical engines.",
            count(self.mirror_pairs),
            count(pairs)
        );
        let remarks = [
            (self.mirror_pairs > 0, mirrors.as_str()),
            (
                self.forfeits + self.resignations > 0,
                "A game that is forfeited or resigned is lost by the largest margin.",
            ),
            (pairs < ENOUGH_PAIRS, "Intervals from so few pairs are rough."),
            (
                self.figures.verdict.is_some(),
                "A test stops when the games so far favour one bound, so its Elo is biased towards the verdict.",
            ),
        ];
        remarks
            .into_iter()
            .filter(|&(applies, _)| applies)
            .map(|(_, text)| text.to_owned())
            .collect()
    }
}

impl fmt::Display for MatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second) = (&self.players[0], &self.players[1]);
        writeln!(f, "Figures for {first} against {second}, with 95% intervals")?;
        line(f, "Game", &self.setting)?;
        line(f, "Games", self.games())?;
        let pairs = self.pairs.map(|pairs| pairs.to_string()).join(",");
        line(f, "Pairs", format_args!("{pairs} with 0, ½, 1, 1½, 2 points"))?;
        for (name, kinds) in self.players.iter().zip(&self.tally.forfeits) {
            let kinds: Vec<_> =
                kinds.iter().map(|(kind, games)| format!("{games} {kind}")).collect();
            if !kinds.is_empty() {
                line(f, "Forfeits", format_args!("by {name}: {}", kinds.join(", ")))?;
            }
        }
        for (name, games) in self.players.iter().zip(self.tally.resignations).filter(|it| it.1 > 0)
        {
            line(f, "Resigned", format_args!("by {name}: {games}"))?;
        }
        figure(f, "Score", self.score.map(|score| format!("{:.1}%", 100.0 * score)))?;
        figure(f, "Discs", self.tally.margins.estimate())?;
        write!(f, "{}{}", self.figures, self.remarks().join("\n"))
    }
}
