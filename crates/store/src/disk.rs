//! Whole writes, locks and fingerprints.

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, Write};
use std::path::Path;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::{At, FileError, Problem};

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_whole_with(path, |out| out.write_all(bytes).at(path))
}

/// As [`write_whole`], for contents that are produced as they are written.
pub fn write_whole_with<T, E: From<FileError>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    // A rename would replace a device or a named pipe, so those are written in place.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return fill_file(path, &File::create(path).at(path)?, fill);
    }
    let (draft, value) = draft(path, fill)?;
    draft.persist(path).map_err(|error| error.error).at(path)?;
    Ok(value)
}

/// A finished and synced file beside `path`, under a hidden name.
pub(crate) fn draft<T, E: From<FileError>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<(NamedTempFile, T), E> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    fs::create_dir_all(folder).at(folder)?;
    // Opened by hand to get the user's usual permissions, not a temporary file's private ones.
    let create = |name: &Path| File::create_new(name);
    let draft = tempfile::Builder::new().prefix(".draft-").make_in(folder, create).at(path)?;
    let value = fill_file(path, draft.as_file(), fill)?;
    draft.as_file().sync_all().at(path)?;
    Ok((draft, value))
}

fn fill_file<T, E: From<FileError>>(
    path: &Path,
    file: &File,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let mut out = BufWriter::new(file);
    let value = fill(&mut out)?;
    out.flush().at(path)?;
    Ok(value)
}

/// The sole right to work in a folder. The system lifts it when the process ends, however it ends.
#[derive(Debug)]
pub struct FolderLock(#[allow(dead_code, reason = "closing it unlocks")] File);

impl FolderLock {
    /// Makes the folder if need be and locks it, or fails at once if another process has.
    pub fn acquire(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        let file = File::create(folder.join(".lock")).at(folder)?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Problem::Busy.at(folder)),
            Err(TryLockError::Error(error)) => Err(error).at(folder),
        }
    }
}

/// The first 16 hexadecimal digits of the SHA-256 of `bytes`, as `sha256sum` shows them.
///
/// ```
/// assert_eq!(outflank_store::fingerprint(b"abc"), "ba7816bf8f01cfea");
/// ```
pub fn fingerprint(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The [`fingerprint`] of a file.
pub fn fingerprint_file(path: &Path) -> Result<String, FileError> {
    fs::read(path).map(|bytes| fingerprint(&bytes)).at(path)
}
