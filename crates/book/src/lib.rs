//! Opening books.
//!
//! A [`Harvest`] counts the early positions of games, merged under symmetry. [`Draft`] keeps the
//! common ones, searches the best way out of the book from each, and negamaxes those scores to the
//! root. The result is a [`Book`], with which a [`Booked`] engine plays.

mod book;
mod draft;
mod file;
mod harvest;
mod player;

pub use book::{Book, BookMove, Counts, Summary};
pub use draft::Draft;
pub use file::BOOK;
pub use harvest::Harvest;
pub use player::Booked;

/// A book holds at most so many positions, which take about a gigabyte while it is made.
const MAX_POSITIONS: usize = 2_000_000;

/// Why no book was made.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    /// The games cannot be read.
    #[error(transparent)]
    Read(#[from] outflank_records::ReadError),
    /// The games have too many positions to count.
    #[error(
        "the games have more than {} million different positions; give fewer games or --plies",
        harvest::MAX_COUNTED / 1_000_000
    )]
    TooVaried,
    /// Too many positions are common.
    #[error(
        "the book would have more than {} million positions; raise --min-games or lower --plies",
        MAX_POSITIONS / 1_000_000
    )]
    TooLarge,
    /// There is nothing to count.
    #[error("a book is made of games from the usual start, and these files hold none")]
    NoGames,
    /// No move is common.
    #[error("no move occurs in {0} games; give more games, or lower --min-games")]
    NothingCommon(u32),
}
