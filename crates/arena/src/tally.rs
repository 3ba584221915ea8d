//! The results of two players.

use std::collections::{BTreeMap, HashSet};

use outflank_stats::{Margins, Pentanomial, Sprt, Wdl};

use crate::{Ending, Outcome};

/// All that the pairs between two players have shown, as the first of them sees it.
///
/// A game that the same players have played before with the same colours is no new evidence. It
/// counts in [`Tally::all`] and among the forfeits, and its pair is no sample. A new game
/// beside it still counts in [`Tally::distinct`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Every game.
    pub all: Wdl,
    /// The games without their repeats.
    pub distinct: Wdl,
    /// The pairs of two new games.
    pub pairs: Pentanomial,
    /// Their margins.
    pub margins: Margins,
    /// Those among them that are one game with the names swapped.
    pub mirrors: u64,
    /// The forfeits of the first and of the second player, by kind.
    pub forfeits: [BTreeMap<Ending, u64>; 2],
    /// The games that each resigned.
    pub resignations: [u64; 2],
    /// The keys of the games in which the first player had Black, and White.
    seen: [HashSet<u64>; 2],
}

impl Tally {
    /// Counts a pair. The first player had Black in its first game.
    pub fn add(&mut self, games: [Outcome; 2]) {
        let margins = [games[0].margin, -games[1].margin];
        let mut fresh = true;
        for ((game, margin), seen) in games.iter().zip(margins).zip(&mut self.seen) {
            self.all.add(margin);
            if seen.insert(game.key) {
                self.distinct.add(margin);
            } else {
                fresh = false;
            }
            let loser = usize::from(margin > 0);
            self.resignations[loser] += u64::from(game.ending == Ending::Resign);
            if game.ending.is_forfeit() {
                *self.forfeits[loser].entry(game.ending).or_default() += 1;
            }
        }
        if fresh {
            self.pairs.add(margins);
            self.margins.add(margins);
            let is_finished = games[0].ending == Ending::Finished;
            self.mirrors += u64::from(is_finished && games[0].key == games[1].key);
        }
    }

    /// The number of games that the first and the second player forfeited.
    pub fn forfeited(&self) -> [u64; 2] {
        self.forfeits.each_ref().map(|by_kind| by_kind.values().sum())
    }

    /// The pairs that were played, with repeats.
    pub fn pairs_played(&self) -> u64 {
        self.all.games() / 2
    }

    /// The pairs that were no new evidence, as they hold a repeated game.
    pub(crate) fn repeated_pairs(&self) -> usize {
        (self.pairs_played() - self.pairs.pairs()) as usize
    }

    /// The log-likelihood ratio of a sequential test.
    pub fn llr(&self, test: &Sprt) -> f64 {
        test.llr(&self.pairs, &self.margins)
    }
}

#[cfg(test)]
mod tests {
    use outflank_stats::Model;

    use super::*;

    fn game(margin: i32, key: u64) -> Outcome {
        Outcome { margin, ending: Ending::Finished, key }
    }

    #[test]
    fn a_repeated_game_keeps_its_pair_out_of_the_evidence() {
        let mut tally = Tally::default();
        tally.add([game(4, 1), game(-2, 2)]);
        tally.add([game(4, 1), game(6, 3)]);
        // The same moves with the colours exchanged are other games.
        tally.add([game(-2, 2), game(4, 1)]);
        assert_eq!((tally.all.games(), tally.distinct.games()), (6, 5));
        assert_eq!(tally.pairs, Pentanomial([1, 0, 0, 0, 1]));
    }

    #[test]
    fn a_forfeit_is_a_loss_by_the_largest_margin() {
        let mut tally = Tally::default();
        tally.add([game(4, 1), Outcome { ending: Ending::Crash, ..game(64, 2) }]);
        assert_eq!(tally.pairs, Pentanomial([0, 0, 1, 0, 0]));
        assert_eq!(tally.margins.estimate().unwrap().mean, -30.0);
        assert_eq!(tally.forfeits, [[(Ending::Crash, 1)].into(), [].into()]);
        let test = Sprt::new(Model::Margin { largest: 64 }, [0.0, 2.0], 0.05, 0.05).unwrap();
        assert!(tally.llr(&test) < 0.0);
    }
}
