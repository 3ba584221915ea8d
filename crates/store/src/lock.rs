//! Who is working in a folder. The system lifts a lock when its process ends, however it ends.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::Duration;

use crate::{At, FileError, Problem, sweep_drafts};

const LOCK_FILE: &str = ".lock";

/// A lock is asked for so often, with this pause, since [`FolderLock::is_held`] takes it for a
/// moment and a killed process takes a moment to end.
const TRIES: (u32, Duration) = (25, Duration::from_millis(20));

/// A claim on a folder.
#[derive(Debug)]
pub struct FolderLock(#[allow(dead_code, reason = "closing it unlocks")] File);

impl FolderLock {
    /// Makes the folder if need be and takes the sole right to work in it, or fails if another
    /// process has that. It clears away what killed processes were writing.
    pub fn acquire(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        let file = open(folder).at(folder)?;
        for _ in 0..TRIES.0 {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => thread::sleep(TRIES.1),
                // Some file systems of clusters are mounted without locks.
                Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                    return Err(error).at(folder);
                }
                _ => {
                    sweep_drafts(folder);
                    return Ok(Self(file));
                }
            }
        }
        Err(Problem::Busy.at(folder))
    }

    /// Shows that this process is one of any number at work in `folder`, if that can be shown.
    pub fn share(folder: &Path) -> Option<Self> {
        open(folder).ok().filter(|file| file.try_lock_shared().is_ok()).map(Self)
    }

    /// Whether any process has a claim on `folder`.
    pub fn is_held(folder: &Path) -> bool {
        let path = folder.join(LOCK_FILE);
        // NFS locks only what is open for writing.
        let file = File::options().write(true).open(&path).or_else(|_| File::open(&path));
        file.is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }
}

fn open(folder: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(folder.join(LOCK_FILE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_shows_and_keeps_a_sole_owner_out_until_it_ends() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path();
        assert!(!FolderLock::is_held(path) && !path.join(LOCK_FILE).exists());
        let shares = [FolderLock::share(path).unwrap(), FolderLock::share(path).unwrap()];
        assert!(FolderLock::is_held(path));
        assert!(matches!(FolderLock::acquire(path).unwrap_err().problem, Problem::Busy));
        drop(shares);
        let _sole = FolderLock::acquire(path).unwrap();
        assert!(FolderLock::is_held(path));
    }
}
