//! One game, with our board as the referee.

use std::fmt;
use std::time::{Duration, Instant};

use outflank_engine::{Clock, Engine, Fault};
use outflank_game::{Color, Margin, Move};
use outflank_rules::Board;
use serde::{Deserialize, Serialize};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// By the rules.
    Finished,
    /// The loser gave it up.
    Resign,
    /// The loser's program ended.
    Crash,
    /// The loser gave no answer.
    Hang,
    /// The loser's clock ran out.
    Time,
    /// The loser chose an illegal move.
    Illegal,
    /// The loser's answer made no sense.
    Garbage,
    /// The loser wrote without end.
    Flood,
}

impl Ending {
    /// Whether the loser failed.
    pub fn is_forfeit(self) -> bool {
        !matches!(self, Self::Finished | Self::Resign)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What the statistics need of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Black's margin. A game that is not finished has the largest that the rules allow, so that
    /// nobody gains by ending one.
    pub margin: Margin,
    /// How it ended.
    pub ending: Ending,
    /// Its [`Board::game_key`], or if it is not finished a hash of that and its partner's.
    pub key: u64,
}

/// What one side spent on a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The wall time of its moves.
    pub time: Duration,
    /// The positions that it searched, if it said.
    pub nodes: Option<u64>,
}

/// A game that has ended.
#[derive(Clone, Debug)]
pub struct Played {
    /// All its moves, with those of the opening.
    pub board: Board,
    /// Its result.
    pub outcome: Outcome,
    /// In a forfeit, what the loser did.
    pub fault: Option<String>,
    /// Black's and White's effort.
    pub efforts: [Effort; 2],
}

/// An engine at the board.
pub(crate) struct PlayerSlot {
    /// Gone once it has forfeited.
    pub(crate) engine: Option<Box<dyn Engine>>,
    clock: Option<Clock>,
    seed: u64,
    effort: Effort,
}

/// Why a game ends early.
enum Break {
    /// The engine loses so, and the same in words.
    Forfeit(Ending, String),
    /// The game does not count, and no other will.
    Failure(Fault),
}

impl From<Fault> for Break {
    fn from(fault: Fault) -> Self {
        let ending = match fault {
            Fault::Resigned => Ending::Resign,
            Fault::Crash(_) => Ending::Crash,
            Fault::Hang(_) => Ending::Hang,
            Fault::Time => Ending::Time,
            Fault::Garbage(_) => Ending::Garbage,
            Fault::Flood => Ending::Flood,
            Fault::Model(_) => return Self::Failure(fault),
        };
        Self::Forfeit(ending, fault.to_string())
    }
}

impl PlayerSlot {
    pub(crate) fn new(engine: Box<dyn Engine>, clock: Option<Clock>, seed: u64) -> Self {
        Self { engine: Some(engine), clock, seed, effort: Effort::default() }
    }

    fn engine(&mut self) -> &mut dyn Engine {
        self.engine.as_deref_mut().expect("a forfeit ends the game")
    }

    fn begin(&mut self, board: &Board) -> Result<(), Break> {
        let seed = self.seed;
        Ok(self.engine().new_game(board, seed)?)
    }

    fn play(&mut self, board: &mut Board) -> Result<(), Break> {
        let (clock, asked) = (self.clock, Instant::now());
        let answer = self.engine().choose(board, clock);
        let spent = asked.elapsed();
        self.effort.time += spent;
        let choice = answer?;
        if let Some(nodes) = choice.nodes {
            self.effort.nodes = Some(self.effort.nodes.unwrap_or(0).saturating_add(nodes));
        }
        if self.clock.as_mut().is_some_and(|clock| !clock.charge(spent)) {
            return Err(Fault::Time.into());
        }
        let illegal =
            |_| Break::Forfeit(Ending::Illegal, format!("played {}, an illegal move", choice.mv));
        board.play(choice.mv).map_err(illegal)
    }
}

/// Plays from `opening` with Black and White in their `slots`, unless it is `abandoned`. An error
/// has the slot whose model failed.
pub(crate) fn play(
    opening: &Board,
    slots: &mut [PlayerSlot; 2],
    abandoned: &impl Fn() -> bool,
) -> Result<Option<Played>, (usize, Fault)> {
    let mut board = opening.clone();
    let (margin, ending, fault) = match play_out(&mut board, slots, abandoned) {
        // A stop cuts a move short, and may have reached an outside program too.
        _ if abandoned() => return Ok(None),
        Ok(None) => return Ok(None),
        Ok(Some(margin)) => (margin, Ending::Finished, None),
        Err((side, Break::Failure(fault))) => return Err((slot_of(side), fault)),
        Err((loser, Break::Forfeit(ending, fault))) => {
            let fault = ending.is_forfeit().then_some(fault);
            slots[slot_of(loser)].engine.take_if(|_| fault.is_some());
            (-loser.sign() * board.rules().shape().max_margin, ending, fault)
        }
    };
    let outcome = Outcome { margin, ending, key: board.game_key() };
    Ok(Some(Played { board, outcome, fault, efforts: slots.each_ref().map(|slot| slot.effort) }))
}

fn play_out(
    board: &mut Board,
    slots: &mut [PlayerSlot; 2],
    abandoned: &impl Fn() -> bool,
) -> Result<Option<Margin>, (Color, Break)> {
    for side in [Color::Black, Color::White] {
        slots[slot_of(side)].begin(board).map_err(|why| (side, why))?;
    }
    while board.margin().is_none() && !abandoned() {
        if board.must_pass() {
            board.play(Move::Pass).expect("the pass is due");
        } else {
            let side = board.side();
            slots[slot_of(side)].play(board).map_err(|why| (side, why))?;
        }
    }
    Ok(board.margin())
}

fn slot_of(side: Color) -> usize {
    usize::from(side == Color::White)
}
