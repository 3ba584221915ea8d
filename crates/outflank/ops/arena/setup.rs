//! What `match` and `tournament` share: their settings, their players and their openings.

use std::collections::BTreeMap;
use std::sync::Arc;

use outflank_arena::{Finish, Openings, Settings, TestSettings, Tournament};
use outflank_engine::{Player, SearchPlayer, pinned_inputs};
use outflank_job::MATCH_FOLDER;
use outflank_players::{AnyPlayer, Resolver, Spec};
use outflank_records::Entry;
use outflank_rules::Board;
use outflank_stats::Sprt;
use outflank_store::fingerprint;

use super::session::Session;
use crate::ops::prelude::*;

/// The most games of two players. Every opening stays in memory, at about 300 bytes.
const MAX_GAMES: u64 = 20_000_000;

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
    /// What the folder calls these pairings.
    pub name: &'static str,
    pub pairings: Vec<[usize; 2]>,
    /// The games of each pairing, unless only the test ends them.
    pub games: Option<u64>,
    pub test: Option<(Sprt, TestSettings)>,
}

enum OpeningSource {
    Judge(SearchPlayer),
    List(PathBuf, Vec<Board>),
}

/// The game, its players and its openings.
pub struct Arena<'a> {
    config: &'a ArenaConfig,
    pub rules: Rules,
    players: Vec<Arc<dyn Player>>,
    source: OpeningSource,
    /// What the folder was begun with.
    stored: Option<Settings>,
}

impl<'a> Arena<'a> {
    pub fn new(config: &'a ArenaConfig, specs: &[Spec], control: &Control) -> Result<Self> {
        let stored = config
            .out
            .as_deref()
            .map(|out| MATCH_FOLDER.read::<Settings>(out))
            .transpose()?
            .flatten();
        let game = config.game.rules().or(stored.as_ref().map(|stored| &stored.game));
        let (each, log) =
            (config.each.as_ref().map(|each| &each.spec), engines::open_log(&config.log, control)?);
        let (rules, players) = Resolver { each, log, ..engines::resolver(game) }.enter(specs)?;
        let source = match &config.openings {
            Some(path) => {
                let opening = |entry: Entry| entry.into_record().opening(config.opening_plies);
                let options = input::options(Some(&rules), config.skip_invalid, control);
                OpeningSource::List(path.clone(), input::read(path, options, opening)?)
            }
            None => OpeningSource::Judge(shipped::judge(&rules)),
        };
        Ok(Self {
            config,
            rules,
            players: players.into_iter().map(AnyPlayer::player).collect(),
            source,
            stored,
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name()).collect()
    }

    /// The games of a `schedule`, ready to be played.
    pub fn session(&self, schedule: Schedule, control: &Control) -> Result<Session<'_>> {
        within("games", schedule.games, 1..=MAX_GAMES)?;
        let seed =
            seed_or(self.config.seed, self.stored.as_ref().map(|stored| stored.seed), control)?;
        let (mut openings, origin) = match &self.source {
            OpeningSource::Judge(judge) => (
                Openings::balanced(&self.rules, seed, judge),
                format!("random, those that `{}` finds level", judge.name),
            ),
            OpeningSource::List(path, boards) => {
                (Openings::shuffled(boards.clone(), seed), format!("from {}", path.display()))
            }
        };
        let rounds = schedule.games.map(|games| games.div_ceil(2));
        let finish = Finish { rounds, test: schedule.test.as_ref().map(|&(test, _)| test) };
        let (settings, players) =
            (self.settings(&schedule, seed)?, self.players.iter().map(Arc::as_ref));
        let tournament =
            Tournament::new(&self.rules, &players.collect::<Vec<_>>(), schedule.pairings, seed);
        // Before the folder pins them: the remedy for a program that does not start is a new one.
        if self.stored.is_none() {
            tournament.try_players(&mut openings)?;
        }
        let origin = format!("openings {origin}, seed {seed}");
        Ok(Session { config: self.config, settings, tournament, openings, finish, origin })
    }

    fn settings(&self, schedule: &Schedule, seed: u64) -> Result<Settings> {
        let (openings, judge) = match &self.source {
            OpeningSource::Judge(judge) => ("generated".to_owned(), Some(judge.identity())),
            // A list is known by what it says, not by its name or how it was saved.
            OpeningSource::List(_, boards) => {
                let lines: String = boards.iter().map(|board| board.transcript() + "\n").collect();
                (format!("list {}", fingerprint(lines.as_bytes())), None)
            }
        };
        let identities =
            self.players.iter().map(|player| (player.name(), player.identity())).collect();
        Ok(Settings {
            game: self.rules.clone(),
            seed,
            schedule: schedule.name.to_owned(),
            openings,
            judge: match &self.stored {
                Some(stored) => stored.judge.clone().map(|stored| judge.unwrap_or(stored)),
                None => judge,
            },
            players: self.names(),
            inputs: self.inputs(&identities)?,
            identities,
            sprt: schedule.test.as_ref().map(|(_, settings)| settings.clone()),
        })
    }

    /// The files that the players read, which must be those that the folder was begun with.
    fn inputs(
        &self,
        identities: &BTreeMap<String, String>,
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let Some(folder) = &self.config.out else { return Ok(BTreeMap::new()) };
        // If the engines are others altogether, the folder will say that.
        let stored = self.stored.as_ref().filter(|stored| stored.identities == *identities);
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

/// Warns of games that were no new evidence.
pub fn warn_of_repeats(repeats: u64, control: &Control) {
    if repeats > 0 {
        control.warn(format_args!(
            "{} repeated earlier ones, and are left out of the Elo",
            counted(repeats, "game")
        ));
    }
}
