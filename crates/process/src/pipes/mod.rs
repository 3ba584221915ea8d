//! A program's three pipes, on which nothing waits past a deadline.

#[cfg(unix)]
mod polled;
#[cfg(any(test, not(unix)))]
mod threaded;

use std::io;
use std::process::Child;
use std::time::Instant;

#[cfg(unix)]
pub use polled::Polled as Native;
#[cfg(not(unix))]
pub use threaded::Threaded as Native;

/// As much as a pipe holds on Linux.
const CHUNK_BYTES: usize = 1 << 16;

#[derive(Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// Bytes on stdout; none means that it was closed.
    Stdout(&'a [u8]),
    /// Bytes on stderr; none means that it was closed.
    Stderr(&'a [u8]),
    /// The deadline has passed with nothing to read, or both are closed.
    Silence,
}

pub trait Pipes: Sized {
    /// Takes over the pipes of a child whose three streams are piped.
    fn of(child: &mut Child) -> io::Result<Self>;

    /// Writes to stdin. Fails with `TimedOut` if the program does not read it by the deadline.
    fn write(&mut self, bytes: &[u8], deadline: Instant) -> io::Result<()>;

    fn close_stdin(&mut self);

    fn read(&mut self, deadline: Instant) -> Event<'_>;
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;

    fn carries_all_three_streams<P: Pipes>() {
        let mut shell = Command::new("sh");
        shell.args(["-c", "cat; echo done >&2"]);
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = shell.spawn().unwrap();
        let mut pipes = P::of(&mut child).unwrap();
        assert_eq!(pipes.read(Instant::now() + Duration::from_millis(10)), Event::Silence);
        let deadline = Instant::now() + Duration::from_secs(60);
        pipes.write(b"hello\n", deadline).unwrap();
        assert_eq!(pipes.read(deadline), Event::Stdout(b"hello\n"));
        pipes.close_stdin();
        let mut rest = [(); 4].map(|()| format!("{:?}", pipes.read(deadline)));
        rest[..3].sort();
        let ends =
            [Event::Stderr(b"done\n"), Event::Stderr(b""), Event::Stdout(b""), Event::Silence];
        assert_eq!(rest, ends.map(|event| format!("{event:?}")));
        child.wait().unwrap();
    }

    #[test]
    fn both_kinds_behave_alike() {
        carries_all_three_streams::<polled::Polled>();
        carries_all_three_streams::<threaded::Threaded>();
    }
}
