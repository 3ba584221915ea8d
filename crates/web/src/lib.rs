//! The page of `outflank serve`, and the HTTP server behind it.
//!
//! The page holds the game and knows no rules: each call says which game it is about, and each
//! answer says what to draw. This crate serves the page's files, and hands its calls to a function.

mod guard;
mod message;
mod page;
mod server;

pub use message::{MAX_BODY, Refusal, Request, Response};
pub use server::Server;
