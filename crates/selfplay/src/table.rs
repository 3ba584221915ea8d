//! Playing one game.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use outflank_engine::{Choice, Clock, Engine, Fault, StartError};
use outflank_game::Move;
use outflank_game::random::{Stream, stream};
use outflank_records::{GameRecord, Ply};
use outflank_rules::Board;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::{Recipe, SelfplayError};

const FORCED_PASS: Ply = Ply { mv: Move::Pass, score: None, random: false, exact: false };

/// An engine that plays a recipe's games against itself, one after another.
pub struct Table<'a> {
    recipe: Recipe<'a>,
    engine: Box<dyn Engine>,
    /// The game in progress; kept so that a record is allocated once, at its final size.
    plies: Vec<Ply>,
}

impl<'a> Table<'a> {
    /// Starts the engine.
    pub fn new(recipe: Recipe<'a>) -> Result<Self, StartError> {
        Ok(Self { recipe, engine: recipe.player.start(recipe.rules)?, plies: Vec::new() })
    }

    /// The game with this `number`, or `None` if `stop` is raised before it ends.
    pub fn play(
        &mut self,
        number: u64,
        stop: &AtomicBool,
    ) -> Result<Option<GameRecord>, SelfplayError> {
        let failed = |fault| SelfplayError::Fault(number, fault);
        let mut random = stream(self.recipe.seed, "selfplay", number);
        let mut board = self.recipe.rules.random_start(&mut random);
        self.play_opening(&mut board, &mut random);
        self.engine.new_game(&board, random.next_u64()).map_err(failed)?;
        let mut clocks = [self.recipe.player.clock(); 2];
        let margin = loop {
            if let Some(margin) = board.margin() {
                break margin;
            }
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let ply = if board.must_pass() {
                FORCED_PASS
            } else {
                let choice = self.think(&board, &mut clocks[self.plies.len() % 2]);
                self.vary(choice.map_err(failed)?, &board, &mut random)
            };
            board.play(ply.mv).map_err(|why| SelfplayError::Illegal(number, why))?;
            self.plies.push(ply);
        };
        Ok(Some(GameRecord { number, hole: board.hole(), plies: self.plies.clone(), margin }))
    }

    fn play_opening(&mut self, board: &mut Board, random: &mut Stream) {
        let [fewest, most] = self.recipe.variety.opening_plies;
        self.plies.clear();
        for _ in 0..random.random_range(fewest..=most) {
            let Some(&mv) = board.legal().choose(random) else { break };
            let forced = mv == Move::Pass && board.must_pass();
            self.plies.push(Ply { mv, score: None, random: !forced, exact: false });
            board.play(mv).expect("the move is legal");
        }
    }

    /// Asks the engine, and charges its `clock` if it has one. Nobody loses on time here.
    fn think(&mut self, board: &Board, clock: &mut Option<Clock>) -> Result<Choice, Fault> {
        let Some(clock) = clock else { return self.engine.choose(board, None) };
        let began = Instant::now();
        let choice = self.engine.choose(board, Some(*clock));
        clock.charge(began.elapsed());
        choice
    }

    /// The engine's choice, or now and then a random move under the engine's score.
    fn vary(&self, choice: Choice, board: &Board, random: &mut Stream) -> Ply {
        let strays = !choice.exact && random.random::<f64>() < self.recipe.variety.random_moves;
        let drawn = if strays { board.legal().choose(random).copied() } else { None };
        let (mv, score) = (drawn.unwrap_or(choice.mv), choice.score.map(Ply::narrow));
        Ply { mv, score, random: strays, exact: choice.exact }
    }
}
