//! A program that speaks GTP.
//!
//! The dialogue keeps to what Edax, Egaroucid and GRhino all accept: lower case, no ids, one
//! command at a time, no forced passes, and no question that our own board can answer.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use outflank_engine::{Choice, Clock, Engine, Fault, Player, StartError};
use outflank_game::Move;
use outflank_process::{Deadline, Process};
use outflank_rules::{Board, Rules};
use outflank_text::excerpt;

use super::{Client, Program, Unfit};
use crate::dialect::{CLOCK, SETUP_BOARD, START, game_name, is_othello};
use crate::words::first_word;

/// The text after `=`, or after `?`.
pub type Reply = Result<String, String>;

pub struct Gtp {
    program: Program,
    process: Process,
    /// Until its first reply, a program may write a banner.
    has_replied: bool,
    /// What `list_commands` named.
    commands: Vec<String>,
    /// Edax takes notice of the main time alone.
    is_edax: bool,
    /// The game as the program knows it.
    known: Option<Board>,
}

impl Gtp {
    /// Sends a command and reads its reply.
    pub fn ask(&mut self, command: &str, deadline: Deadline) -> Result<Reply, Fault> {
        self.process.send(command, deadline)?;
        let first = self.reply_start(command, deadline)?;
        self.has_replied = true;
        let mut text = first[1..].trim().to_owned();
        loop {
            let line = self.process.line(deadline).map_err(|fault| match fault {
                Fault::Hang(_) => Fault::Garbage(format!(
                    "{} to {} without the empty line that ends a reply",
                    excerpt(&first),
                    excerpt(command)
                )),
                other => other,
            })?;
            match line.as_str() {
                "" if first.starts_with('=') => return Ok(Ok(text)),
                "" => return Ok(Err(text)),
                more => text.extend(["\n", more]),
            }
        }
    }

    /// The first line of a reply. Remarks may come before it, but what ends like a reply, or is
    /// followed by nothing, was meant as one.
    fn reply_start(&mut self, command: &str, deadline: Deadline) -> Result<String, Fault> {
        let mut stray: Option<String> = None;
        loop {
            match (self.process.line(deadline), &stray) {
                (Ok(line), _) if begins_reply(&line) => return Ok(line),
                (Ok(_), _) if !self.has_replied => {}
                (Ok(line), Some(stray)) if line.is_empty() => {
                    return Err(self.process.garbage(stray, command));
                }
                (Ok(line), None) if !line.is_empty() && !line.starts_with('#') => {
                    stray = Some(line);
                }
                (Ok(_), _) => {}
                (Err(Fault::Hang(_)), Some(stray)) => {
                    return Err(self.process.garbage(stray, command));
                }
                (Err(fault), _) => return Err(fault),
            }
        }
    }

    /// The reply to a command that must succeed.
    fn demand(&mut self, command: &str, deadline: Deadline) -> Result<String, Fault> {
        self.ask(command, deadline)?
            .map_err(|why| self.process.garbage(&format!("? {why}"), command))
    }

    /// Sends a command without whose success there will be no game; `purpose` says what it is for.
    fn require(&mut self, command: &str, purpose: &str) -> Result<(), Unfit> {
        self.ask(command, self.program.deadline(None))?.map(drop).map_err(|why| {
            let (answer, command) = (excerpt(&format!("? {why}")), excerpt(command));
            Unfit::Refuses(format!("cannot {purpose}: it answered {answer} to {command}"))
        })
    }

    pub fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// The command that puts the first position of `board` up, if the program has one.
    fn start_command(&self, board: &Board) -> Option<String> {
        if !board.is_set_up() && board.hole().is_none() {
            Some("clear_board".to_owned())
        } else if self.knows(START) {
            Some(format!("{START} {}", board.rewound(0).transcript()))
        } else {
            let fits = self.knows(SETUP_BOARD) && is_othello(board.rules());
            fits.then(|| format!("{SETUP_BOARD} {}", board.rewound(0).diagram()))
        }
    }

    /// Sends the moves of `board` that the program has not seen.
    fn catch_up(&mut self, board: &Board, deadline: Deadline) -> Result<Board, Fault> {
        let known = self.known.take().filter(|known| board.moves().starts_with(known.moves()));
        let mut known = match known {
            Some(known) => known,
            None => self.restart(board, deadline)?,
        };
        for &mv in &board.moves()[known.moves().len()..] {
            if !known.must_pass() {
                self.demand(&format!("play {} {mv}", known.side()), deadline)?;
            }
            known.play(mv).expect("the move was legal on the same board");
        }
        Ok(known)
    }

    fn restart(&mut self, board: &Board, deadline: Deadline) -> Result<Board, Fault> {
        let unable = || Fault::Garbage("that it has no command to set up a position".into());
        self.demand(&self.start_command(board).ok_or_else(unable)?, deadline)?;
        if let Some(command) = self.time_settings() {
            // It may know only other commands of time.
            let _optional = self.ask(&command, deadline)?;
        }
        Ok(board.rewound(0))
    }

    fn time_settings(&self) -> Option<String> {
        let settings = &self.program.options.limits;
        match (settings.clock, settings.time) {
            (Some(clock), _) => {
                Some(format!("time_settings {} 0 0", clock.remaining.as_secs_f64().ceil()))
            }
            (None, time) => {
                let seconds = time?.as_secs();
                Some(format!(
                    "time_settings {} {seconds} 1",
                    if self.is_edax { seconds } else { 0 }
                ))
            }
        }
    }

    /// Refuses a limit of time that the program would not keep, or would keep in place of another.
    fn agree_on_time(&mut self) -> Result<(), Unfit> {
        let key = if self.program.clock().is_some() { "tc" } else { "time" };
        let name =
            self.ask("name", self.program.deadline(None))?.unwrap_or_default().to_lowercase();
        self.is_edax = name.contains("edax");
        let has_level = self
            .program
            .arguments
            .iter()
            .any(|word| ["l", "level"].contains(&word.trim_start_matches('-')));
        let has_clock = self.commands.is_empty()
            || ["time_settings", "time_left", CLOCK].iter().any(|it| self.knows(it));
        // These answer the commands of time with success, and ignore them.
        let ignores_it = ["egaroucid", "grhino"].iter().any(|known| name.contains(known));
        let why = if ignores_it || !has_clock {
            format!(
                "it keeps no clock over GTP; limit it by its own arguments, and give {key}= only to the other engines"
            )
        } else if self.is_edax && has_level {
            format!("Edax ignores its level under a clock; leave out one of -l and {key}=")
        } else if key == "tc" {
            return Ok(());
        } else {
            let command = self.time_settings().expect("there is a limit of time");
            return self.require(&command, "keep to time=");
        };
        Err(Unfit::Refuses(format!("cannot keep to {key}=: {why}")))
    }

    /// The command that says how much time there is for the next move.
    fn time_left(&self, board: &Board, clock: Option<Clock>) -> Option<String> {
        let side = board.side();
        let Some(Clock { remaining, increment }) = clock else {
            let time = self.program.options.limits.time?;
            return Some(format!("time_left {side} {} 1", time.as_secs()));
        };
        Some(if self.knows(CLOCK) {
            format!("{CLOCK} {side} {:.4} {}", remaining.as_secs_f64(), increment.as_secs_f64())
        } else {
            format!("time_left {side} {} 0", remaining.as_secs())
        })
    }
}

/// A banner's rule of equals signs is no reply.
fn begins_reply(line: &str) -> bool {
    line.starts_with(['=', '?']) && !line.starts_with("==")
}

impl Client for Gtp {
    fn new(program: &Program, process: Process) -> Self {
        let program = program.clone();
        Self {
            program,
            process,
            has_replied: false,
            commands: Vec::new(),
            is_edax: false,
            known: None,
        }
    }

    fn program(&self) -> &Program {
        &self.program
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    fn greet(&mut self, rules: &Rules) -> Result<(), Unfit> {
        let listed = self.ask("list_commands", self.program.deadline(None))?.unwrap_or_default();
        self.commands = listed.split_whitespace().map(str::to_owned).collect();
        for line in &self.program.options.init.clone() {
            self.require(line, "obey init=")?;
        }
        // A program that knows nothing of `set_game` is taken to play Othello, and only that.
        let purpose = format!("play {rules}");
        if self.knows("set_game") || !is_othello(rules) {
            self.require(&format!("set_game {}", game_name(rules)), &purpose)?;
        }
        if rules.shape().width() == rules.shape().height() {
            self.require(&format!("boardsize {}", rules.shape().width()), &purpose)?;
        }
        if self.time_settings().is_some() {
            self.agree_on_time()?;
        }
        Ok(())
    }
}

impl Engine for Gtp {
    fn accepts(&self, start: &Board) -> Result<(), StartError> {
        self.start_command(start).map(drop).ok_or_else(|| {
            StartError(format!(
                "{} cannot begin a game at a diagram or with a drawn hole, since it does not list \
                 {START}; use openings that are moves from a fixed start",
                self.program.name
            ))
        })
    }

    fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.process.stop = Some(flag.clone());
    }

    fn new_game(&mut self, board: &Board, _: u64) -> Result<(), Fault> {
        self.known = None;
        self.known = Some(self.catch_up(board, self.program.deadline(None))?);
        Ok(())
    }

    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault> {
        let deadline = self.program.deadline(clock);
        let mut known = self.catch_up(board, deadline)?;
        if let Some(command) = self.time_left(board, clock) {
            let _optional = self.ask(&command, deadline)?;
        }
        let command = format!("genmove {}", board.side());
        let answer = self.demand(&command, deadline)?;
        if first_word(&answer).0.eq_ignore_ascii_case("resign") {
            return Err(Fault::Resigned);
        }
        let mv: Move = first_word(&answer)
            .0
            .parse()
            .map_err(|_| self.process.garbage(&format!("= {answer}"), &command))?;
        // After an illegal move, or if the caller plays another, the game is set up afresh.
        self.known = known.play(mv).is_ok().then_some(known);
        Ok(mv.into())
    }
}
