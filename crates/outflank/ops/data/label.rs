//! `label`.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use outflank_engine::{MAX_DEPTH, Player, Pool, Query, SearchPlayer};
use outflank_game::Family;
use outflank_job::in_order;
use outflank_records::{Entry, Labelled, ReadOptions, Reader, Target, write_labelled};
use outflank_rules::Board;
use outflank_store::At;

use super::label_journal::{Journal, Settings};
use crate::ops::prelude::*;

const LIMITS: &str = "depth=6";
/// A position with more empty cells takes minutes to solve, and soon years.
const SOLVABLE: u32 = 28;

/// The settings of [`label`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = "If it is stopped, the same command resumes from FILE.partial.")]
pub struct LabelConfig {
    /// Games or positions in any format; every position of a game is scored
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The file to write, packed if it ends in .gz
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Its format [default: by the ending of its name]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub to: Option<LabelFormat>,
    /// The search that scores [default: default,depth=6]
    #[arg(long, value_name = "ENGINE", conflicts_with = "solve")]
    pub engine: Option<EngineSpec>,
    /// Give the result of perfect play
    #[arg(long)]
    pub solve: bool,
    /// Score every move, not only the best
    #[arg(long)]
    pub all_moves: bool,
    /// Keep only positions with at least N empty cells
    #[arg(long, value_name = "N")]
    pub min_empties: Option<u32>,
    /// Keep only positions with at most N empty cells
    #[arg(long, value_name = "N")]
    pub max_empties: Option<u32>,
    /// Drop positions that repeat an earlier one, also when turned or mirrored
    #[arg(long)]
    pub unique: bool,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// A format of scored positions. `train` reads each.
#[derive(Clone, Copy, Debug, ValueEnum)]
#[non_exhaustive]
pub enum LabelFormat {
    /// A position a row: game, ply, board, side, score, exact, best, move_scores, rules
    Csv,
    /// A position a line, with its moves and their scores
    Obf,
    /// Fixed-width records that NumPy can map
    Npy,
}

/// What has been labelled.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LabelReport {
    /// The file that was written.
    pub out: PathBuf,
    /// The positions in it.
    pub positions: u64,
    /// Those that this call has searched.
    pub searched: u64,
    /// The time that this call took.
    pub seconds: f64,
}

/// Scores any positions by a search or by solving, for a trainer.
pub fn label(config: &LabelConfig, control: &Control) -> Result<LabelReport> {
    let (began, out, target) = (Instant::now(), &config.out, config.target()?);
    ensure!(
        out != "-" && out != "",
        Usage,
        "‹out› must name a file, as the work so far is kept beside it"
    );
    ensure!(!config.files.is_empty(), Usage, "give at least one file or folder");
    ensure!(
        !(config.solve && config.engine.is_some()),
        Usage,
        "give ‹engine› or ‹solve›, not both"
    );
    let _output = output::claim([out], config.force)?;
    let spec = engines::spec_or(&config.engine, LIMITS);
    let game = engines::stated_game(&spec, config.game.rules())?;
    let options = config.records.options(game.as_ref(), &control.quiet());
    let mut reader = Reader::open(&config.files, ReadOptions { one_game: true, ..options })?;
    let first = reader.next().expect("a reader gives an entry or an error")?;
    let rules = first.board().rules().clone();
    let has_cell_moves = rules.shape().family == Family::Flipping && !rules.has_panels();
    let fits = has_cell_moves || !config.all_moves || target != Target::Npy;
    ensure!(fits, Usage, "an array has no room for all moves of {rules}; write CSV or OBF");
    let searcher = if config.solve {
        let settings = outflank_engine::Settings {
            hash_mb: Some(16),
            ..outflank_engine::Settings::fixed(MAX_DEPTH, MAX_DEPTH)
        };
        SearchPlayer { name: "solver".into(), weights: shipped::or_untrained(&rules), settings }
    } else {
        engines::analysing(engines::one(&spec, Some(&rules))?.1)?
    };

    let engine = if config.solve { searcher.name() } else { searcher.identity() };
    let settings = Settings { game: rules.clone(), engine, all_moves: config.all_moves };
    let mut journal = Journal::open(out, &settings, config.force)?;
    let mut positions =
        config.positions([Ok(first)].into_iter().chain(&mut reader).map(|it| Ok(it?))).peekable();
    let before = journal.skip(&mut positions, config.force)?;
    let (pool, mut done) = (Pool::new(searcher.weights.clone()), before);
    let work = |position: Result<_>| config.score(&searcher, &pool, position?, control);
    let keep = |labelled: Labelled| {
        done += 1;
        control.progress("positions", done, None, "");
        journal.add(&labelled).map(ControlFlow::Continue)
    };
    let outcome = engines::crowded([searcher.crowding()], || {
        in_order(positions, &AtomicBool::new(false), work, keep)
    });
    check_stop(control, "the same command resumes").and(outcome)?;
    input::report(reader.skipped(), control);
    if done == 0 {
        journal.remove()?;
        bail!(Input, "no position is between ‹min_empties› and ‹max_empties›");
    }
    let all = journal.read()?;
    output::to_packable_file(out, |file| {
        Ok(write_labelled(file, (target, &rules, config.all_moves), all).at(out)?)
    })?;
    journal.remove()?;
    Ok(LabelReport {
        out: out.clone(),
        positions: done,
        searched: done - before,
        seconds: began.elapsed().as_secs_f64(),
    })
}

impl LabelConfig {
    fn target(&self) -> Result<Target> {
        let name = output::unpacked_name(&self.out);
        let by_name = || LabelFormat::from_str(name.extension()?.to_str()?, true).ok();
        match self.to.or_else(by_name) {
            Some(LabelFormat::Csv) => Ok(Target::Csv),
            Some(LabelFormat::Obf) => Ok(Target::Obf),
            Some(LabelFormat::Npy) => Ok(Target::Npy),
            None => bail!(Usage, "let ‹out› end in .csv, .obf or .npy, or give ‹to›"),
        }
    }

    /// The wanted positions of some `entries`, each with the number of its entry and its ply.
    fn positions(
        &self,
        entries: impl Iterator<Item = Result<Entry>>,
    ) -> impl Iterator<Item = Result<(Board, [u64; 2])>> {
        let wanted = self.min_empties.unwrap_or(0)..=self.max_empties.unwrap_or(u32::MAX);
        let mut seen = HashSet::new();
        entries.flat_map(move |entry| {
            let mut found = Vec::new();
            let walked = entry.and_then(|entry| {
                let record = entry.into_record();
                let mut visit = |board: &Board| {
                    if !wanted.contains(&board.empties())
                        || self.unique && !seen.insert(board.position_key())
                    {
                        return Ok(());
                    }
                    if self.solve && self.max_empties.is_none() && board.empties() > SOLVABLE {
                        let why = format!(
                            "{} empty cells are too many to solve; give ‹max_empties›, such as 20",
                            board.empties()
                        );
                        return Err(Error::from(record.origin.error(why)));
                    }
                    // The output holds only the diagram, so that is what is scored.
                    let place = [record.origin.serial, board.moves().len() as u64];
                    found.push(Ok((board.rules().parse_diagram(&board.diagram())?, place)));
                    Ok(())
                };
                if record.board.moves().is_empty() {
                    visit(&record.board)
                } else {
                    record.walk(|stop| visit(stop.board))
                }
            });
            found.extend(walked.err().map(Err));
            found
        })
    }

    /// Searches a position from an empty table, unless it is stopped.
    fn score(
        &self,
        searcher: &SearchPlayer,
        pool: &Pool,
        (board, place): (Board, [u64; 2]),
        control: &Control,
    ) -> Result<Option<Labelled>> {
        let lines = if self.all_moves { usize::MAX } else { 1 };
        let query = Query {
            lines,
            stop: Some(control.stop_flag()),
            without_sequels: true,
            ..Query::default()
        };
        let found = pool
            .with(searcher.settings.clone(), |engine| engine.analyse(&board, &query, &mut |_| {}));
        engines::check_model(searcher)?;
        if control.is_stopped() {
            return Ok(None);
        }
        ensure!(
            found.exact || !self.solve,
            Input,
            "{} is not decided within {MAX_DEPTH} moves",
            board.diagram()
        );
        let margin = |score| board.rules().scale().margin(score);
        let moves = found.lines.iter().map(|line| (line.moves[0], margin(line.score))).collect();
        Ok(Some(Labelled { place, exact: found.exact, score: margin(found.score), moves, board }))
    }
}

impl fmt::Display for LabelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { out, positions, searched, seconds } = self;
        let (positions, searched) = (counted(*positions, "position"), count(*searched));
        write!(f, "wrote {positions} to {}; searched {searched} in {seconds:.1} s", out.display())
    }
}
