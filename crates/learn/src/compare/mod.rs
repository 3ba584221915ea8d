//! Several runs on one scale.
//!
//! Each run sends a few generations, its *milestones*. They play their neighbours in the run, their
//! like in other runs and the anchors, and one fit to all those games rates them.

mod compared_run;
mod page;

use std::sync::Arc;

pub use compared_run::ComparedRun;
use outflank_arena::{Openings, play_pairs};
use outflank_engine::{Player, SearchPlayer, Settings as SearchSettings};
use outflank_eval::Weights;
use outflank_job::Control;
use outflank_stats::{Pairing, Rating, error_between, rate, seed_error};
use serde::Serialize;

use crate::{Generation, LearnError};

/// What is compared, and how.
pub struct ComparisonPlan<'a> {
    /// At least one run, all of one game.
    pub runs: &'a [ComparedRun],
    /// Other engines. The first is the zero of the scale.
    pub anchors: &'a [Arc<dyn Player>],
    /// How the milestones search.
    pub search: SearchSettings,
    /// The most milestones of a run.
    pub milestones: usize,
    /// The pairs of games in each meeting.
    pub pairs: usize,
    /// The seed of the openings.
    pub seed: u64,
}

/// The result of a [`ComparisonPlan`].
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// The games played, without repeats.
    pub games: u64,
    /// How the milestones searched.
    pub search: String,
    /// The runs, by their settings.
    pub groups: Vec<Group>,
    /// The other engines. Without any, zero is the mean of all milestones.
    pub anchors: Vec<Anchor>,
}

/// Runs that differ only in their seed.
#[derive(Debug, Serialize)]
pub struct Group {
    /// The settings that set it apart.
    pub name: String,
    /// Its folders.
    pub runs: Vec<String>,
    /// The means over its runs, earliest first.
    pub milestones: Vec<Milestone>,
    /// How its last milestone stands to that of the first group, unless it is that group.
    pub difference: Option<Difference>,
}

/// The lead of one group over another. Each error is half the width of a 95% interval.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// The difference of their mean ratings.
    pub elo: f64,
    /// Its error from the matches and the seeds together, if any group has two runs.
    pub elo_error: Option<f64>,
    /// Its error from the matches alone: what is known of these very runs.
    pub match_error: f64,
}

/// Where the runs of a group stood, on average.
#[derive(Debug, Serialize)]
pub struct Milestone {
    /// The games of self-play so far.
    pub games: f64,
    /// The processor time so far.
    pub cpu_seconds: f64,
    /// The mean rating.
    pub elo: f64,
    /// Half the width of the 95% interval of one run's rating, from the games alone.
    pub elo_error: f64,
    /// The standard deviation of the runs' ratings, if there are several.
    pub spread: Option<f64>,
}

/// An engine that is not of a run.
#[derive(Debug, Serialize)]
pub struct Anchor {
    /// Its name.
    pub name: String,
    /// Its rating.
    pub elo: f64,
    /// Half the width of the 95% interval of that.
    pub elo_error: f64,
}

/// A milestone as a player: its run, how many of the run's follow it, and its row.
struct Contender<'a> {
    run: usize,
    rank: usize,
    row: &'a Generation,
}

impl ComparisonPlan<'_> {
    /// Plays and rates, unless it is stopped.
    pub fn run(&self, control: &Control) -> Result<Option<Comparison>, LearnError> {
        // A group goes as far as its shortest run, lest length pass for the spread between seeds.
        let mut reach = vec![0; self.runs.len()];
        for (_, members) in compared_run::grouped(self.runs) {
            let shortest = members.iter().map(|&run| self.runs[run].games()).min().unwrap_or(0);
            members.iter().for_each(|&run| reach[run] = shortest);
        }
        let contenders = self.runs.iter().enumerate().flat_map(|(run, compared_run)| {
            let rows = compared_run.milestones(self.milestones, reach[run]).into_iter().enumerate();
            rows.map(move |(rank, row)| Contender { run, rank, row })
        });
        let contenders: Vec<_> = contenders.collect();
        let judge = self.player(&contenders, self.anchors.len())?;
        let mut openings = Openings::balanced(&self.runs[0].settings.game, self.seed, &*judge);
        let openings = openings.first(self.pairs)?;

        let (meetings, mut pairings) = (self.meetings(&contenders), Vec::new());
        let games = |meetings: usize| (2 * meetings * openings.len()) as u64;
        for &players in &meetings {
            control.progress("games", games(pairings.len()), games(meetings.len()), "");
            // Weights are loaded for each meeting, as all at once could take gigabytes.
            let (first, second) =
                (self.player(&contenders, players[0])?, self.player(&contenders, players[1])?);
            let results = play_pairs([&*first, &*second], openings, self.seed, control)?.distinct;
            if control.is_stopped() {
                return Ok(None);
            }
            pairings.push(Pairing { players, results });
        }

        let zero = (!self.anchors.is_empty()).then_some((0, 0.0));
        let ratings = rate(self.anchors.len() + contenders.len(), &pairings, zero.as_slice());
        let anchor = |(player, rating): (&Arc<dyn Player>, &Rating)| Anchor {
            name: player.name(),
            elo: rating.elo,
            elo_error: rating.error,
        };
        Ok(Some(Comparison {
            games: pairings.iter().map(|pairing| pairing.results.games()).sum(),
            search: self.search.to_string(),
            groups: self.groups(&contenders, &ratings, &pairings),
            anchors: self.anchors.iter().zip(&ratings).map(anchor).collect(),
        }))
    }

    /// The anchors are numbered first, and then the contenders.
    fn player(
        &self,
        contenders: &[Contender],
        number: usize,
    ) -> Result<Arc<dyn Player>, LearnError> {
        let Some(contender) = number.checked_sub(self.anchors.len()) else {
            return Ok(self.anchors[number].clone());
        };
        let path = self.runs[contenders[contender].run]
            .folder
            .weights(contenders[contender].row.generation);
        let (name, weights) = (path.display().to_string(), Weights::load(&path)?.into());
        Ok(Arc::new(SearchPlayer { name, weights, settings: self.search.clone() }))
    }

    /// The runs stand in a ring and each meets the next two, so the cost grows with their number
    /// and not with its square.
    fn meetings(&self, contenders: &[Contender]) -> Vec<[usize; 2]> {
        let meet = |a: &Contender, b: &Contender| match a.run.abs_diff(b.run) {
            0 => a.rank.abs_diff(b.rank) == 1,
            apart => a.rank == b.rank && apart.min(self.runs.len() - apart) <= 2,
        };
        let first = self.anchors.len();
        let mut meetings = Vec::new();
        for (number, contender) in contenders.iter().enumerate() {
            let rivals = (0..number).filter(|&rival| meet(contender, &contenders[rival]));
            let rivals = (0..first).chain(rivals.map(|rival| first + rival));
            meetings.extend(rivals.map(|rival| [first + number, rival]));
        }
        meetings
    }

    fn groups(&self, contenders: &[Contender], ratings: &[Rating], met: &[Pairing]) -> Vec<Group> {
        let (grouped, first) = (compared_run::grouped(self.runs), self.anchors.len());
        let players = |members: &[usize], rank| -> Vec<usize> {
            let is_it = |it: &Contender| it.rank == rank && members.contains(&it.run);
            (first..ratings.len()).filter(|player| is_it(&contenders[player - first])).collect()
        };
        let last: Vec<_> = grouped.iter().map(|(_, members)| players(members, 0)).collect();
        let elos = |players: &Vec<usize>| players.iter().map(|&it| ratings[it].elo).collect();
        let elos: Vec<Vec<f64>> = last.iter().map(elos).collect();
        let mean = |group: usize| elos[group].iter().sum::<f64>() / elos[group].len() as f64;
        let difference = |group: usize| {
            let match_error = error_between(ratings.len(), met, [&last[group], &last[0]])?;
            // The spread between runs holds some noise of their matches too, but not the part
            // that a whole group shares. Adding the two errs on the safe side.
            let elo_error = seed_error(&elos, [group, 0]).map(|seeds| seeds.hypot(match_error));
            Some(Difference { elo: mean(group) - mean(0), elo_error, match_error })
        };
        let group = |(number, (name, members)): (usize, &(String, Vec<usize>))| {
            let milestone = |rank| {
                let found = players(members, rank).into_iter();
                let found: Vec<_> =
                    found.map(|it| (&contenders[it - first], &ratings[it])).collect();
                (found.len() == members.len()).then(|| Milestone::mean_of(&found))
            };
            Group {
                name: name.clone(),
                runs: members.iter().map(|&run| self.runs[run].name()).collect(),
                milestones: (0..self.milestones).rev().filter_map(milestone).collect(),
                difference: (number > 0).then(|| difference(number)).flatten(),
            }
        };
        grouped.iter().enumerate().map(group).collect()
    }
}

impl Milestone {
    fn mean_of(found: &[(&Contender, &Rating)]) -> Self {
        let count = found.len() as f64;
        let mean = |value: &dyn Fn(&Generation, &Rating) -> f64| {
            found.iter().map(|(contender, rating)| value(contender.row, rating)).sum::<f64>()
                / count
        };
        let elo = mean(&|_, rating| rating.elo);
        let variance = mean(&|_, rating| (rating.elo - elo).powi(2)) * count / (count - 1.0);
        Self {
            games: mean(&|row, _| row.games as f64),
            cpu_seconds: mean(&|row, _| row.cpu_seconds),
            elo,
            elo_error: mean(&|_, rating| rating.error),
            spread: (found.len() > 1).then(|| variance.sqrt()),
        }
    }
}
