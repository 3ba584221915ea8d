//! A program that speaks NBoard's protocol.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use outflank_engine::{Choice, Clock, Engine, Fault};
use outflank_game::{Move, Score};
use outflank_process::{Deadline, Process};
use outflank_rules::{Board, Rules};

use super::{Client, Program, Unfit};
use crate::ggf;
use crate::words::first_word;

pub struct NBoard {
    program: Program,
    process: Process,
    pings: u32,
    /// Whether it has called itself Edax, as that does in its answer to `nboard 2`.
    is_edax: bool,
    /// The moves that the program knows of.
    known: Vec<Move>,
}

impl NBoard {
    /// Sends `commands`, and waits until the program has dealt with them.
    pub fn tell(&mut self, commands: &str) -> Result<(), Fault> {
        let deadline = self.program.deadline(None);
        self.pings += 1;
        let number = self.pings.to_string();
        self.process.send(&format!("{commands}\nping {number}"), deadline)?;
        loop {
            let line = self.process.line(deadline)?;
            if first_word(&line) == ("pong", &number) {
                return Ok(());
            }
            self.is_edax |= line.contains("Edax");
        }
    }

    /// The depth for `set depth`. NTest, whose command is `ntest x f4`, will not search without
    /// that line, and then forgets the number in its command.
    fn depth(&self) -> Option<u32> {
        let options = &self.program.options;
        let in_command = || match self.program.arguments.as_slice() {
            _ if options.init.iter().any(|line| line.starts_with("set depth")) => None,
            [.., mode, level] if mode == "x" => level.get(1..)?.parse().ok(),
            _ => None,
        };
        options.limits.depth.or_else(in_command)
    }

    fn answer(&mut self, board: &Board, deadline: Deadline) -> Result<Choice, Fault> {
        let (mut nodes, mut exact) = (None, false);
        loop {
            let line = self.process.line(deadline)?;
            if let Some(answer) = line.strip_prefix("===") {
                // Edax separates the fields with spaces.
                let mut fields = answer.trim().split(['/', ' ']);
                let mv = fields.next().and_then(|word| word.parse().ok());
                let mv = mv.ok_or_else(|| self.process.garbage(&line, "go"))?;
                let score = fields.next().and_then(|discs| score(discs, board.rules()));
                return Ok(Choice { mv, score, exact: exact && score.is_some(), nodes });
            }
            match first_word(&line) {
                ("nodestats", rest) => nodes = first_word(rest).0.parse().ok(),
                ("search", rest) => exact = rest.split_whitespace().nth(3) == Some("100%"),
                ("warning" | "error", rest) if rest.contains("set depth") => {
                    return Err(self.process.garbage(&line, "go"));
                }
                _ => {}
            }
        }
    }
}

fn score(discs: &str, rules: &Rules) -> Option<Score> {
    let score = discs.parse::<f64>().ok()? * f64::from(rules.scale().score(1));
    (score.abs() <= rules.scale().max().into()).then(|| score.round() as Score)
}

impl Client for NBoard {
    fn new(program: &Program, process: Process) -> Self {
        Self { program: program.clone(), process, pings: 0, is_edax: false, known: Vec::new() }
    }

    fn program(&self) -> &Program {
        &self.program
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    fn greet(&mut self, rules: &Rules) -> Result<(), Unfit> {
        // The protocol gives a program no way to decline a game, so it would just play it badly.
        if !rules.is_othello() {
            let why = format!("cannot play {rules}: NBoard programs play only othello; use gtp=");
            return Err(Unfit::Refuses(why));
        }
        let lines: Vec<_> = ["nboard 2"]
            .into_iter()
            .chain(self.program.options.init.iter().map(String::as_str))
            .collect();
        self.tell(&lines.join("\n"))?;
        if self.program.options.limits.clock.is_some()
            && (self.is_edax || self.process.stderr().concat().contains("Edax"))
        {
            let why =
                "cannot keep to tc=: Edax keeps no clock over NBoard; use gtp=, or depth= alone";
            return Err(Unfit::Refuses(why.into()));
        }
        Ok(())
    }
}

impl Engine for NBoard {
    fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.process.stop = Some(flag.clone());
    }

    fn new_game(&mut self, board: &Board, _: u64) -> Result<(), Fault> {
        // Said for each game, since it makes NTest forget the last one.
        let depth = self.depth().map(|depth| format!("set depth {depth}\n")).unwrap_or_default();
        let clock = self.program.options.limits.clock;
        self.known = board.moves().to_vec();
        self.tell(&format!("{depth}set game {}", ggf::write(board, clock)))
    }

    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault> {
        let deadline = self.program.deadline(clock);
        // Only a whole game can carry a clock.
        let news: String = match board.moves().strip_prefix(self.known.as_slice()) {
            Some(moves) if clock.is_none() => {
                moves.iter().map(|&mv| format!("move {}\n", ggf::move_text(mv))).collect()
            }
            _ => format!("set game {}\n", ggf::write(board, clock)),
        };
        board.moves().clone_into(&mut self.known);
        self.process.send(&(news + "go"), deadline)?;
        self.answer(board, deadline)
    }
}
