//! What each position of a game should have been worth.

use outflank_data::GameRecord;
use outflank_game::Move;
use outflank_rules::Rules;

/// The λ with which a target looks 5 or 6 plies ahead in Othello, a little further in longer games
/// and less far in shorter ones. On 8×8 the optimum is flat from about 0.78 to 0.87.
pub fn usual_lambda(rules: &Rules) -> f64 {
    const LOOKS_PER_GAME: f64 = 11.0;
    let lambda = 1.0 - LOOKS_PER_GAME / f64::from(rules.typical_plies());
    (lambda.clamp(0.7, 0.85) * 100.0).round() / 100.0
}

/// The target before each ply, as a score for the side to move. The random opening
/// has none.
///
/// It is the λ-return: the position's own search score, blended with the next position's target.
/// An exact score needs no blending. What follows a random move says nothing about the position
/// before it, so there too the search score stands alone, unless λ is 1.
pub fn targets(rules: &Rules, game: &GameRecord, lambda: f32) -> Vec<Option<f32>> {
    let max = rules.scale().max() as f32;
    let last_side = if game.plies.len().is_multiple_of(2) {
        rules.first_player()
    } else {
        !rules.first_player()
    };
    let mut next = rules.scale().score(game.margin * last_side.sign()) as f32;
    let mut targets = Vec::from_iter(game.plies.iter().rev().map(|ply| {
        next = match ply.score.map(|score| f32::from(score).clamp(-max, max)) {
            Some(score) if ply.exact || ply.random && lambda < 1.0 => score,
            Some(score) => (1.0 - lambda) * score - lambda * next,
            None => -next,
        };
        (ply.score.is_some() || !ply.random).then_some(next)
    }));
    targets.reverse();
    targets
}

/// A game's moves, each with whether the position before it has a target; and those targets.
pub(crate) fn moves_and_targets(
    rules: &Rules,
    game: &GameRecord,
    lambda: f32,
) -> (Vec<(Move, bool)>, impl Iterator<Item = f32>) {
    let targets = targets(rules, game, lambda);
    let moves = game.plies.iter().zip(&targets).map(|(ply, target)| (ply.mv, target.is_some()));
    (moves.collect(), targets.into_iter().flatten())
}

#[cfg(test)]
mod tests {
    use outflank_data::Ply;

    use super::*;

    #[test]
    fn targets_blend_scores_and_stop_at_random_and_exact_moves() {
        let ply = |score, random, exact| Ply { mv: Move::Pass, score, random, exact };
        let plies = vec![
            ply(None, true, false),
            ply(Some(10), false, false),
            ply(Some(40), true, false),
            ply(Some(100), false, false),
            ply(None, false, false),
            ply(Some(-256), false, true),
        ];
        let game = GameRecord { number: 0, hole: None, plies, margin: 2 };
        assert_eq!(
            targets(&Rules::othello(), &game, 0.5),
            [None, Some(-15.0), Some(40.0), Some(-78.0), Some(256.0), Some(-256.0)]
        );
    }
}
