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
        match kind.confirm(&folder, settings) {
            Ok(()) => {}
            Err(_) if anew => {
                let mut names = files.iter().chain([&kind.file]);
                names.try_for_each(|name| remove_if_present(&folder.join(name)))?;
            }
            Err(FileError { problem: Problem::Contradicts { .. }, .. }) => {
                let why = "holds work that was begun with other input or another engine; \
                           repeat that command, or add ‹force› to begin anew";
                return Err(Problem::Other(why.into()).at(&folder));
            }
            Err(error) => return Err(error),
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn unfinished_work_is_refused_for_its_own_reason_unless_it_may_begin_anew() {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("out");
        let open = |version, seed: u32, anew| {
            let kind = Manifest { name: "sample", file: "sample.toml", version };
            let settings = BTreeMap::from([("seed".to_owned(), seed)]);
            Job::beside(kind, (&out, &[]), &settings, anew).map(drop)
        };
        open(2, 1, false).unwrap();
        assert!(open(2, 2, false).unwrap_err().to_string().contains("other input"));
        assert!(matches!(open(1, 1, false).unwrap_err().problem, Problem::Newer { found: 2, .. }));
        open(1, 2, true).unwrap();
    }
}
