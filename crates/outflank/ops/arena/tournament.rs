//! `tournament`: many engines, rated together.

use outflank_arena::{Results, Standings};
use outflank_job::Goal;
use outflank_players::Spec;

use super::rate::ListConfig;
use super::session::Session;
use super::setup::{Arena, ArenaConfig, Kind, Schedule};
use crate::ops::prelude::*;

/// A round robin of so many has half a million pairings, and all their weights are in memory.
const MAX_ENGINES: usize = 1000;

const DEFAULT_GAMES: u64 = 100;

/// The settings of [`tournament`].
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TournamentConfig {
    /// The engines; a run folder stands for all its generations. Those that the list in --out lacks join it
    #[arg(value_name = "ENGINE", required = true)]
    pub engines: Vec<EngineSpec>,
    /// Only the first ENGINE plays the others, instead of all playing all
    #[arg(long)]
    pub gauntlet: bool,
    /// Games between each two engines, rounded up to whole pairs [default: as before in --out, else 100]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// The openings, the folder and the game.
    #[command(flatten)]
    pub arena: ArenaConfig,
    /// The rating list.
    #[command(flatten)]
    #[serde(skip)]
    pub list: ListConfig,
}

/// The rating list of a tournament.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TournamentReport {
    /// The ratings.
    #[serde(flatten)]
    pub standings: Standings,
    /// The games that this call added.
    pub played: u64,
}

impl fmt::Display for TournamentReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.standings.fmt(f)
    }
}

/// Plays the games that many engines have not yet played against each other, and rates them.
pub fn tournament(config: &TournamentConfig, control: &Control) -> Result<TournamentReport> {
    config.with_session(control, |session| {
        let _outputs = output::claim(config.list.outputs(), config.list.force)?;
        let played = session.complete(control)?;
        let Session { tournament, settings, origin, .. } = session;
        let games = count(tournament.games());
        let new = Some(played).filter(|&played| played < tournament.games());
        let new = new.map_or_else(String::new, |new| format!(", {} of them new", count(new)));
        control.note(format_args!("{games} games of {}{new}; {origin}", settings.game));
        for (name, forfeits) in
            tournament.names().iter().zip(tournament.forfeits()).filter(|it| it.1 > 0)
        {
            control.warn(format_args!("{name} forfeited {}", counted(forfeits, "game")));
        }
        Ok(TournamentReport {
            standings: config.list.rate(&Results::of(tournament), control)?,
            played,
        })
    })
}

impl TournamentConfig {
    pub(crate) fn with_session<T>(
        &self,
        control: &Control,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let by_engine = self.engines.iter().map(|engine| engine.spec.generations());
        let by_engine = by_engine.collect::<Result<Vec<Vec<Spec>>, _>>()?;
        let specs = by_engine.concat();
        let check = |players: usize, least: usize| {
            let fits = (least..=MAX_ENGINES).contains(&players);
            ensure!(fits, Usage, "a tournament takes 2 to {MAX_ENGINES} engines, not {players}");
            Ok(())
        };
        check(specs.len(), 1)?;
        let mut arena = Arena::new(&self.arena, &specs, control)?;
        let places = arena.join_list();
        check(arena.members.len(), 2)?;
        self.list.check(&Results::among(arena.names()))?;

        let names = |members: &mut dyn Iterator<Item = usize>| {
            members.map(|it| arena.members[it].name.as_str()).collect::<Vec<_>>().join(", ")
        };
        let (present, absent): (Vec<_>, Vec<_>) =
            (0..arena.members.len()).partition(|&it| arena.members[it].player.is_some());
        let absent = names(&mut absent.into_iter());
        let advice = "a program plays only if the command names it, and an engine that has changed not at all";
        ensure!(present.len() > 1, Usage, "name the opponents too ({absent}): {advice}");
        if !absent.is_empty() {
            control.note(format_args!("rated by earlier games alone: {absent} ({advice})"));
        }
        if arena.newcomers().start > 0 && !arena.newcomers().is_empty() {
            control.note(format_args!("new in the list: {}", names(&mut arena.newcomers())));
        }

        // Each generation of a first run folder runs the gauntlet; with no others, its first does.
        let is_alone = by_engine.len() == 1 && present.len() == specs.len();
        let (runners, named) = places.split_at(if is_alone { 1 } else { by_engine[0].len() });
        let is_opponent =
            |it| !runners.contains(it) && (by_engine.len() == 1 || named.contains(it));
        let runs_against = |runner, other| runners.contains(runner) && is_opponent(other);
        let mut pairings = Vec::new();
        for (place, first) in present.iter().enumerate() {
            let meets = |&second: &_| {
                !self.gauntlet || runs_against(first, second) || runs_against(second, first)
            };
            pairings
                .extend(present[place + 1..].iter().filter(meets).map(|second| [*first, *second]));
        }
        let kind = if self.gauntlet { Kind::Gauntlet } else { Kind::RoundRobin };
        let before = self.arena.out.as_deref().map(Goal::read).transpose()?;
        let games = self.games.or(before.and_then(|goal| goal.games_each)).or(Some(DEFAULT_GAMES));
        work(&mut arena.session(Schedule { kind, pairings, games, test: None }, control)?)
    }
}
