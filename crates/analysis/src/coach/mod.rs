//! What a coach would point at. These are counts on the board, which need no search.

mod remarks;
mod terrain;

use outflank_game::{Cell, Color, Family, Move};
use outflank_rules::Board;
pub(crate) use remarks::remarks;
use serde::Serialize;
use terrain::Terrain;

use crate::spell;

/// A position in figures. Those that mean nothing in a game are `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Figures {
    /// Black's.
    pub black: Holdings,
    /// White's.
    pub white: Holdings,
    /// How the empty cells lie.
    pub parity: Option<Parity>,
}

/// What one player has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Holdings {
    /// Discs or pieces.
    pub discs: usize,
    /// The moves that the player has, or would have if it were their turn.
    pub mobility: Option<usize>,
    /// Discs next to an empty cell.
    pub frontier: Option<usize>,
    /// Discs that are sure never to flip.
    pub stable: Option<usize>,
    /// Corners.
    pub corners: Option<usize>,
}

/// Who can expect the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Parity {
    /// Who fills the last cell if nobody passes.
    #[serde(serialize_with = "spell::one")]
    pub last_move: Color,
    /// The regions with an odd number of empty cells.
    pub odd_regions: usize,
    /// The other regions.
    pub even_regions: usize,
}

impl Figures {
    /// The figures of a position.
    pub fn of(board: &Board) -> Self {
        let terrain = terrain(board);
        let lasting = terrain.as_ref().filter(|_| !board.rules().has_panels());
        let holdings = |color| Holdings {
            discs: board.count(color),
            mobility: moves_of(color, board).map(|moves| moves.len()),
            frontier: terrain.as_ref().map(|terrain| terrain.frontier(color)),
            stable: lasting.map(|terrain| terrain.stable(color).len()),
            corners: lasting.map(|terrain| terrain.corners(color)),
        };
        let parity = lasting.filter(|_| board.margin().is_none()).map(|terrain| {
            let regions = terrain.regions();
            let odd_regions = regions.iter().filter(|region| region.len() % 2 == 1).count();
            let last_move = if odd_regions % 2 == 1 { board.side() } else { !board.side() };
            Parity { last_move, odd_regions, even_regions: regions.len() - odd_regions }
        });
        Self { black: holdings(Color::Black), white: holdings(Color::White), parity }
    }

    pub(crate) fn of_side(&self, side: Color) -> &Holdings {
        if side == Color::Black { &self.black } else { &self.white }
    }
}

fn terrain(board: &Board) -> Option<Terrain<'_>> {
    (board.rules().shape().family == Family::Flipping).then(|| Terrain::new(board))
}

/// The terrain, in the games in which corners are worth having.
fn terrain_if_corners_count(board: &Board) -> Option<Terrain<'_>> {
    terrain(board).filter(|_| !board.rules().fewer_wins() && !board.rules().has_panels())
}

/// A player's moves but for the pass, unless the game could not stand so with them to move.
fn moves_of(color: Color, board: &Board) -> Option<Vec<Move>> {
    let mut moves = match color == board.side() || board.margin().is_some() {
        true => board.legal(),
        false => {
            let turned = format!("{} {}", board.cell_symbols(), color.symbol());
            board.rules().parse_diagram(&turned).ok()?.legal()
        }
    };
    moves.retain(|&mv| mv != Move::Pass);
    Some(moves)
}

fn after(board: &Board, mv: Move) -> Board {
    let mut board = board.clone();
    board.play(mv).expect("the move is legal");
    board
}

/// The corners that a player could take now, if they are worth having.
fn open_corners(color: Color, board: &Board) -> Vec<Cell> {
    let Some(terrain) = terrain_if_corners_count(board) else { return Vec::new() };
    let corner = |mv| match mv {
        Move::Place(cell) if terrain.is_corner(cell) => Some(cell),
        _ => None,
    };
    moves_of(color, board).into_iter().flatten().filter_map(corner).collect()
}

/// The corners that the other player can take after a move, and could not before.
pub(crate) fn corners_given(board: &Board, mv: Move) -> Vec<Cell> {
    let mut corners = open_corners(!board.side(), &after(board, mv));
    corners.retain(|corner| !open_corners(!board.side(), board).contains(corner));
    corners
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::*;

    pub fn small(diagram: &str) -> Board {
        "othello,size=4".parse::<Rules>().unwrap().parse_diagram(diagram).unwrap()
    }

    #[test]
    fn counts_what_can_be_seen() {
        let figures = Figures::of(&small("XXO- XOO- OOOO -X-- X"));
        let row = |own: Holdings| {
            [own.mobility, own.frontier, own.stable, own.corners].map(Option::unwrap)
        };
        assert_eq!(row(figures.black), [5, 1, 3, 1]);
        assert_eq!(row(figures.white), [0, 6, 0, 0]);
        let parity = Parity { last_move: Color::Black, odd_regions: 1, even_regions: 2 };
        assert_eq!(figures.parity, Some(parity));
    }

    #[test]
    fn an_x_square_opens_its_corner() {
        let board = Rules::othello().parse_transcript("f5f6e6f4").unwrap();
        let given = |mv: &str| spell::spaced(&corners_given(&board, mv.parse().unwrap()));
        assert_eq!([given("g7"), given("e3")], ["h8", ""]);
    }
}
