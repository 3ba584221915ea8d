//! `outflank accuracy`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use outflank_engine::{Analyst, Choice, Engine, Player, Query, Settings, has_fast_solver};
use outflank_game::Move;
use outflank_records::{Entry, Problem};
use outflank_rules::Rules;
use rayon::prelude::*;
use serde::Serialize;

use crate::args::{GameArg, ThreadsArg};
use crate::engines::EngineArg;
use crate::input::SkipArg;
use crate::output::{self, JsonArg};
use crate::shipped;

/// A move that the file does not score is solved if it leaves no more empty cells than this.
const SOLVABLE_EMPTIES: u32 = 18;

#[derive(Args)]
#[command(
    about,
    long_about = "Measure an engine's errors on solved positions.\n\n\
    The error is the distance of the engine's score from the true one. A move counts as best if it \
    keeps the best score. Without a limit of its own, the engine searches at depth=4,exact=0."
)]
pub struct Accuracy {
    /// Positions with their scores, as in OBF, or games with exact scores, as in WTHOR
    #[arg(value_name = "FILE")]
    file: PathBuf,

    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    skip: SkipArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
}

/// How an engine did on one position.
struct Mark {
    empties: u32,
    /// Unless the engine gave no score.
    error: Option<f64>,
    /// Unless that cannot be told.
    is_best: Option<bool>,
}

#[derive(Serialize)]
struct Figures {
    positions: usize,
    mean_error: Option<f64>,
    best_move_rate: Option<f64>,
}

#[derive(Serialize)]
struct Row {
    empties: u32,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    all: Figures,
    by_empties: Vec<Row>,
}

impl Accuracy {
    pub fn run(self) -> Result<()> {
        self.threads.install()?;
        let engine = self.engine.or_limits("depth=4,exact=0");
        let game = engine.stated_game(self.game.game.as_ref())?;
        let mut problems = self.skip.read(&self.file, game.as_ref(), Entry::into_problem)?;
        let (rules, player) = engine.player(Some(problems[0].board.rules()))?;
        let listed = problems.len();
        problems.retain(|problem| problem.best.is_some() && problem.board.margin().is_none());
        if problems.is_empty() {
            bail!("{}: no score, such as g8:+4; follows any of its positions", self.file.display());
        }
        if problems.len() < listed {
            output::note(format_args!(
                "{} positions without a score or a move are left out",
                listed - problems.len()
            ));
        }

        let share = problems.len().div_ceil(self.threads.count()).max(1);
        let marks = problems.par_chunks(share).map(|problems| mark_all(&*player, &rules, problems));
        let marks: Vec<_> = marks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();

        let mut groups = BTreeMap::<_, Vec<_>>::new();
        marks.iter().for_each(|mark| groups.entry(mark.empties).or_default().push(mark));
        let by_empties = groups
            .into_iter()
            .map(|(empties, marks)| Row { empties, figures: Figures::of(&marks) });
        self.json.print(&Outcome {
            all: Figures::of(&Vec::from_iter(&marks)),
            by_empties: by_empties.collect(),
        })
    }
}

fn mark_all(player: &dyn Player, rules: &Rules, problems: &[Problem]) -> Result<Vec<Mark>> {
    let mut engine = player.start(rules)?;
    let mut solver =
        Analyst::new(shipped::or_untrained(rules), Settings::fixed(1, SOLVABLE_EMPTIES));
    let mark = |problem: &Problem| {
        let choice = ask(&mut *engine, player, problem)
            .map_err(|why| problem.origin.error(format_args!("{}: {why:#}", player.name())))?;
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
fn ask(engine: &mut dyn Engine, player: &dyn Player, problem: &Problem) -> Result<Choice> {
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

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "empties  positions  mean error  best move")?;
        for Row { empties, figures } in &self.by_empties {
            writeln!(f, "{empties:7} {figures}")?;
        }
        write!(f, "    all {}", self.all)
    }
}
