//! The game and the clocks, as GTP's commands change them.

use std::time::{Duration, Instant};

use outflank_engine::{Clock, Engine, Fault, Player};
use outflank_game::random::{Stream, stream};
use outflank_game::{Color, Move};
use outflank_rules::{Board, Rules};
use rand::Rng;

use crate::dialect::game_name;
use crate::server::ServeError;
use crate::server::timer::{Period, Timer};
use crate::sides::Sides;

pub enum Failure {
    /// The command is answered with `?`, and has changed nothing.
    Refused(String),
    Engine(Fault),
}

pub fn refused(why: impl ToString) -> Failure {
    Failure::Refused(why.to_string())
}

pub struct Session {
    engine: Box<dyn Engine>,
    random: Stream,
    board: Board,
    /// The number of plies before each `play` and `genmove`, to which `undo` goes back.
    marks: Vec<usize>,
    /// The clock with which each game begins.
    time_control: Option<Timer>,
    timers: Sides<Option<Timer>>,
    /// The main time and the time for each move of a `time_settings` with overtime for no moves.
    /// The standard makes that no limit, but a controller that goes on with `time_left` means one.
    loose_times: Option<(Duration, Duration)>,
}

impl Session {
    pub fn new(player: &dyn Player, rules: &Rules, seed: u64) -> Result<Self, ServeError> {
        let (mut engine, mut random) = (player.start(rules)?, stream(seed, "gtp", 0));
        let board = rules.random_start(&mut random);
        engine.accepts(&board)?;
        engine.new_game(&board, random.next_u64())?;
        let time_control = player.clock().map(Timer::from);
        let timers = Sides::both(time_control);
        Ok(Self {
            engine,
            random,
            board,
            marks: Vec::new(),
            time_control,
            timers,
            loose_times: None,
        })
    }

    pub fn rules(&self) -> &Rules {
        self.board.rules()
    }

    pub fn check_game(&self, name: &str) -> Result<(), Failure> {
        let rules = self.board.rules();
        let is_ours = name.eq_ignore_ascii_case(&game_name(rules))
            || name.parse::<Rules>().is_ok_and(|named| named == *rules);
        if is_ours { Ok(()) } else { Err(self.other_game("unsupported game")) }
    }

    pub fn boardsize(&mut self, size: i32) -> Result<(), Failure> {
        let shape = self.board.rules().shape();
        if (size, size) != (shape.width(), shape.height()) {
            return Err(self.other_game("unacceptable size"));
        }
        self.clear_board()
    }

    fn other_game(&self, error: &str) -> Failure {
        refused(format!("{error}: this engine was started to play {}", self.board.rules()))
    }

    pub fn clear_board(&mut self) -> Result<(), Failure> {
        let board = self.board.rules().random_start(&mut self.random);
        self.begin(board)
    }

    pub fn begin(&mut self, board: Board) -> Result<(), Failure> {
        self.engine.accepts(&board).map_err(refused)?;
        self.marks.clear();
        self.timers = Sides::both(self.time_control);
        self.jump_to(board)
    }

    pub fn undo(&mut self) -> Result<(), Failure> {
        let plies = self.marks.pop().ok_or_else(|| refused("cannot undo"))?;
        self.jump_to(self.board.rewound(plies))
    }

    fn jump_to(&mut self, board: Board) -> Result<(), Failure> {
        self.board = board;
        self.engine.new_game(&self.board, self.random.next_u64()).map_err(Failure::Engine)
    }

    pub fn time_settings(&mut self, main: Duration, time: Duration, moves: u32) {
        self.loose_times = (moves == 0 && !time.is_zero()).then_some((main, time));
        self.time_control = match (time.is_zero(), moves) {
            (true, _) => Some(Timer::new(main, None)).filter(|_| !main.is_zero()),
            (false, 0) => None,
            (false, _) => Some(Timer::new(main, Some(Period { time, moves }))),
        };
        self.timers = Sides::both(self.time_control);
    }

    pub fn time_left(&mut self, side: Color, left: Duration, moves: u32) {
        if let Some((main, increment)) = self.loose_times {
            let remaining = if main.is_zero() { increment } else { left };
            return self.set_clock(side, Clock { remaining, increment });
        }
        // With no count of our own, half the time is a safe guess to correct.
        self.timers[side].get_or_insert(Timer::new(left / 2, None)).correct(left, moves);
    }

    pub fn set_clock(&mut self, side: Color, clock: Clock) {
        self.timers[side] = Some(clock.into());
    }

    /// The board with `side` to move, after the other's forced pass if that was left out.
    fn turn_of(&self, side: Color) -> Result<Board, Failure> {
        let mut board = self.board.clone();
        if board.side() != side && board.margin().is_none() {
            if !board.must_pass() {
                return Err(refused(format!("illegal move: it is {}'s turn", !side)));
            }
            board.play(Move::Pass).expect("a pass is due");
        }
        Ok(board)
    }

    pub fn play(&mut self, side: Color, mv: Move) -> Result<(), Failure> {
        let mut board = self.turn_of(side)?;
        // Controllers that come from Go end every game with two passes.
        if mv != Move::Pass || board.margin().is_none() {
            board.play(mv).map_err(|why| refused(format!("illegal move: {why}")))?;
        }
        self.marks.push(self.board.moves().len());
        self.board = board;
        Ok(())
    }

    pub fn think(&mut self, side: Color) -> Result<Move, Failure> {
        let board = self.turn_of(side)?;
        if board.must_pass() || board.margin().is_some() {
            return Ok(Move::Pass);
        }
        let clock = self.timers[side].as_ref().map(Timer::clock);
        Ok(self.engine.choose(&board, clock).map_err(Failure::Engine)?.mv)
    }

    pub fn genmove(&mut self, side: Color) -> Result<Move, Failure> {
        let asked = Instant::now();
        let mv = self.think(side)?;
        if let Some(timer) = &mut self.timers[side] {
            timer.spend(asked.elapsed());
        }
        self.play(side, mv).map(|()| mv)
    }

    /// The board in lines of which none is empty, since that would end the reply.
    pub fn picture(&self) -> String {
        let text = outflank_picture::sketch(&self.board, false);
        text.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n", line]).collect()
    }

    pub fn final_score(&self) -> Result<String, Failure> {
        match self.board.margin().ok_or_else(|| refused("cannot score: the game is not over"))? {
            0 => Ok("0".into()),
            margin @ 1.. => Ok(format!("B+{margin}")),
            margin => Ok(format!("W+{}", -margin)),
        }
    }
}
