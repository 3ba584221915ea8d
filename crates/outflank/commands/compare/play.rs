//! What `match` and `tournament` share: their flags, their folder, and playing with progress.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use outflank_arena::{Contest, Finish, Folder, Openings, Settings, TestSettings};
use outflank_engine::{Player, pinned_inputs};
use outflank_records::Entry;
use outflank_rules::Rules;
use outflank_stats::Sprt;
use outflank_store::{Aim, MATCH_FOLDER};

use super::source::Source;
use super::spread::Spread;
use super::watch::Watch;
use crate::args::{GameArg, SeedArg, ThreadsArg, Usage};
use crate::cluster::{self, ClusterArgs, Errand};
use crate::engines::{EnginesArgs, Spec};
use crate::input::SkipArg;
use crate::interrupt;
use crate::output::{self, JsonArg, count};
use crate::shipped;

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
    /// What the folder was begun with.
    stored: Option<Settings>,
}

impl Field {
    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name()).collect()
    }

    /// The files that the players read, which must be those that `folder` was begun with.
    fn inputs(&self, folder: &Path, settings: &Settings) -> Result<BTreeMap<String, Vec<String>>> {
        // If the engines are others altogether, the folder will say that.
        let stored = self.stored.as_ref().filter(|stored| stored.identities == settings.identities);
        let mut inputs = BTreeMap::new();
        for player in &self.players {
            let stored =
                stored.map(|it| it.inputs.get(&player.name()).map_or(&[][..], Vec::as_slice));
            inputs.insert(player.name(), pinned_inputs(&**player, &self.rules, folder, stored)?);
        }
        inputs.retain(|_, files| !files.is_empty());
        Ok(inputs)
    }
}

/// Who meets whom, and for how long.
pub struct Plan<'a> {
    /// What the folder calls these pairings.
    pub schedule: &'static str,
    pub pairings: Vec<[usize; 2]>,
    /// The games of each pairing, unless only the test ends them.
    pub games: Option<u64>,
    pub test: Option<(Sprt, TestSettings)>,
    pub cluster: &'a ClusterArgs,
    pub json: JsonArg,
}

impl PlayArgs {
    pub fn field(&self, specs: &[Spec]) -> Result<Field> {
        let stored = self.out.as_deref().map(|out| MATCH_FOLDER.read::<Settings>(out));
        let stored = stored.transpose()?.flatten();
        let game = self.game.game.as_ref().or(stored.as_ref().map(|stored| &stored.game));
        let (rules, players) = self.engines.players(specs, game)?;
        Ok(Field { rules, players, stored })
    }

    /// Plays what the folder lacks of the plan. Gives the results and the openings in words, unless
    /// they are for another process to report.
    pub fn play<'a>(&self, field: &'a Field, plan: Plan) -> Result<Option<(Contest<'a>, String)>> {
        self.threads.install()?;
        let source = match &self.openings {
            Some(path) => {
                let opening = |entry: Entry| entry.into_record().opening(self.opening_plies);
                Source::List(path.clone(), self.skip.read(path, Some(&field.rules), opening)?)
            }
            None => Source::Judge(shipped::judge(&field.rules)),
        };
        let seed = self.seed.or(field.stored.as_ref().map(|stored| stored.seed))?;
        let mut settings = settings(field, &plan, &source, seed);
        if let Some(out) = &self.out {
            settings.inputs = field.inputs(out, &settings)?;
        }
        let mut openings = source.openings(&field.rules, seed);
        let players: Vec<_> = field.players.iter().map(Arc::as_ref).collect();
        let rounds = plan.games.map(|games| games.div_ceil(2));
        let finish = Finish { rounds, test: plan.test.map(|(test, _)| test) };
        let games = rounds.map(|rounds| 2 * rounds * plan.pairings.len() as u64);
        let aim = Aim { games, ..Aim::default() };
        let mut contest = Contest::new(&field.rules, &players, plan.pairings, seed);
        // Before the folder pins them: the remedy for a program that does not start is a new one.
        if field.stored.is_none() {
            contest.try_players(&mut openings)?;
        }
        if plan.cluster.is_local() {
            self.out.as_deref().map_or(Ok(()), cluster::refuse_if_queued)?;
        } else {
            let folder = self.shared_folder(plan.cluster)?;
            let (settings, contest, openings) = (&settings, &mut contest, &mut openings);
            let errand = Errand { folder, aim, threads: &self.threads, json: plan.json };
            let mut spread = Spread { folder, settings, contest, openings, finish };
            if plan.cluster.run(errand, &mut spread)?.is_none() {
                return Ok(None);
            }
        }
        self.complete(&settings, &mut contest, &mut openings, finish, aim)?;
        warn_if_spent(&contest, &openings);
        Ok(Some((contest, format!("{}, seed {seed}", source.in_words()))))
    }

    /// The folder in which jobs meet. A dry run without one has nothing to go on from.
    fn shared_folder(&self, cluster: &ClusterArgs) -> Result<&Path> {
        let why = match (&self.out, self.openings.as_deref()) {
            (_, Some(path)) if !path.is_file() => {
                "jobs cannot read --openings from a pipe; name a file"
            }
            (Some(out), _) => return Ok(out),
            (None, _) if cluster.is_dry_run() => return Ok(Path::new("DIR")),
            (None, _) => "--cluster needs --out DIR, a folder that the nodes share",
        };
        Err(Usage(why.into()).into())
    }

    /// Reads the folder, and plays the rest in this process.
    fn complete(
        &self,
        settings: &Settings,
        contest: &mut Contest,
        openings: &mut Openings,
        finish: Finish,
        aim: Aim,
    ) -> Result<()> {
        let (out, stop) = (self.out.as_deref(), interrupt::flag()?);
        let mut folder =
            out.map(|out| Folder::open(out, settings, contest, openings)).transpose()?;
        // Jobs that were cancelled may have left games.
        let settle =
            |folder: &mut Option<Folder>, contest: &mut Contest, openings: &mut Openings| {
                let (Some(out), Some(folder)) = (out, folder) else { return anyhow::Ok(()) };
                let ended = folder.gather(contest, openings, finish)?;
                Ok(Aim { ended, ..aim }.record(out)?)
            };
        settle(&mut folder, contest, openings)?;
        let mut watch = Watch::new(contest, finish.rounds, finish.test);
        if !watch.has_verdict(&contest.tallies()[0]) {
            contest.play(openings, finish.rounds, stop, |pair, tally| {
                folder.as_mut().map_or(Ok(()), |folder| folder.append(pair))?;
                watch.show(pair, tally);
                Ok(if watch.has_verdict(tally) { Break(()) } else { Continue(()) })
            })?;
        }
        settle(&mut folder, contest, openings)
    }

    /// Fails if a signal cut the games short.
    pub fn check_complete(&self) -> Result<()> {
        interrupt::check(match self.out {
            Some(_) => "the same command goes on from here",
            None => "with --out DIR, games are kept and can be resumed",
        })
    }
}

fn settings(field: &Field, plan: &Plan, source: &Source, seed: u64) -> Settings {
    Settings {
        game: field.rules.clone(),
        seed,
        schedule: plan.schedule.to_owned(),
        openings: source.identity(),
        judge: match &field.stored {
            Some(stored) => stored.judge.clone().map(|stored| source.judge().unwrap_or(stored)),
            None => source.judge(),
        },
        inputs: BTreeMap::new(),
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
