//! Long work that can be watched, stopped and resumed.
//!
//! A [`Control`] carries progress and the wish to stop. A [`Job`] is a folder that keeps finished
//! work, with a lock, the settings that it was begun with, and a [`Goal`].

mod control;
mod folders;
mod goal;
mod in_order;
mod job;
mod lock;
mod manifest;

pub use control::{Control, Event, Progress, Spelling, spell};
pub use folders::{MATCH_FOLDER, MATCH_GAMES, RUN_FOLDER, RunFolder, TUNE_FOLDER};
pub use goal::{GOAL_FILE, Goal};
pub use in_order::in_order;
pub use job::Job;
pub use lock::{FileLock, FolderLock, LOCK_FILE};
pub use manifest::Manifest;
