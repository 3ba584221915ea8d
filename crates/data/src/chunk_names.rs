//! The names of chunks, which tell what a folder holds without opening a file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use outflank_store::{FileError, folder_of, visible_entries};

use crate::MAX_GAMES;

const EXTENSION: &str = "chunk";

pub(crate) fn file_name(numbers: &Range<u64>) -> String {
    format!("{:012}-{:012}.{EXTENSION}", numbers.start, numbers.end - 1)
}

/// The games of a chunk by its name, unless somebody has renamed it.
pub(crate) fn named_numbers(path: &Path) -> Option<Range<u64>> {
    let (first, last) = path.file_stem()?.to_str()?.split_once('-')?;
    let number = |digits: &str| digits.parse().ok().filter(|&number: &u64| number < MAX_GAMES);
    let numbers = number(first)?..number(last)? + 1;
    (!numbers.is_empty() && path.ends_with(file_name(&numbers))).then_some(numbers)
}

/// The chunks that lie directly in `folder`, in the order of their names.
pub(crate) fn chunk_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut paths = visible_entries(folder)?;
    paths.retain(|path| path.extension().is_some_and(|end| end == EXTENSION));
    Ok(paths)
}

/// Reads the chunk at `path` or, if it has been merged meanwhile, the one that took its place.
pub(crate) fn follow<T>(
    path: &Path,
    read: impl Fn(&Path) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let mut path = path.to_owned();
    loop {
        match read(&path) {
            Err(error) if error.is_gone() => path = successor(&path).ok_or(error)?,
            other => return other,
        }
    }
}

fn successor(path: &Path) -> Option<PathBuf> {
    let old = named_numbers(path)?;
    let covers = |new: Range<u64>| new != old && new.start <= old.start && old.end <= new.end;
    let others = chunk_files(folder_of(path)).ok()?;
    others.into_iter().find(|other| named_numbers(other).is_some_and(covers))
}
