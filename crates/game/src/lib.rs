//! What a game is: cells, moves, scores, and the two traits that the search is written against.
//!
//! [`Cell`] and [`Move`] mean the same in every game and are what files and people see. Inside
//! the search a game uses its own bit numbers ([`CellSet`]) and move codes ([`Action`]).

mod cell;
mod cell_set;
mod evaluator;
mod game;
mod moves;
mod pages;
pub mod random;
mod score;
mod shape;
pub mod simd;
mod trail;

pub use cell::{Cell, Color};
pub use cell_set::{Bits, Bits256, CellSet};
pub use evaluator::Evaluator;
pub use game::{Action, COUNTS, Children, Game, Repetition, hash_pair, hash_words};
pub use moves::{Move, ParseMoveError};
pub use pages::Pages;
pub use score::{Margin, Scale, Score};
pub use shape::{Family, Lattice, Line, Shape, Symmetry};
pub use trail::Trail;
