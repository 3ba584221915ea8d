//! Batches of self-play games.
