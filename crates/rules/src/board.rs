//! A game in progress.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use outflank_game::{Bits256, Cell, CellSet, Color, Game, Margin, Move, Symmetry, hash_words};

use crate::state::{AnyState, Setup};
use crate::{GameVisitor, Rules, State};

/// What is on a cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing.
    Empty,
    /// A disc or piece.
    Disc(Color),
    /// The cell is not part of the board, or not now.
    Hole,
}

/// A start and the moves since, in any game. Every pass is among the moves.
///
/// ```
/// # use outflank_rules::Rules;
/// let mut board = Rules::othello().start(None);
/// board.play_transcript("f5d6").unwrap();
/// assert_eq!(board.legal().len(), 5);
/// ```
pub struct Board {
    rules: Rules,
    hole: Option<Cell>,
    /// The first position, if a diagram gave it.
    setup: Option<Arc<dyn AnyState>>,
    moves: Vec<Move>,
    side: Color,
    state: Box<dyn AnyState>,
}

/// A move that the rules do not allow where it was tried.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// Nothing is legal any more.
    #[error("{0} comes after the end of the game")]
    GameOver(Move),
    /// Other moves are legal.
    #[error("{mv} is not legal for {side}, who can play {}", list(legal, *mv))]
    NotOffered {
        /// The move that was tried.
        mv: Move,
        /// The player to move.
        side: Color,
        /// The legal moves.
        legal: Vec<Move>,
    },
}

/// The first few moves, beginning with those of the piece that was `tried`.
fn list(moves: &[Move], tried: Move) -> String {
    const SHOWN: usize = 20;
    let piece = |mv: Move| if let Move::Shift { from, .. } = mv { Some(from) } else { None };
    let mut moves = moves.to_vec();
    moves.sort_by_key(|&mv| piece(mv) != piece(tried));
    let shown: Vec<_> = moves.iter().take(SHOWN).map(Move::to_string).collect();
    shown.join(" ") + if moves.len() > SHOWN { " …" } else { "" }
}

struct Start;

impl GameVisitor for Start {
    type Output = Box<dyn AnyState>;

    fn visit<G: Game>(self, game: G) -> Self::Output {
        let position = game.start();
        Box::new(State::new(game, position))
    }
}

impl Board {
    pub(crate) fn new(rules: &Rules, hole: Option<Cell>) -> Self {
        let (side, state) = (rules.first_player(), rules.visit(hole, Start));
        Self { rules: rules.clone(), hole, setup: None, moves: Vec::new(), side, state }
    }

    /// A game on the same board that begins at a diagram, with `side` to move.
    pub(crate) fn set_up(&self, side: Color, diagram: &Setup) -> Option<Self> {
        let state = self.state.setup(diagram)?;
        let setup = Some(state.duplicate().into());
        Some(Self { side, setup, state, ..Self::new(&self.rules, self.hole) })
    }

    /// The game being played.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The hole that was drawn for this game.
    pub fn hole(&self) -> Option<Cell> {
        self.hole
    }

    /// Whether the game began from a diagram and not from the usual start.
    pub fn is_set_up(&self) -> bool {
        self.setup.is_some()
    }

    /// The game as it stood after its first `plies` moves.
    pub fn rewound(&self, plies: usize) -> Self {
        let mut board = Self::new(&self.rules, self.hole);
        if let Some(setup) = &self.setup {
            board.state = setup.duplicate();
            board.setup = self.setup.clone();
            board.side = if self.moves.len().is_multiple_of(2) { self.side } else { !self.side };
        }
        for &mv in self.moves.iter().take(plies) {
            board.play(mv).expect("the move was legal before");
        }
        board
    }

    /// The moves since the start.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The player to move.
    pub fn side(&self) -> Color {
        self.side
    }

    /// The legal moves: only the pass when one is due, and none at the end.
    pub fn legal(&self) -> Vec<Move> {
        self.state.legal()
    }

    /// Whether `mv` is among [`Board::legal`].
    pub fn is_legal(&self, mv: Move) -> bool {
        self.state.is_legal(mv)
    }

    /// Whether a forced pass is due, which records may leave out.
    pub fn must_pass(&self) -> bool {
        self.state.must_pass()
    }

    /// Plays a move, or leaves the board as it is.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if !self.state.play(mv) {
            let legal = self.legal();
            return Err(match legal.is_empty() {
                true => IllegalMove::GameOver(mv),
                false => IllegalMove::NotOffered { mv, side: self.side, legal },
            });
        }
        self.moves.push(mv);
        self.side = !self.side;
        Ok(())
    }

    /// Black's final margin, once the game is over.
    pub fn margin(&self) -> Option<Margin> {
        self.state.outcome().map(|margin| margin * self.side.sign())
    }

    /// What is on a cell.
    pub fn at(&self, cell: Cell) -> Content {
        match self.state.owner(cell) {
            _ if !self.rules.shape().contains(cell) || self.state.is_hole(cell) => Content::Hole,
            None => Content::Empty,
            Some(0) => Content::Disc(self.side),
            Some(_) => Content::Disc(!self.side),
        }
    }

    /// Whether a cell holds a marked piece.
    pub fn is_marked(&self, cell: Cell) -> bool {
        self.state.is_marked(cell)
    }

    /// The pieces that a player can still place, in the games that limit them.
    pub fn in_hand(&self, color: Color) -> Option<u8> {
        self.state.in_hand().map(|hands| hands[usize::from(color != self.side)])
    }

    /// The number of empty cells.
    pub fn empties(&self) -> u32 {
        self.state.empties()
    }

    /// The evaluator's phase, from 0 at the end of a game.
    pub fn stage(&self) -> u32 {
        self.state.stage()
    }

    /// How much the greedy player likes a move, if it is legal.
    pub fn greed(&self, mv: Move) -> Option<i32> {
        self.state.greed(mv)
    }

    /// The number of move sequences of `depth` plies. A game that ends earlier counts once.
    pub fn perft(&self, depth: u32) -> u64 {
        self.state.perft(depth)
    }

    /// The position in its own representation, if that is `G`.
    pub fn state<G: Game>(&self) -> Option<&State<G>> {
        (&*self.state as &dyn Any).downcast_ref()
    }

    /// A hash of the position that its symmetric forms share, as does the form with colours and
    /// the side to move exchanged.
    pub fn position_key(&self) -> u64 {
        self.canonical_form().0
    }

    /// A hash of the start and the moves that symmetric games share.
    pub fn game_key(&self) -> u64 {
        let (start, symmetries) = self.rewound(0).canonical_form();
        let key = |symmetry: usize| {
            let symmetry = &self.rules.shape().symmetries[symmetry];
            let codes = self.moves.iter().map(|&mv| match self.image(mv, symmetry) {
                Move::Place(cell) => u64::from(cell.byte()),
                Move::Shift { from, to } => {
                    (1 + u64::from(from.byte())) << 8 | u64::from(to.byte())
                }
                Move::Pass => u64::MAX,
            });
            hash_words([start].into_iter().chain(codes))
        };
        symmetries.into_iter().map(key).min().expect("the identity is a symmetry")
    }

    /// The discs or pieces that a player has on the board.
    pub fn count(&self, color: Color) -> usize {
        let cells = self.rules().shape().cells.iter();
        cells.filter(|&&cell| self.at(cell) == Content::Disc(color)).count()
    }

    /// Whose turn it is, or who has won, as a short sentence without its full stop.
    pub fn status(&self) -> String {
        match self.margin() {
            None if self.must_pass() => format!("{} must pass", self.side().name()),
            None => format!("{} to move", self.side().name()),
            Some(0) => "Draw".to_owned(),
            Some(margin) => {
                let winner = if margin > 0 { Color::Black } else { Color::White }.name();
                match self.rules().shape().max_margin {
                    1 => format!("{winner} wins"),
                    _ => format!("{winner} wins by {}", margin.abs()),
                }
            }
        }
    }

    /// The least hash of any symmetric form, and the numbers of the symmetries that give it.
    pub(crate) fn canonical_form(&self) -> (u64, Vec<usize>) {
        let shape = self.rules.shape();
        let code = |&cell: &Cell| match self.at(cell) {
            Content::Empty => None,
            Content::Disc(color) => Some((cell, 1 + u64::from(color == self.side))),
            Content::Hole => Some((cell, 3)),
        };
        let filled: Vec<_> = shape.cells.iter().filter_map(code).collect();
        let marked: Vec<_> = filled.iter().filter(|&&(cell, _)| self.is_marked(cell)).collect();
        let [own_hand, other_hand] = self.state.in_hand().unwrap_or_default();
        let unseen = u32::from_le_bytes([own_hand, other_hand, self.state.rights(), 0]);
        let hash = |symmetry: &Symmetry| {
            let mut words = [0; 8];
            for &(cell, code) in &filled {
                let byte = usize::from(symmetry.cell(cell).byte());
                words[byte / 32] |= code << (2 * (byte % 32));
            }
            let marks = Bits256::from_bits(
                marked.iter().map(|(cell, _)| symmetry.cell(*cell).byte().into()),
            );
            hash_words(words.into_iter().chain(marks.words()).chain([unseen.into()]))
        };
        let hashes: Vec<_> = shape.symmetries.iter().map(hash).collect();
        let least = *hashes.iter().min().expect("the identity is a symmetry");
        (least, (0..hashes.len()).filter(|&number| hashes[number] == least).collect())
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            setup: self.setup.clone(),
            moves: self.moves.clone(),
            state: self.state.duplicate(),
            ..*self
        }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.rules, self.diagram())
    }
}
