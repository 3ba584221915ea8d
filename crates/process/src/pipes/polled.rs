//! Pipes on Unix. The thread that plays the game waits on them itself, so that an exchange costs
//! three system calls and no hand-off between threads.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use super::{CHUNK_BYTES, Event, Pipes};

/// A pipe is `None` once it is closed.
pub struct Polled {
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    chunk: Vec<u8>,
}

impl Pipes for Polled {
    fn of(child: &mut Child) -> io::Result<Self> {
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        ioctl_fionbio(stdin.as_ref().ok_or(ErrorKind::BrokenPipe)?, true)?;
        Ok(Self { stdin, stdout, stderr, chunk: vec![0; CHUNK_BYTES] })
    }

    fn write(&mut self, mut bytes: &[u8], deadline: Instant) -> io::Result<()> {
        let stdin = self.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        while !bytes.is_empty() {
            match stdin.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                Err(_) if wait(&mut [PollFd::new(stdin, PollFlags::OUT)], deadline) => {}
                Err(_) => return Err(ErrorKind::TimedOut.into()),
            }
        }
        Ok(())
    }

    fn close_stdin(&mut self) {
        self.stdin = None;
    }

    fn read(&mut self, deadline: Instant) -> Event<'_> {
        // Stdout goes first: noise on stderr must not delay an answer.
        let stdout = self.stdout.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let stderr = self.stderr.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let mut open: Vec<_> = stdout.chain(stderr).collect();
        if open.is_empty() || !wait(&mut open, deadline) {
            Event::Silence
        } else if self.stdout.is_some() && !open[0].revents().is_empty() {
            Event::Stdout(take(&mut self.stdout, &mut self.chunk))
        } else {
            Event::Stderr(take(&mut self.stderr, &mut self.chunk))
        }
    }
}

/// Whether one of the pipes is ready by the deadline.
fn wait(pipes: &mut [PollFd], deadline: Instant) -> bool {
    loop {
        let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now()));
        match poll(pipes, left.ok().as_ref()) {
            Err(Errno::INTR) => {}
            ready => return ready.is_ok_and(|count| count > 0),
        }
    }
}

/// What a pipe that is ready holds. At its end it is closed.
fn take<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> &'a [u8] {
    let count = pipe.as_mut().and_then(|pipe| pipe.read(chunk).ok()).unwrap_or(0);
    if count == 0 {
        *pipe = None;
    }
    &chunk[..count]
}
