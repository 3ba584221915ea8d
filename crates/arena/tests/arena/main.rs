//! Matches and openings with players whose behaviour the tests decide.

mod folder;
mod openings;
mod scripted;
mod tournament;
