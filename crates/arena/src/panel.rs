//! Several engines that judge openings together.

use outflank_engine::{Choice, Clock, Engine, Fault, Player, SearchPlayer, StartError};
use outflank_game::Score;
use outflank_rules::{Board, Rules};

/// A player whose score is the mean of its judges'. There is at least one.
pub struct Panel(pub Vec<SearchPlayer>);

impl Player for Panel {
    fn name(&self) -> String {
        self.0.iter().map(Player::name).collect::<Vec<_>>().join(" + ")
    }

    fn identity(&self) -> String {
        self.0.iter().map(Player::identity).collect::<Vec<_>>().join(" + ")
    }

    fn start(&self, rules: &Rules) -> Result<Box<dyn Engine>, StartError> {
        let judges = self.0.iter().map(|judge| judge.start(rules));
        Ok(Box::new(Judges(judges.collect::<Result<_, _>>()?)))
    }
}

struct Judges(Vec<Box<dyn Engine>>);

impl Engine for Judges {
    fn new_game(&mut self, board: &Board, seed: u64) -> Result<(), Fault> {
        self.0.iter_mut().try_for_each(|judge| judge.new_game(board, seed))
    }

    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault> {
        let choices = self.0.iter_mut().map(|judge| judge.choose(board, clock));
        let choices = choices.collect::<Result<Vec<_>, _>>()?;
        let total: Option<Score> = choices.iter().map(|choice| choice.score).sum();
        Ok(Choice { score: total.map(|total| total / choices.len() as Score), ..choices[0] })
    }
}
