//! A running program that is spoken to in lines, and trusted with neither our time nor our memory.

mod group;
mod log;
mod pipes;

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use group::ProcessGroup;
use log::Voice;
pub use log::{Log, ProcessLog};
use outflank_engine::Fault;
use outflank_text::{excerpt, printable};
use pipes::{Event, Native, Pipes};

/// More than this for one command is endless output. Search reports take a few kilobytes.
const MAX_STDOUT_BYTES: usize = 4 << 20;
/// Stderr is where a program may trace its search, so it gets more room.
const MAX_STDERR_BYTES: usize = 64 << 20;
/// How much of the end of stderr is kept for messages.
const KEPT_STDERR_BYTES: usize = 2000;
/// How long a program may take to end by itself, say to save its book, before it is killed.
const GRACE: Duration = Duration::from_secs(1);

/// How often a silent program is checked for life. A child of it may hold the pipes open.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// How long an answer may take, and what it means if it takes longer.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    at: Instant,
    /// `None` if it is the player's clock that runs out.
    patience: Option<Duration>,
}

impl Deadline {
    /// A program that misses this one hangs.
    pub fn patience(time: Duration) -> Self {
        Self { at: Instant::now() + time, patience: Some(time) }
    }

    /// A program that misses this one loses on time.
    pub fn clock(remaining: Duration) -> Self {
        Self { at: Instant::now() + remaining, patience: None }
    }

    fn missed(self) -> Fault {
        self.patience.map_or(Fault::Time, Fault::Hang)
    }
}

/// A running program. It is told to quit, or else killed, when this is dropped.
pub struct Process {
    pipes: Native,
    group: ProcessGroup,
    log: Option<ProcessLog>,
    /// Stdout that has not been handed out yet.
    unread: VecDeque<u8>,
    /// The whole lines in `unread`.
    lines: usize,
    stderr_end: Vec<u8>,
    /// The bytes on stdout and on stderr since the last command.
    volume: [usize; 2],
    /// Whether it has failed or been told to quit, so that it only remains to kill it.
    spent: bool,
    /// When it is next checked for life.
    next_check: Instant,
    /// Once this is raised, no answer is waited for.
    pub stop: Option<Arc<AtomicBool>>,
}

impl Process {
    /// Starts a program, whose dialogue goes to `log`.
    pub fn spawn(mut command: Command, log: Option<ProcessLog>) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(&mut command)?;
        let pipes = Native::of(&mut group.program)?;
        let (unread, stderr_end) = (VecDeque::new(), Vec::new());
        Ok(Self {
            pipes,
            group,
            log,
            unread,
            lines: 0,
            stderr_end,
            volume: [0; 2],
            spent: false,
            next_check: Instant::now(),
            stop: None,
        })
    }

    /// Sends one or more lines, given without the last line end.
    pub fn send(&mut self, lines: &str, deadline: Deadline) -> Result<(), Fault> {
        record(&mut self.log, Voice::Command, lines.as_bytes());
        self.volume = [0; 2];
        match self.pipes.write(format!("{lines}\n").as_bytes(), deadline.at) {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == ErrorKind::TimedOut => Err(self.fail(deadline.missed())),
            Err(_) => Err(self.crash()),
        }
    }

    /// The next line on stdout, without the spaces around it.
    pub fn line(&mut self, deadline: Deadline) -> Result<String, Fault> {
        while self.lines == 0 {
            self.receive(deadline)?;
        }
        let mut line = Vec::new();
        self.unread.read_until(b'\n', &mut line).expect("memory can be read");
        self.lines -= 1;
        record(&mut self.log, Voice::Stdout, &line);
        Ok(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned())
    }

    /// The fault of a program whose `answer` to `command` is of no use.
    pub fn garbage(&mut self, answer: &str, command: &str) -> Fault {
        self.fail(Fault::Garbage(format!("{} to {}", excerpt(answer), excerpt(command))))
    }

    /// The last lines on stderr, with what is waiting there now.
    pub fn stderr(&mut self) -> Vec<String> {
        self.drain(Instant::now());
        let text = String::from_utf8_lossy(&self.stderr_end);
        text.lines().map(printable).filter(|line| !line.trim().is_empty()).collect()
    }

    /// Closes its stdin, and returns whether the program then ends.
    pub fn hang_up(&mut self) -> bool {
        self.pipes.close_stdin();
        self.spent = true;
        self.await_end().is_some()
    }

    /// Past the deadline this takes only what is waiting, which may have come while we were held up.
    fn receive(&mut self, deadline: Deadline) -> Result<(), Fault> {
        let (now, mut is_dead) = (Instant::now(), false);
        if now >= self.next_check {
            (is_dead, self.next_check) = (self.group.status(now).is_some(), now + CHECK_INTERVAL);
        }
        if self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            self.spent = true;
            return Err(deadline.missed());
        }
        let until = if is_dead { now } else { deadline.at.min(self.next_check) };
        match self.pipes.read(until) {
            Event::Stdout([]) => return Err(self.crash()),
            Event::Stdout(bytes) => {
                self.volume[0] += bytes.len();
                self.lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
                self.unread.extend(bytes);
            }
            Event::Stderr(bytes) => {
                self.volume[1] += bytes.len();
                keep_stderr(&mut self.stderr_end, &mut self.log, bytes);
            }
            Event::Silence if until < deadline.at && !is_dead => {}
            Event::Silence if self.group.status(now).is_some() => return Err(self.crash()),
            Event::Silence => return Err(self.fail(deadline.missed())),
        }
        if is_dead && self.lines == 0 {
            return Err(self.crash());
        }
        // What piles up unread counts too: a program may answer each command many times over.
        let stdout = self.volume[0].max(self.unread.len());
        if stdout > MAX_STDOUT_BYTES || self.volume[1] > MAX_STDERR_BYTES {
            return Err(self.fail(Fault::Flood));
        }
        Ok(())
    }

    /// Reads to the end of both pipes, or to the deadline.
    fn drain(&mut self, deadline: Instant) {
        loop {
            match self.pipes.read(deadline) {
                Event::Stdout(bytes) => record(&mut self.log, Voice::Stdout, bytes),
                Event::Stderr(bytes) => keep_stderr(&mut self.stderr_end, &mut self.log, bytes),
                Event::Silence => return,
            }
            if Instant::now() > deadline {
                return;
            }
        }
    }

    /// Gives the program a moment to end, and says how it did.
    fn await_end(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        self.drain(deadline);
        self.group.status(deadline)
    }

    fn crash(&mut self) -> Fault {
        let how = match self.await_end() {
            Some(status) => status.to_string().replace(':', ""),
            None => "its input or output was closed".to_owned(),
        };
        let last_words = self.stderr().pop().map(|line| format!(" after {}", excerpt(&line)));
        self.fail(Fault::Crash(how + &last_words.unwrap_or_default()))
    }

    fn fail(&mut self, fault: Fault) -> Fault {
        self.spent = true;
        record(&mut self.log, Voice::Remark, fault.to_string().as_bytes());
        fault
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.spent {
            // Both protocols say it so. A program that is gone already needs no telling.
            let _ = self.send("quit", Deadline::patience(GRACE));
            self.hang_up();
        }
    }
}

fn record(log: &mut Option<ProcessLog>, voice: Voice, bytes: &[u8]) {
    if let Some(log) = log {
        log.record(voice, &String::from_utf8_lossy(bytes));
    }
}

fn keep_stderr(end: &mut Vec<u8>, log: &mut Option<ProcessLog>, bytes: &[u8]) {
    record(log, Voice::Stderr, bytes);
    end.extend(bytes);
    end.drain(..end.len().saturating_sub(KEPT_STDERR_BYTES));
}
