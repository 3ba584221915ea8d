//! Work that can be resumed.

use std::fs;
use std::path::{Path, PathBuf};

use outflank_store::{At, FileError, remove_if_present, sweep_drafts};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{FolderLock, Goal, LOCK_FILE, Manifest};

/// A folder that this process is working in. It was begun with the settings that the process has,
/// inputs included, so whatever finished work lies there can be kept.
#[derive(Debug)]
pub struct Job {
    kind: Manifest,
    folder: PathBuf,
    _lock: Option<FolderLock>,
}

impl Job {
    /// Begins a folder of this `kind` or takes it up again, and keeps other processes out.
    pub fn open<S: Serialize + DeserializeOwned>(
        kind: Manifest,
        folder: &Path,
        settings: &S,
    ) -> Result<Self, FileError> {
        kind.pin(folder, settings)?;
        Ok(Self { kind, folder: folder.to_owned(), _lock: Some(FolderLock::acquire(folder)?) })
    }

    /// The same for work that any number of processes may share.
    pub fn share<S: Serialize + DeserializeOwned>(
        kind: Manifest,
        folder: &Path,
        settings: &S,
    ) -> Result<Self, FileError> {
        kind.pin(folder, settings)?;
        sweep_drafts(folder);
        Ok(Self { kind, folder: folder.to_owned(), _lock: FolderLock::share(folder) })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Records how far the work is meant to go.
    pub fn set_goal(&self, goal: Goal) -> Result<(), FileError> {
        goal.record(&self.folder)
    }

    /// Removes a folder that has served its purpose, with the `files` that held its work.
    pub fn remove(self, files: &[&str]) -> Result<(), FileError> {
        let Self { kind, folder, _lock } = self;
        drop(_lock);
        let mut names = files.iter().chain([&kind.file, &LOCK_FILE]);
        names.try_for_each(|name| remove_if_present(&folder.join(name)))?;
        match fs::remove_dir(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::DirectoryNotEmpty => Ok(()),
            removed => removed.at(&folder),
        }
    }
}
