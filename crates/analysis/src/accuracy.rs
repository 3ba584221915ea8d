//! An engine's errors on solved positions.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

use outflank_engine::{Analyst, Choice, Engine, Player, Query, Settings, has_fast_solver};
use outflank_eval::Weights;
use outflank_game::Move;
use outflank_records::Problem;
use outflank_rules::Rules;
use rayon::prelude::*;
use serde::Serialize;

/// A move that the file does not score is solved if it leaves no more empty cells than this.
const SOLVABLE_EMPTIES: u32 = 18;

/// Why a player gave no answer: it did not start, or failed at a position.
type Failure = Box<dyn Error + Send + Sync>;

/// How an engine did on all positions, and on those with each number of empty cells.
#[derive(Serialize)]
pub struct Marks {
    #[serde(flatten)]
    all: Figures,
    by_empties: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    empties: u32,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Figures {
    positions: usize,
    mean_error: Option<f64>,
    best_move_rate: Option<f64>,
}

/// How an engine did on one position.
struct Mark {
    empties: u32,
    /// Unless the engine gave no score.
    error: Option<f64>,
    /// Unless that cannot be told.
    is_best: Option<bool>,
}

impl Marks {
    /// Sets `player` the `problems`, which all have a score and a move, on every thread. The
    /// `guide` orders the moves of our own solves.
    pub fn of(
        player: &dyn Player,
        rules: &Rules,
        problems: &[Problem],
        guide: &Arc<Weights>,
    ) -> Result<Self, Failure> {
        let share = problems.len().div_ceil(rayon::current_num_threads()).max(1);
        let marks = problems.par_chunks(share).map(|share| mark_all(player, rules, share, guide));
        let marks = marks.collect::<Result<Vec<_>, _>>()?;
        let marks: Vec<_> = marks.iter().flatten().collect();

        let mut groups = BTreeMap::<_, Vec<_>>::new();
        marks.iter().for_each(|&mark| groups.entry(mark.empties).or_default().push(mark));
        let row = |(empties, marks): (_, Vec<_>)| Row { empties, figures: Figures::of(&marks) };
        Ok(Self { all: Figures::of(&marks), by_empties: groups.into_iter().map(row).collect() })
    }
}

fn mark_all(
    player: &dyn Player,
    rules: &Rules,
    problems: &[Problem],
    guide: &Arc<Weights>,
) -> Result<Vec<Mark>, Failure> {
    let mut engine = player.start(rules)?;
    let mut solver = Analyst::new(guide.clone(), Settings::fixed(1, SOLVABLE_EMPTIES));
    let mark = |problem: &Problem| {
        let choice = ask(&mut *engine, player, problem)
            .map_err(|why| problem.origin.error(format_args!("{}: {why}", player.name())))?;
        let truth = problem.best.unwrap_or_default();
        Ok(Mark {
            empties: problem.board.empties(),
            error: choice.score.map(|score| (rules.scale().margin(score) - f64::from(truth)).abs()),
            is_best: is_best(&mut solver, problem, choice.mv),
        })
    };
    problems.iter().map(mark).collect()
}

/// Whether `mv` keeps the best score: by the file, else by solving. A move that neither can judge
/// is a miss, unless the file scores no move at all.
fn is_best(solver: &mut Analyst, problem: &Problem, mv: Move) -> Option<bool> {
    if let Some(&(_, margin)) = problem.scores.iter().find(|(listed, _)| *listed == mv) {
        return Some(Some(margin) == problem.best);
    }
    let mut child = problem.board.clone();
    let most = if has_fast_solver(child.rules()) { SOLVABLE_EMPTIES } else { SOLVABLE_EMPTIES / 3 };
    if child.play(mv).is_ok() && child.empties() <= most {
        let reply = solver.analyse(&child, &Query::default(), &mut |_| {});
        if reply.exact {
            return Some(
                problem.best.map(f64::from) == Some(-child.rules().scale().margin(reply.score)),
            );
        }
    }
    (!problem.scores.is_empty()).then_some(false)
}

/// Engines are never asked for a forced pass, so there the other side's score is turned round.
fn ask(engine: &mut dyn Engine, player: &dyn Player, problem: &Problem) -> Result<Choice, Failure> {
    let mut board = problem.board.clone();
    engine.accepts(&board)?;
    engine.new_game(&board, problem.origin.serial)?;
    if !board.must_pass() {
        return Ok(engine.choose(&board, player.clock())?);
    }
    board.play(Move::Pass)?;
    let reply = engine.choose(&board, player.clock())?;
    Ok(Choice { mv: Move::Pass, score: reply.score.map(|score| -score), ..reply })
}

impl Figures {
    fn of(marks: &[&Mark]) -> Self {
        let mean = |value: fn(&Mark) -> Option<f64>| {
            let values: Vec<_> = marks.iter().filter_map(|mark| value(mark)).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        Self {
            positions: marks.len(),
            mean_error: mean(|mark| mark.error),
            best_move_rate: mean(|mark| mark.is_best.map(f64::from)),
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = self.mean_error.map_or("n/a".to_owned(), |error| format!("{error:.2}"));
        let rate =
            self.best_move_rate.map_or("n/a".to_owned(), |rate| format!("{:.1}%", 100.0 * rate));
        write!(f, "{:10} {error:>11} {rate:>10}", self.positions)
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "empties  positions  mean error  best move")?;
        for Row { empties, figures } in &self.by_empties {
            writeln!(f, "{empties:7} {figures}")?;
        }
        write!(f, "    all {}", self.all)
    }
}
