//! `outflank play`

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use outflank_analysis::{Judge, Unit, turns};
use outflank_engine::{Clock, Engine, Settings};
use outflank_game::{Color, Move};
use outflank_protocol::Entrant;
use outflank_records::{Notation, Record};
use outflank_rules::Board;

use crate::commands::board::{BoardArgs, Shown};
use crate::engines::EngineArg;
use crate::output::line;
use crate::shipped;

const HELP: &str = "Type a move (f5, a2-c2 or pass), or undo, hint or quit.";
const HINTS: usize = 3;
/// No move or command is nearly so long.
const LONGEST_LINE: u64 = 4096;

#[derive(Args)]
#[command(mut_arg("seed", |seed| seed.help("The seed of all random choices [default: a new one]")))]
pub struct Play {
    /// Your side; both is for two people [default: the side to move]
    #[arg(long)]
    side: Option<Side>,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    board: BoardArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Black,
    White,
    Both,
}

struct Table {
    board: Board,
    /// The engine's side, if it has one.
    opposing: Option<Color>,
    name: String,
    engine: Box<dyn Engine>,
    clock: Option<Clock>,
    seed: u64,
    judge: Judge,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let (rules, entrant) = super::entrant(&self.engine, self.board.game().as_ref())?;
        let seed = self.board.seed.or(None)?;
        let board = self.board.board_in(&rules, || Ok(seed))?;
        // Hints come at full strength, however weakly the engine was told to play.
        let weights = match &entrant {
            Entrant::Search(searcher) => searcher.weights.clone(),
            Entrant::Booked(booked) => booked.searcher.weights.clone(),
            _ => shipped::or_untrained(&rules),
        };
        let judge = Judge::new(weights, Settings::default());
        let player = entrant.player();
        let engine = player.start(&rules)?;
        engine.accepts(&board)?;
        let opposing = match self.side {
            None => Some(!board.side()),
            Some(Side::Black) => Some(Color::White),
            Some(Side::White) => Some(Color::Black),
            Some(Side::Both) => None,
        };
        let (name, clock) = (player.name(), player.clock());
        let mut table = Table { board, opposing, name, engine, clock, seed, judge };
        line(HELP)?;
        // Whatever goes wrong, the moves so far are not lost.
        let outcome = table.play();
        let transcript = Record::from(table.board).to_text(Notation::Transcript)?;
        line(format_args!("\nTranscript: {transcript}"))?;
        outcome
    }
}

/// The next line typed, in lower case; none at the end of the input.
fn ask(prompt: &str) -> Result<Option<String>> {
    if io::stdin().is_terminal() {
        write!(io::stdout(), "{prompt}> ")?;
        io::stdout().flush()?;
    }
    let mut typed = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut typed)?;
    let typed = String::from_utf8_lossy(&typed).replace('\u{FEFF}', "");
    Ok((length > 0).then(|| typed.trim().to_lowercase()))
}

impl Table {
    fn play(&mut self) -> Result<()> {
        self.begin()?;
        while let Some(typed) = ask(&self.prompt())? {
            match typed.as_str() {
                "quit" | "exit" | "q" => break,
                "undo" | "u" => self.undo()?,
                "hint" | "h" => self.hint()?,
                "help" | "?" | "" => line(HELP)?,
                _ => match typed.split_whitespace().collect::<String>().parse() {
                    Ok(mv) => match self.board.play(mv) {
                        Ok(()) => self.go_on()?,
                        Err(why) => line(why)?,
                    },
                    Err(_) => line(format_args!("That is neither a move nor a command. {HELP}"))?,
                },
            }
        }
        Ok(())
    }

    fn prompt(&self) -> String {
        self.board.margin().map_or(self.board.side().to_string(), |_| "undo or quit".to_owned())
    }

    fn begin(&mut self) -> Result<()> {
        self.engine.new_game(&self.board, self.seed).with_context(|| self.name.clone())?;
        self.go_on()
    }

    /// Plays the engine's moves and all forced passes, and shows where that leads.
    fn go_on(&mut self) -> Result<()> {
        while self.board.margin().is_none() {
            let side = self.board.side();
            if self.board.must_pass() {
                self.board.play(Move::Pass)?;
                line(format_args!("\n{side} has no move, and passes"))?;
            } else if Some(side) == self.opposing {
                let mv = self.reply()?;
                line(format_args!("\n{} plays {mv}", self.name))?;
            } else {
                break;
            }
        }
        line(format_args!("\n{}", Shown::new(self.board.clone())))
    }

    fn reply(&mut self) -> Result<Move> {
        let began = Instant::now();
        let mv = self.engine.choose(&self.board, self.clock).with_context(|| self.name.clone())?.mv;
        if let Some(clock) = &mut self.clock {
            clock.charge(began.elapsed());
        }
        match self.board.play(mv) {
            Ok(()) => Ok(mv),
            Err(why) => bail!("{} made an illegal move: {why}", self.name),
        }
    }

    /// Goes back to the last position in which a person had a move.
    fn undo(&mut self) -> Result<()> {
        let own = turns(&self.board)
            .filter(|(turn, _)| turn.number.is_some() && Some(turn.side) != self.opposing);
        let Some((_, before)) = own.last() else { return line("There is no move to take back.") };
        self.board = before;
        self.begin()
    }

    fn hint(&self) -> Result<()> {
        let unit = Unit::of(self.board.rules());
        let best = self.judge.candidates(&self.board, HINTS, &AtomicBool::new(false));
        let best: Vec<_> = best
            .iter()
            .map(|one| format!("{} {}", one.mv, unit.score(one.score, one.exact)))
            .collect();
        line(if best.is_empty() {
            "The game is over.".to_owned()
        } else {
            format!("Best: {}", best.join(", "))
        })
    }
}
