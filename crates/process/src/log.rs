//! The record of what is said to programs, and by them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use outflank_text::printable;

/// Where the dialogue with outside programs goes. Clones share it.
#[derive(Clone)]
pub struct Log(Arc<Shared>);

struct Shared {
    write: Box<dyn Fn(&str) + Send + Sync>,
    opened: Instant,
    processes: AtomicU32,
}

impl Log {
    /// A log that hands each line, with its line end, to `write`.
    pub fn new(write: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let (write, opened) = (Box::new(write), Instant::now());
        Self(Arc::new(Shared { write, opened, processes: AtomicU32::new(0) }))
    }

    /// Whether `text` begins as a log does.
    pub fn begins(text: &str) -> bool {
        let first = text.lines().next().and_then(|line| line.split_once(' '));
        first.is_some_and(|(seconds, rest)| seconds.parse::<f64>().is_ok() && rest.contains("] > "))
    }

    /// The log of one more process of the player called `name`.
    pub fn process(&self, name: &str) -> ProcessLog {
        let number = self.0.processes.fetch_add(1, Ordering::Relaxed) + 1;
        ProcessLog { log: self.clone(), label: format!("{name}[{number}]"), heard: 0 }
    }
}

/// Who speaks, by the sign that the log shows.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Voice {
    Command = b'>',
    Stdout = b'<',
    Stderr = b'!',
    Remark = b'#',
}

/// The lines of one process in a [`Log`].
pub struct ProcessLog {
    log: Log,
    label: String,
    /// The program's lines since the last command.
    heard: u32,
}

impl ProcessLog {
    /// What is kept of one answer, so that endless output does not fill the disk.
    const MAX_LINES: u32 = 1000;
    const MAX_CHARS: usize = 4000;

    pub(super) fn record(&mut self, voice: Voice, text: &str) {
        for line in text.lines() {
            let is_ours = matches!(voice, Voice::Command | Voice::Remark);
            self.heard = if is_ours { 0 } else { self.heard.saturating_add(1) };
            if self.heard > Self::MAX_LINES {
                if self.heard == Self::MAX_LINES + 1 {
                    self.write(Voice::Remark, "the rest of this answer is left out");
                }
                return;
            }
            self.write(voice, line);
        }
    }

    fn write(&self, voice: Voice, line: &str) {
        let (seconds, sign) = (self.log.0.opened.elapsed().as_secs_f64(), char::from(voice as u8));
        let (label, line, width) = (&self.label, printable(line), Self::MAX_CHARS);
        (self.log.0.write)(&format!("{seconds:.3} {label} {sign} {line:.width$}\n"));
    }
}
