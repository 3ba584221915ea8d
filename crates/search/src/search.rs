//! The way in: a search's memory, its threads, and what it reports.

use outflank_game::{Action, Evaluator, Game, Scale, Score, Trail};

use crate::Limits;
use crate::endgame::Cache;
use crate::limits::Budget;
use crate::recent::Recent;
use crate::table::TranspositionTable;
use crate::team::Team;
use crate::worker::{Scratch, Shared, Worker};

/// A move at the root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// The move.
    pub action: Action,
    /// Its score.
    pub score: Score,
    /// The play that is expected after it, if [`Limits::whole_lines`] asks for that.
    pub sequel: Vec<Action>,
}

/// What a search has found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The best moves, best first: at least one.
    pub variations: Vec<Variation>,
    /// The depth of the last finished pass.
    pub depth: u32,
    /// That pass's level of pruning.
    pub prune: u8,
    /// Whether the scores are those of perfect play; with [`Limits::compare_with`], whether they
    /// lie on the right side of it.
    pub exact: bool,
    /// The positions visited.
    pub nodes: u64,
}

/// The memory of a search, which is kept from move to move.
pub struct Search<G: Game> {
    scale: Scale,
    table: TranspositionTable,
    /// One for each thread.
    scratches: Vec<Scratch<G>>,
    report: Report,
}

impl<G: Game> Search<G> {
    /// A search on `threads` threads with a table of at most `table_bytes`.
    pub fn new(game: &G, scale: Scale, threads: usize, table_bytes: usize) -> Self {
        let scratch = |_| Scratch {
            recent: Recent::new(table_bytes),
            cache: Cache::new(game, table_bytes),
            children: Vec::new(),
        };
        let scratches = (0..threads.max(1)).map(scratch).collect();
        Self {
            scale,
            table: TranspositionTable::new(table_bytes),
            scratches,
            report: Report::default(),
        }
    }

    /// Forgets all earlier searches, at next to no cost.
    pub fn clear(&mut self) {
        self.table.clear();
        for scratch in &mut self.scratches {
            scratch.cache.clear();
            scratch.recent.clear();
        }
    }

    /// Searches `position`, the last of `trail` in a game that is not over. `on_pass` hears of
    /// every finished pass.
    pub fn run<E: Evaluator<G>>(
        &mut self,
        (game, position, trail): (&G, &G::Position, &Trail),
        evaluator: &E,
        limits: &Limits,
        on_pass: &mut dyn FnMut(&Report),
    ) -> &Report {
        self.table.begin_search();
        let (own, others) = self.scratches.split_first_mut().expect("there is a thread");
        let (budget, team) = (Budget::new(limits), Team::new(!others.is_empty()));
        let shared =
            &Shared { game, evaluator, scale: self.scale, table: &self.table, budget, team };
        let report = &mut self.report;
        let mut lead =
            || Worker::new(shared, own, trail.clone()).deepen(position, limits, report, on_pass);
        if others.is_empty() {
            lead();
        } else {
            std::thread::scope(|scope| {
                let _guard = shared.team.dismiss_on_drop();
                for scratch in others {
                    // If the system has no thread to give, the others do its share.
                    let serve = move || Worker::new(shared, scratch, Trail::default()).serve();
                    let _ = std::thread::Builder::new().spawn_scoped(scope, serve);
                }
                lead();
            });
        }
        self.report.nodes = shared.budget.nodes();
        &self.report
    }
}
