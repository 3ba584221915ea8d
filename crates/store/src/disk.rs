//! Whole writes and fingerprints.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::{At, FileError};

const DRAFT_PREFIX: &str = ".outflank-draft-";

/// On some shared file systems a lock only shows on its own machine. So a draft is only taken for
/// abandoned once it has also lain unchanged for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(300);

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
    // It would also replace a link, and not the file that is meant.
    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    let path = target.as_deref().unwrap_or(path);
    let (draft, value) = draft(path, fill)?;
    draft.persist(path).map_err(|error| error.error).at(path)?;
    Ok(value)
}

/// A finished and synced file beside `path`, under a hidden name.
pub fn draft<T, E: From<FileError>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<(NamedTempFile, T), E> {
    let folder = folder_of(path);
    fs::create_dir_all(folder).at(folder)?;
    // Opened by hand to get the user's usual permissions, not a temporary file's private ones.
    let create = |name: &Path| File::create_new(name);
    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create).at(path)?;
    // This keeps sweeps away. Where there are no locks, there are no sweeps either.
    let _ = draft.as_file().try_lock();
    let value = fill_file(path, draft.as_file(), fill)?;
    draft.as_file().sync_all().at(path)?;
    // On Windows the lock would keep readers out. From here on, it is too recent to be swept.
    let _ = draft.as_file().unlock();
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

/// Removes the drafts that killed processes left in `folder`. Those being written are locked.
pub fn sweep_drafts(folder: &Path) {
    let is_draft = |name: &OsStr| name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes());
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let open = || File::options().write(true).open(entry.path());
        let age = |file: &File| file.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_left = |file: File| age(&file) > Some(ABANDONED_AFTER) && file.try_lock().is_ok();
        if is_draft(&entry.file_name()) && open().is_ok_and(is_left) {
            // One that cannot be removed only takes up room.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Removes a file that another process may have removed already.
pub fn remove_if_present(path: &Path) -> Result<(), FileError> {
    fs::remove_file(path)
        .at(path)
        .or_else(|error| if error.is_gone() { Ok(()) } else { Err(error) })
}

/// What is in `folder`, by name, without hidden files such as drafts that are being written.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().at(folder)? {
        let entry = entry.at(folder)?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// The folder that `path` lies in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// One spelling for all paths that lead to the same file, which need not exist.
pub fn place_of(path: &Path) -> PathBuf {
    let mut place = Path::new(".").canonicalize().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = place.pop(),
            _ => place.push(part),
        }
        place = place.canonicalize().unwrap_or(place);
    }
    place
}

/// The first 16 hexadecimal digits of the SHA-256 of `bytes`, as `sha256sum` shows them.
///
/// ```
/// assert_eq!(outflank_store::fingerprint(b"abc"), "ba7816bf8f01cfea");
/// ```
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{:016x}", fingerprint_number(bytes))
}

/// The [`fingerprint`] as a number.
pub fn fingerprint_number(bytes: &[u8]) -> u64 {
    u64::from_be_bytes(Sha256::digest(bytes).as_chunks().0[0])
}

/// The [`fingerprint`] of a file.
pub fn fingerprint_file(path: &Path) -> Result<String, FileError> {
    fs::read(path).map(|bytes| fingerprint(&bytes)).at(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_link_stays_and_its_file_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_whole(&link, b"new").unwrap();
        assert!(link.is_symlink() && fs::read(file).unwrap() == b"new");
    }

    #[test]
    fn a_sweep_takes_only_old_drafts_that_nobody_is_writing() {
        let folder = tempfile::tempdir().unwrap();
        let [left, fresh, other, new] =
            [".outflank-draft-a", ".outflank-draft-b", ".draft-c", "new"]
                .map(|name| folder.path().join(name));
        [&left, &fresh, &other].iter().for_each(|path| fs::write(path, "half").unwrap());
        let sweep_meanwhile = |_: &mut dyn Write| {
            let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
            for path in paths.filter(|path| *path != fresh) {
                let file = File::options().write(true).open(path).unwrap();
                file.set_modified(std::time::UNIX_EPOCH).unwrap();
            }
            sweep_drafts(folder.path());
            Ok::<(), FileError>(())
        };
        write_whole_with(&new, sweep_meanwhile).unwrap();
        assert_eq!([left, fresh, other, new].map(|path| path.exists()), [false, true, true, true]);
    }
}
