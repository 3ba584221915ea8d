//! What `match`, `tournament` and `tune` share: their settings, their players and their openings.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use outflank_arena::{Finish, Folder, Half, Openings, Panel, Settings, TestSettings, Tournament};
use outflank_engine::{Player, pinned_inputs};
use outflank_job::MATCH_FOLDER;
use outflank_players::{AnyPlayer, Resolver, Spec};
use outflank_records::Entry;
use outflank_rules::Board;
use outflank_stats::Sprt;
use outflank_store::fingerprint;

use super::members::{Member, joined, keep_names};
use super::session::Session;
use crate::ops::prelude::*;

/// The most games of two players. Every opening stays in memory, at about 300 bytes.
pub const MAX_GAMES: u64 = 20_000_000;

/// How the games of a match or a tournament are played and kept.
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(after_help = engines::HELP)]
#[serde(default)]
pub struct ArenaConfig {
    /// Openings (such as XOT), positions or games in any format [default: balanced ones, made here]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Take the first N plies of each game of --openings [default: the opening that its record
    /// marks; else 8 if it has a result; else all]
    #[arg(long, value_name = "N", requires = "openings")]
    pub opening_plies: Option<usize>,
    /// Leave out and count invalid games and positions, instead of stopping at the first
    #[arg(long)]
    pub skip_invalid: bool,
    /// Keep the games in this folder; the same command resumes it, and more --games extend it
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Defaults for all engines, such as depth=4 or tc=10+0.1
    #[arg(long, value_name = "LIST")]
    pub each: Option<EngineSpec>,
    /// Append the dialogue with outside programs to this file; - is stderr
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The seed of all random choices [default: that of the work being resumed, else a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// Who meets whom, and for how long.
pub struct Schedule {
    pub kind: Kind,
    pub pairings: Vec<[usize; 2]>,
    /// The games of each pairing, unless only the test ends them.
    pub games: Option<u64>,
    pub test: Option<(Sprt, TestSettings)>,
}

/// What the games are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Match,
    RoundRobin,
    Gauntlet,
    /// The trials of a tuning, whose own folder pins the engine's files.
    TuningStep,
    /// The match at the end of a tuning.
    TuningMatch,
}

impl Kind {
    /// What a folder calls it.
    fn name(self) -> &'static str {
        match self {
            Self::Match | Self::TuningMatch => "match",
            Self::RoundRobin => "round robin",
            Self::Gauntlet => "gauntlet",
            Self::TuningStep => "tuning step",
        }
    }

    fn half(self) -> Option<Half> {
        match self {
            Self::TuningStep => Some(Half::Tuning),
            Self::TuningMatch => Some(Half::Testing),
            _ => None,
        }
    }
}

enum OpeningSource {
    Judge(Panel),
    List(PathBuf, Vec<Board>),
}

/// The game, its players and its openings.
pub struct Arena<'a> {
    config: &'a ArenaConfig,
    pub rules: Rules,
    pub members: Vec<Member>,
    source: OpeningSource,
    /// What the folder was begun with.
    stored: Option<Settings>,
    /// Whether the folder is a rating list, which others may join.
    grows: bool,
}

impl<'a> Arena<'a> {
    pub fn new(config: &'a ArenaConfig, specs: &[Spec], control: &Control) -> Result<Self> {
        let stored = config.out.as_deref().map(|out| MATCH_FOLDER.read::<Settings>(out));
        let stored = stored.transpose()?.flatten();
        let game = config.game.rules().or(stored.as_ref().map(|stored| &stored.game));
        let (each, log) =
            (config.each.as_ref().map(|each| &each.spec), engines::open_log(&config.log, control)?);
        let resolver = Resolver { each, log, ..engines::resolver(game) };
        let (rules, players) = resolver.enter(specs)?;
        let source = match &config.openings {
            Some(path) => {
                let opening = |entry: Entry| entry.into_record().opening(config.opening_plies);
                let options = input::options(Some(&rules), config.skip_invalid, control);
                OpeningSource::List(path.clone(), input::read(path, options, opening)?)
            }
            None => OpeningSource::Judge(shipped::judge(
                &rules,
                players.iter().filter_map(AnyPlayer::searcher),
            )),
        };
        let member = |(player, spec): (AnyPlayer, _)| {
            Member::new(player.player(), resolver.with_defaults(spec).to_string())
        };
        let mut members: Vec<_> = players.into_iter().zip(specs).map(member).collect();
        if let Some(stored) = stored.as_ref().filter(|it| it.schedule == Kind::Match.name()) {
            keep_names(&mut members, stored);
        }
        Ok(Self { config, rules, members, source, stored, grows: false })
    }

    /// Adds the members of the rating list in the folder, if there is one. Gives the places that
    /// the command's own engines then have.
    pub fn join_list(&mut self) -> Vec<usize> {
        let is_list = |stored: &&Settings| {
            [Kind::RoundRobin, Kind::Gauntlet].iter().any(|kind| kind.name() == stored.schedule)
        };
        let Some((stored, out)) =
            self.stored.as_ref().filter(is_list).zip(self.config.out.as_ref())
        else {
            return (0..self.members.len()).collect();
        };
        let (members, places) = joined(std::mem::take(&mut self.members), stored, out);
        (self.members, self.grows) = (members, true);
        places
    }

    pub fn names(&self) -> Vec<String> {
        self.members.iter().map(Member::name).collect()
    }

    /// The members that the folder does not have yet.
    pub fn newcomers(&self) -> Range<usize> {
        let known =
            |stored: &Settings| if self.grows { stored.players.len() } else { self.members.len() };
        self.stored.as_ref().map_or(0, known)..self.members.len()
    }

    /// The games of a `schedule`, ready to be played.
    pub fn session(&self, schedule: Schedule, control: &Control) -> Result<Session<'_>> {
        within("games", schedule.games, 1..=MAX_GAMES)?;
        let seed =
            seed_or(self.config.seed, self.stored.as_ref().map(|stored| stored.seed), control)?;
        let (openings, origin) = match &self.source {
            OpeningSource::Judge(judge) => (
                Openings::balanced(&self.rules, seed, judge),
                format!("random, those that `{}` finds level", judge.name()),
            ),
            OpeningSource::List(path, boards) => {
                (Openings::shuffled(boards.clone(), seed), format!("from {}", path.display()))
            }
        };
        let mut openings = openings.within(schedule.kind.half());
        let rounds = schedule.games.map(|games| games.div_ceil(2));
        let finish = Finish { rounds, test: schedule.test.as_ref().map(|&(test, _)| test) };
        let (settings, closed) = (self.settings(&schedule, seed)?, self.closed(&schedule)?);
        let players: Vec<_> = self.members.iter().map(|member| member as &dyn Player).collect();
        let tournament = Tournament::new(&self.rules, &players, schedule.pairings, seed)
            .with_closed(closed.keys().copied());
        // Before the folder pins them: the remedy for a program that does not start is a new one.
        if schedule.kind != Kind::TuningStep && !self.newcomers().is_empty() {
            tournament.try_players(self.newcomers(), &mut openings)?;
        }
        Ok(Session {
            config: self.config,
            before: self
                .stored
                .clone()
                .filter(|_| self.grows)
                .map(|it| Self::before(&settings, it)),
            settings,
            tournament,
            closed_pairs: closed.values().sum(),
            openings,
            finish,
            origin: format!("openings {origin}, seed {seed}"),
        })
    }

    /// The pairings of a rating list that have played and are not in the `schedule`, with their pairs.
    fn closed(&self, schedule: &Schedule) -> Result<BTreeMap<[usize; 2], u64>> {
        let members = self.members.len();
        let may_have_some = self.grows && schedule.pairings.len() < members * (members - 1) / 2;
        let Some(out) = self.config.out.as_ref().filter(|_| may_have_some) else {
            return Ok(BTreeMap::new());
        };
        let places: HashMap<_, _> = self.names().into_iter().zip(0..).collect();
        let numbered = |([first, second], pairs): ([String; 2], u64)| {
            Some(([*places.get(&first)?, *places.get(&second)?], pairs))
        };
        let mut closed: BTreeMap<_, _> =
            Folder::pairs(out)?.into_iter().filter_map(numbered).collect();
        schedule.pairings.iter().for_each(|pairing| _ = closed.remove(pairing));
        Ok(closed)
    }

    /// What the folder must hold for the list to grow to these `settings`: its `stored` players and
    /// schedule, with the game, seed, openings and test of the new ones.
    fn before(settings: &Settings, stored: Settings) -> Settings {
        let Settings { game, seed, openings, sprt, .. } = settings.clone();
        Settings { game, seed, openings, sprt, ..stored }
    }

    fn settings(&self, schedule: &Schedule, seed: u64) -> Result<Settings> {
        let (openings, judge) = self.openings_origin();
        let identities =
            self.members.iter().map(|member| (member.name(), member.identity())).collect();
        let is_list = matches!(schedule.kind, Kind::RoundRobin | Kind::Gauntlet);
        let engine =
            |member: &Member| Some((member.name(), member.engine.clone().filter(|_| is_list)?));
        Ok(Settings {
            game: self.rules.clone(),
            seed,
            schedule: schedule.kind.name().to_owned(),
            openings,
            judge: match &self.stored {
                // All pairings of a list play the same openings, whoever judged them.
                Some(stored) if self.grows => stored.judge.clone(),
                Some(stored) => stored.judge.clone().map(|stored| judge.unwrap_or(stored)),
                None => judge,
            },
            players: self.names(),
            inputs: match schedule.kind {
                Kind::TuningStep => BTreeMap::new(),
                _ => self.inputs(&identities)?,
            },
            identities,
            engines: self.members.iter().filter_map(engine).collect(),
            sprt: schedule.test.as_ref().map(|(_, settings)| settings.clone()),
        })
    }

    /// Where the openings come from, and the identity of their judge.
    pub fn openings_origin(&self) -> (String, Option<String>) {
        match &self.source {
            OpeningSource::Judge(judge) => ("generated".to_owned(), Some(judge.identity())),
            // A list is known by what it says, not by its name or how it was saved.
            OpeningSource::List(_, boards) => {
                let lines: String = boards.iter().map(|board| board.transcript() + "\n").collect();
                (format!("list {}", fingerprint(lines.as_bytes())), None)
            }
        }
    }

    /// The files that the players read, which must be those that the folder was begun with.
    fn inputs(
        &self,
        identities: &BTreeMap<String, String>,
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let Some(folder) = &self.config.out else { return Ok(BTreeMap::new()) };
        // If the engines of a match are others altogether, the folder will say that.
        let stored = self.stored.as_ref().filter(|it| self.grows || it.identities == *identities);
        let mut inputs = stored.map(|stored| stored.inputs.clone()).unwrap_or_default();
        for Member { name, player, .. } in &self.members {
            let Some(player) = player else { continue };
            let is_known = stored.is_some_and(|stored| stored.players.contains(name));
            let known = is_known.then(|| inputs.remove(name).unwrap_or_default());
            inputs.insert(
                name.clone(),
                pinned_inputs(&**player, &self.rules, folder, known.as_deref())?,
            );
        }
        inputs.retain(|_, files| !files.is_empty());
        Ok(inputs)
    }
}

/// Warns of games that were no new evidence.
pub fn warn_of_repeats(repeats: u64, control: &Control) {
    if repeats > 0 {
        control.warn(format_args!(
            "{} repeated earlier ones, and are left out of the Elo",
            counted(repeats, "game")
        ));
    }
}
