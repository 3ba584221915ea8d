//! GTP and NBoard's protocol, as client and as engine.
//!
//! A [`Program`] is an outside engine that we speak to. [`serve_gtp`] and [`serve_nboard`] are the
//! other end of the pipes.

mod check;
mod client;
mod dialect;
mod ggf;
mod server;
mod sides;
mod words;

pub use check::{Finding, Status};
pub use client::{PATIENCE, Program, ProgramOptions, Protocol};
pub use server::{ServeError, serve_gtp, serve_nboard};
pub use words::seconds;
