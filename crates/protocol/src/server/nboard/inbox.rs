//! Commands, read on a thread of their own so that `ping` can stop a search.

use std::io::{self, BufRead};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use crate::server::read_line;
use crate::words::first_word;

/// How long searches may go on after the last command. A script that pipes its commands in gets
/// its answers, and a deep search does not outlive the program that asked for it.
const GRACE: Duration = Duration::from_secs(2);
/// Commands that may wait. Beyond that the sender waits.
const QUEUE: usize = 1024;

pub struct Command {
    pub line: String,
    /// Raised once a later command has made this one's search pointless.
    pub stop: Arc<AtomicBool>,
}

/// The commands up to `quit` or the end of the input.
pub fn open(input: impl BufRead + Send + 'static) -> io::Result<Receiver<io::Result<Command>>> {
    let (sender, commands) = mpsc::sync_channel(QUEUE);
    thread::Builder::new().spawn(move || {
        let stop = pass_on(input, sender);
        thread::sleep(GRACE);
        stop.store(true, Ordering::Relaxed);
    })?;
    Ok(commands)
}

/// Returns the flag of the commands since the last `ping`.
fn pass_on(mut input: impl BufRead, commands: SyncSender<io::Result<Command>>) -> Arc<AtomicBool> {
    let mut stop = Arc::<AtomicBool>::default();
    while let Some(line) = read_line(&mut input).transpose() {
        match line.as_deref().map(|line| first_word(line).0) {
            Ok("quit") => break,
            Ok("ping") => std::mem::take(&mut stop).store(true, Ordering::Relaxed),
            _ => {}
        }
        if commands.send(line.map(|line| Command { line, stop: stop.clone() })).is_err() {
            break;
        }
    }
    stop
}
