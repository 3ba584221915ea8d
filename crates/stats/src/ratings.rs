//! Maximum-likelihood ratings of many players (Bradley and Terry).

use std::collections::BTreeMap;

use crate::laplacian::Laplacian;
use crate::{ELO_PER_LOGIT, Wdl, Z95};

/// Added to every pairing that was played, which keeps perfect scores finite.
const VIRTUAL_DRAWS: f64 = 1.0;

/// The fit ends once no difference moves by this much Elo.
const TOLERANCE: f64 = 1e-6;

/// Ordinary results take about ten steps, and the most lopsided that a `u64` holds about seventy.
const MAX_STEPS: usize = 200;

/// Games between two players. The same two may appear in several pairings, either way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// The players' numbers, from 0.
    pub players: [usize; 2],
    /// The first one's results.
    pub results: Wdl,
}

/// One player's place on the scale of its pool.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rating {
    /// Elo above the anchor, or above the mean of a pool that does not hold the anchor.
    pub elo: f64,
    /// Half the width of the interval of that difference.
    pub error: f64,
    /// The lowest number among the players to whom games connect this one. Ratings of different
    /// pools cannot be compared.
    pub pool: usize,
    /// Its results against all others.
    pub results: Wdl,
}

/// The ratings of players `0..players`, with the `anchor` at 0.
///
/// ```
/// # use outflank_stats::{Pairing, Wdl, rate};
/// let results = Wdl { wins: 10, draws: 0, losses: 0 };
/// let ratings = rate(2, &[Pairing { players: [0, 1], results }], Some(1));
/// assert_eq!(format!("{:.1}", ratings[0].elo), "528.9");
/// ```
pub fn rate(players: usize, pairings: &[Pairing], anchor: Option<usize>) -> Vec<Rating> {
    rate_with(players, pairings, anchor, VIRTUAL_DRAWS)
}

fn rate_with(
    players: usize,
    pairings: &[Pairing],
    anchor: Option<usize>,
    virtual_draws: f64,
) -> Vec<Rating> {
    let met = merged(pairings);
    let mut ratings = vec![Rating::default(); players];
    for (&[first, second], &results) in &met {
        ratings[first].results += results;
        ratings[second].results += results.reversed();
    }
    for members in pools(players, met.keys().copied()) {
        let place = |player: usize| members.binary_search(&player).ok();
        let edge = |(&[first, second], &results): (&[usize; 2], &Wdl)| {
            let points =
                [results, results.reversed()].map(|wdl| wdl.points() + virtual_draws / 2.0);
            Some(Edge { ends: [place(first)?, place(second)?], points })
        };
        let edges: Vec<_> = met.iter().filter_map(edge).collect();
        let fitted = rate_pool(members.len(), &edges, anchor.and_then(place));
        for (&player, (elo, error)) in members.iter().zip(fitted) {
            ratings[player] = Rating { elo, error, pool: members[0], ..ratings[player] };
        }
    }
    ratings
}

/// The results of each two players who met, the lower number first.
fn merged(pairings: &[Pairing]) -> BTreeMap<[usize; 2], Wdl> {
    let mut met = BTreeMap::<_, Wdl>::new();
    for &Pairing { players: [first, second], results } in pairings {
        if first != second && results.games() > 0 {
            let results = if first < second { results } else { results.reversed() };
            *met.entry([first.min(second), first.max(second)]).or_default() += results;
        }
    }
    met
}

/// The connected components, each in rising order.
fn pools(players: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    let mut labels: Vec<_> = (0..players).collect();
    for link in links {
        let [kept, dropped] = link.map(|player| labels[player]);
        if kept != dropped {
            labels.iter_mut().filter(|label| **label == dropped).for_each(|label| *label = kept);
        }
    }
    let mut pools = vec![Vec::new(); players];
    labels.into_iter().enumerate().for_each(|(player, label)| pools[label].push(player));
    pools.retain(|members| !members.is_empty());
    pools
}

/// Two members of a pool, and the points that each took from the other.
struct Edge {
    ends: [usize; 2],
    points: [f64; 2],
}

impl Edge {
    fn lead(&self, logits: &[f64]) -> f64 {
        logits[self.ends[0]] - logits[self.ends[1]]
    }

    /// The log-likelihood's slope in the first one's lead, and its curvature.
    fn derivatives(&self, logits: &[f64]) -> (f64, f64) {
        // Keeps the curvature above 0 even at a gap that no counts can bring about.
        const MAX_LEAD: f64 = 100.0;
        let lead = self.lead(logits).clamp(-MAX_LEAD, MAX_LEAD);
        let [win, loss] = [-lead, lead].map(|lead| 1.0 / (1.0 + libm::exp(lead)));
        let [won, lost] = self.points;
        (won * loss - lost * win, (won + lost) * win * loss)
    }
}

/// Each member's Elo and error against the anchor, or else against the mean.
fn rate_pool(members: usize, edges: &[Edge], anchor: Option<usize>) -> Vec<(f64, f64)> {
    let logits = fit(members, edges);
    let hessian = hessian(edges, &logits);
    let share = |member| match anchor {
        Some(anchor) => f64::from(member == anchor),
        None => 1.0 / members as f64,
    };
    let zero: f64 = (0..members).map(|member| share(member) * logits[member]).sum();
    let rating = |member: usize| {
        let contrast = (0..members).map(|other| f64::from(other == member) - share(other));
        let deviation = hessian.variance(contrast.collect()).abs().sqrt();
        (ELO_PER_LOGIT * (logits[member] - zero), ELO_PER_LOGIT * Z95 * deviation)
    };
    (0..members).map(rating).collect()
}

/// The likeliest strengths in log-odds, by Newton's method. The usual update of one player at a
/// time has the same limit, but crawls along a chain of generations.
fn fit(members: usize, edges: &[Edge]) -> Vec<f64> {
    let mut logits = vec![0.0; members];
    for _ in 0..MAX_STEPS {
        let mut gradient = vec![0.0; members];
        for edge in edges {
            let (slope, _) = edge.derivatives(&logits);
            gradient[edge.ends[0]] += slope;
            gradient[edge.ends[1]] -= slope;
        }
        let step = hessian(edges, &logits).solve(gradient);
        let stride = edges.iter().map(|edge| edge.lead(&step).abs()).fold(0.0, f64::max);
        if ELO_PER_LOGIT * stride < TOLERANCE {
            break;
        }
        // The curvature changes by at most e^stride on the way, so this much always gains.
        let damping = libm::log1p(stride) / stride;
        logits.iter_mut().zip(step).for_each(|(logit, step)| *logit += damping * step);
    }
    logits
}

fn hessian(edges: &[Edge], logits: &[f64]) -> Laplacian {
    Laplacian::new(logits.len(), edges.iter().map(|edge| (edge.ends, edge.derivatives(logits).1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairing(first: usize, second: usize, wins: u64, losses: u64) -> Pairing {
        Pairing { players: [first, second], results: Wdl { wins, draws: 0, losses } }
    }

    fn shown(ratings: &[Rating]) -> Vec<String> {
        ratings.iter().map(|rating| format!("{:.2} ± {:.2}", rating.elo, rating.error)).collect()
    }

    #[test]
    fn the_worked_ratings_are_reproduced() {
        let games = [pairing(0, 1, 60, 40), pairing(2, 0, 20, 80), pairing(1, 2, 70, 30)];
        let plain = rate_with(3, &games, Some(2), 0.0);
        assert_eq!(shown(&plain), ["231.40 ± 64.83", "154.55 ± 61.76", "0.00 ± 0.00"]);
        let usual = rate(3, &games, Some(2));
        assert_eq!(shown(&usual), ["228.58 ± 64.29", "152.66 ± 61.30", "0.00 ± 0.00"]);
    }

    #[test]
    fn pools_that_never_met_are_rated_alone() {
        let games = [pairing(0, 3, 4, 0), pairing(3, 0, 0, 6), pairing(4, 1, 10, 0)];
        let ratings = rate(5, &[&games[..], &[pairing(2, 4, 0, 0)]].concat(), Some(3));
        assert_eq!(ratings.iter().map(|rating| rating.pool).collect::<Vec<_>>(), [0, 1, 2, 0, 1]);
        let elos: Vec<_> = ratings.iter().map(|rating| rating.elo.round()).collect();
        assert_eq!(elos, [529.0, -264.0, 0.0, 0.0, 264.0]);
        assert!((2.0 * ratings[4].error - ratings[0].error).abs() < 1e-6);
    }

    #[test]
    fn gains_and_variances_add_up_along_a_chain() {
        let games: Vec<_> = (1..=400).map(|next| pairing(next, next - 1, 70, 30)).collect();
        let ratings = rate(401, &games, Some(0));
        assert!((ratings[400].elo - 400.0 * crate::elo_of_score(70.5 / 101.0)).abs() < 1e-3);
        assert!((ratings[400].error - 20.0 * ratings[1].error).abs() < 1e-3);
    }
}
