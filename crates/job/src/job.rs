//! Work that can be resumed.

use std::fs;
use std::path::{Path, PathBuf};

use outflank_store::{At, FileError, Problem, remove_if_present, sweep_drafts};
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

    /// The same for the folder `OUT.partial`, whose `files` hold the work towards the file `out`. One
    /// that was begun with other settings is refused, unless it may begin `anew`.
    pub fn beside<S: Serialize + DeserializeOwned>(
        kind: Manifest,
        (out, files): (&Path, &[&str]),
        settings: &S,
        anew: bool,
    ) -> Result<Self, FileError> {
        let folder = out.with_added_extension("partial");
        if kind.confirm(&folder, settings).is_err() {
            if !anew {
                let why = "holds work that was begun with other input or another engine; \
                   repeat that command, or add ‹force› to begin anew";
                return Err(Problem::Other(why.into()).at(&folder));
            }
            files
                .iter()
                .chain([&kind.file])
                .try_for_each(|it| remove_if_present(&folder.join(it)))?;
        }
        Self::open(kind, &folder, settings)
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
