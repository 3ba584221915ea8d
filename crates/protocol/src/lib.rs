//! GTP and NBoard, as engine and as client, and the ENGINE of the command line.
//!
//! A [`Spec`] is a parsed ENGINE, and a [`Lineup`] turns specs into players. One kind of player is
//! an outside [`Program`]. [`serve_gtp`] and [`serve_nboard`] are the other end of the pipes.

mod check;
mod client;
mod dialect;
mod ggf;
mod lineup;
mod names;
mod process;
mod runs;
mod server;
mod sides;
mod spec;
mod text;

pub use check::{Finding, Status};
pub use client::{Program, Protocol};
pub use lineup::{Entrant, Lineup, LineupError, Shipped};
pub use process::Log;
pub use runs::weights_file;
pub use server::{ServeError, serve_gtp, serve_nboard};
pub use spec::{Spec, SpecError, parse_duration};
