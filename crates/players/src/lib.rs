//! From the text of an ENGINE to a player.
//!
//! A [`Spec`] is a parsed ENGINE, and a [`Resolver`] turns specs into players.

mod any_player;
mod known;
mod names;
mod resolve;
mod runs;
mod spec;

pub use any_player::AnyPlayer;
pub use resolve::{ResolveError, Resolver, Shipped};
pub use runs::weights_file;
pub use spec::{Spec, SpecError, parse_duration};
