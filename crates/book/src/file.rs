//! A book's file: a tree of moves, so that it depends on no hash function.
//!
//! `docs/formats.md` gives the fields.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use outflank_game::{Cell, Move, Score};
use outflank_rules::Board;
use outflank_store::{At, FileError, Format, Problem, fingerprint};

use crate::book::Node;
use crate::{Book, Counts, MAX_POSITIONS, Summary};

/// The format of books.
pub const BOOK: Format =
    Format { name: "book", magic: *b"OFLKBOOK", version: 1, max_bytes: 16 << 30 };

const POSITION_BYTES: usize = 30;
const NO_PARENT: u32 = u32::MAX;

/// A position as it is stored.
pub(crate) struct Stored {
    pub parent: Option<usize>,
    /// The move from the parent, or the hole of a start.
    pub step: Option<Move>,
    pub exit: Option<(Move, Score)>,
    pub score: Score,
    pub counts: Counts,
}

/// The bytes of a file, whose positions are in the order of their parents.
pub(crate) fn pack(summary: &Summary, positions: impl Iterator<Item = Stored>) -> Vec<u8> {
    let mut payload = Vec::new();
    for Stored { parent, step, exit, score, counts } in positions {
        let (exit, exit_score) = exit.unzip();
        let Counts { games, wins, draws, losses } = counts;
        let parent = parent.map_or(NO_PARENT, |parent| parent as u32);
        payload.extend([parent, games, wins, draws, losses].map(u32::to_le_bytes).as_flattened());
        payload.extend(
            [score, exit_score.unwrap_or(0)].map(|it| (it as i16).to_le_bytes()).as_flattened(),
        );
        payload.extend([step, exit].map(encode_move).as_flattened());
    }
    BOOK.pack(summary, &payload)
}

impl Stored {
    fn decode(bytes: &[u8; POSITION_BYTES]) -> Self {
        let [parent, games, wins, draws, losses] =
            std::array::from_fn(|at| u32::from_le_bytes(bytes.as_chunks().0[at]));
        let [score, exit_score] =
            std::array::from_fn(|at| i16::from_le_bytes(bytes[20..].as_chunks().0[at]).into());
        let [step, exit] = std::array::from_fn(|at| decode_move(bytes[24..].as_chunks().0[at]));
        let parent = (parent != NO_PARENT).then_some(parent as usize);
        let counts = Counts { games, wins, draws, losses };
        Self { parent, step, exit: exit.map(|mv| (mv, exit_score)), score, counts }
    }
}

pub(crate) fn encode_move(mv: Option<Move>) -> [u8; 3] {
    match mv {
        None => [0; 3],
        Some(Move::Pass) => [1, 0, 0],
        Some(Move::Place(cell)) => [2, cell.byte(), 0],
        Some(Move::Shift { from, to }) => [3, to.byte(), from.byte()],
    }
}

pub(crate) fn decode_move([kind, to, from]: [u8; 3]) -> Option<Move> {
    let [to, from] = [to, from].map(Cell::from_byte);
    match kind {
        1 => Some(Move::Pass),
        2 => Some(Move::Place(to)),
        3 => Some(Move::Shift { from, to }),
        _ => None,
    }
}

impl Book {
    /// Reads a book, and replays all its moves.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(&BOOK.read(path)?).at(path)
    }

    /// The book of a file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let (summary, payload): (Summary, _) = BOOK.unpack(bytes)?;
        let nodes = match payload.as_chunks() {
            (all, []) if all.len() == summary.positions.min(MAX_POSITIONS) => replay(&summary, all),
            _ => None,
        };
        let nodes = nodes.ok_or_else(|| BOOK.damaged("its positions make no sense"))?;
        Ok(Self { summary, fingerprint: fingerprint(bytes), nodes })
    }
}

fn replay(summary: &Summary, positions: &[[u8; POSITION_BYTES]]) -> Option<HashMap<u64, Node>> {
    let after = |board: &Board, mv: Move| {
        let mut child = board.clone();
        child.play(mv).ok().map(|()| child)
    };
    // The boards from the last parent on, which are all that can still be parents.
    let (mut boards, mut first) = (VecDeque::new(), 0);
    let mut nodes = HashMap::with_capacity(positions.len());
    for Stored { parent, step, exit, score, counts } in positions.iter().map(Stored::decode) {
        let board = match (parent, step) {
            (None, Some(Move::Place(hole))) => summary.game.start(Some(hole)),
            (None, _) => summary.game.start(None),
            (Some(parent), _) => {
                boards.drain(..parent.checked_sub(first)?.min(boards.len()));
                first = parent;
                after(boards.front()?, step?)?
            }
        };
        let exit = match exit {
            Some((mv, score)) => Some((after(&board, mv)?.position_key(), score)),
            None => None,
        };
        nodes.insert(board.position_key(), Node { ply: board.moves().len(), counts, score, exit });
        boards.push_back(board);
    }
    Some(nodes)
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::*;

    #[test]
    fn positions_that_do_not_follow_from_their_parents_are_refused() {
        let (game, engine) = (Rules::othello(), String::new());
        let summary =
            Summary { game, positions: 2, games: 1, plies: 1, min_games: 1, grown: 0, engine };
        let stored = |parent, step: &str| Stored {
            parent,
            step: step.parse().ok(),
            exit: None,
            score: 0,
            counts: Counts::default(),
        };
        let read = |second| {
            Book::from_bytes(&pack(&summary, [stored(None, "")].into_iter().chain(second)))
        };
        assert_eq!(read(Some(stored(Some(0), "f5"))).unwrap().nodes.len(), 2);
        for wrong in [
            stored(Some(0), "a1"),
            stored(Some(0), ""),
            stored(Some(1), "f5"),
            stored(Some(9), "f5"),
        ] {
            assert!(read(Some(wrong)).unwrap_err().to_string().contains("damaged"));
        }
        assert!(read(None).is_err());
    }
}
