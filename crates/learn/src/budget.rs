//! Keeping a run folder within its room on disk, by giving up its oldest games.

use std::path::{Path, PathBuf};

use outflank_data::{DATA_FOLDER, remove_batch};
use outflank_store::visible_entries;

use crate::LearnError;
use crate::state::{GenerationPlan, State};

/// Twice what a position takes, as its chunk may be merged with others.
const POSITION_BYTES: u64 = 6;
/// For the tables, the report, and weights that are larger than the last.
const SLACK: u64 = 4_000_000;

/// Deletes games, the oldest first, until the folder stays within `budget` while the generation of
/// `planned` is made. Nothing that an earlier attempt at that generation wrote is counted, so a
/// run that is resumed keeps the same games as one left alone. Gives the deleted folders.
pub(crate) fn make_room(
    state: &State,
    planned: &GenerationPlan,
    budget: u64,
) -> Result<Vec<PathBuf>, LearnError> {
    let (folder, next) = (&state.folder, planned.generation);

    let weights: Vec<_> = (0..next).map(|generation| bytes(&folder.weights(generation))).collect();
    let positions = planned.games() * u64::from(state.settings.game.typical_plies());
    // The new weights; the best beside its successor; the checkpoint beside two states of the next.
    let coming = 3 * weights[next - 1] + 3 * state.checkpoint_bytes() + POSITION_BYTES * positions;
    let needed = weights.iter().sum::<u64>() + coming + SLACK;
    let mut room = budget.checked_sub(needed).ok_or(LearnError::NoRoom(next, needed))?;

    let (mut is_full, mut to_delete) = (false, Vec::new());
    // Games behind a link take no room here.
    let is_here = |games: &PathBuf| games.is_dir() && !games.is_symlink();
    for games in (1..next).rev().map(|old| folder.games(old)).filter(is_here) {
        let size = visible_entries(&games)?.iter().map(|file| bytes(file)).sum();
        if !DATA_FOLDER.recognises(&games) {
            // Its deletion was cut short, or left the user's own files.
            remove_batch(&games)?;
            continue;
        }
        is_full |= size > room;
        room = room.saturating_sub(size);
        to_delete.extend(is_full.then_some(games));
    }
    to_delete.iter().rev().try_for_each(|games| remove_batch(games))?;
    Ok(to_delete)
}

fn bytes(file: &Path) -> u64 {
    file.metadata().map_or(0, |found| found.len())
}
