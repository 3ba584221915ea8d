//! The files that operations write, and numbers as their reports show them.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use outflank_job::FileLock;
use outflank_store::{At, folder_of, place_of, sweep_drafts, write_whole_with};

use super::prelude::*;

/// Takes the outputs of an operation, which keeps others from them until the locks are dropped.
pub fn claim<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf, IntoIter: Clone>,
    force: bool,
) -> Result<Vec<FileLock>> {
    let paths = paths.into_iter();
    check(paths.clone(), force)?;
    // A device or a pipe is not replaced, and may be shared.
    let files = paths.clone().filter(|&path| path != "-" && (path.is_file() || !path.exists()));
    let locks = files.map(|path| FileLock::acquire(path)).collect::<Result<_, _>>()?;
    // Whoever had one of them may have finished it meanwhile.
    check(paths, force).map(|()| locks)
}

/// Refuses outputs that would be mixed up, or would replace a file without `force`.
pub fn check<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, force: bool) -> Result<()> {
    let mut places = HashSet::new();
    for path in paths.into_iter().filter(|&path| path != "/dev/null") {
        let (place, name) = if path == "-" {
            (path.clone(), "stdout".into())
        } else {
            (place_of(path), path.to_string_lossy())
        };
        ensure!(
            places.insert(place),
            Usage,
            "two outputs would go to {name}; give each a file of its own"
        );
        if path != "-" {
            ensure!(!path.is_dir(), File, "{name} is a folder; name a file");
            ensure!(
                force || !path.is_file(),
                File,
                "{name} exists; choose another name, or overwrite it with ‹force›"
            );
        }
    }
    Ok(())
}

/// Writes a file whole, and clears away what killed commands left beside it. `-` is stdout.
pub fn to_file<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if path != "-" {
        sweep_drafts(folder_of(path));
        return write_whole_with(path, fill);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let value = fill(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// The same, packed with gzip if the name says so.
pub fn to_packable_file<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    if unpacked_name(path) == path {
        return to_file(path, fill);
    }
    to_file(path, |out| {
        let mut packed = BufWriter::new(GzEncoder::new(out, Compression::default()));
        let value = fill(&mut packed)?;
        packed.into_inner().map_err(io::Error::from).and_then(GzEncoder::finish).at(path)?;
        Ok(value)
    })
}

/// A `path` without an ending `.gz`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    let is_packed = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
    if is_packed { path.with_extension("") } else { path.to_owned() }
}

/// Writes contents that are only made if the file is wanted.
pub fn save<T: AsRef<[u8]>>(path: Option<&PathBuf>, contents: impl FnOnce() -> T) -> Result<()> {
    let about = |path: &Path, why| Error::from(why).about(path.display());
    path.map_or(Ok(()), |path| {
        to_file(path, |out| out.write_all(contents().as_ref()).map_err(|why| about(path, why)))
    })
}

/// A count with thousands separators.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A number with its noun, such as "1 game" or "1,000 games".
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}
