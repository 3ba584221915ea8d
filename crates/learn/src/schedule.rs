//! How large each generation is, and how deeply it searches.
//!
//! Only the last generation is fitted to the end of a run, so a run can always be extended. Each
//! generation adds a fixed share to all games so far, and is trained until its weights settle.
//! Sizes are in positions, which serves games of any length.

use std::time::Duration;

use outflank_engine::{Settings as SearchSettings, has_fast_solver};
use outflank_rules::Rules;

use crate::{History, Settings};

/// The size of the first generation, and the least of any other.
const FIRST_POSITIONS: u64 = 60_000;
/// A run that began with trained weights grows quickly to this size, since less gains nothing that shows.
const MEASURABLE_POSITIONS: u64 = 1_000_000;
/// Generations stay at this size from when [`GROWTH`] reaches it until [`LATE_GROWTH`] does.
const LARGE_POSITIONS: u64 = 12_000_000;
/// The most generations that can be asked for.
pub const MAX_GENERATIONS: usize = 9999;
/// About the fewest positions in a rating match: 50 pairs of Othello.
const RATING_POSITIONS: u64 = 6000;
/// As many where a run began with trained weights, and gains little from the start: 400 pairs.
const TRAINED_RATING_POSITIONS: u64 = 48_000;
/// About the 95% interval of a rating, in Elo, from one pair against each of its opponents.
const PAIR_ERROR: f64 = 240.0;
/// Shallow rating games are exact from so many empty cells.
const RATING_EXACT: u32 = 8;
/// Each generation adds one in so many to the games before it.
const GROWTH: u64 = 3;
/// In a long run, one in so many. A weekend on 32 cores then has a hundred generations, not thousands
/// that each leave a weights file and gain too little to measure.
const LATE_GROWTH: u64 = 16;
/// An untrained search's scores say nothing, so the first generations learn from results alone.
const RESULT_GENERATIONS: usize = 3;

/// A depth of self-play, and what goes with it.
struct Level {
    /// The positions of experience from which it pays, for the pattern and for the neural model. A
    /// network has four times the weights, and needs more shallow games before better ones count.
    from: [u64; 2],
    depth: u32,
    exact: u32,
    prune: u8,
    /// The games that the trainer goes through for each new one. Dearer games are used more.
    replay: f64,
}

const LEVELS: [Level; 5] = [
    Level { from: [0, 0], depth: 1, exact: 6, prune: 0, replay: 2.5 },
    Level { from: [500_000, 500_000], depth: 2, exact: 9, prune: 0, replay: 2.5 },
    Level { from: [50_000_000, 120_000_000], depth: 4, exact: 11, prune: 4, replay: 5.0 },
    Level { from: [600_000_000, 360_000_000], depth: 6, exact: 13, prune: 4, replay: 12.0 },
    Level { from: [6_000_000_000, 6_000_000_000], depth: 8, exact: 15, prune: 4, replay: 12.0 },
];

/// The core-hours from which a run gets a wide network, and its width: two cache lines. At equal depth
/// that wins within minutes, but it searches more slowly, which only many games make up for.
const WIDE: (f64, usize) = (50.0, 112);

/// In a game with many moves, the depths beyond its cheap one begin so many times as late.
const MANY_MOVES_DELAY: u64 = 30;

/// Roughly how much more a game costs with each further ply.
const COST_PER_PLY: f64 = 2.2;
/// The same at most, as from depth 2 to 4.
const MOST_COST_PER_PLY: f64 = 2.8;
/// The same in a game with many moves.
const MANY_MOVES_COST_PER_PLY: f64 = 10.0;

/// When a run is done: as soon as any of its totals is reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// Wall time.
    pub time: Option<Duration>,
    /// Generations after generation 0.
    pub generations: Option<usize>,
    /// Games of self-play.
    pub games: Option<u64>,
}

/// What the next generation is to do.
#[derive(Debug)]
pub struct Plan {
    pub games: u64,
    pub depth: u32,
    pub search: SearchSettings,
    /// The earliest generation whose games it trains on.
    pub oldest: usize,
    /// The games that the trainer goes through for each new one.
    pub replay: f64,
    pub lambda: f64,
    pub rating_pairs: u64,
    pub rating_search: SearchSettings,
}

impl Plan {
    /// The games that the trainer goes through, for so many `new` ones in a `window` of so many.
    pub fn trained_games(&self, new: u64, window: u64) -> u64 {
        (self.replay * new.min(window.div_ceil(2)) as f64).ceil() as u64
    }
}

/// The width of network for a run of this `time` on so many `cores`, unless the usual one suits it.
pub fn suited_width(time: Duration, cores: usize) -> Option<usize> {
    let core_hours = time.as_secs_f64() / 3600.0 * cores as f64;
    (core_hours >= WIDE.0).then_some(WIDE.1)
}

/// The next generation of a run whose generation 0 has learnt from `earlier_games`, unless the
/// goal is reached.
pub fn plan(
    settings: &Settings,
    history: &History,
    earlier_games: u64,
    goal: Totals,
) -> Option<Plan> {
    let (last, plies) = (history.last(), u64::from(settings.game.typical_plies()));
    if goal.generations.is_some_and(|generations| last.generation >= generations) {
        return None;
    }
    let experience = earlier_games.saturating_add(last.games).saturating_mul(plies);
    let cheap_depth = settings.game.cheap_depth();
    let model = usize::from(settings.training.network.is_some());
    let mut level = LEVELS.iter().rfind(|level| {
        let is_dear = cheap_depth.is_some_and(|cheap| level.depth > cheap);
        level.from[model] * if is_dear { MANY_MOVES_DELAY } else { 1 } <= experience
    })?;
    // Nothing is known of the first generation's cost, so at a greater depth it is smaller.
    let relative_cost = COST_PER_PLY.powi(settings.depth.map_or(0, |depth| depth as i32 - 1));
    let fewest = ((FIRST_POSITIONS / plies) as f64 / relative_cost) as u64 + 1;
    let usual =
        (last.games / GROWTH).clamp(fewest, LARGE_POSITIONS / plies).max(last.games / LATE_GROWTH);
    let measurable = (3 * last.games).min((MEASURABLE_POSITIONS / FIRST_POSITIONS) * fewest);
    let [modest, mut games] =
        [usual, if earlier_games > 0 { usual.max(measurable) } else { usual }]
            .map(|games| settings.generation_games.unwrap_or(games));

    if let Some(time) = goal.time
        && last.generation > 0
    {
        let affordable = |level: &Level| {
            affordable(&settings.game, history, settings.depth.unwrap_or(level.depth), time)
        };
        // A deeper search is not begun for one last, small generation.
        if settings.depth.is_none() && 2 * affordable(level) < games {
            level = LEVELS.iter().rfind(|level| level.depth <= last.depth).unwrap_or(level);
        }
        if 4 * affordable(level) < modest {
            return None;
        }
        // The last generation takes all that is left, as half a one after it would gain little.
        if 2 * affordable(level) < 3 * games {
            games = affordable(level).min(settings.generation_games.unwrap_or(u64::MAX));
        }
    }
    games = games.min(goal.games.map_or(u64::MAX, |total| total.saturating_sub(last.games)));

    let depth = settings.depth.unwrap_or(level.depth);
    let usual_exact = settings.depth.map_or(level.exact, |depth| (2 * depth + 4).min(16));
    let prune = LEVELS.iter().rfind(|level| level.depth <= depth).map_or(0, |level| level.prune);
    let search = SearchSettings {
        prune: Some(prune),
        ..SearchSettings::fixed(
            depth,
            settings.exact.unwrap_or(equivalent_exact(&settings.game, usual_exact)),
        )
    };
    // What deeper games teach does not show in shallow ones.
    let shallow = cheap_depth.unwrap_or(2);
    let rating_search = if depth > shallow {
        search.clone()
    } else {
        SearchSettings::fixed(shallow, equivalent_exact(&settings.game, RATING_EXACT))
    };
    let is_untrained =
        earlier_games == 0 && settings.teacher.is_none() && last.generation < RESULT_GENERATIONS;
    let stale = ((last.games + games) as f64 * (1.0 - settings.training.window)) as u64;
    let oldest = history.generations().iter().position(|row| row.games > stale);
    (games > 0).then(|| Plan {
        games,
        depth,
        search,
        rating_search,
        oldest: oldest.unwrap_or(last.generation + 1),
        replay: settings.training.replay.unwrap_or(level.replay),
        lambda: if is_untrained { 1.0 } else { settings.training.lambda },
        rating_pairs: settings
            .rating_pairs
            .unwrap_or_else(|| rating_pairs(history, earlier_games > 0, (games, depth), plies)),
    })
}

/// The pairs in each rating match of a generation of so many `games` at this `depth`. There are more
/// as its gain is expected to be smaller, until they cost about a fifth of its self-play.
fn rating_pairs(
    history: &History,
    began_trained: bool,
    (games, depth): (u64, u32),
    plies: u64,
) -> u64 {
    let usual = (games * u64::from(depth.min(2)).pow(2) / 400)
        .clamp((RATING_POSITIONS / plies / 2).clamp(20, 50), 4000);
    let gain = match history.generations() {
        [.., before, _, last] => (last.elo - before.elo) / 2.0,
        _ if began_trained => 0.0,
        _ => return usual,
    };
    let needed = (PAIR_ERROR / gain.max(1.0)).powi(2) as u64;
    let always_allowed = if began_trained { TRAINED_RATING_POSITIONS / plies / 2 } else { 0 };
    usual.max(needed.min((games / 32).max(always_allowed)))
}

/// The empty cells from which a solve costs about what one from `exact` does in Othello.
pub fn equivalent_exact(game: &Rules, exact: u32) -> u32 {
    if has_fast_solver(game) { exact } else { exact / 2 }
}

/// The games at `depth` that fit the time left, if they cost what those of the last generation did.
fn affordable(game: &Rules, history: &History, depth: u32, time: Duration) -> u64 {
    let [.., before, last] = history.generations() else { return 0 };
    let per_ply = game.cheap_depth().map_or(MOST_COST_PER_PLY, |_| MANY_MOVES_COST_PER_PLY);
    let growth = per_ply.powi(depth as i32 - last.depth as i32);
    let each =
        growth * (last.seconds - before.seconds).max(0.001) / (last.games - before.games) as f64;
    ((time.as_secs_f64() - last.seconds) / each) as u64
}

#[cfg(test)]
mod tests {
    use outflank_job::RunFolder;

    use super::*;
    use crate::Generation;

    /// The generations of a run in which a game at depth 2 takes 0.1 ms.
    fn simulate(goal: Totals) -> Vec<Generation> {
        simulate_game("othello", COST_PER_PLY, goal)
    }

    fn simulate_game(game: &str, per_ply: f64, goal: Totals) -> Vec<Generation> {
        let settings = Settings::usual(&game.parse().unwrap(), None, 1);
        let mut history = History::read(&RunFolder("nowhere".into())).unwrap();
        while let Some(Plan { games, depth, .. }) = plan(&settings, &history, 0, goal) {
            let last = history.last();
            let seconds = last.seconds + games as f64 * 1e-4 * per_ply.powi(depth as i32 - 2);
            let (generation, games) = (last.generation + 1, last.games + games);
            history.push(
                Generation { generation, games, depth, seconds, ..Generation::default() },
                Vec::new(),
            );
        }
        history.generations().to_vec()
    }

    #[test]
    fn a_run_fills_its_time_from_a_minute_to_a_month() {
        for seconds in [60, 600, 86_400, 30 * 86_400] {
            let run =
                simulate(Totals { time: Some(Duration::from_secs(seconds)), ..Totals::default() });
            let share = run.last().unwrap().seconds / seconds as f64;
            assert!((0.9..1.001).contains(&share), "{seconds} s: {share}");
            assert!((15..120).contains(&run.len()) && run.is_sorted_by_key(|row| row.depth));
        }
    }

    #[test]
    fn a_run_keeps_to_its_time_where_a_ply_costs_tenfold() {
        for game in ["reversi", "gundru"] {
            for seconds in (0..60).map(|step| 1.25_f64.powi(step) / 4.0) {
                let time = Some(Duration::from_secs_f64(seconds));
                let run = simulate_game(game, 9.5, Totals { time, ..Totals::default() });
                let share = run.last().unwrap().seconds / seconds;
                assert!((0.85..1.001).contains(&share), "{game}, {seconds} s: {share}");
            }
        }
    }

    #[test]
    fn a_game_with_many_moves_stays_long_at_its_cheap_depth() {
        let depth = |game, games| {
            let goal = Totals { games: Some(games), ..Totals::default() };
            simulate_game(game, COST_PER_PLY, goal).last().unwrap().depth
        };
        assert_eq!([depth("reversi", 20_000), depth("gundru", 20_000)], [2, 1]);
        assert_eq!([depth("reversi", 4_000_000), depth("reversi,must-flip", 4_000_000)], [2, 4]);
    }

    #[test]
    fn generations_are_rated_no_shallower_than_they_played() {
        let history = History::read(&RunFolder("nowhere".into())).unwrap();
        for (game, rated) in [("othello", [2, 2, 3]), ("gundru", [1, 2, 3])] {
            let usual = Settings::usual(&game.parse().unwrap(), None, 1);
            let depths = [1, 2, 3].map(|depth| {
                let settings = Settings { depth: Some(depth), ..usual.clone() };
                plan(&settings, &history, 0, Totals::default()).unwrap().rating_search.depth
            });
            assert_eq!(depths, rated.map(Some), "{game}");
        }
    }

    #[test]
    fn totals_are_met_exactly() {
        assert_eq!(
            simulate(Totals { games: Some(12_345), ..Totals::default() }).last().unwrap().games,
            12_345
        );
        assert_eq!(simulate(Totals { generations: Some(5), ..Totals::default() }).len(), 6);
    }
}
