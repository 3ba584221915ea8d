//! Which of the positions that stand alone are only measured, and never trained on.
//!
//! Whatever is held out must have no copy or mirror image among the rest, or the loss on it would
//! flatter the weights.

use std::collections::{HashMap, HashSet};

use outflank_data::{Dataset, HELD_OUT_SHARE};
use outflank_game::hash_words;
use outflank_store::FileError;

use super::PositionFile;

/// More positions than this would make the loss no surer, and only take memory.
const MAX_POSITIONS: usize = 4_000_000;

/// The keys of those positions of the `position_files` that are held out. Neighbours are alike,
/// so whole groups are chosen. A position that occurs again goes where it went the first time.
pub(super) fn positions(
    games: &Dataset,
    position_files: &[PositionFile],
) -> Result<HashSet<u64>, FileError> {
    let mut first_sides = HashMap::new();
    walk(games, position_files, |key, is_chosen| {
        if is_chosen && first_sides.len() < MAX_POSITIONS {
            first_sides.insert(key, None);
        }
    })?;
    walk(games, position_files, |key, is_chosen| {
        if let Some(side) = first_sides.get_mut(&key) {
            side.get_or_insert(is_chosen);
        }
    })?;
    Ok(first_sides
        .into_iter()
        .filter(|&(_, side)| side == Some(true))
        .map(|(key, _)| key)
        .collect())
}

/// Shows `visit` the key of each position, and whether its game or group is chosen.
fn walk(
    games: &Dataset,
    position_files: &[PositionFile],
    mut visit: impl FnMut(u64, bool),
) -> Result<(), FileError> {
    for block in games.blocks() {
        block.stream(|game| {
            let is_chosen = game.is_held_out(games.rules());
            let end = game.replay(games.rules(), |board, _| visit(board.position_key(), is_chosen));
            end.map(drop).map_err(|why| block.damaged(game.number, why))
        })?;
    }
    for (place, file) in (0..).zip(position_files) {
        for (number, keys) in (0..).zip(file.keys()?.chunks(file.group)) {
            let is_chosen = hash_words([place, number]).is_multiple_of(HELD_OUT_SHARE);
            keys.iter().for_each(|&key| visit(key, is_chosen));
        }
    }
    Ok(())
}
