//! `analyze`, `balance`, `play` and `serve`.

mod analyze;
mod balance;
mod browser;
#[path = "../common/mod.rs"]
mod common;
mod play;
mod player;
mod serve;
mod verdicts;

/// Black wins it by 6, and White passes before the last three moves.
const GAME: &str = "e6f4c3d6f3f2g4d3e3f5e2e1g6g5f6c4c5b4d2e7c7c6d1c1f1g1b5h5h3h6g3b3f7f8d7a6e8b6h4h2\
                    a4c2b2a5a3b8c8d8a7b7g8h8a8a1b1a2h1h7g7g2";
