//! `balance`.

use outflank_analysis::{Balance, Level};
use outflank_engine::{
    Baseline, MAX_DEPTH, Player, Query, SearchEngine, SearchPlayer, Settings, has_fast_solver,
};
use outflank_game::Margin;
use outflank_players::AnyPlayer;

use crate::ops::prelude::*;

/// The strongest play, unless the engine has a limit. Unlike a depth, it costs alike in all games.
const NODES: u64 = 10_000;
/// The plies of all games at one strength, by default.
const PLIES: u32 = 30_000;
/// A board is solved if it has no more empty cells, and takes no more nodes.
const SOLVABLE: (u32, u64) = (28, 400_000_000);

/// The settings of [`balance`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct BalanceConfig {
    /// The game: a name from `outflank games` with options, or a board file [default: that of the engine, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The strongest play; weaker settings of it play too [default: default,nodes=10000]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// The games at each strength [default: 500, or fewer if they are long]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// The seed of all random choices [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// How fair a board is.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BalanceReport {
    /// The game.
    pub game: String,
    /// Black's margin under perfect play, if the board was solved.
    pub solved: Option<Margin>,
    /// The last of the `levels`.
    #[serde(flatten)]
    pub strongest: Balance,
    /// Each strength of play, the weakest first.
    pub levels: Vec<Balance>,
}

/// Says whether a board is fair, as play gets stronger and, where it can, under perfect play.
pub fn balance(config: &BalanceConfig, control: &Control) -> Result<BalanceReport> {
    within("games", config.games, 1..=10_000_000)?;
    let spec = engines::spec_or(&config.engine, &format!("nodes={NODES}"));
    let (rules, player) = engines::one_or_untrained(&spec, config.game.rules(), control)?;
    let games = config.games.unwrap_or((PLIES / rules.typical_plies()).min(500).into());
    let seed = seed_or(config.seed, None, control)?;
    let play = |player: &dyn Player, opener: Option<&SearchPlayer>| {
        ensure!(player.clock().is_none(), Usage, "give depth=, nodes= or time=, not tc=");
        let balance = engines::crowded([player.crowding()], || {
            Level { player, opener }.play(&rules, games, seed, control)
        });
        check_stop(control, "nothing was kept")?;
        let balance =
            balance.map_err(|why| Error::new(ErrorKind::Engine, why).about(player.name()))?;
        Ok(balance.expect("a game was played"))
    };

    let mut levels = vec![play(&Baseline::Random, None)?];
    match player {
        AnyPlayer::Baseline(Baseline::Random, _) => {}
        AnyPlayer::Search(strongest) => {
            for searcher in with_weaker(&strongest) {
                levels.push(play(&searcher, Some(&searcher))?);
            }
        }
        other => {
            let settings = Settings { nodes: Some(NODES), ..Settings::default() };
            let opener = SearchPlayer {
                name: String::new(),
                weights: shipped::or_untrained(&rules),
                settings,
            };
            levels.push(play(&*other.player(), Some(&opener))?);
        }
    }
    let perfect = solve(&rules, control);
    levels.extend(perfect.map(|(margin, plies)| Balance::perfect(margin, plies)));
    let solved = perfect.map(|(margin, _)| margin);
    check_stop(control, "nothing was kept")?;
    let strongest = levels[levels.len() - 1].clone();
    Ok(BalanceReport { game: rules.to_string(), solved, strongest, levels })
}

/// A search with up to two weaker settings of it, the weakest first, each named by its limit.
fn with_weaker(strongest: &SearchPlayer) -> Vec<SearchPlayer> {
    let weaker = |settings: &Settings| {
        let depth = settings.depth.map(|depth| depth / 2);
        let (nodes, time) = (settings.nodes.map(|it| it / 10), settings.time.map(|it| it / 10));
        let is_left =
            depth != Some(0) && nodes != Some(0) && time.is_none_or(|it| it.as_millis() > 0);
        is_left.then(|| Settings { depth, nodes, time, exact: None, ..settings.clone() })
    };
    let named = |settings: Settings| {
        let limits = [
            settings.depth.map(|depth| format!("depth={depth}")),
            settings.nodes.map(|nodes| format!("nodes={nodes}")),
            settings.time.map(|time| format!("time={time:?}")),
        ];
        let name = Vec::from_iter(limits.into_iter().flatten()).join(",");
        SearchPlayer { name, settings, ..strongest.clone() }
    };
    let settings = std::iter::successors(Some(strongest.settings.clone()), weaker);
    let mut searchers = Vec::from_iter(settings.take(3).map(named));
    searchers.reverse();
    searchers
}

/// Black's margin and the plies of a perfect game, if that is within reach and no hole is drawn
/// by lot.
fn solve(rules: &Rules, control: &Control) -> Option<(Margin, usize)> {
    let start = rules.hole_choices().is_empty().then(|| rules.start(None))?;
    if !has_fast_solver(rules) || start.empties() > SOLVABLE.0 {
        return None;
    }
    control.progress("boards solved", 0, 1, "");
    let settings = Settings { nodes: Some(SOLVABLE.1), ..Settings::fixed(MAX_DEPTH, MAX_DEPTH) };
    let query = Query { stop: Some(control.stop_flag()), ..Query::default() };
    let mut engine = SearchEngine::new(shipped::or_untrained(rules), settings);
    let found = engine.analyse(&start, &query, &mut |_| {});
    let margin = rules.scale().margin(found.score) as Margin * start.side().sign();
    found.exact.then(|| (margin, found.lines.first().map_or(0, |line| line.moves.len())))
}

impl fmt::Display for BalanceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.levels.iter().map(|level| level.engine.len()).max().unwrap_or(0);
        writeln!(f, "{}, from its start\n", self.game)?;
        writeln!(f, "{:width$}  distinct games  Black's score  margin  draws  plies", "play")?;
        for level in &self.levels {
            writeln!(
                f,
                "{:width$}  {:>14}  {:5.1}% ± {:4.1}  {:+6.1}  {:4.0}%  {:5.1}",
                level.engine,
                count(level.games),
                100.0 * level.black_score,
                100.0 * level.black_score_error,
                level.mean_margin,
                100.0 * level.draws,
                level.mean_plies,
            )?;
        }
        let side = |lead: f64| if lead > 0.0 { "Black" } else { "White" };
        let (score, error) = (self.strongest.black_score, self.strongest.black_score_error);
        match self.solved {
            Some(0) => write!(f, "\nSolved: perfect play is a draw."),
            Some(margin) => {
                write!(
                    f,
                    "\nSolved: with perfect play {} wins by {}.",
                    side(margin.into()),
                    margin.abs()
                )
            }
            None => {
                let [low, high] = [-error, error].map(|it| 100.0 * (score + it).clamp(0.0, 1.0));
                write!(
                    f,
                    "\nNot solved. At the strongest play Black scores {low:.0}% to {high:.0}%: "
                )?;
                match (score - 0.5).abs() > error {
                    true => write!(f, "{} does better.", side(score - 0.5)),
                    false => write!(f, "it takes more games to tell which side does better."),
                }
            }
        }
    }
}
