//! Self-play data as text, written a block at a time.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};

use outflank_game::Move;
use outflank_rules::Board;
use outflank_store::FileError;

use crate::select::{MAX_UNIQUE, Selector};
use crate::{Amount, Dataset, GameRecord, Ply, Sample};

const CSV_HEADER: &str = "game,ply,board,side,move,random,score,exact,margin";

/// How positions are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PositionFormat {
    /// A table with all that is stored.
    Csv,
    /// OBF, with the best move and its margin where the position was solved.
    Obf,
}

/// Why an export ended early.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The data.
    #[error(transparent)]
    Read(#[from] FileError),
    /// The output.
    #[error("cannot write the output")]
    Write(#[from] io::Error),
    /// There is too much to remember.
    #[error(
        "duplicates can be dropped among at most {} million distinct lines; \
         convert less data, or a narrower range of empties",
        MAX_UNIQUE / 1_000_000
    )]
    TooManyUnique,
    /// The stop flag was raised.
    #[error("interrupted before the output was complete")]
    Stopped,
}

/// What to write of a dataset. Both ways of writing return the number of items written.
pub struct Export<'a> {
    /// The games.
    pub data: &'a Dataset,
    /// Whether only the first of all items that are alike under symmetry is kept.
    pub unique: bool,
    /// The part to keep of the rest.
    pub sample: Option<Sample>,
    /// Ends the work with [`ExportError::Stopped`].
    pub stop: &'a AtomicBool,
    /// Gets the games read so far, and all that will be read.
    pub progress: &'a mut dyn FnMut(u64, u64),
}

/// A game on its way out.
struct Visit<'a> {
    game: &'a GameRecord,
    /// Its number among all batches.
    number: u64,
    /// Its last position. The game has thus been checked.
    end: &'a Board,
}

/// Passes a game's items to the selector and writes those kept, if there is an output.
type Step<'a> =
    dyn Fn(Visit, &mut Selector, Option<&mut dyn Write>) -> Result<u64, ExportError> + 'a;

impl Export<'_> {
    /// Writes a game a line.
    pub fn transcripts(self, out: &mut dyn Write) -> Result<u64, ExportError> {
        self.run(out, &|Visit { end, .. }, selector, out| {
            let kept = selector.keeps(|| end.game_key())?;
            if let Some(out) = out.filter(|_| kept) {
                writeln!(out, "{}", end.transcript())?;
            }
            Ok(kept.into())
        })
    }

    /// Writes a line for each position in which a move was played, and that has so many `empties`.
    pub fn positions(
        self,
        format: PositionFormat,
        empties: RangeInclusive<u32>,
        out: &mut dyn Write,
    ) -> Result<u64, ExportError> {
        if format == PositionFormat::Csv {
            writeln!(out, "{CSV_HEADER}")?;
        }
        self.run(out, &|visit, selector, mut out| {
            let (mut board, mut kept) = (visit.end.rewound(0), 0);
            for ply in &visit.game.plies {
                if empties.contains(&board.empties()) && selector.keeps(|| board.position_key())? {
                    kept += 1;
                    match (&mut out, format) {
                        (None, _) => {}
                        (Some(out), PositionFormat::Csv) => write_row(out, &visit, &board, ply)?,
                        (Some(out), PositionFormat::Obf) => write_obf(out, &board, ply)?,
                    }
                }
                board.play(ply.mv).expect("the game has been checked");
            }
            Ok(kept)
        })
    }

    /// A sample of an exact size takes a first pass to count what it is drawn from.
    fn run(self, out: &mut dyn Write, step: &Step) -> Result<u64, ExportError> {
        let counts_first = self.sample.is_some_and(|it| matches!(it.amount, Amount::Count(_)));
        let games = self.data.games();
        let (mut read, to_read) = (0, if counts_first { 2 * games } else { games });
        let (unique, sample) = (self.unique, self.sample);
        let mut pass = |mut selector: Selector, mut out: Option<&mut dyn Write>| {
            let mut kept = 0;
            for_each_game(self.data, |visit| {
                if self.stop.load(Ordering::Relaxed) {
                    return Err(ExportError::Stopped);
                }
                kept += step(visit, &mut selector, out.as_mut().map(|out| &mut **out as _))?;
                read += 1;
                (self.progress)(read, to_read);
                Ok(())
            })
            .map(|()| kept)
        };
        let total = if counts_first { pass(Selector::new(unique), None)? } else { 0 };
        let selector = Selector::new(unique);
        pass(if let Some(it) = sample { selector.sampling(it, total) } else { selector }, Some(out))
    }
}

/// Replays every game. Each batch is numbered on from the one before, so that no number repeats.
fn for_each_game(
    data: &Dataset,
    mut visit: impl FnMut(Visit) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    let mut next = 0;
    for batch in data.blocks().chunk_by(|one, other| one.batch() == other.batch()) {
        let offset = next;
        for block in batch {
            for game in &block.read()? {
                let (end, number) = (&block.replay(game)?, offset + game.number);
                visit(Visit { game, number, end })?;
                next = number + 1;
            }
        }
    }
    Ok(())
}

/// No field can hold a comma, a quote or a user's text, so none is escaped.
fn write_row(out: &mut dyn Write, visit: &Visit, board: &Board, ply: &Ply) -> io::Result<()> {
    let (cells, side) = (board.cell_symbols(), board.side().symbol());
    let Ply { mv, random, exact, .. } = ply;
    write!(out, "{},{},{cells},{side},{mv},{random},", visit.number, board.moves().len())?;
    if let Some(score) = ply.score {
        write!(out, "{}", board.rules().scale().margin(score.into()))?;
    }
    writeln!(out, ",{exact},{}", visit.game.margin)
}

fn write_obf(out: &mut dyn Write, board: &Board, ply: &Ply) -> io::Result<()> {
    write!(out, "{};", board.diagram())?;
    // A diagram does not say who has slid a panel, and so may be of a position with another score.
    let has_slid = board.moves().iter().rev().take(2).any(|mv| matches!(mv, Move::Shift { .. }));
    let is_same = |read: Board| read.position_key() == board.position_key();
    let is_faithful =
        || !has_slid || board.rules().parse_diagram(&board.diagram()).is_ok_and(is_same);
    if let Some(score) = ply.score.filter(|_| ply.exact && !ply.random && is_faithful()) {
        let margin = board.rules().scale().margin(score.into());
        write!(out, " {}:{margin:+};", ply.mv.to_string().to_uppercase())?;
    }
    writeln!(out)
}
