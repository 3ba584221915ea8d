//! What `match` and `tournament` share: their flags, their folder, and playing with progress.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use outflank_arena::{Contest, Folder, MATCH_FOLDER, Openings, Settings, TestSettings};
use outflank_engine::{Player, Searcher};
use outflank_records::Entry;
use outflank_rules::{Board, Rules};
use outflank_stats::Sprt;
use outflank_store::fingerprint;

use super::openings::default_judge;
use super::watch::Watch;
use crate::args::{GameArg, SeedArg, ThreadsArg};
use crate::engines::{EnginesArgs, Spec};
use crate::input::SkipArg;
use crate::interrupt;
use crate::output::{self, count};

/// The most that `--games` takes. Every opening stays in memory, at about 300 bytes.
pub const MAX_GAMES: u64 = 20_000_000;

#[derive(Args)]
pub struct PlayArgs {
    /// Openings (such as XOT), positions or games in any format [default: balanced ones, made here]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Take the first N plies of each game of --openings [default: all; of a game with a result,
    /// its imposed opening, else 8]
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,

    #[command(flatten)]
    skip: SkipArg,

    /// Keep the games in this folder; the same command resumes it, and more --games extend it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    engines: EnginesArgs,

    #[command(flatten)]
    game: GameArg,

    #[command(flatten)]
    seed: SeedArg,

    #[command(flatten)]
    threads: ThreadsArg,
}

/// The game and its players.
pub struct Field {
    pub rules: Rules,
    players: Vec<Arc<dyn Player>>,
    stored_seed: Option<u64>,
}

impl Field {
    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name()).collect()
    }
}

/// Who meets whom, and for how long.
pub struct Plan {
    /// What the folder calls these pairings.
    pub schedule: &'static str,
    pub pairings: Vec<[usize; 2]>,
    /// The games of each pairing, unless only the test ends them.
    pub games: Option<u64>,
    pub test: Option<(Sprt, TestSettings)>,
}

/// Where openings come from.
enum Source {
    Judge(Searcher),
    List(PathBuf, Vec<Board>),
}

impl PlayArgs {
    pub fn field(&self, specs: &[Spec]) -> Result<Field> {
        let stored = self.out.as_deref().map(|out| MATCH_FOLDER.read::<Settings>(out));
        let stored = stored.transpose()?.flatten();
        let game = self.game.game.as_ref().or(stored.as_ref().map(|stored| &stored.game));
        let (rules, players) = self.engines.players(specs, game)?;
        Ok(Field { rules, players, stored_seed: stored.map(|stored| stored.seed) })
    }

    /// Plays what the folder lacks of the plan. Gives the results, and the openings in words.
    pub fn play<'a>(&self, field: &'a Field, plan: Plan) -> Result<(Contest<'a>, String)> {
        self.threads.install()?;
        let source = match &self.openings {
            Some(path) => {
                let opening = |entry: Entry| entry.into_record().opening(self.opening_plies);
                Source::List(path.clone(), self.skip.read(path, Some(&field.rules), opening)?)
            }
            None => Source::Judge(default_judge(&field.rules)),
        };
        let seed = self.seed.or(field.stored_seed)?;
        let settings = settings(field, &plan, &source, seed);
        let mut openings = source.openings(&field.rules, seed);
        let players: Vec<_> = field.players.iter().map(Arc::as_ref).collect();
        let mut contest = Contest::new(&field.rules, &players, plan.pairings, seed);
        // Before the folder pins them: the remedy for a program that does not start is a new one.
        if field.stored_seed.is_none() {
            contest.try_players(&mut openings)?;
        }
        let open = |out| Folder::open(out, &settings, &mut contest, &mut openings);
        let mut folder = self.out.as_deref().map(open).transpose()?;

        let rounds = plan.games.map(|games| games.div_ceil(2));
        let mut watch = Watch::new(&contest, rounds, plan.test.map(|(test, _)| test));
        if !watch.has_verdict(&contest.tallies()[0]) {
            contest.play(&mut openings, rounds, interrupt::flag()?, |pair, tally| {
                folder.as_mut().map_or(Ok(()), |folder| folder.append(pair))?;
                watch.show(pair, tally);
                Ok(if watch.has_verdict(tally) { Break(()) } else { Continue(()) })
            })?;
        }
        drop(watch);
        warn_if_spent(&contest, &openings);
        Ok((contest, format!("{}, seed {seed}", source.in_words())))
    }

    /// Fails if a signal cut the games short.
    pub fn check_complete(&self) -> Result<()> {
        interrupt::check(match self.out {
            Some(_) => "the same command goes on from here",
            None => "with --out DIR, games are kept and can be resumed",
        })
    }
}

impl Source {
    fn openings(&self, rules: &Rules, seed: u64) -> Openings<'_> {
        match self {
            Self::Judge(judge) => Openings::balanced(rules, seed, judge),
            Self::List(_, boards) => Openings::shuffled(boards.clone(), seed),
        }
    }

    /// A list is known by what it says, not by its name or how it was saved.
    fn identity(&self) -> String {
        let Self::List(_, boards) = self else { return "generated".to_owned() };
        let lines: String = boards.iter().map(|board| board.transcript() + "\n").collect();
        format!("list {}", fingerprint(lines.as_bytes()))
    }

    fn in_words(&self) -> String {
        match self {
            Self::Judge(judge) => format!("random, judged by {}", judge.name),
            Self::List(path, _) => format!("from {}", path.display()),
        }
    }
}

fn settings(field: &Field, plan: &Plan, source: &Source, seed: u64) -> Settings {
    Settings {
        game: field.rules.clone(),
        seed,
        schedule: plan.schedule.to_owned(),
        openings: source.identity(),
        players: field.names(),
        identities: field.players.iter().map(|player| (player.name(), player.identity())).collect(),
        sprt: plan.test.as_ref().map(|(_, settings)| settings.clone()),
    }
}

fn warn_if_spent(contest: &Contest, openings: &Openings) {
    let made = openings.made() as u64;
    if contest.tallies().iter().any(|tally| tally.pairs_played() > made) {
        let made = count(made);
        output::note(format_args!(
            "warning: the distinct openings ran out after {made}, and were used again"
        ));
    }
}

/// Warns of games that were no new evidence.
pub fn warn_of_repeats(repeats: u64) {
    if repeats > 0 {
        let repeats = count(repeats);
        output::note(format_args!(
            "warning: {repeats} games repeated earlier ones, and are left out of the Elo"
        ));
    }
}
