//! From games to weights.
