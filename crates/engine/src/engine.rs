//! What the arena and self-play ask of anything that plays.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use outflank_game::{Move, Score};
use outflank_rules::{Board, Rules};

/// One player's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The time left for the game.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

impl Clock {
    /// Takes off the time that a move took, and adds the increment. Says whether it was in time.
    pub fn charge(&mut self, spent: Duration) -> bool {
        let is_in_time = spent <= self.remaining;
        self.remaining = self.remaining.saturating_sub(spent).saturating_add(self.increment);
        is_in_time
    }
}

/// An engine's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The move. An outside program's may be illegal.
    pub mv: Move,
    /// What the engine expects for the side to move, if it says.
    pub score: Option<Score>,
    /// Whether the score is the result of perfect play.
    pub exact: bool,
    /// The positions that it searched, if it says.
    pub nodes: Option<u64>,
}

impl From<Move> for Choice {
    fn from(mv: Move) -> Self {
        Self { mv, score: None, exact: false, nodes: None }
    }
}

/// Why an engine gave no move. Unless it resigned, it is of no more use: start another.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It gave the game up.
    #[error("resigned")]
    Resigned,
    /// It ended or closed its pipes.
    #[error("crashed: {0}")]
    Crash(String),
    /// It gave no answer, with no clock running.
    #[error("gave no answer in {0:?}")]
    Hang(Duration),
    /// It gave no answer before its clock ran out.
    #[error("ran out of time")]
    Time,
    /// Its answer made no sense, or refused a legal command.
    #[error("answered {0}")]
    Garbage(String),
    /// It wrote without end.
    #[error("wrote without end")]
    Flood,
    /// A user's model failed. That is no fault of play, and ends the work.
    #[error("the model {0}")]
    Model(String),
}

/// Why an engine could not be started, with what it wrote to stderr.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StartError(pub String);

/// A running engine, which plays one game at a time.
pub trait Engine: Send {
    /// Refuses a start that the engine cannot be told, such as a diagram for some GTP programs.
    /// That is no fault of its play, so ask before `new_game`, and stop.
    fn accepts(&self, _start: &Board) -> Result<(), StartError> {
        Ok(())
    }

    /// Gives the engine a flag on which to give up its move at once. What it then answers means
    /// nothing, so look at the flag after each [`Self::choose`].
    fn stop_on(&mut self, _flag: &Arc<AtomicBool>) {}

    /// Forgets earlier games. The new one stands at `board`; `seed` settles any random choices.
    fn new_game(&mut self, board: &Board, seed: u64) -> Result<(), Fault>;

    /// Chooses a move on `board`, which is the board of `new_game` with more moves. The game is
    /// not over, and callers play forced passes without asking.
    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault>;

    /// The same, with the play that the engine expects from its move on.
    fn choose_line(
        &mut self,
        board: &Board,
        clock: Option<Clock>,
    ) -> Result<(Choice, Vec<Move>), Fault> {
        self.choose(board, clock).map(|choice| (choice, vec![choice.mv]))
    }
}

/// What many more games at once than cores do to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowding {
    /// It would lose time, or take too much memory or too many processes.
    Harms,
    /// Nothing.
    Indifferent,
    /// Its model gets larger batches.
    Helps,
}

/// What it takes to start an engine: each thread that plays games starts its own.
pub trait Player: Send + Sync {
    /// What results call it.
    fn name(&self) -> String;

    /// All that decides its play, with weights and programs by their fingerprints. Folders keep
    /// this, and refuse to resume with another.
    fn identity(&self) -> String;

    /// The files that its command names and its [identity](Self::identity) does not cover.
    fn named_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Those of them that it reads and does not write. Folders pin these too.
    fn input_files(&self, _rules: &Rules) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Its clock at the start of a game, if it plays with one.
    fn clock(&self) -> Option<Clock> {
        None
    }

    /// How it fares when there are many more games at once than cores.
    fn crowding(&self) -> Crowding {
        Crowding::Harms
    }

    /// Starts an engine for a game.
    fn start(&self, rules: &Rules) -> Result<Box<dyn Engine>, StartError>;
}
