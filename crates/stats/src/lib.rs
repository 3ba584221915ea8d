//! Elo, sequential tests and ratings.
