//! The result of a match.

use std::fmt;

use outflank_arena::Tally;
use outflank_stats::{Samples, Sprt};
use serde::Serialize;

use super::figures::{Figures, figure, line};
use crate::output::count;

/// With fewer pairs, the normal approximation behind the intervals is rough.
const ENOUGH_PAIRS: u64 = 30;

#[derive(Serialize)]
pub struct Summary<'a> {
    players: Vec<String>,
    games: u64,
    distinct_games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: Option<f64>,
    pairs: [u64; 5],
    mirror_pairs: u64,
    discs: Option<f64>,
    discs_error: Option<f64>,
    forfeits: u64,
    resignations: u64,
    #[serde(flatten)]
    figures: Figures,
    #[serde(skip)]
    setting: String,
    #[serde(skip)]
    tally: &'a Tally,
}

impl<'a> Summary<'a> {
    /// Takes the two names, the game and its openings in words, and the results.
    pub fn new(
        players: Vec<String>,
        setting: String,
        tally: &'a Tally,
        test: Option<Sprt>,
    ) -> Self {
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
                self.figures.has_verdict(),
                "A test stops at a lucky moment, so the Elo is biased towards its verdict.",
            ),
        ];
        remarks
            .into_iter()
            .filter(|&(applies, _)| applies)
            .map(|(_, text)| text.to_owned())
            .collect()
    }
}

impl fmt::Display for Summary<'_> {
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
