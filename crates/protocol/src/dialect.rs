//! What both ends of GTP agree on beyond the standard.

use outflank_records::Square;
use outflank_rules::Rules;

/// `outflank-clock COLOR SECONDS INCREMENT`: a player's clock with fractions of a second and an
/// increment, neither of which `time_left` can say.
pub const CLOCK: &str = "outflank-clock";

/// `outflank-start TRANSCRIPT`: a new game that stands as the transcript says, which may begin
/// with a diagram or with the hole that was drawn.
pub const START: &str = "outflank-start";

/// GRhino's `grhino-setup_board CELLS SIDE`: a new game from a diagram.
pub const SETUP_BOARD: &str = "grhino-setup_board";

/// The name of the game in `set_game` and `list_games`: Quarry's for Othello on any square board,
/// whose size `boardsize` gives, and the spec for the rest.
pub fn game_name(rules: &Rules) -> String {
    if is_othello(rules) { "Othello".to_owned() } else { rules.to_string() }
}

/// Whether the game is plain Othello on a square board.
pub fn is_othello(rules: &Rules) -> bool {
    Square::of(rules).is_some_and(|square| !square.anti)
}
