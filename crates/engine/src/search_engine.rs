//! Our own engine.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use outflank_eval::Weights;
use outflank_game::{Cell, Move, Score, Symmetry};
use outflank_rules::{Board, Rules};
use outflank_search::Limits;

use crate::bound::{AnySearch, Bind};
use crate::{Choice, Clock, Engine, Fault, Settings};

/// What to find out about a position, beyond the [`Settings`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    /// The mover's clock.
    pub clock: Option<Clock>,
    /// How many of the best moves to score; 0 means 1.
    pub lines: usize,
    /// Ends the search when it is raised. The answer is then the best so far.
    pub stop: Option<&'a AtomicBool>,
    /// When solving, only tell whether the score is below, at or above this. At 0, that tells a win
    /// from a draw from a loss.
    pub compare_with: Option<Score>,
    /// Gives each line only its first move. Proving the rest of an exact one takes time.
    pub without_sequels: bool,
}

/// A move with the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The score for the side to move.
    pub score: Score,
    /// At least one move.
    pub moves: Vec<Move>,
}

impl Line {
    /// The line of as many `moves` as are legal: the table knows nothing of repetitions.
    pub(crate) fn legal(board: &Board, score: Score, moves: impl Iterator<Item = Move>) -> Self {
        let mut board = board.clone();
        Self { score, moves: moves.take_while(|&mv| board.play(mv).is_ok()).collect() }
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// The best moves, best first; none if the game is over.
    pub lines: Vec<Line>,
    /// The position's score for the side to move.
    pub score: Score,
    /// The depth that was finished.
    pub depth: u32,
    /// The level of pruning at that depth.
    pub prune: u8,
    /// Whether the scores are those of perfect play; with [`Query::compare_with`], whether they
    /// lie on the right side of it.
    pub exact: bool,
    /// The positions visited.
    pub nodes: u64,
}

impl Analysis {
    /// The same with one score for all moves that the `symmetries` of `board` make alike. A pruned
    /// search tries their replies in different orders, and so scores them differently.
    fn with_mirror_images(&self, board: &Board, symmetries: &[&Symmetry]) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for line in &self.lines {
            for symmetry in symmetries {
                let moves = line.moves.iter().map(|&mv| board.image(mv, symmetry));
                let image = Line::legal(board, line.score, moves);
                let is_new = |mv| lines.iter().all(|known| known.moves[0] != mv);
                if image.moves.first().copied().is_some_and(is_new) {
                    lines.push(image);
                }
            }
        }
        lines.truncate(self.lines.len());
        Self { lines, ..*self }
    }
}

/// Our search with some weights, on boards of any game that they serve.
///
/// ```
/// # use outflank_engine::{SearchEngine, Query, Settings};
/// # let rules = outflank_rules::Rules::othello();
/// # let weights = std::sync::Arc::new(outflank_eval::Weights::untrained(&rules));
/// let board = rules.parse_transcript("f5d6c5f4e3f6g5e6").unwrap();
/// let analysis = SearchEngine::new(weights, Settings::fixed(1, 0)).analyse(&board, &Query::default(), &mut |_| {});
/// assert_eq!(analysis.lines[0].moves, ["e7".parse().unwrap()]);
/// assert_eq!(rules.scale().margin(analysis.score), 64.0);
/// ```
pub struct SearchEngine {
    weights: Arc<Weights>,
    settings: Settings,
    /// Made for the first board, and again when the resources that it was made with change.
    search: Option<(Box<dyn AnySearch>, (usize, usize))>,
    /// The game and the drawn hole that the table's entries are about.
    table_game: Option<(Rules, Option<Cell>)>,
    stop: Option<Arc<AtomicBool>>,
}

impl SearchEngine {
    /// An engine that has searched nothing yet.
    pub fn new(weights: Arc<Weights>, settings: Settings) -> Self {
        Self { weights, settings, search: None, table_game: None, stop: None }
    }

    /// The settings of the next search.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Forgets all earlier searches.
    pub fn forget(&mut self) {
        if let Some((search, _)) = &mut self.search {
            search.clear();
        }
    }

    /// The evaluation of the position as it stands, for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> Score {
        self.search_for(board, None).evaluate(board)
    }

    /// Fails if the weights are a user's model that has failed.
    pub fn check(&self) -> Result<(), Fault> {
        self.weights.check().map_err(Fault::Model)
    }

    /// Searches a position. `on_pass` hears the result of each depth. Call [`Self::check`] before
    /// you rely on the answer.
    pub fn analyse(
        &mut self,
        board: &Board,
        query: &Query,
        on_pass: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        if let Some(margin) = board.margin() {
            let score = board.rules().scale().score(margin * board.side().sign());
            return Analysis {
                lines: Vec::new(),
                score,
                depth: 0,
                prune: 0,
                exact: true,
                nodes: 0,
            };
        }
        let &Query { clock, lines, stop, compare_with, without_sequels } = query;
        let limits = Limits {
            lines,
            stop,
            compare_with,
            whole_lines: !without_sequels,
            ..self.settings.limits(board, clock)
        };
        let search = self.search_for(board, clock);
        let symmetries = if lines > 1 { board.own_symmetries() } else { Vec::new() };
        if symmetries.len() <= 1 {
            return search.analyse(board, &limits, on_pass);
        }
        let levelled = |analysis: &Analysis| analysis.with_mirror_images(board, &symmetries);
        levelled(&search.analyse(board, &limits, &mut |pass| on_pass(&levelled(pass))))
    }

    fn search_for(&mut self, board: &Board, clock: Option<Clock>) -> &mut dyn AnySearch {
        let (rules, hole) = (board.rules(), board.hole());
        if self.table_game.as_ref().is_none_or(|had| (&had.0, had.1) != (rules, hole)) {
            self.table_game = Some((rules.clone(), hole));
            self.forget();
        }
        let resources = self.settings.resources(clock.is_some());
        // A table that was only made larger by default is kept, as making one takes time.
        let is_exact = self.settings.hash_mb.is_some();
        let serves = |(threads, bytes)| {
            threads == resources.0 && (bytes == resources.1 || bytes > resources.1 && !is_exact)
        };
        self.search.take_if(|(search, had)| !serves(*had) || !search.fits(board));
        let (search, _) = self.search.get_or_insert_with(|| {
            let (threads, table_bytes) = resources;
            let bind = Bind { weights: &self.weights, threads, table_bytes };
            (board.rules().visit(board.hole(), bind), resources)
        });
        &mut **search
    }
}

impl Engine for SearchEngine {
    fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.stop = Some(flag.clone());
    }

    fn new_game(&mut self, board: &Board, _: u64) -> Result<(), Fault> {
        // Any setting up is done now, before the clock runs.
        self.search_for(board, self.settings.clock).clear();
        Ok(())
    }

    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault> {
        // Taken and put back, as a clone for each move would have all threads write one counter.
        let stop = self.stop.take();
        let limits = Limits { stop: stop.as_deref(), ..self.settings.limits(board, clock) };
        let choice = self.search_for(board, clock).choose(board, &limits);
        self.stop = stop;
        self.check().map(|()| choice)
    }

    fn choose_line(
        &mut self,
        board: &Board,
        clock: Option<Clock>,
    ) -> Result<(Choice, Vec<Move>), Fault> {
        let stop = self.stop.clone();
        let query = Query { clock, stop: stop.as_deref(), ..Query::default() };
        let Analysis { mut lines, score, exact, nodes, .. } =
            self.analyse(board, &query, &mut |_| {});
        self.check()?;
        let line = lines.swap_remove(0).moves;
        Ok((Choice { mv: line[0], score: Some(score), exact, nodes: Some(nodes) }, line))
    }
}
