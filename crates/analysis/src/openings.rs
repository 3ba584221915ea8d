//! The conventional names of Othello's openings.

use std::collections::HashMap;
use std::sync::LazyLock;

use outflank_rules::{Board, Rules};

use crate::turns;

/// An indented line goes on from the nearest line above it that is indented less.
const TREE: &str = "\
f5 d6: Perpendicular
  c3 d3 c4: Tiger
    b3: Aubrey
    f4 c5 b3 c2: Rose-Bill
      e6: Tamenori
    f4 c5 b4 b5 c6 f3 e6 e3: Ishii
      g6 f6 g5 d7 g3: Mainline Tiger
    f4 e3: Brightwell
    f4 e6: Leader's Tiger
    f4 f6: Stephenson
      b4: Kung
      f3: Comp'Oth
      g5: No-Kung
  c3 g5: Ganglion
  c4 d3 c5: Cat
    f4 e3 f3 c2 b4 b3: Berner
    f4 e3 f3 c2 c6: Sakaguchi
  c4 d3 e6: Italian
  c4 g5: No-Cat
    c6: Swallow
  c5 f4 d3: Horse
  c5 f4 e3 c6 d3 f3: Ralle
  c5 f4 e3 c6 d3 f6 e6 d7: Rose
    e7: Greenberg
    g4: Flat
      c4: Rotating Flat
  c5 f4 e3 c6 e6: Inoue
    f6: Iago
  c5 f4 e3 c6 f3: Shaman
  c5 f4 e3 d3: Mimura
f5 f4: Parallel
f5 f6: Diagonal
  e6 d6 c3: Buffalo
  e6 d6 c5: Cow
    e3 d3: Rose-v-Toth
      c4 c3: Landau
      g5: Tanida
        d7: Aircraft
        e2 b5: Sailboat
    e3 e7: Bat
    f4: Chimney
  e6 d6 d7: Raccoon Dog
  e6 d6 e7: Heath
  e6 d6 f7: Snake";

/// The names by [`Board::position_key`].
static NAMES: LazyLock<HashMap<u64, &str>> = LazyLock::new(|| {
    let mut path = vec![Rules::othello().start(None)];
    let entry = |line: &'static str| {
        let (moves, name) = line.split_once(": ").expect("a line has a name");
        let level = (moves.len() - moves.trim_start().len()) / 2;
        let mut board = path[level].clone();
        board.play_transcript(moves).expect("an opening is legal");
        let key = board.position_key();
        path.splice(level + 1.., [board]);
        (key, name)
    };
    TREE.lines().map(entry).collect()
});

/// The name of the last named position that a game of Othello passed through, in any
/// orientation and by any order of moves.
pub fn opening(game: &Board) -> Option<&'static str> {
    /// No named position has fewer empty cells.
    const FEWEST_EMPTIES: u32 = 40;
    static OTHELLO: LazyLock<Rules> = LazyLock::new(Rules::othello);
    if *game.rules() != *OTHELLO {
        return None;
    }
    let positions = turns(game).map(|(_, before)| before).chain([game.clone()]);
    let early = positions.take_while(|board| board.empties() >= FEWEST_EMPTIES);
    early.filter_map(|board| NAMES.get(&board.position_key()).copied()).last()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_named_position_counts_in_any_orientation() {
        let name = |moves| opening(&Rules::othello().parse_transcript(moves).unwrap());
        assert_eq!(NAMES.len(), TREE.lines().count());
        assert_eq!(name("f5"), None);
        assert_eq!(name("f5d6c3d3"), Some("Perpendicular"));
        assert_eq!(name("f5d6c3d3c4f4"), Some("Tiger"));
        assert_eq!(name("c4e3f6e6f5"), Some("Tiger"));
        assert_eq!(name("f5d6c4d3c3"), Some("Tiger"));
        let anti: Rules = "anti".parse().unwrap();
        assert_eq!(opening(&anti.parse_transcript("f5d6").unwrap()), None);
    }
}
