//! Commands that show games and their rules.

mod games;
mod perft;
mod show;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use outflank_rules::{Board, Rules};
pub use show::Shown;

use crate::args::{GameArg, PositionArgs, SeedArg};

#[derive(Subcommand)]
pub enum Command {
    /// Draw a position and list its legal moves
    Show(show::Show),
    /// Count the move sequences of a given length, to check or time the rules
    Perft(perft::Perft),
    /// List the games and their options
    Games(games::Games),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Show(command) => command.run(),
            Self::Perft(command) => command.run(),
            Self::Games(command) => command.run(),
        }
    }
}

/// A position of any game, whose hole is drawn by lot if nothing says where it is.
#[derive(Args)]
#[command(mut_arg("seed", |seed| seed.help("The seed that places black-hole's hole [default: a new one]")))]
pub struct BoardArgs {
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    pub seed: SeedArg,
}

impl BoardArgs {
    /// The game, if `--game` or the position says.
    pub fn game(&self) -> Option<Rules> {
        self.game.game.clone().or_else(|| self.position.named())
    }

    fn board(&self) -> Result<Board> {
        self.board_in(&self.game().unwrap_or_else(Rules::othello), || self.seed.or(None))
    }

    /// The position in a game. The `seed` is asked for only if a hole must be drawn.
    pub fn board_in(&self, rules: &Rules, seed: impl FnOnce() -> Result<u64>) -> Result<Board> {
        let PositionArgs { moves, position } = &self.position;
        let moves = moves.as_deref().unwrap_or_default();
        let says_start =
            self.position.named().is_some() || position.is_some() || moves.contains(';');
        if says_start || rules.hole_choices().is_empty() {
            return self.position.board(rules);
        }
        let mut board = rules.seeded_start(seed()?);
        let spec = board.resolved_spec();
        board.play_transcript(moves).with_context(|| format!("--moves, in {spec}"))?;
        Ok(board)
    }
}
