//! `play`.

use std::io::{BufRead, Read, Write};

use outflank_analysis::{Judge, Unit, turns};
use outflank_engine::{Clock, Engine, Settings};
use outflank_game::{Color, Move};
use outflank_players::AnyPlayer;
use outflank_records::{Notation, Record};
use outflank_rules::Board;

use crate::ops::prelude::*;
use crate::ops::{BoardConfig, ShowReport};

const HELP: &str = "Type a move (f5, a2-c2 or pass), or undo, hint or quit.";
const HINTS: usize = 3;
/// No move or command is nearly so long.
const LONGEST_LINE: u64 = 4096;

/// The settings of [`play`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = engines::HELP)]
pub struct PlayConfig {
    /// Your side [default: the side to move]
    #[arg(long)]
    pub side: Option<Side>,
    /// The engine and its limits, such as runs/othello,depth=6 [default: the shipped weights]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// The game, and where it begins.
    #[command(flatten)]
    pub board: BoardConfig,
    /// The seed of all random choices [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Whether the board is drawn in a terminal's colours.
    #[arg(skip)]
    pub colour: bool,
    /// Whether each line is asked for.
    #[arg(skip)]
    pub prompts: bool,
}

/// Who is played by a person.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Side {
    /// Black, who moves first in all games but reversi
    Black,
    /// White
    White,
    /// Two people play each other
    Both,
}

struct Session<'a> {
    config: &'a PlayConfig,
    control: &'a Control,
    out: &'a mut dyn Write,
    board: Board,
    /// The engine's side, if it has one.
    opposing: Option<Color>,
    name: String,
    engine: Box<dyn Engine>,
    clock: Option<Clock>,
    seed: u64,
    judge: Judge,
}

/// Plays a game against whoever types moves into `input`.
pub fn play(
    config: &PlayConfig,
    mut input: impl BufRead,
    mut out: impl Write,
    control: &Control,
) -> Result<()> {
    let (rules, player) = engines::one_or_untrained(
        &engines::spec(&config.engine),
        config.board.rules().as_ref(),
        control,
    )?;
    let seed = seed_or(config.seed, None, control)?;
    let board = config.board.seeded_board(Some(rules.clone()), Some(seed), control)?;
    // Hints come at full strength, however weakly the engine was told to play.
    let weights = match &player {
        AnyPlayer::Search(searcher) => searcher.weights.clone(),
        AnyPlayer::BookPlayer(booked) => booked.searcher.weights.clone(),
        _ => shipped::or_untrained(&rules),
    };
    let judge = Judge::new(weights, Settings::default());
    let player = player.player();
    let engine = player.start(&rules)?;
    engine.accepts(&board)?;
    let opposing = match config.side {
        None => Some(!board.side()),
        Some(Side::Black) => Some(Color::White),
        Some(Side::White) => Some(Color::Black),
        Some(Side::Both) => None,
    };
    let (name, clock) = (player.name(), player.clock());
    writeln!(out, "{HELP}")?;
    let mut session = Session {
        config,
        control,
        out: &mut out,
        board,
        opposing,
        name,
        engine,
        clock,
        seed,
        judge,
    };
    // Whatever goes wrong, the moves so far are not lost.
    let outcome = session.play(&mut input);
    let transcript = Record::from(session.board).to_text(Notation::Transcript)?;
    write!(out, "\nTranscript: {transcript}")?;
    outcome
}

impl Session<'_> {
    fn say(&mut self, text: impl fmt::Display) -> Result<()> {
        Ok(writeln!(self.out, "{}", text.to_string().trim_end())?)
    }

    /// The next line typed, in lower case; none at the end of the input.
    fn ask(&mut self, input: &mut dyn BufRead) -> Result<Option<String>> {
        if self.config.prompts {
            let prompt = self.prompt();
            write!(self.out, "{prompt}> ").and_then(|()| self.out.flush())?;
        }
        let mut typed = Vec::new();
        let length = input.take(LONGEST_LINE).read_until(b'\n', &mut typed)?;
        let typed = String::from_utf8_lossy(&typed).replace('\u{FEFF}', "");
        Ok((length > 0).then(|| typed.trim().to_lowercase()))
    }

    fn play(&mut self, input: &mut dyn BufRead) -> Result<()> {
        self.begin()?;
        while let Some(typed) = self.ask(input)? {
            match typed.as_str() {
                "quit" | "exit" | "q" => break,
                "undo" | "u" => self.undo()?,
                "hint" | "h" => self.hint()?,
                "help" | "?" | "" => self.say(HELP)?,
                _ => match typed.split_whitespace().collect::<String>().parse() {
                    Ok(mv) => match self.board.play(mv) {
                        Ok(()) => self.go_on()?,
                        Err(why) => self.say(why)?,
                    },
                    Err(_) => {
                        self.say(format_args!("That is neither a move nor a command. {HELP}"))?
                    }
                },
            }
        }
        Ok(())
    }

    fn prompt(&self) -> String {
        self.board.margin().map_or(self.board.side().to_string(), |_| "undo or quit".to_owned())
    }

    fn begin(&mut self) -> Result<()> {
        self.engine
            .new_game(&self.board, self.seed)
            .map_err(|why| Error::from(why).about(&self.name))?;
        self.go_on()
    }

    /// Plays the engine's moves and all forced passes, and shows where that leads.
    fn go_on(&mut self) -> Result<()> {
        while self.board.margin().is_none() {
            let side = self.board.side();
            if self.board.must_pass() {
                self.board.play(Move::Pass)?;
                self.say(format_args!("\n{side} has no move, and passes"))?;
            } else if Some(side) == self.opposing {
                let mv = self.reply()?;
                self.say(format!("\n{} plays {mv}", self.name))?;
            } else {
                break;
            }
        }
        let shown = ShowReport::of(self.board.clone());
        self.say(if self.config.colour { format!("\n{shown:#}") } else { format!("\n{shown}") })
    }

    fn reply(&mut self) -> Result<Move> {
        let began = Instant::now();
        let mv = self
            .engine
            .choose(&self.board, self.clock)
            .map_err(|why| Error::from(why).about(&self.name))?
            .mv;
        if let Some(clock) = &mut self.clock {
            clock.charge(began.elapsed());
        }
        match self.board.play(mv) {
            Ok(()) => Ok(mv),
            Err(why) => bail!(Engine, "{} made an illegal move: {why}", self.name),
        }
    }

    /// Goes back to the last position in which a person had a move.
    fn undo(&mut self) -> Result<()> {
        let own = turns(&self.board)
            .filter(|(turn, _)| turn.number.is_some() && Some(turn.side) != self.opposing);
        let Some((_, before)) = own.last() else {
            return self.say("There is no move to take back.");
        };
        self.board = before;
        self.begin()
    }

    fn hint(&mut self) -> Result<()> {
        let unit = Unit::of(self.board.rules());
        let best = self.judge.candidates(&self.board, HINTS, self.control);
        let best: Vec<_> = best
            .iter()
            .map(|one| format!("{} {}", one.mv, unit.score(one.score, one.exact)))
            .collect();
        self.say(if best.is_empty() {
            "The game is over.".to_owned()
        } else {
            format!("Best: {}", best.join(", "))
        })
    }
}
