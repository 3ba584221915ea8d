//! An engine's errors on solved positions.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

use outflank_engine::{Choice, Engine, Player, Query, SearchEngine, Settings, has_fast_solver};
use outflank_eval::Weights;
use outflank_game::{Margin, Move};
use outflank_job::Control;
use outflank_records::ScoredPosition;
use outflank_rules::Rules;
use outflank_stats::Margins;
use rayon::prelude::*;
use serde::Serialize;

/// A move that the file does not score is solved if it leaves no more empty cells than this.
const SOLVED_EMPTIES: u32 = 36;
/// The same where the file scores no move at all, so that every position takes a solve.
const ALL_SOLVED_EMPTIES: u32 = 18;

/// Why a player gave no answer: it did not start, or failed at a position.
type Failure = Box<dyn Error + Send + Sync>;

/// How an engine did on all positions, and on those with each number of empty cells.
#[derive(Serialize)]
pub struct Accuracy {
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
    /// None unless every move could be judged, since those that can are no fair sample.
    best_move_rate: Option<f64>,
    /// What the engine's moves give away against perfect play, on the same condition.
    mean_loss: Option<f64>,
    /// Half the width of its 95% interval.
    mean_loss_error: Option<f64>,
}

/// How an engine did on one position.
struct Mark {
    empties: u32,
    /// Unless the engine gave no score.
    error: Option<f64>,
    /// What its move gives away, unless that cannot be told.
    loss: Option<Margin>,
}

impl Accuracy {
    /// Sets `player` the `problems`, which all have an exact score and a move, on every thread. The
    /// `guide` orders the moves of our own solves.
    pub fn of(
        player: &dyn Player,
        rules: &Rules,
        problems: &[ScoredPosition],
        guide: &Arc<Weights>,
        control: &Control,
    ) -> Result<Self, Failure> {
        let share = problems.len().div_ceil(rayon::current_num_threads()).max(1);
        let marks =
            problems.par_chunks(share).map(|share| mark_all(player, rules, share, guide, control));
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
    problems: &[ScoredPosition],
    guide: &Arc<Weights>,
    control: &Control,
) -> Result<Vec<Mark>, Failure> {
    let mut engine = player.start(rules)?;
    engine.stop_on(control.stop_flag());
    let mut solver = SearchEngine::new(guide.clone(), Settings::fixed(1, SOLVED_EMPTIES));
    let mark = |problem: &ScoredPosition| {
        let choice = ask(&mut *engine, player, problem)
            .map_err(|why| problem.origin.error(format_args!("{}: {why}", player.name())))?;
        let truth = problem.best.unwrap_or_default();
        Ok(Mark {
            empties: problem.board.empties(),
            error: choice.score.map(|score| (rules.scale().margin(score) - truth).abs()),
            loss: loss(&mut solver, problem, choice.mv, control),
        })
    };
    problems.iter().take_while(|_| !control.is_stopped()).map(mark).collect()
}

/// How much less than the best `mv` scores: by the file, else by solving, if that is within reach.
fn loss(
    solver: &mut SearchEngine,
    problem: &ScoredPosition,
    mv: Move,
    control: &Control,
) -> Option<Margin> {
    let best = problem.best.filter(|best| best.fract() == 0.0)? as Margin;
    if let Some(&(_, margin)) = problem.scores.iter().find(|(listed, _)| *listed == mv) {
        return Some(best - margin);
    }
    let mut child = problem.board.clone();
    if child.play(mv).is_err() {
        return Some(best + child.rules().shape().max_margin);
    }
    let most = if problem.scores.is_empty() { ALL_SOLVED_EMPTIES } else { SOLVED_EMPTIES };
    let most = if has_fast_solver(child.rules()) { most } else { most / 3 };
    let query = Query { stop: Some(control.stop_flag()), ..Query::default() };
    let reply = (child.empties() <= most).then(|| solver.analyse(&child, &query, &mut |_| {}))?;
    reply.exact.then(|| (best + child.rules().scale().floor(reply.score)).max(0))
}

/// Engines are never asked for a forced pass, so there the other side's score is turned round.
fn ask(
    engine: &mut dyn Engine,
    player: &dyn Player,
    problem: &ScoredPosition,
) -> Result<Choice, Failure> {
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
        let losses: Option<Vec<_>> = marks.iter().map(|mark| mark.loss).collect();
        let mut margins = Margins::default();
        losses.iter().flatten().for_each(|&loss| margins.add([loss; 2]));
        Self {
            positions: marks.len(),
            mean_error: mean(|mark| mark.error),
            best_move_rate: losses.and(mean(|mark| mark.loss.map(|loss| f64::from(loss == 0)))),
            mean_loss: margins.estimate().map(|it| it.mean),
            mean_loss_error: margins.estimate().and_then(|it| it.error),
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = self.mean_error.map_or("n/a".to_owned(), |error| format!("{error:.2}"));
        let rate =
            self.best_move_rate.map_or("n/a".to_owned(), |rate| format!("{:.1}%", 100.0 * rate));
        let loss = self.mean_loss.map_or("n/a".to_owned(), |loss| format!("{loss:.3}"));
        write!(f, "{:10} {error:>11} {rate:>10} {loss:>10}", self.positions)?;
        self.mean_loss_error.map_or(Ok(()), |error| write!(f, " ± {error:.3}"))
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "empties  positions  mean error  best move  mean loss")?;
        for Row { empties, figures } in &self.by_empties {
            writeln!(f, "{empties:7} {figures}")?;
        }
        write!(f, "    all {}", self.all)
    }
}
