//! A program's folder as it would be with other settings, for programs that read those from a file.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

/// A temporary folder with the `files`, and links to all else in `folder`, which stays as it is.
pub fn overlay(folder: &Path, files: &BTreeMap<String, String>) -> io::Result<TempDir> {
    let overlay = TempDir::with_prefix("outflank-")?;
    for (name, text) in files {
        if Path::new(name).file_name() != Some(name.as_ref()) {
            return Err(io::Error::other(format!(
                "`{name}` of its recipe is not the name of a file"
            )));
        }
        fs::write(overlay.path().join(name), text)?;
    }
    for entry in folder.canonicalize()?.read_dir()? {
        let (entry, folder) = (entry?, overlay.path());
        let place = folder.join(entry.file_name());
        if !place.exists() {
            link(&entry.path(), &place)?;
        }
    }
    Ok(overlay)
}

fn link(target: &Path, place: &Path) -> io::Result<()> {
    cfg_select! {
        unix => std::os::unix::fs::symlink(target, place),
        _ => match target.is_dir() {
            true => std::os::windows::fs::symlink_dir(target, place),
            false => std::os::windows::fs::symlink_file(target, place),
        },
    }
}
