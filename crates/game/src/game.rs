//! The `Game` trait.

use std::fmt::Debug;

use crate::simd::Simd;
use crate::{Cell, CellSet, Margin, Move};

/// A move in a game's own code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Action(pub u16);

impl Action {
    /// The pass of every game. No other move may have its code.
    pub const PASS: Self = Self(0xFFFE);
    /// No move at all, for where an `Option` has no room.
    pub const NONE: Self = Self(0xFFFF);
}

/// What happens when a position comes back with the same side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    /// It cannot, so a position's value does not depend on the way there.
    Impossible,
    /// No move but a pass may bring one back. Such a game always offers a pass.
    Forbidden,
    /// The third time ends the game in a draw.
    ThirdDraws,
}

/// The length of [`Game::counts`].
pub const COUNTS: usize = 3;

/// The children of a position near the end of a game, side by side, so that a kernel can write
/// each row at once. `P` is a position and `A` its moves.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Children<P, A> {
    /// The positions.
    pub positions: [P; Children::ROOM],
    /// The moves in each.
    pub replies: [A; Children::ROOM],
    /// The [`Game::promise`] of each.
    pub promises: [i32; Children::ROOM],
    /// The move that leads to each.
    pub actions: [Action; Children::ROOM],
}

impl Children<(), ()> {
    /// The most children: a power of two, so that an index needs a mask and no check.
    pub const ROOM: usize = 16;
}

impl<P, A> Children<P, A> {
    /// Puts a child in its place.
    #[inline(always)]
    pub fn set(
        &mut self,
        number: usize,
        action: Action,
        (position, replies): (P, A),
        promise: i32,
    ) {
        let number = number % Children::ROOM;
        (self.positions[number], self.replies[number]) = (position, replies);
        (self.promises[number], self.actions[number]) = (promise, action);
    }
}

/// The rules of a game for two players who take turns, a pass being a turn.
///
/// A position knows no colours, only the player to move ("own") and the other. It holds all that
/// the rules look at except earlier positions: callers keep a [`Trail`](crate::Trail) and apply
/// [`Game::REPETITION`] themselves. Hot methods are `#[inline(always)]` ([`crate::simd`] says why).
pub trait Game: Clone + Send + Sync + 'static {
    /// The kernel that this instance is compiled for.
    type Simd: Simd;
    /// The bitboard.
    type Cells: CellSet;
    /// A position, seen by the player to move.
    type Position: Copy + Eq + Debug + Send + Sync + 'static;
    /// The moves of one position, in an order that depends on nothing else.
    type Actions: ExactSizeIterator<Item = Action> + Clone + Send + Sync;

    /// The rule on repeated positions.
    const REPETITION: Repetition = Repetition::Impossible;
    /// Every move but a pass adds one own disc, and besides only turns the other player's.
    const PLACES_ONLY: bool = false;
    /// The largest margin is a knock-out, worth more the sooner it comes.
    const SUDDEN_WINS: bool = false;
    /// [`Game::solve_tail`] takes positions up to this [`Game::horizon`].
    const TAIL: u32 = 0;

    /// The kernel's token.
    fn simd(&self) -> Self::Simd;

    /// The cell of a bit that is on the board.
    fn cell(&self, bit: u32) -> Cell;
    /// The bit of a cell, if the bitboard has room for it; it may still be a hole.
    fn bit(&self, cell: Cell) -> Option<u32>;
    /// The move that an action stands for.
    fn to_move(&self, action: Action) -> Move;
    /// The action of a move that has a code, legal or not.
    fn to_action(&self, mv: Move) -> Option<Action>;

    /// The first position.
    fn start(&self) -> Self::Position;
    /// The position of a diagram, if the game can stand so and the diagram says enough. It shows
    /// the discs of the mover and of the other, any [`Game::marks`], and any holes that move in play.
    fn setup(
        &self,
        discs: [Self::Cells; 2],
        marks: Self::Cells,
        gaps: Self::Cells,
    ) -> Option<Self::Position>;
    /// The moves, without a forced pass: none if the player must pass or the game is over.
    fn actions(&self, position: &Self::Position) -> Self::Actions;
    /// The position after a legal move or a pass.
    fn play(&self, position: &Self::Position, action: Action) -> Self::Position;
    /// The margin for the player to move, if the game is over.
    fn outcome(&self, position: &Self::Position) -> Option<Margin>;
    /// A well-mixed hash of all that makes two positions a repetition of each other.
    fn hash(&self, position: &Self::Position) -> u64;
    /// The most moves, forced passes aside, that the game can still last.
    fn horizon(&self, position: &Self::Position) -> u32;

    /// Whether `action` is among [`Game::actions`].
    #[inline(always)]
    fn offers(&self, position: &Self::Position, action: Action) -> bool {
        self.actions(position).any(|offered| offered == action)
    }

    /// The cells of the player to move, and of the other.
    fn discs(&self, position: &Self::Position) -> [Self::Cells; 2];
    /// The cells of the [`Shape`](crate::Shape) that are missing now, if it has roaming holes.
    #[inline(always)]
    fn holes(&self, _position: &Self::Position) -> Self::Cells {
        Self::Cells::EMPTY
    }
    /// The pieces that carry a mark.
    fn marks(&self, _position: &Self::Position) -> Self::Cells {
        Self::Cells::EMPTY
    }
    /// The pieces that the player to move and the other can still place, if they are limited.
    fn in_hand(&self, _position: &Self::Position) -> Option<[u8; 2]> {
        None
    }
    /// A code for what else sets apart positions that look alike, such as who may still slide.
    fn rights(&self, _position: &Self::Position) -> u8 {
        0
    }
    /// The number of empty cells.
    fn empties(&self, position: &Self::Position) -> u32;
    /// How far the game is from its end, 0 to `Shape::stages`: the evaluator's phase.
    #[inline(always)]
    fn stage(&self, position: &Self::Position) -> u32 {
        self.empties(position)
    }
    /// Small numbers that patterns cannot see, such as each side's moves, the same in all
    /// symmetric forms. The evaluator learns a weight for each value of each.
    fn counts(&self, position: &Self::Position) -> [u8; COUNTS];
    /// How much the greedy player likes a move.
    #[inline]
    fn greed(&self, position: &Self::Position, action: Action) -> i32 {
        let [other, own] = self.discs(&self.play(position, action));
        own.count() as i32 - other.count() as i32
    }

    /// For move ordering, above all in the solver: how early to try `action`, given the `replies`
    /// to it. Each reply lowers it by about 256.
    #[inline(always)]
    fn promise(
        &self,
        _position: &Self::Position,
        _action: Action,
        _child: &Self::Position,
        replies: &Self::Actions,
    ) -> i32 {
        -256 * replies.len() as i32
    }

    /// For the solver: makes the children of a position that has at most [`Children::ROOM`] moves.
    #[inline(always)]
    fn expand(
        &self,
        position: &Self::Position,
        actions: Self::Actions,
        children: &mut Children<Self::Position, Self::Actions>,
    ) {
        for (number, action) in actions.enumerate() {
            let child = self.play(position, action);
            let replies = self.actions(&child);
            let promise = self.promise(position, action, &child, &replies);
            children.set(number, action, (child, replies), promise);
        }
    }

    /// For the solver: a margin of at most `alpha` that the player to move cannot beat, if a quick
    /// look finds one.
    #[inline(always)]
    fn ceiling(&self, _position: &Self::Position, _alpha: Margin) -> Option<Margin> {
        None
    }

    /// For the solver: a lower bound on the final margin if that is above `alpha`, else an upper
    /// bound of at most `alpha`. It is given the position's `actions`, and adds the positions that
    /// it visits to `nodes`.
    #[inline(always)]
    fn solve_tail(
        &self,
        position: &Self::Position,
        _actions: &Self::Actions,
        _alpha: Margin,
        nodes: &mut u64,
    ) -> Margin {
        *nodes += 1;
        self.outcome(position).expect("a game is over at horizon 0")
    }
}

/// Dense constants: the first hexadecimal digits of π, of the golden ratio and of e.
const START: u64 = 0x243F_6A88_85A3_08D3;
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const OTHER_MULTIPLIER: u64 = 0xB7E1_5162_8AED_2A6B;

#[inline(always)]
fn folded(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Mixes words into their hash. Stored keys and seeds rest on it, so it never changes.
#[inline(always)]
pub fn hash_words(words: impl IntoIterator<Item = u64>) -> u64 {
    folded(words.into_iter().fold(START, |hash, word| folded(hash ^ word, MULTIPLIER)), MULTIPLIER)
}

/// A hash of two sets for the search's tables. They are mixed side by side, which halves the wait.
#[inline(always)]
pub fn hash_pair<C: CellSet>([own, other]: [C; 2]) -> u64 {
    let mixed = |cells: C, by| cells.words().fold(START, |hash, word| folded(hash ^ word, by));
    mixed(own, MULTIPLIER).wrapping_add(mixed(other, OTHER_MULTIPLIER))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sum of two hashes would fail on these if the halves were alike, or too near to linear.
    #[test]
    fn boards_that_differ_in_a_few_cells_have_different_keys() {
        for first in [0, 12, 28, 52] {
            let board = |number: u32| {
                let cells = |digit| (0..12).filter(move |at| number / 3_u32.pow(*at) % 3 == digit);
                [1, 2].map(|digit| cells(digit).map(|at| 1_u64 << (first + at)).sum::<u64>())
            };
            let mut keys = Vec::from_iter((0..3_u32.pow(12)).map(|it| hash_pair(board(it))));
            keys.sort_unstable();
            assert!(keys.is_sorted_by(|a, b| a != b));
        }
    }
}
