//! The rules of every game.
//!
//! [`Rules`] is a parsed `--game`, and [`Board`] a game in progress; neither is generic. Code that
//! must be compiled for each board representation reaches it through a [`GameVisitor`].

mod board;
mod diagram;
mod flipping;
mod rules;
mod state;
mod transcript;

pub use board::{Board, Content, IllegalMove};
pub use diagram::DiagramError;
pub use rules::{GameVisitor, Rules, RulesError};
pub use state::State;
pub use transcript::TranscriptError;
