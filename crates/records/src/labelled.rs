//! Positions with the scores that a search gave them, in each format of positions.

use std::io::{self, Write};

use outflank_game::Move;
use outflank_rules::{Board, Rules};

use crate::formats::{npy, obf};
use crate::{Target, Visit};

/// A position and its scores, which are margins for the side to move.
pub struct Labelled {
    /// The position.
    pub board: Board,
    /// The number of its record among those that were read, and the plies before it there.
    pub place: [u64; 2],
    /// Whether the scores are those of perfect play.
    pub exact: bool,
    /// Its score.
    pub score: f64,
    /// The moves that were scored, best first; none if the game is over.
    pub moves: Vec<(Move, f64)>,
}

impl Labelled {
    fn write_obf(&self, out: &mut dyn Write) -> io::Result<()> {
        let alone = self.moves.is_empty().then_some(self.score);
        obf::write_line(out, &self.board, alone, &self.moves, self.exact)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { board, place: [game, ply], exact, score, moves } = self;
        let (cells, side, rules) = (board.cell_symbols(), board.side().symbol(), board.rules());
        let best = moves.first().map(|(mv, _)| mv.to_string()).unwrap_or_default();
        let moves =
            Vec::from_iter(moves.iter().map(|(mv, score)| format!("{mv}:{:+}", score + 0.0)))
                .join(" ");
        writeln!(
            out,
            "{game},{ply},{cells},{side},{},{exact},{best},{moves},\"{rules}\"",
            score + 0.0
        )
    }
}

/// Writes `positions` of some `rules` as [`Target::Obf`], [`Target::Npy`] or else CSV. An array has
/// room for the scores of `all_moves` only in a game in which each move is one cell.
pub fn write_labelled(
    out: &mut dyn Write,
    (target, rules, all_moves): (Target, &Rules, bool),
    mut positions: impl Iterator<Item = io::Result<Labelled>>,
) -> io::Result<()> {
    match target {
        Target::Obf => positions.try_for_each(|position| position?.write_obf(out)),
        Target::Npy => {
            let mut array = npy::Array::new(rules).with_move_scores(all_moves);
            for position in positions {
                let Labelled { board, place, exact, score, moves } = &position?;
                let (mv, score, exact) = (moves.first().map(|it| it.0), Some(*score), *exact);
                let visit = Visit { board, mv, random: false, score, exact, scores_move: true };
                array.add(&visit, *place, None, moves)?;
            }
            array.finish(out)
        }
        _ => {
            writeln!(out, "game,ply,board,side,score,exact,best,move_scores,rules")?;
            positions.try_for_each(|position| position?.write_csv(out))
        }
    }
}
