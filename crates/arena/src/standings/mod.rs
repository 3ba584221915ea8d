//! Ratings by name, ranked within their pools.

mod page;
mod text;
mod versions;

use std::cmp::Reverse;
use std::collections::HashMap;

use outflank_stats::{Pairing, Rating, Wdl, rate};
use outflank_text::guarded;
use serde::Serialize;

use crate::Results;

/// A player whose rating is given.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    /// Its name.
    pub name: String,
    /// Its rating.
    pub elo: f64,
}

/// The rating list. It displays as text, and serialises as the commands' JSON.
#[derive(Debug, Serialize)]
pub struct Standings {
    /// Pool by pool, the strongest first.
    pub players: Vec<Standing>,
    /// Each player's results against each opponent, by their numbers.
    #[serde(skip)]
    against: HashMap<[usize; 2], Wdl>,
    #[serde(skip)]
    anchors: Vec<Anchor>,
}

/// One line of the list. A player with no games has no figures.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    /// The player.
    pub name: String,
    /// The rating.
    pub elo: Option<f64>,
    /// Half the width of its 95% interval.
    pub elo_error: Option<f64>,
    /// The games that count.
    pub games: u64,
    /// The share of their points.
    pub score: Option<f64>,
    /// From 1: the anchors' pool, then the others by size.
    pub pool: usize,
    #[serde(skip)]
    number: usize,
}

impl Standings {
    /// Rates the players, or gives `None` if one of the `anchors` is not among them.
    pub fn new(results: &Results, anchors: Vec<Anchor>) -> Option<Self> {
        let fixed = anchors.iter().map(|anchor| Some((results.find(&anchor.name)?, anchor.elo)));
        let fixed = fixed.collect::<Option<Vec<_>>>()?;
        let pairings = results.met.iter().map(|(&players, &results)| Pairing { players, results });
        let ratings = rate(results.names.len(), &pairings.collect::<Vec<_>>(), &fixed);
        let home = fixed.first().map(|&(player, _)| ratings[player].pool);
        let pools = ranked_pools(&ratings, home);
        let standing = |(number, rating): (usize, &Rating)| {
            let score = rating.results.score();
            Standing {
                name: results.names[number].clone(),
                elo: score.map(|_| rating.elo),
                elo_error: score.map(|_| rating.error),
                games: rating.results.games(),
                score,
                pool: 1 + pools.iter().take_while(|&&pool| pool != rating.pool).count(),
                number,
            }
        };
        let mut players: Vec<_> = ratings.iter().enumerate().map(standing).collect();
        // Ratings that differ only by rounding are tied, whatever the order of the games.
        let strength =
            |player: &Standing| Reverse(player.elo.map(|elo| (1e3 * elo).round() as i64));
        players.sort_by_key(|player| (player.pool, strength(player), player.name.clone()));
        Some(Self { players, against: both_ways(results), anchors })
    }

    /// The list as CSV, with the columns of the JSON.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for player in &self.players {
            let row = Standing { name: guarded(&player.name), ..player.clone() };
            writer.serialize(row).expect("a row is plain data");
        }
        writer.into_inner().expect("memory takes any write")
    }

    fn pools(&self) -> impl Iterator<Item = &[Standing]> {
        self.players.chunk_by(|a, b| a.pool == b.pool)
    }

    /// What must be known to read the figures of a pool.
    fn caption(&self, pool: &[Standing]) -> String {
        let (number, count) = (pool[0].pool, self.pools().count());
        let fixed = self
            .anchors
            .iter()
            .map(|Anchor { name, elo }| format!("{name}, which is fixed at {elo}"));
        let scale = match number == 1 && !self.anchors.is_empty() {
            true => fixed.collect::<Vec<_>>().join(", and "),
            false => "the mean, which is 0".to_owned(),
        };
        let apart = format!(
            "Pool {number} of {count}, which never met the others and cannot be compared with them. "
        );
        let apart = if count > 1 { &apart } else { "" };
        format!("{apart}Ratings and their 95% intervals are relative to {scale}.")
    }

    /// The percentage that one player took from another, or nothing if they never met.
    fn share(&self, player: &Standing, opponent: &Standing) -> String {
        let score = self.against.get(&[player.number, opponent.number]).and_then(|wdl| wdl.score());
        score.map_or_else(String::new, |score| format!("{:.1}", 100.0 * score))
    }
}

/// The heads of [`Standing::figures`].
const FIGURES: [&str; 4] = ["Elo", "±", "Games", "Score"];

const PERFECT_NOTE: &str = "* Won or lost every game, so the true rating may be far more extreme.";
const CROSS_NOTE: &str = "The percentage of the points that each row took from each column";

impl Standing {
    fn is_perfect(&self) -> bool {
        self.score.is_some_and(|score| score == 0.0 || score == 1.0)
    }

    fn figures(&self) -> [String; 4] {
        let shown = |figure: Option<String>| figure.unwrap_or_else(|| "n/a".to_owned());
        let mark = if self.is_perfect() { "*" } else { "" };
        [
            shown(self.elo.map(|elo| format!("{mark}{:.1}", (elo * 10.0).round() / 10.0 + 0.0))),
            shown(self.elo_error.map(|error| format!("{error:.1}"))),
            self.games.to_string(),
            shown(self.score.map(|score| format!("{:.1}%", 100.0 * score))),
        ]
    }
}

/// The pools in the order in which they are shown.
fn ranked_pools(ratings: &[Rating], home: Option<usize>) -> Vec<usize> {
    let size = |pool: usize| ratings.iter().filter(|rating| rating.pool == pool).count();
    let mut pools: Vec<_> = (0..ratings.len()).filter(|&n| ratings[n].pool == n).collect();
    pools.sort_by_cached_key(|&pool| Reverse((home == Some(pool), size(pool))));
    pools
}

fn both_ways(results: &Results) -> HashMap<[usize; 2], Wdl> {
    let mut against = HashMap::<_, Wdl>::new();
    for (&[first, second], &wdl) in &results.met {
        *against.entry([first, second]).or_default() += wdl;
        *against.entry([second, first]).or_default() += wdl.reversed();
    }
    against
}
