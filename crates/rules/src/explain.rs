//! The rules in words: how a game is played, why it is over, and why a move is not allowed.

use outflank_game::{Cell, Color, Margin, Move};

use crate::spec::{Figure, Holes, Layout, Spec};
use crate::{Board, Content, Rules, five, ming_mang};

/// A game for somebody who has never played it.
#[derive(Clone, Debug)]
pub struct HowToPlay {
    /// Who wins.
    pub goal: String,
    /// What a turn is.
    pub moves: String,
}

const FLIP: &str = "Put a disc on an empty cell so that a straight, unbroken run of enemy discs lies \
                    between it and another of yours. Every such run flips.";
const PASS: &str = "If you have no move, you pass.";
const MORE: &str = "Have more discs when neither player can move.";

/// The sentences whose conditions hold.
fn sentences(parts: &[(bool, &str)]) -> String {
    Vec::from_iter(parts.iter().filter(|part| part.0).map(|part| part.1)).join(" ")
}

impl Rules {
    /// The goal and the moves.
    pub fn how_to_play(&self) -> HowToPlay {
        let (goal, moves) = match self.spec() {
            Spec::Flipping { layout, anti } => {
                let is_round = matches!(layout, Layout::Figure(Figure::Nip));
                let drawn = self.spec().rectangle().is_some_and(|it| it.holes == Holes::Drawn);
                let has_holes = drawn || self.places().len() > self.shape().cells.len();
                let moves = [
                    (true, FLIP),
                    (is_round, "The rim is a line too, so runs go round it."),
                    (has_holes, "A hole takes no disc, and breaks a run."),
                    (true, PASS),
                ];
                let fewer = "Have fewer discs when neither player can move.";
                (if *anti { fewer } else { MORE }, sentences(&moves))
            }
            Spec::Reversi { must_flip } => {
                let moves = [
                    (true, "White begins, and the first four discs fill the centre."),
                    (true, FLIP),
                    (!must_flip, "A disc may also go next to one of yours, and flip nothing."),
                    (true, "Each player has 32 discs to place."),
                    (true, PASS),
                ];
                (MORE, sentences(&moves))
            }
            Spec::Revolution { .. } => {
                let slide = "Or slide a panel into the gap beside it, if your discs on it then flip \
                             something. You may slide once until the next disc is placed.";
                (MORE, [FLIP, slide, PASS].join(" "))
            }
            Spec::MingMang { run, gundru, .. } => {
                let goal = "Take or block all enemy pieces. Else the game is counted after two passes, \
                            or 100 moves without a capture: each side has its pieces, and the empty \
                            regions that touch only them.";
                let safe = format!("A run of more than {} is safe.", run.unwrap_or(0));
                let moves = [
                    (
                        true,
                        "Move a piece along its row or column, over empty points. Enemy runs \
                            that it then encloses in its row or column become yours.",
                    ),
                    (
                        *gundru,
                        "Runs on the rim go round the corners. Your last piece may jump an \
                               enemy piece next to it, which removes that.",
                    ),
                    (run.is_some(), &safe),
                    (true, "You may pass, but not bring back an earlier position."),
                ];
                (goal, sentences(&moves))
            }
            Spec::MiracleFive { hops } => {
                let moves = [
                    (
                        true,
                        "Place one of your 12 pieces on any empty cell, or move one. It steps \
                            along a row or column, jumps a run of enemy pieces in any direction, or \
                            goes from a blue cell along empty blue cells.",
                    ),
                    (*hops, "It may also hop over one piece, in a direction in which it steps."),
                    (true, "A piece that has moved is marked, and steps diagonally too."),
                ];
                (
                    "Make a row of exactly five, in any direction. Six do not count.",
                    sentences(&moves),
                )
            }
        };
        HowToPlay { goal: goal.into(), moves }
    }
}

impl Board {
    /// Why the game is over, and how its result comes about.
    pub fn ending(&self) -> Option<String> {
        let margin = self.margin()?;
        let lead = self.count(Color::Black) as Margin - self.count(Color::White) as Margin;
        let wiped = [Color::Black, Color::White].into_iter().find(|&side| self.count(side) == 0);
        let (loser, plies) = (self.side().name(), self.moves().len());
        Some(match *self.rules().spec() {
            Spec::MiracleFive { .. } => match margin {
                0 if plies >= five::PLIES.into() => format!("Nobody made five in {plies} moves."),
                0 => "The same position stands for the third time.".into(),
                _ => format!("{} has exactly five in a row.", (!self.side()).name()),
            },
            Spec::MingMang { .. } if wiped.is_some() => format!("{loser} has no pieces left."),
            Spec::MingMang { side, .. } if margin.abs() == Margin::from(side).pow(2) => {
                format!("All of {loser}'s pieces are blocked.")
            }
            Spec::MingMang { side, .. } => {
                let cause = match self.moves() {
                    [.., Move::Pass, Move::Pass] => "Both players passed".into(),
                    _ if plies as u32 >= ming_mang::PLIES_PER_CELL * u32::from(side).pow(2) => {
                        format!("The limit of {plies} moves is reached")
                    }
                    _ => format!("Nothing was captured in {} moves", ming_mang::QUIET_PLIES),
                };
                let area = margin - lead;
                let owner = if area > 0 { Color::Black } else { Color::White }.name();
                let points = match area.abs() {
                    0 => "neither side has more of those".into(),
                    more => format!("{owner} has {more} more of those"),
                };
                format!(
                    "{cause}. Pieces and the empty points that they enclose count, and {points}."
                )
            }
            _ => {
                let cause = match wiped {
                    Some(side) => format!("{} has no discs left.", side.name()),
                    None if self.empties() == 0 => "The board is full.".into(),
                    None => "Neither player can move.".into(),
                };
                sentences(&[
                    (true, &cause),
                    (self.rules().fewer_wins(), "Fewer discs wins."),
                    (margin.abs() != lead.abs(), "The empty cells add to the margin."),
                ])
            }
        })
    }

    /// The longest row of five or more that the last player to move has, in a game of five in a
    /// row. One of exactly five, which wins, comes before any other.
    pub fn long_row(&self) -> Option<Vec<Cell>> {
        let Spec::MiracleFive { .. } = self.rules().spec() else { return None };
        let is_own = |cell: &Cell| self.at(*cell) == Content::Disc(!self.side());
        let row = |(cell, (x, y)): (Cell, (i32, i32))| {
            let begins = !cell.offset((-x, -y)).is_some_and(|before| is_own(&before));
            let cells = std::iter::successors(Some(cell), |cell| cell.offset((x, y)));
            begins.then(|| Vec::from_iter(cells.take_while(is_own)))
        };
        let cells = self.rules().shape().cells.iter();
        let starts = cells.flat_map(|&cell| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|by| (cell, by)));
        let rows = starts.filter_map(row).filter(|row| row.len() >= 5);
        rows.max_by_key(|row| (row.len() == 5, row.len()))
    }

    /// Why `mv` is not allowed, unless it is, as a clause.
    pub fn refusal(&self, mv: Move) -> Option<String> {
        let spec = self.rules().spec();
        Some(match mv {
            _ if self.is_legal(mv) => return None,
            _ if self.margin().is_some() => "the game is over".into(),
            Move::Pass => "you may pass only when you have no move".into(),
            Move::Place(cell) => self.obstacle(cell).unwrap_or_else(|| self.why_not_place().into()),
            Move::Shift { .. } if !spec.has_shifts() => "discs are only placed in this game".into(),
            Move::Shift { .. } if self.rules().has_panels() => {
                "a panel slides only into a gap beside it, must flip something, and only once until \
                 the next disc is placed"
                    .into()
            }
            Move::Shift { from, .. } if self.at(from) != Content::Disc(self.side()) => {
                format!("{} has no piece on {from}", self.side().name())
            }
            Move::Shift { from, to } => {
                self.obstacle(to).unwrap_or_else(|| self.why_not_shift(from, to).into())
            }
        })
    }

    fn obstacle(&self, cell: Cell) -> Option<String> {
        match self.at(cell) {
            Content::Empty => None,
            Content::Hole => Some(format!("{cell} is not part of the board")),
            Content::Disc(color) => Some(format!("{} already has {cell}", color.name())),
        }
    }

    /// Why nothing can be placed on some empty cell.
    fn why_not_place(&self) -> &'static str {
        let discs = self.count(Color::Black) + self.count(Color::White);
        match self.rules().spec() {
            Spec::MingMang { .. } => "pieces are only moved in this game, so choose one first",
            _ if self.in_hand(self.side()) == Some(0) => "there is none left to place",
            Spec::Reversi { .. } if discs < 4 => "the first four discs go in the centre",
            Spec::Reversi { must_flip: false } => {
                "it neither flips anything nor touches an own disc"
            }
            _ => "a disc there would flip nothing",
        }
    }

    /// Why an own piece cannot go to an empty cell.
    fn why_not_shift(&self, from: Cell, to: Cell) -> &'static str {
        let by = ((to.column() - from.column()).signum(), (to.row() - from.row()).signum());
        let way = std::iter::successors(from.offset(by), |cell| cell.offset(by));
        let is_free = way.take_while(|&cell| cell != to).all(|it| self.at(it) == Content::Empty);
        match self.rules().spec() {
            Spec::MiracleFive { .. } => "no step, jump or way along blue cells leads there",
            _ if by.0 != 0 && by.1 != 0 => "a piece moves along its row or column",
            _ if !is_free => "another piece is in the way",
            _ => "it would bring back an earlier position",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(game: &str, moves: &str) -> Board {
        game.parse::<Rules>().unwrap().parse_transcript(moves).unwrap()
    }

    #[test]
    fn an_ending_says_where_the_margin_comes_from() {
        let ending = |game, moves| board(game, moves).ending().unwrap();
        let wipe_out = "f5d6c5f4e3f6g5e6e7";
        assert_eq!(
            ending("othello", wipe_out),
            "White has no discs left. The empty cells add to the margin."
        );
        assert!(ending("anti", wipe_out).contains("Fewer discs wins"));
        let counted = board("ming-mang", "a7-b7 pass pass");
        assert_eq!(counted.status(), "Black wins by 1");
        assert!(counted.ending().unwrap().ends_with("Black has 1 more of those."));
        let five = "a1 a9 b1 b9 c1 c9 d1 e9 e1";
        assert_eq!(ending("miracle-five", five), "Black has exactly five in a row.");
        assert_eq!(board("miracle-five", five).long_row().unwrap().len(), 5);
        let six = board("miracle-five", "a1 a9 b1 b9 c1 c9 d1 e9 f1 g9 e1");
        assert_eq!((six.ending(), six.long_row().unwrap().len()), (None, 6));
    }

    #[test]
    fn a_refused_move_has_its_own_reason() {
        for (game, moves, mv, why) in [
            ("othello", "", "a1", "flip nothing"),
            ("othello", "", "d4", "White already has d4"),
            ("othello", "", "k9", "not part of the board"),
            ("othello", "", "pass", "only when you have no move"),
            ("reversi", "", "a1", "centre"),
            ("ming-mang", "", "c3", "choose one first"),
            ("ming-mang", "", "a2-b3", "row or column"),
            ("ming-mang", "a2-c2 b1-b2", "c2-a2", "in the way"),
            ("ming-mang", "a2-b2 pass b2-a2", "pass", ""),
            ("ming-mang", "a2-b2 h2-g2 b2-a2", "g2-h2", "earlier position"),
            ("miracle-five", "c3 h8", "c3-f7", "no step"),
        ] {
            let refusal = board(game, moves).refusal(mv.parse().unwrap());
            assert_eq!(refusal.is_none(), why.is_empty(), "{game} {mv}");
            assert!(refusal.unwrap_or_default().contains(why), "{game} {mv}");
        }
    }
}
