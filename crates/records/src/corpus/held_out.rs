//! Which games and positions are only measured, and never trained on.
//!
//! Whatever is held out must have no copy or mirror image among the rest, or the loss on it would
//! flatter the weights.

use std::collections::{HashMap, HashSet};

use outflank_game::{Move, Symmetry, hash_words};
use outflank_rules::Rules;
use outflank_store::FileError;

use super::Sheet;
use crate::{Dataset, GameRecord};

/// One game in so many is held out.
const SHARE: u64 = 32;

/// More positions than this would make the loss no surer, and only take memory.
const MAX_POSITIONS: usize = 4_000_000;

impl GameRecord {
    /// Whether the game is held out. That follows from its position after a third of the usual
    /// length, so all games go together that pass through it, turned or by other moves.
    pub fn is_held_out(&self, rules: &Rules) -> bool {
        let plies =
            &self.plies[..self.plies.len().min((rules.typical_plies() as usize / 3).max(8))];
        let key = if plies.iter().any(|ply| matches!(ply.mv, Move::Shift { .. })) {
            let mut board = rules.start(self.hole);
            // Whoever trains on the game reports an illegal move.
            let _ = plies.iter().try_for_each(|ply| board.play(ply.mv));
            board.position_key()
        } else {
            // The cells that are taken serve as well, and need no replay.
            let taken = |symmetry: &Symmetry| {
                plies.iter().fold([0_u64; 4], |mut cells, ply| {
                    if let Move::Place(cell) = ply.mv {
                        let bit = usize::from(symmetry.cell(cell).byte());
                        cells[bit / 64] |= 1 << (bit % 64);
                    }
                    cells
                })
            };
            hash_words(rules.shape().symmetries.iter().map(taken).min().unwrap_or_default())
        };
        hash_words([key]).is_multiple_of(SHARE)
    }
}

/// The keys of those positions of the `sheets` that are held out. Neighbours are alike, so whole
/// bundles are chosen. A position that occurs again goes where it went the first time.
pub(super) fn positions(games: &Dataset, sheets: &[Sheet]) -> Result<HashSet<u64>, FileError> {
    let mut first_sides = HashMap::new();
    walk(games, sheets, |key, is_chosen| {
        if is_chosen && first_sides.len() < MAX_POSITIONS {
            first_sides.insert(key, None);
        }
    })?;
    walk(games, sheets, |key, is_chosen| {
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

/// Shows `visit` the key of each position, and whether its game or bundle is chosen.
fn walk(
    games: &Dataset,
    sheets: &[Sheet],
    mut visit: impl FnMut(u64, bool),
) -> Result<(), FileError> {
    for block in games.blocks() {
        block.stream(|game| {
            let is_chosen = game.is_held_out(games.rules());
            let end = game.replay(games.rules(), |board, _| visit(board.position_key(), is_chosen));
            end.map(drop).map_err(|why| block.damaged(game.number, why))
        })?;
    }
    for (place, sheet) in (0..).zip(sheets) {
        for (number, keys) in (0..).zip(sheet.keys()?.chunks(sheet.bundle)) {
            let is_chosen = hash_words([place, number]).is_multiple_of(SHARE);
            keys.iter().for_each(|&key| visit(key, is_chosen));
        }
    }
    Ok(())
}
