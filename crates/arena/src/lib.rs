//! Matches and tournaments.
