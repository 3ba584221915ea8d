//! The two players that do not search.

use outflank_game::Move;
use outflank_game::random::{Stream, stream};
use outflank_rules::{Board, Rules};
use rand::seq::IndexedRandom;

use crate::{Choice, Clock, Crowding, Engine, Fault, Player, StartError};

/// A floor to measure against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// Plays any legal move.
    Random,
    /// Takes the most material now, with seeded ties.
    Greedy,
}

impl Player for Baseline {
    fn name(&self) -> String {
        match self {
            Self::Random => "random".to_owned(),
            Self::Greedy => "greedy".to_owned(),
        }
    }

    fn identity(&self) -> String {
        self.name()
    }

    fn crowding(&self) -> Crowding {
        Crowding::Indifferent
    }

    fn start(&self, _: &Rules) -> Result<Box<dyn Engine>, StartError> {
        Ok(Box::new(Running { kind: *self, random: stream(0, "baseline", 0) }))
    }
}

struct Running {
    kind: Baseline,
    random: Stream,
}

impl Engine for Running {
    fn new_game(&mut self, _: &Board, seed: u64) -> Result<(), Fault> {
        self.random = stream(seed, "baseline", 0);
        Ok(())
    }

    fn choose(&mut self, board: &Board, _: Option<Clock>) -> Result<Choice, Fault> {
        let mut moves = board.legal();
        if self.kind == Baseline::Greedy {
            let greeds: Vec<_> = moves.iter().map(|&mv| board.greed(mv)).collect();
            let (most, mut greeds) = (greeds.iter().max(), greeds.iter());
            moves.retain(|_| greeds.next() == most);
        }
        Ok(moves.choose(&mut self.random).copied().unwrap_or(Move::Pass).into())
    }
}
