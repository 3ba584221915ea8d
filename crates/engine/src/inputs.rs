//! Pinning the files that an outside program reads.

use std::path::Path;

use outflank_rules::Rules;
use outflank_store::{FileError, Problem, fingerprint_file};

use crate::Player;

/// The fingerprints of the files that `player` reads, for `folder` to keep. If that was begun with
/// some that are `stored`, the player must still name them all.
pub fn pinned_inputs(
    player: &dyn Player,
    rules: &Rules,
    folder: &Path,
    stored: Option<&[String]>,
) -> Result<Vec<String>, FileError> {
    let files = if stored.is_some() { player.named_files() } else { player.input_files(rules) };
    let found: Vec<_> =
        files.iter().map(|file| fingerprint_file(file)).collect::<Result<_, _>>()?;
    let Some(stored) = stored else { return Ok(found) };
    if stored.iter().all(|pinned| found.contains(pinned)) {
        return Ok(stored.to_vec());
    }
    let changed = files.iter().zip(&found).find(|(_, now)| !stored.contains(now));
    let file = changed.map_or("a file".to_owned(), |(file, _)| file.display().to_string());
    let why = format!(
        "{file}, which {} reads, has changed since this folder was begun with it; restore it, or \
         choose another folder",
        player.name()
    );
    Err(Problem::Other(why).at(folder))
}
