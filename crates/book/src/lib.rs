//! Opening books.
//!
//! [`PositionCounts`] counts the early positions of games, merged under symmetry. A [`Tree`] keeps the
//! common ones, searches the best way out of the book from each, and negamaxes those scores to the
//! root. The result is a [`Book`], which can grow, and from which a [`BookPlayer`] plays.

mod book;
mod file;
mod grow;
mod partial;
mod player;
mod position_counts;
mod tree;

pub use book::{Book, BookMove, Counts, Summary};
pub use file::BOOK;
pub use partial::PartialBook;
pub use player::BookPlayer;
pub use position_counts::PositionCounts;
pub use tree::Tree;

/// A book holds at most so many positions, which take about a gigabyte while it is made.
const MAX_POSITIONS: usize = 2_000_000;

/// Why no book was made.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    /// The games cannot be read.
    #[error(transparent)]
    Read(#[from] outflank_records::ReadError),
    /// The searches so far cannot be kept or read.
    #[error(transparent)]
    File(#[from] outflank_store::FileError),
    /// The games have too many positions to count.
    #[error(
        "the games have more than {} million different positions; give fewer games or ‹plies›",
        position_counts::MAX_COUNTED / 1_000_000
    )]
    TooVaried,
    /// Too many positions are common.
    #[error(
        "the book would have more than {} million positions; raise ‹min_games› or lower ‹plies›",
        MAX_POSITIONS / 1_000_000
    )]
    TooLarge,
    /// There is nothing to count.
    #[error("a book is made of games from the usual start, and these files hold none")]
    NoGames,
    /// No move is common.
    #[error("no move occurs in {0} games; give more games, or lower ‹min_games›")]
    NothingCommon(u32),
}
