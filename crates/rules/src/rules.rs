//! A game by name.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use outflank_game::simd::{Kernel, Portable, Simd};
use outflank_game::{Cell, Color, Game, Lattice, Scale, Shape};
use serde::{Deserialize, Serialize};

use crate::Board;
use crate::flipping::{Flipping, Narrow};

/// Work that is compiled for each board representation and kernel.
pub trait GameVisitor {
    /// What the work gives.
    type Output;

    /// Does the work for `game`.
    fn visit<G: Game>(self, game: G) -> Self::Output;
}

/// A game with its options. Clones are cheap. Two are equal if they are the same game, and the
/// serialised form is a string that defines the game in full.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rules {
    shape: Arc<Shape>,
    kernel: Kernel,
}

/// Text that names no game.
#[derive(Debug, thiserror::Error)]
#[error("unknown game {0:?}; `outflank games` lists the games")]
pub struct RulesError(String);

impl Rules {
    /// Standard Othello.
    pub fn othello() -> Self {
        let cells = (0..64).filter_map(|bit| Cell::new(bit % 8, bit / 8)).collect();
        Self { shape: Arc::new(Shape::new(Lattice::Square, cells)), kernel: Kernel::chosen() }
    }

    /// Every preset, with no options.
    pub fn presets() -> Vec<Self> {
        vec![Self::othello()]
    }

    /// Whether weights made for this game can play `game`.
    pub fn serves(&self, game: &Self) -> bool {
        self == game
    }

    /// A name for a file or folder, different for each game.
    pub fn slug(&self) -> String {
        self.to_string()
    }

    /// The same game on another kernel than [`Kernel::chosen`].
    pub fn with_kernel(&self, kernel: Kernel) -> Self {
        Self { kernel, ..self.clone() }
    }

    /// The kernel that boards and searches of this game use.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The board's geometry.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The fixed point of the game's scores.
    pub fn scale(&self) -> Scale {
        self.shape.scale()
    }

    /// Who moves first.
    pub fn first_player(&self) -> Color {
        Color::Black
    }

    /// About how many plies a game between weak engines lasts.
    pub fn typical_plies(&self) -> u32 {
        60
    }

    /// The cells among which each game draws its hole; none in most games.
    pub fn hole_choices(&self) -> &[Cell] {
        &[]
    }

    /// Does `visitor`'s work on this game's representation, with the `hole` drawn for one game.
    pub fn visit<V: GameVisitor>(&self, hole: Option<Cell>, visitor: V) -> V::Output {
        match self.kernel {
            Kernel::Avx2(simd) => self.visit_on(simd, hole, visitor),
            Kernel::Portable => self.visit_on(Portable, hole, visitor),
        }
    }

    fn visit_on<S: Simd, V: GameVisitor>(&self, simd: S, _: Option<Cell>, visitor: V) -> V::Output {
        let grid = Narrow::new(simd, u64::MAX);
        visitor.visit(Flipping::new(grid, [1 << 28 | 1 << 35, 1 << 27 | 1 << 36], false))
    }

    /// The start, with the given hole out of [`Rules::hole_choices`].
    pub fn start(&self, hole: Option<Cell>) -> Board {
        Board::new(self, hole)
    }

    /// The start, with a hole drawn from `random` if the game has one.
    pub fn random_start(&self, random: &mut impl rand::Rng) -> Board {
        use rand::seq::IndexedRandom;
        self.start(self.hole_choices().choose(random).copied())
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape, &other.shape) || self.shape == other.shape
    }
}

impl Eq for Rules {}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("othello")
    }
}

impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        if text == "othello" { Ok(Self::othello()) } else { Err(RulesError(text.to_owned())) }
    }
}

impl From<Rules> for String {
    fn from(rules: Rules) -> Self {
        rules.to_string()
    }
}

impl TryFrom<String> for Rules {
    type Error = RulesError;

    fn try_from(text: String) -> Result<Self, RulesError> {
        text.parse()
    }
}
