//! `outflank solve`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use outflank_engine::{
    Analysis, Analyst, Line, MAX_DEPTH, MAX_HASH_MB, MAX_THREADS, Query, Settings,
};
use outflank_eval::Weights;
use outflank_game::{Margin, Move, Score};
use outflank_records::{Entry, Problem};
use outflank_rules::{Board, Rules};
use serde::Serialize;

use crate::args::{GameArg, PositionArgs, ThreadsArg};
use crate::input::SkipArg;
use crate::output::{self, JsonArg, count};
use crate::{engines, shipped};

/// A solve that has taken this long begins to report.
const PATIENCE: Duration = Duration::from_secs(3);
const HEADINGS: &str = "   #  empties  move   score            nodes   seconds  line";

#[derive(Args)]
#[command(
    after_help = "Scores are final margins for the side to move. Where the file states one, a different result \
    is marked. Each empty cell costs about two and a half times the time."
)]
pub struct Solve {
    /// Positions or games in any format. Of a game, the first position with a stored exact score is
    /// solved, as in WTHOR, else the last [default: the given position, else the start]
    #[arg(value_name = "FILE", conflicts_with_all = ["moves", "position"])]
    file: Option<PathBuf>,

    #[command(flatten)]
    position: PositionArgs,

    /// Score every move, not only the best
    #[arg(long)]
    all_moves: bool,

    /// Only tell a win (+1) from a draw (0) from a loss (-1), which is faster
    #[arg(long)]
    wld: bool,

    /// The weights that order the moves; they change the time, never the score
    /// [default: the shipped ones, if the game has any]
    #[arg(long, value_name = "WEIGHTS")]
    weights: Option<PathBuf>,

    /// The size of the hash table [default: 16 to 256, by the number of empty cells]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..=MAX_HASH_MB as u64))]
    hash: Option<u64>,

    #[command(flatten)]
    skip: SkipArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Solutions {
    positions: Vec<Solution>,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct Solution {
    /// None if the game is over.
    #[serde(rename = "move")]
    mv: Option<String>,
    score: Margin,
    /// What the file says.
    expected: Option<Margin>,
    line: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Alternative>>,
    empties: u32,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct Alternative {
    #[serde(rename = "move")]
    mv: String,
    score: Margin,
    line: Vec<String>,
}

impl Solve {
    pub fn run(self) -> Result<()> {
        let game = self.game.game.clone().or_else(|| self.position.named());
        let game = game.as_ref();
        let weights =
            self.weights.as_deref().map(|path| engines::weights(path, game)).transpose()?;
        let game = game.or(weights.as_deref().map(Weights::rules));
        let problems = match &self.file {
            Some(path) => self.skip.read(path, game, Entry::into_problem)?,
            None => {
                vec![self.position.board(&game.cloned().unwrap_or_else(Rules::othello))?.into()]
            }
        };
        let weights = weights.unwrap_or_else(|| shipped::or_untrained(problems[0].board.rules()));
        let (threads, hash_mb) = (
            Some(self.threads.count().min(MAX_THREADS)),
            Some(self.hash.map_or_else(|| suitable_hash_mb(&problems), |hash| hash as usize)),
        );
        let mut analyst = Analyst::new(
            weights,
            Settings { threads, hash_mb, ..Settings::fixed(MAX_DEPTH, MAX_DEPTH) },
        );

        let mut positions = Vec::new();
        for (number, problem) in (1..).zip(&problems) {
            let solution = self.solve(&mut analyst, number, problem)?;
            if !self.json.json {
                if number == 1 {
                    output::line(HEADINGS)?;
                }
                output::line(solution.text(number))?;
            }
            positions.push(solution);
        }

        let (nodes, seconds) = positions
            .iter()
            .fold((0, 0.0), |(nodes, seconds), one| (nodes + one.nodes, seconds + one.seconds));
        if self.json.json {
            return output::line(serde_json::to_string_pretty(&Solutions {
                positions,
                nodes,
                seconds,
            })?);
        }
        if positions.len() > 1 {
            output::line(format_args!(" all {:>39} {seconds:9.3}", count(nodes)))?;
        }
        Ok(())
    }

    fn solve(&self, analyst: &mut Analyst, number: usize, problem: &Problem) -> Result<Solution> {
        let board = &problem.board;
        analyst.forget();
        let began = Instant::now();
        let query = Query {
            lines: if self.all_moves { usize::MAX } else { 1 },
            compare_with: self.wld.then_some(0),
            ..Query::default()
        };
        let analysis = with_progress(analyst, board, &query);
        if !analysis.exact {
            bail!("position {number} is not decided within {MAX_DEPTH} moves");
        }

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
        let alternative = |line: &Line| Alternative {
            mv: line.moves[0].to_string(),
            score: margin(line.score),
            line: texts(line),
        };
        Ok(Solution {
            mv: analysis.lines.first().map(|line| line.moves[0].to_string()),
            score: margin(analysis.score),
            expected: problem.best.map(|best| sign_if_asked(best.round() as Margin)),
            line: analysis.lines.first().map(texts).unwrap_or_default(),
            moves: self.all_moves.then(|| analysis.lines.iter().map(alternative).collect()),
            empties: board.empties(),
            nodes: analysis.nodes,
            seconds: began.elapsed().as_secs_f64(),
        })
    }
}

/// A table that is larger than a solve can fill only costs cache misses.
fn suitable_hash_mb(problems: &[Problem]) -> usize {
    match problems.iter().map(|problem| problem.board.empties()).max().unwrap_or(0) {
        ..=23 => 16,
        24..=27 => 64,
        _ => 256,
    }
}

/// Searches, and meanwhile says now and then how far the search is.
fn with_progress(analyst: &mut Analyst, board: &Board, query: &Query) -> Analysis {
    let (began, latest) = (Instant::now(), Mutex::new(None));
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let latest = &latest;
        scope.spawn(move || {
            while ended.recv_timeout(PATIENCE.max(began.elapsed() / 4)) == Err(RecvTimeoutError::Timeout) {
                let Ok(Some(Analysis { lines, score, depth, prune, nodes, .. })) = latest.lock().map(|pass| Option::clone(&pass)) else { continue };
                output::note(format_args!(
                    "{:.0} s: so far {} {:+.1}, at depth {depth} with prune={prune}, after {} nodes",
                    began.elapsed().as_secs_f64(),
                    lines[0].moves[0],
                    board.rules().scale().margin(score),
                    count(nodes),
                ));
            }
        });
        let _running = running;
        analyst.analyse(board, query, &mut |pass| {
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
        for Alternative { mv, score, line } in self.moves.iter().flatten().skip(1) {
            text += &format!("\n{:15}{mv:7}{score:+5} {:26}  {}", "", "", line.join(" "));
        }
        text
    }
}
