//! Playing a match or tournament, in this process or in jobs.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use outflank_arena::{ArenaError, Finish, Folder, Openings, Settings, Tournament};
use outflank_cluster::{Next, Order};
use outflank_game::hash_words;
use outflank_job::{Goal, Job, MATCH_FOLDER};

use super::figures::llr_text;
use super::progress::Watch;
use super::setup::ArenaConfig;
use crate::ops::cluster::{Forecast, Split, Turn, refuse_if_queued, seconds_each};
use crate::ops::prelude::*;

/// The files of a match folder: the settings, the goal, the lock and the games.
pub const FILES: u64 = 4;

/// Enough openings that a few odd ones do not decide a forecast.
const TRIAL_OPENINGS: usize = 32;

/// The games of a match, a tournament or a step of tuning, ready to be played.
pub struct Session<'a> {
    pub config: &'a ArenaConfig,
    pub settings: Settings,
    /// The settings that the folder has, if it is a rating list that may grow to the others.
    pub before: Option<Settings>,
    pub tournament: Tournament<'a>,
    /// The pairs of the pairings that play no more.
    pub closed_pairs: u64,
    pub openings: Openings<'a>,
    pub finish: Finish,
    /// Where the openings come from, in words.
    pub origin: String,
}

impl Session<'_> {
    /// Enters the newcomers of a rating list in its folder.
    fn grow(&self) -> Result<()> {
        if let Some(before) = self.before.as_ref().filter(|&before| *before != self.settings) {
            refuse_if_queued(self.folder())?;
            let _job = Job::open(MATCH_FOLDER, self.folder(), before)?;
            MATCH_FOLDER.replace(self.folder(), &self.settings)?;
        }
        Ok(())
    }

    /// Reads any folder, and plays the rest in this process. Gives the number of games that it played.
    pub fn complete(&mut self, control: &Control) -> Result<u64> {
        let (goal, out) = (self.goal(), self.config.out.as_deref());
        out.map_or(Ok(()), refuse_if_queued)?;
        self.grow()?;
        let Self { settings, tournament, openings, finish, .. } = self;
        let mut folder =
            out.map(|out| Folder::open(out, settings, tournament, openings)).transpose()?;
        // Jobs that were cancelled may have left games.
        let settle = |folder: &mut Folder, tournament: &mut Tournament, openings: &mut Openings| {
            let ended = folder.gather(tournament, openings, *finish)?;
            Ok::<_, Error>(folder.job().set_goal(Goal { ended, ..goal })?)
        };
        folder.as_mut().map_or(Ok(()), |folder| settle(folder, tournament, openings))?;
        let (mut watch, before) = (Watch::new(tournament, *finish, control), tournament.games());
        if !watch.has_verdict(&tournament.tallies()[0]) {
            engines::crowded(tournament.crowding(), || {
                tournament.play(openings, finish.rounds, control, |pair, tally| {
                    folder.as_mut().map_or(Ok(()), |folder| folder.append(pair))?;
                    watch.show(pair, tally);
                    Ok(if watch.has_verdict(tally) { Break(()) } else { Continue(()) })
                })
            })?;
        }
        folder.as_mut().map_or(Ok(()), |folder| settle(folder, tournament, openings))?;
        let made = openings.made() as u64;
        if tournament.tallies().iter().any(|tally| tally.pairs_played() > made) {
            control.warn(format_args!(
                "the distinct openings ran out after {}, and were used again",
                count(made)
            ));
        }
        Ok(tournament.games() - before)
    }

    /// The seconds and the bytes of a pair.
    pub fn trial(&mut self, control: &Control) -> Result<(f64, f64)> {
        let (boards, pairings) =
            (self.openings.first(TRIAL_OPENINGS)?, self.tournament.open_tallies().len());
        let (mut pairs, mut bytes) = (0, 0);
        let seconds = seconds_each(|number| {
            let board = boards.iter().cycle().nth(number as usize % TRIAL_OPENINGS);
            let pairing = hash_words([number]) as usize % pairings;
            bytes +=
                self.tournament.try_pair(pairing, board.ok_or(ArenaError::NoOpenings)?, control)?;
            pairs += 1;
            Ok(())
        })?;
        Ok((seconds, bytes as f64 / f64::from(pairs)))
    }
}

impl Split for Session<'_> {
    /// A dry run without a folder has nothing to go on from.
    fn folder(&self) -> &Path {
        self.config.out.as_deref().unwrap_or(Path::new("DIR"))
    }

    fn goal(&self) -> Goal {
        let pairings = self.tournament.open_tallies().len() as u64;
        Goal {
            games: self.finish.rounds.map(|rounds| 2 * (rounds * pairings + self.closed_pairs)),
            games_each: self
                .finish
                .rounds
                .filter(|_| !self.settings.engines.is_empty())
                .map(|rounds| 2 * rounds),
            ..Goal::default()
        }
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.config.out.is_some(),
            Usage,
            "‹cluster› needs ‹out›, a folder that the nodes share"
        );
        let is_file = self.config.openings.as_deref().is_none_or(Path::is_file);
        ensure!(is_file, Usage, "jobs cannot read ‹openings› from a pipe; name a file");
        Ok(())
    }

    fn begin(&mut self) -> Result<()> {
        self.grow()?;
        Ok(MATCH_FOLDER.pin(self.folder(), &self.settings)?)
    }

    fn forecast(&mut self, control: &Control) -> Result<Forecast> {
        let pairings = self.tournament.open_tallies().len() as u64;
        let played = Folder::count(self.folder())? / 2 - self.closed_pairs;
        let first_end = self.finish.order_end(played / pairings);
        let left = |rounds: u64| (rounds * pairings).saturating_sub(played);
        let pairs = left(self.finish.rounds.unwrap_or(first_end));
        let first = left(first_end).min(Finish::MAX_ORDER);
        let (seconds, bytes) = self.trial(control)?;
        let caveat = self.finish.test.map(|_| match self.finish.rounds {
            Some(_) => "A verdict may end the test earlier.",
            None => "That is the test's next stage. Each later one adds half, until a verdict.",
        });
        Ok(Forecast {
            games: 2 * pairs,
            seconds: seconds * pairs as f64,
            bytes: bytes * pairs as f64,
            files: FILES,
            caveat,
            run: None,
            first: std::iter::once(0..first).collect(),
            first_seconds: seconds * first as f64,
        })
    }

    fn coordinate(&mut self, turn: &mut Turn, _: &Control) -> Result<Next> {
        let mut folder = Folder::open(
            self.config.out.as_deref().expect("it has begun"),
            &self.settings,
            &mut self.tournament,
            &mut self.openings,
        )?;
        if folder.gather(&mut self.tournament, &mut self.openings, self.finish)? {
            return Ok(Next::Done(String::new()));
        }
        let tally = &self.tournament.tallies()[0];
        if let Some(test) = self.finish.test.filter(|_| tally.pairs_played() > 0) {
            let llr = llr_text(&test, tally.llr(&test));
            turn.folder.tell(&format!("{} games: LLR {llr}", count(tally.all.games())));
        }
        let (stage, pairs) = folder.order(&self.tournament, &mut self.openings, self.finish)?;
        Ok(Next::Play(Order { stage, missing: std::iter::once(0..pairs).collect(), unit: "pairs" }))
    }

    fn unit_seconds(&mut self, control: &Control) -> Result<f64> {
        Ok(self.trial(control)?.0)
    }

    fn play(&mut self, units: Range<u64>, control: &Control) -> Result<()> {
        // An engine on this node may not be the one that the folder was begun with.
        MATCH_FOLDER.confirm(self.folder(), &self.settings)?;
        Ok(engines::crowded(self.tournament.crowding(), || {
            self.tournament.play_part(self.folder(), units, control)
        })?)
    }
}
