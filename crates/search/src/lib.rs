//! Alpha-beta search and endgame solver for any game.
