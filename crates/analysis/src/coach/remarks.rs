//! How a bad move differs from the best one, in words.

use outflank_game::{Cell, Move};
use outflank_rules::Board;

use super::{Figures, Holdings, after, open_corners, terrain_if_corners_count};

/// A smaller difference in moves or discs is not worth a word.
const TELLING: usize = 2;
/// With more empty cells than this, nobody counts regions.
const PARITY_EMPTIES: u32 = 24;

/// Sentences without their subject, which is the move `played`; the weightiest comes first.
pub fn remarks(board: &Board, played: Move, best: Move) -> Vec<String> {
    let (mover, other) = (board.side(), !board.side());
    let (ours, better) = (after(board, played), after(board, best));
    let mut remarks = Vec::new();

    let spared = open_corners(other, &better);
    let given = open_corners(other, &ours).into_iter().filter(|corner| !spared.contains(corner));
    remarks.extend(given.map(|corner| format!("lets {} take the corner {corner}", other.name())));
    if let (Move::Place(played), Move::Place(best)) = (played, best) {
        remarks.extend(on_places(board, played, best, remarks.is_empty()));
    }

    let figures = [&ours, &better].map(Figures::of);
    let both = |side, figure: fn(&Holdings) -> Option<usize>| {
        figure(figures[0].of_side(side)).zip(figure(figures[1].of_side(side)))
    };
    let is_more = |&(ours, better): &(usize, usize)| ours >= better + TELLING;
    if let Some((ours, better)) = both(other, |own| own.mobility).filter(is_more) {
        let other = other.name();
        remarks.push(format!("leaves {other} {ours} moves, against {better} after {best}"));
    }
    if board.rules().fewer_wins() {
        return remarks;
    }
    if let Some((ours, better)) = both(mover, |own| own.frontier).filter(is_more) {
        remarks.push(format!("makes a frontier of {ours} discs, against {better} after {best}"));
    }
    if let Some((ours, better)) = both(mover, |own| own.stable).filter(|&(a, b)| is_more(&(b, a))) {
        remarks.push(format!("forgoes {} stable discs that {best} gains", better - ours));
    }
    remarks
}

/// What can be said of the two cells themselves.
fn on_places(board: &Board, played: Cell, best: Cell, warn_of_corner: bool) -> Vec<String> {
    let Some(terrain) = terrain_if_corners_count(board) else { return Vec::new() };
    let corner_by = |cell| terrain.empty_neighbours(cell).find(|&next| terrain.is_corner(next));
    let mut remarks = Vec::new();
    if terrain.is_corner(best) && !terrain.is_corner(played) {
        remarks.push(format!("passes up the corner {best}"));
    } else if let (Some(corner), None, true) = (corner_by(played), corner_by(best), warn_of_corner)
    {
        remarks.push(format!("is next to the empty corner {corner}"));
    }
    let regions = terrain.regions();
    let is_odd = |cell| regions.iter().any(|cells| cells.contains(&cell) && cells.len() % 2 == 1);
    if board.empties() <= PARITY_EMPTIES && is_odd(best) && !is_odd(played) {
        remarks.push(format!("opens an even region, while {best} is in an odd one"));
    }
    remarks
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::super::tests::small;
    use super::*;

    fn said(board: &Board, played: &str, best: &str) -> String {
        remarks(board, played.parse().unwrap(), best.parse().unwrap()).join("; ")
    }

    #[test]
    fn names_corners_and_parity() {
        let board = Rules::othello().parse_transcript("f5f6e6f4").unwrap();
        assert!(said(&board, "g7", "e3").starts_with("lets White take the corner h8"));
        let said = said(&small("XXO- XOO- OOOO -X-- X"), "d2", "a4");
        assert!(said.contains("passes up the corner a4; opens an even region"), "{said}");
    }

    #[test]
    fn corners_are_no_prize_where_fewer_discs_win() {
        let board = "anti".parse::<Rules>().unwrap().parse_transcript("f5f6e6f4").unwrap();
        assert!(!said(&board, "g7", "e3").contains("corner"));
    }
}
