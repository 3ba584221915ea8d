//! `solve`.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use outflank_engine::{
    Analysis, Line, MAX_DEPTH, MAX_HASH_MB, MAX_THREADS, Query, SearchEngine, Settings,
};
use outflank_eval::Weights;
use outflank_game::{Margin, Move, Score};
use outflank_records::{Entry, ScoredPosition};
use outflank_rules::Board;

use crate::ops::BoardConfig;
use crate::ops::prelude::*;

/// A solve that has taken this long begins to report.
const FIRST_NOTE: Duration = Duration::from_secs(3);
const HEADINGS: &str = "   #  empties  move   score            nodes   seconds  line";

/// The settings of [`solve`].
#[derive(Args, Clone, Debug, Default)]
#[command(
    after_help = "Scores are final margins for the side to move. Where the file states one, a different result \
    is marked. Each empty cell costs about two and a half times the time."
)]
pub struct SolveConfig {
    /// Positions or games in any format. Of a game, the first position with a stored exact score is
    /// solved, as in WTHOR, else the last [default: the given position, else the start]
    #[arg(value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The game, and without a file the moves or the position.
    #[command(flatten)]
    pub board: BoardConfig,

    /// Score every move, not only the best
    #[arg(long)]
    pub all_moves: bool,
    /// Only tell a win (+1) from a draw (0) from a loss (-1), which is faster
    #[arg(long)]
    pub wld: bool,
    /// The weights that order the moves; they change the time, never the score
    /// [default: the shipped ones, if the game has any]
    #[arg(long, value_name = "WEIGHTS")]
    pub weights: Option<PathBuf>,
    /// The size of the hash table [default: 16 to 256, by the number of empty cells]
    #[arg(long, value_name = "MB")]
    pub hash: Option<usize>,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
}

/// Positions with their results under perfect play.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// The positions, in order.
    pub positions: Vec<Solution>,
    /// The nodes of them all.
    pub nodes: u64,
    /// Their time.
    pub seconds: f64,
}

/// A position's result under perfect play, for the side to move.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// A best move, unless the game is over.
    #[serde(rename = "move")]
    pub mv: Option<String>,
    /// The final margin.
    pub score: Margin,
    /// What the file says.
    pub expected: Option<Margin>,
    /// The best move and the play after it.
    pub line: Vec<String>,
    /// Every move, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<ScoredMove>>,
    /// Its empty cells.
    pub empties: u32,
    /// The nodes searched.
    pub nodes: u64,
    /// The time that it took.
    pub seconds: f64,
}

/// A move with its result under perfect play.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ScoredMove {
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// The final margin.
    pub score: Margin,
    /// Perfect play from this move on.
    pub line: Vec<String>,
}

/// Finds the result of perfect play.
pub fn solve(config: &SolveConfig, control: &Control) -> Result<SolveReport> {
    within("hash", config.hash, 1..=MAX_HASH_MB)?;
    config.board.check_beside(config.file.is_some())?;
    let game = config.board.rules();
    let weights =
        config.weights.as_deref().map(|path| engines::weights(path, game.as_ref())).transpose()?;
    let game = game.as_ref().or(weights.as_deref().map(Weights::rules));
    let problems = match &config.file {
        Some(path) => {
            input::read(path, config.records.options(game, control), Entry::into_position)?
        }
        None => vec![config.board.board(&game.cloned().unwrap_or_else(Rules::othello))?.into()],
    };
    let weights = weights.unwrap_or_else(|| shipped::or_untrained(problems[0].board.rules()));
    let threads = Some(rayon::current_num_threads().min(MAX_THREADS));
    let hash_mb = Some(config.hash.unwrap_or_else(|| suitable_hash_mb(&problems)));
    let mut engine = SearchEngine::new(
        weights,
        Settings { threads, hash_mb, ..Settings::fixed(MAX_DEPTH, MAX_DEPTH) },
    );
    let mut report = SolveReport { positions: Vec::new(), nodes: 0, seconds: 0.0 };
    for (number, problem) in (1..).zip(&problems) {
        let solution = config.solve(&mut engine, number, problem, control)?;
        if number == 1 {
            control.partial(HEADINGS);
        }
        control.partial(solution.text(number));
        (report.nodes, report.seconds) =
            (report.nodes + solution.nodes, report.seconds + solution.seconds);
        report.positions.push(solution);
    }
    Ok(report)
}

impl fmt::Display for SolveReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, nodes, seconds } = self;
        if positions.len() > 1 {
            write!(f, " all {:>39} {seconds:9.3}", count(*nodes))
        } else {
            Ok(())
        }
    }
}

impl SolveConfig {
    fn solve(
        &self,
        engine: &mut SearchEngine,
        number: usize,
        problem: &ScoredPosition,
        control: &Control,
    ) -> Result<Solution> {
        let board = &problem.board;
        engine.forget();
        let began = Instant::now();
        let query = Query {
            lines: if self.all_moves { usize::MAX } else { 1 },
            compare_with: self.wld.then_some(0),
            stop: Some(control.stop_flag()),
            ..Query::default()
        };
        let analysis = with_progress(engine, board, &query, control);
        check_stop(control, "nothing was kept")?;
        ensure!(analysis.exact, Input, "position {number} is not decided within {MAX_DEPTH} moves");

        let sign_if_asked = |margin: Margin| if self.wld { margin.signum() } else { margin };
        let margin = |score: Score| sign_if_asked(board.rules().scale().margin(score) as Margin);
        // Any winning move will do for a win, so the rest of such a line means nothing.
        let texts = |line: &Line| {
            line.moves
                .iter()
                .take(if self.wld { 1 } else { usize::MAX })
                .map(Move::to_string)
                .collect()
        };
        let alternative = |line: &Line| ScoredMove {
            mv: line.moves[0].to_string(),
            score: margin(line.score),
            line: texts(line),
        };
        Ok(Solution {
            mv: analysis.lines.first().map(|line| line.moves[0].to_string()),
            score: margin(analysis.score),
            expected: problem
                .best
                .filter(|_| problem.exact)
                .map(|best| sign_if_asked(best.round() as Margin)),
            line: analysis.lines.first().map(texts).unwrap_or_default(),
            moves: self.all_moves.then(|| analysis.lines.iter().map(alternative).collect()),
            empties: board.empties(),
            nodes: analysis.nodes,
            seconds: began.elapsed().as_secs_f64(),
        })
    }
}

/// A table that is larger than a solve can fill only costs cache misses.
fn suitable_hash_mb(problems: &[ScoredPosition]) -> usize {
    match problems.iter().map(|problem| problem.board.empties()).max().unwrap_or(0) {
        ..=23 => 16,
        24..=27 => 64,
        _ => 256,
    }
}

/// Searches, and meanwhile says now and then how far the search is.
fn with_progress(
    engine: &mut SearchEngine,
    board: &Board,
    query: &Query,
    control: &Control,
) -> Analysis {
    let (began, latest) = (Instant::now(), Mutex::new(None));
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let latest = &latest;
        scope.spawn(move || {
            let pause = || FIRST_NOTE.max(began.elapsed() / 4);
            while ended.recv_timeout(pause()) == Err(RecvTimeoutError::Timeout) {
                let pass = latest.lock().map(|pass| Option::clone(&pass));
                let Ok(Some(Analysis { lines, score, depth, prune, nodes, .. })) = pass else {
                    continue;
                };
                control.note(format_args!(
                    "{:.0} s: so far {} {:+.1}, at depth {depth} with prune={prune}, after {} nodes",
                    began.elapsed().as_secs_f64(),
                    lines[0].moves[0],
                    board.rules().scale().margin(score),
                    count(nodes),
                ));
            }
        });
        let _running = running;
        engine.analyse(board, query, &mut |pass| {
            _ = latest.lock().map(|mut latest| latest.replace(pass.clone()))
        })
    })
}

impl Solution {
    fn text(&self, number: usize) -> String {
        let Self { empties, score, seconds, .. } = self;
        let (mv, nodes) = (self.mv.as_deref().unwrap_or("none"), count(self.nodes));
        let mut text = format!(
            "{number:4} {empties:8}  {mv:7}{score:+5} {nodes:>16} {seconds:9.3}  {}",
            self.line.join(" ")
        );
        if let Some(expected) = self.expected.filter(|expected| expected != score) {
            text += &format!("  (the file says {expected:+})");
        }
        for ScoredMove { mv, score, line } in self.moves.iter().flatten().skip(1) {
            text += &format!("\n{:15}{mv:7}{score:+5} {:26}  {}", "", "", line.join(" "));
        }
        text
    }
}
