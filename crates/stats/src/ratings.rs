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
    /// Elo on the scale of the anchors, or above the mean of a pool that holds none.
    pub elo: f64,
    /// Half the width of the interval of that difference.
    pub error: f64,
    /// The number of one player among those to whom games or anchors connect this one. Ratings of
    /// different pools cannot be compared.
    pub pool: usize,
    /// Its results against all others.
    pub results: Wdl,
}

/// The ratings of players `0..players`. Each of the `anchors` is a player whose Elo is fixed.
///
/// ```
/// # use outflank_stats::{Pairing, Wdl, rate};
/// let results = Wdl { wins: 10, draws: 0, losses: 0 };
/// let ratings = rate(2, &[Pairing { players: [0, 1], results }], &[(1, 0.0)]);
/// assert_eq!(format!("{:.1}", ratings[0].elo), "528.9");
/// ```
pub fn rate(players: usize, pairings: &[Pairing], anchors: &[(usize, f64)]) -> Vec<Rating> {
    rate_with(players, pairings, anchors, VIRTUAL_DRAWS)
}

/// Half the width of the interval of the difference between the mean ratings of two `groups` of
/// players, if games connect them all.
pub fn error_between(players: usize, pairings: &[Pairing], groups: [&[usize]; 2]) -> Option<f64> {
    let pools = Pool::all(players, &merged(pairings), &[], VIRTUAL_DRAWS);
    let holds_all = |pool: &&Pool| groups.concat().iter().all(|it| pool.members.contains(it));
    let pool = pools.iter().find(holds_all)?;
    let share = |group: &[usize], member| f64::from(group.contains(member)) / group.len() as f64;
    let contrast: Vec<_> =
        pool.members.iter().map(|it| share(groups[0], it) - share(groups[1], it)).collect();
    let solved = fit(pool.members.len(), &pool.edges).1.solve(contrast.clone());
    let variance: f64 = contrast.iter().zip(solved).map(|(a, b)| a * b).sum();
    Some(ELO_PER_LOGIT * Z95 * variance.max(0.0).sqrt())
}

fn rate_with(
    players: usize,
    pairings: &[Pairing],
    anchors: &[(usize, f64)],
    virtual_draws: f64,
) -> Vec<Rating> {
    let met = merged(pairings);
    let mut ratings = vec![Rating::default(); players];
    for (&[first, second], &results) in &met {
        ratings[first].results += results;
        ratings[second].results += results.reversed();
    }
    let home = anchors.first().map(|&(player, _)| player);
    for Pool { members, edges } in Pool::all(players, &met, anchors, virtual_draws) {
        let pool = *members.iter().min().expect("a pool has members");
        let anchor = members.iter().position(|&member| Some(member) == home);
        for (&player, (elo, error)) in members.iter().zip(rate_pool(members.len(), &edges, anchor))
        {
            ratings[player] = Rating { elo, error, pool, ..ratings[player] };
        }
    }
    if let Some(&(home, zero)) = anchors.first() {
        let pool = ratings[home].pool;
        ratings.iter_mut().filter(|it| it.pool == pool).for_each(|it| it.elo += zero);
        for &(player, elo) in anchors {
            ratings[player] = Rating { elo, error: 0.0, pool, ..ratings[player] };
        }
    }
    ratings
}

/// Players whom games connect.
struct Pool {
    /// Those with few opponents come first, which makes the elimination fast.
    members: Vec<usize>,
    edges: Vec<Edge>,
}

impl Pool {
    /// The first of the `anchors` stands for them all, with a handicap in the games of the others.
    fn all(
        players: usize,
        met: &BTreeMap<[usize; 2], Wdl>,
        anchors: &[(usize, f64)],
        virtual_draws: f64,
    ) -> Vec<Self> {
        let stand_in = |player: usize| match anchors.iter().find(|anchor| anchor.0 == player) {
            Some(&(_, elo)) => (anchors[0].0, (elo - anchors[0].1) / ELO_PER_LOGIT),
            None => (player, 0.0),
        };
        let edge = |(players, &results): (&[usize; 2], &Wdl)| {
            let [first, second] = players.map(stand_in);
            let points = [results, results.reversed()].map(|it| it.points() + virtual_draws / 2.0);
            Edge { ends: [first.0, second.0], handicap: first.1 - second.1, points }
        };
        let edges: Vec<_> = met.iter().map(edge).filter(|it| it.ends[0] != it.ends[1]).collect();
        let mut opponents = vec![Vec::new(); players];
        for &Edge { ends: [first, second], .. } in &edges {
            opponents[first].push(second);
            opponents[second].push(first);
        }
        let (mut all, mut places) = (Vec::new(), vec![(0, 0); players]);
        for mut members in pools(&opponents) {
            members.sort_by_key(|&member| (opponents[member].len(), member));
            members.iter().enumerate().for_each(|(place, &it)| places[it] = (all.len(), place));
            all.push(Self { members, edges: Vec::new() });
        }
        for edge in edges {
            let ends = edge.ends.map(|player| places[player].1);
            all[places[edge.ends[0]].0].edges.push(Edge { ends, ..edge });
        }
        all
    }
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

/// The connected components, each with its lowest number first.
fn pools(opponents: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut is_placed = vec![false; opponents.len()];
    let pool_of = |first: usize| {
        let (mut members, mut waiting) = (Vec::new(), vec![first]);
        while let Some(player) = waiting.pop() {
            if !std::mem::replace(&mut is_placed[player], true) {
                members.push(player);
                waiting.extend(&opponents[player]);
            }
        }
        members
    };
    (0..opponents.len()).map(pool_of).filter(|members| !members.is_empty()).collect()
}

/// Two members of a pool, and the points that each took from the other.
struct Edge {
    ends: [usize; 2],
    /// What is known to add to the first one's lead, in log-odds.
    handicap: f64,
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
        let lead = (self.lead(logits) + self.handicap).clamp(-MAX_LEAD, MAX_LEAD);
        let [win, loss] = [-lead, lead].map(|lead| 1.0 / (1.0 + libm::exp(lead)));
        let [won, lost] = self.points;
        (won * loss - lost * win, (won + lost) * win * loss)
    }
}

/// Each member's Elo and error against the anchor, or else against the mean.
fn rate_pool(members: usize, edges: &[Edge], anchor: Option<usize>) -> Vec<(f64, f64)> {
    let (logits, hessian) = fit(members, edges);
    let share = |member| match anchor {
        Some(anchor) => f64::from(member == anchor),
        None => 1.0 / members as f64,
    };
    let zero: f64 = (0..members).map(|member| share(member) * logits[member]).sum();
    let rating = |(logit, variance): (&f64, f64)| {
        (ELO_PER_LOGIT * (logit - zero), ELO_PER_LOGIT * Z95 * variance.sqrt())
    };
    logits.iter().zip(hessian.variances((0..members).map(share).collect())).map(rating).collect()
}

/// The likeliest strengths in log-odds and the Hessian there, by Newton's method. The usual update
/// of each player alone has the same limit, but crawls along a chain of generations.
fn fit(members: usize, edges: &[Edge]) -> (Vec<f64>, Laplacian) {
    let mut logits = first_guess(members, edges);
    for _ in 0..MAX_STEPS {
        let mut gradient = vec![0.0; members];
        for edge in edges {
            let (slope, _) = edge.derivatives(&logits);
            gradient[edge.ends[0]] += slope;
            gradient[edge.ends[1]] -= slope;
        }
        let hessian = hessian(edges, &logits);
        let step = hessian.solve(gradient);
        let stride = edges.iter().map(|edge| edge.lead(&step).abs()).fold(0.0, f64::max);
        if ELO_PER_LOGIT * stride < TOLERANCE {
            return (logits, hessian);
        }
        // The curvature changes by at most e^stride on the way, so this much always gains.
        let damping = libm::log1p(stride) / stride;
        logits.iter_mut().zip(step).for_each(|(logit, step)| *logit += damping * step);
    }
    let hessian = hessian(edges, &logits);
    (logits, hessian)
}

/// Some of those usual updates (Zermelo's). In a large pool they cost far less than a step of
/// Newton's, and save most of those.
fn first_guess(members: usize, edges: &[Edge]) -> Vec<f64> {
    const SWEEPS: usize = 200;
    let mut strengths = vec![1.0; members];
    for _ in 0..SWEEPS * usize::from(members > 1) {
        let (mut points, mut chances) = (vec![0.0; members], vec![0.0; members]);
        for Edge { ends, points: taken, .. } in edges {
            let chance = (taken[0] + taken[1]) / (strengths[ends[0]] + strengths[ends[1]]);
            for (&end, taken) in ends.iter().zip(taken) {
                points[end] += taken;
                chances[end] += chance;
            }
        }
        // The geometric mean with the old strength keeps two players from swapping back and forth.
        let update = |((old, points), chances): ((f64, f64), f64)| {
            (old * points / chances).sqrt().clamp(1e-6, 1e6)
        };
        strengths = strengths.into_iter().zip(points).zip(chances).map(update).collect();
    }
    strengths.into_iter().map(libm::log).collect()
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
        let plain = rate_with(3, &games, &[(2, 0.0)], 0.0);
        assert_eq!(shown(&plain), ["231.40 ± 64.83", "154.55 ± 61.76", "0.00 ± 0.00"]);
        let usual = rate(3, &games, &[(2, 0.0)]);
        assert_eq!(shown(&usual), ["228.58 ± 64.29", "152.66 ± 61.30", "0.00 ± 0.00"]);
    }

    #[test]
    fn pools_that_never_met_are_rated_alone() {
        let games = [pairing(0, 3, 4, 0), pairing(3, 0, 0, 6), pairing(4, 1, 10, 0)];
        let ratings = rate(5, &[&games[..], &[pairing(2, 4, 0, 0)]].concat(), &[(3, 0.0)]);
        assert_eq!(ratings.iter().map(|rating| rating.pool).collect::<Vec<_>>(), [0, 1, 2, 0, 1]);
        let elos: Vec<_> = ratings.iter().map(|rating| rating.elo.round()).collect();
        assert_eq!(elos, [529.0, -264.0, 0.0, 0.0, 264.0]);
        assert!((2.0 * ratings[4].error - ratings[0].error).abs() < 1e-6);
    }

    #[test]
    fn several_anchors_keep_their_ratings_and_join_their_pools() {
        let games = [pairing(2, 0, 75, 25), pairing(2, 1, 25, 75), pairing(3, 4, 50, 50)];
        let ratings = rate(5, &games, &[(0, 1000.0), (1, 1300.0), (4, 2000.0)]);
        let elos: Vec<_> = ratings.iter().map(|rating| rating.elo.round()).collect();
        assert_eq!(elos, [1000.0, 1300.0, 1150.0, 2000.0, 2000.0]);
        assert!(ratings.iter().all(|rating| rating.pool == 0));
        assert!(ratings[2].error < rate(5, &games, &[(0, 1000.0)])[2].error);
    }

    #[test]
    fn the_error_between_groups_allows_for_what_they_share() {
        let games = [pairing(0, 1, 50, 50), pairing(1, 2, 50, 50), pairing(1, 3, 50, 50)];
        let link = rate(5, &games, &[(0, 0.0)])[1].error;
        let error = |groups| error_between(5, &games, groups);
        assert!((error([&[2, 3], &[0]]).unwrap() - link * 1.5_f64.sqrt()).abs() < 1e-6);
        assert_eq!(error([&[4], &[0]]), None);
    }

    #[test]
    fn gains_and_variances_add_up_along_a_chain() {
        let games: Vec<_> = (1..=400).map(|next| pairing(next, next - 1, 70, 30)).collect();
        let ratings = rate(401, &games, &[(0, 0.0)]);
        assert!((ratings[400].elo - 400.0 * crate::elo_of_score(70.5 / 101.0)).abs() < 1e-3);
        assert!((ratings[400].error - 20.0 * ratings[1].error).abs() < 1e-3);
    }
}
