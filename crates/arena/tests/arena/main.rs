//! Matches and openings with players whose behaviour the tests decide.

mod contest;
mod folder;
mod openings;
mod puppet;
