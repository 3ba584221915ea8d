//! Playing one game.

use std::time::Instant;

use outflank_data::{GameRecord, Ply};
use outflank_engine::{Choice, Clock, Engine, Fault, StartError};
use outflank_game::Move;
use outflank_game::random::{Stream, stream};
use outflank_job::Control;
use outflank_rules::Board;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::{BatchConfig, SelfplayError};

const FORCED_PASS: Ply = Ply { mv: Move::Pass, score: None, random: false, exact: false };

/// An engine that plays a config's games against itself, one after another.
pub struct Worker<'a> {
    config: BatchConfig<'a>,
    engine: Box<dyn Engine>,
    /// The game in progress; kept so that a record is allocated once, at its final size.
    plies: Vec<Ply>,
}

impl<'a> Worker<'a> {
    /// Starts the engine.
    pub fn new(config: BatchConfig<'a>) -> Result<Self, StartError> {
        Ok(Self { config, engine: config.player.start(config.rules)?, plies: Vec::new() })
    }

    /// The game with this `number`, or `None` if it is stopped before it ends.
    pub fn play(
        &mut self,
        number: u64,
        control: &Control,
    ) -> Result<Option<GameRecord>, SelfplayError> {
        let failed = |fault| SelfplayError::Fault(number, fault);
        let mut random = stream(self.config.seed, "selfplay", number);
        let mut board = self.play_opening(&mut random);
        self.engine.stop_on(control.stop_flag());
        let begun = self.engine.new_game(&board, random.next_u64());
        if control.is_stopped() {
            return Ok(None);
        }
        begun.map_err(failed)?;
        let mut clocks = [self.config.player.clock(); 2];
        let margin = loop {
            if let Some(margin) = board.margin() {
                break margin;
            }
            let ply = if board.must_pass() {
                FORCED_PASS
            } else {
                let choice = self.think(&board, &mut clocks[self.plies.len() % 2]);
                if control.is_stopped() {
                    return Ok(None);
                }
                self.vary(choice.map_err(failed)?, &board, &mut random)
            };
            board.play(ply.mv).map_err(|why| SelfplayError::Illegal(number, why))?;
            self.plies.push(ply);
        };
        Ok(Some(GameRecord { number, hole: board.hole(), plies: self.plies.clone(), margin }))
    }

    /// Plays a given opening if there are any, and then the random plies.
    fn play_opening(&mut self, random: &mut Stream) -> Board {
        let BatchConfig { rules, openings, randomness, .. } = self.config;
        let given = openings.choose(random);
        let mut board = given.map_or_else(|| rules.random_start(random), |it| it.rewound(0));
        let (given, [fewest, most]) =
            (given.map_or(&[][..], Board::moves), randomness.opening_plies);
        self.plies.clear();
        for ply in 0..given.len() + random.random_range(fewest..=most) as usize {
            let drawn = || board.legal().choose(random).copied();
            let Some(mv) = given.get(ply).copied().or_else(drawn) else { break };
            let forced = mv == Move::Pass && board.must_pass();
            self.plies.push(Ply { mv, score: None, random: !forced, exact: false });
            board.play(mv).expect("the move is legal");
        }
        board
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
        let strays = !choice.exact && random.random::<f64>() < self.config.randomness.random_moves;
        let drawn = if strays { board.legal().choose(random).copied() } else { None };
        let (mv, score) = (drawn.unwrap_or(choice.mv), choice.score.map(Ply::narrow));
        Ply { mv, score, random: strays, exact: choice.exact }
    }
}
