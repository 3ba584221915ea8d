//! Who is working in a folder or on a file.
//!
//! The system lifts a lock when its process ends, however it ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use outflank_store::{At, FileError, Problem, fingerprint, folder_of, place_of, sweep_drafts};
use same_file::Handle;

/// The file in a folder that holds its lock.
pub const LOCK_FILE: &str = ".lock";

/// A lock is asked for several times, since [`FolderLock::is_held`] takes it for a moment and a
/// killed process takes a moment to end.
const TRIES: u32 = 25;
const PAUSE: Duration = Duration::from_millis(20);

/// A claim on a folder.
#[derive(Debug)]
pub struct FolderLock(#[allow(dead_code, reason = "closing it unlocks")] File);

impl FolderLock {
    /// Makes the folder if need be and takes the sole right to work in it, or fails if another
    /// process has that. It clears away what killed processes were writing.
    pub fn acquire(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        let file = open(&folder.join(LOCK_FILE)).at(folder)?;
        if !lock(&file) {
            return Err(Problem::Busy.at(folder));
        }
        sweep_drafts(folder);
        Ok(Self(file))
    }

    /// Shows that this process is one of any number at work in `folder`, if that can be shown.
    pub fn share(folder: &Path) -> Option<Self> {
        open(&folder.join(LOCK_FILE)).ok().filter(|file| file.try_lock_shared().is_ok()).map(Self)
    }

    /// Whether any process has a claim on `folder`.
    pub fn is_held(folder: &Path) -> bool {
        let path = folder.join(LOCK_FILE);
        // NFS locks only what is open for writing.
        let file = File::options().write(true).open(&path).or_else(|_| File::open(&path));
        file.is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }
}

/// The sole right to write a file, taken before the work that leads to it.
#[derive(Debug)]
#[must_use = "the right ends when this is dropped"]
pub struct FileLock {
    /// A hidden file beside it, which holds the lock.
    path: PathBuf,
    _file: Handle,
}

impl FileLock {
    /// Makes the folder of `output` if need be, and fails if another process is to write that file.
    pub fn acquire(output: &Path) -> Result<Self, FileError> {
        let place = place_of(output);
        let name = fingerprint(place.file_name().unwrap_or_default().as_encoded_bytes());
        let path = place.with_file_name(format!(".outflank-lock-{name}"));
        fs::create_dir_all(folder_of(&path)).at(folder_of(output))?;
        for _ in 0..TRIES {
            let file = open(&path).and_then(Handle::from_file).at(output)?;
            if !lock(file.as_file()) {
                break;
            }
            // The last owner may have removed the file while we waited for it.
            if Handle::from_path(&path).is_ok_and(|named| named == file) {
                return Ok(Self { path, _file: file });
            }
        }
        let why = "another Outflank is making this file; wait for it, or choose another name";
        Err(Problem::Other(why.into()).at(output))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // One that stays is taken over by the next owner.
        let _ = fs::remove_file(&self.path);
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Takes the lock, unless another process has it. The file systems of clusters may have no locks,
/// and say so by several errors, so any other error lets the work go on.
fn lock(file: &File) -> bool {
    for _ in 0..TRIES {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
            _ => return true,
        }
    }
    false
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
