//! The rules of every game.
//!
//! [`Rules`] is a parsed `--game`, and [`Board`] a game in progress; neither is generic. Code that
//! must be compiled for each board representation reaches it through a [`GameVisitor`].

mod appearance;
mod board;
mod diagram;
mod drawing;
mod explain;
mod five;
mod flipping;
mod in_step;
mod ming_mang;
mod mirror;
mod plane;
mod representation;
mod reversi;
mod revolution;
mod ring;
mod rules;
mod spec;
mod state;
mod transcript;

pub use appearance::Look;
pub use board::{Board, Content, IllegalMove};
pub use diagram::DiagramError;
pub use drawing::Drawing;
pub use explain::HowToPlay;
pub use in_step::{InStep, in_step};
pub use representation::GameVisitor;
pub use rules::Rules;
pub use spec::{OPTIONS, PRESETS, Preset, RulesError, SpecOption};
pub use state::State;
pub use transcript::{TranscriptError, is_separator, narrowed, split_spec};
