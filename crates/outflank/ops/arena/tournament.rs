//! `tournament`: many engines, rated together.

use outflank_arena::{Results, Standings};
use outflank_players::Spec;

use super::rate::ListConfig;
use super::session::Session;
use super::setup::{Arena, ArenaConfig, Schedule};
use crate::ops::prelude::*;

/// A round robin of so many has half a million pairings, and all their weights are in memory.
const MAX_ENGINES: usize = 1000;

/// The settings of [`tournament`].
#[derive(Args, Clone, Debug, SmartDefault, Serialize, Deserialize)]
#[serde(default)]
pub struct TournamentConfig {
    /// The engines; a run folder stands for all its generations
    #[arg(value_name = "ENGINE", required = true)]
    pub engines: Vec<EngineSpec>,
    /// Only the first ENGINE plays the others, instead of all playing all
    #[arg(long)]
    pub gauntlet: bool,
    /// Games between each two engines, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    #[default(100)]
    pub games: u64,
    /// The openings, the folder and the game.
    #[command(flatten)]
    pub arena: ArenaConfig,
    /// The rating list.
    #[command(flatten)]
    #[serde(skip)]
    pub list: ListConfig,
}

/// Plays many engines against each other, and rates them.
pub fn tournament(config: &TournamentConfig, control: &Control) -> Result<Standings> {
    config.with_session(control, |session| {
        let _outputs = output::claim(config.list.outputs(), config.list.force)?;
        session.complete(control)?;
        let Session { tournament, settings, origin, .. } = session;
        let games = count(tournament.tallies().iter().map(|tally| tally.all.games()).sum());
        control.note(format_args!("{games} games of {}; {origin}", settings.game));
        for (name, forfeits) in
            tournament.names().iter().zip(tournament.forfeits()).filter(|it| it.1 > 0)
        {
            control.warn(format_args!("{name} forfeited {}", counted(forfeits, "game")));
        }
        config.list.rate(&Results::of(tournament), control)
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
        let (specs, players) = (by_engine.concat(), by_engine.iter().map(Vec::len).sum());
        ensure!(
            (2..=MAX_ENGINES).contains(&players),
            Usage,
            "a tournament takes 2 to {MAX_ENGINES} engines, not {players}"
        );
        let arena = Arena::new(&self.arena, &specs, control)?;
        self.list.check(&Results::among(arena.names()))?;
        // Each generation of a first run folder runs the gauntlet; with no others, its first does.
        let runners = if by_engine.len() == 1 { 1 } else { by_engine[0].len() };
        let all =
            (0..players).flat_map(|first| (first + 1..players).map(move |second| [first, second]));
        let pairings =
            all.filter(|&[first, second]| !self.gauntlet || first < runners && second >= runners);
        let name = if self.gauntlet { "gauntlet" } else { "round robin" };
        let schedule =
            Schedule { name, pairings: pairings.collect(), games: Some(self.games), test: None };
        work(&mut arena.session(schedule, control)?)
    }
}
