//! Pipes where there is no `poll`: a thread blocks on each.

use std::io::{self, ErrorKind, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Instant;

use super::{CHUNK_BYTES, Event, Pipes};

/// Some bytes, and the kind of event that they make.
type Chunk = (fn(&[u8]) -> Event<'_>, Vec<u8>);

pub struct Threaded {
    stdin: Option<Sender<Vec<u8>>>,
    chunks: Receiver<Chunk>,
    latest: Vec<u8>,
}

impl Pipes for Threaded {
    fn of(child: &mut Child) -> io::Result<Self> {
        // A short queue bounds the memory that endless output can take.
        let (sender, chunks) = mpsc::sync_channel(1);
        listen(child.stdout.take(), |bytes| Event::Stdout(bytes), sender.clone())?;
        listen(child.stderr.take(), |bytes| Event::Stderr(bytes), sender)?;
        let mut pipe = child.stdin.take().ok_or(ErrorKind::BrokenPipe)?;
        let (stdin, commands) = mpsc::channel::<Vec<u8>>();
        let speak = move || commands.iter().try_for_each(|bytes| pipe.write_all(&bytes));
        thread::Builder::new().spawn(speak)?;
        Ok(Self { stdin: Some(stdin), chunks, latest: Vec::new() })
    }

    fn write(&mut self, bytes: &[u8], _: Instant) -> io::Result<()> {
        let sent = self.stdin.as_ref().and_then(|stdin| stdin.send(bytes.to_vec()).ok());
        sent.ok_or_else(|| ErrorKind::BrokenPipe.into())
    }

    fn close_stdin(&mut self) {
        self.stdin = None;
    }

    fn read(&mut self, deadline: Instant) -> Event<'_> {
        let left = deadline.saturating_duration_since(Instant::now());
        let Ok((event, bytes)) = self.chunks.recv_timeout(left) else { return Event::Silence };
        self.latest = bytes;
        event(&self.latest)
    }
}

fn listen(
    pipe: Option<impl Read + Send + 'static>,
    event: fn(&[u8]) -> Event<'_>,
    chunks: SyncSender<Chunk>,
) -> io::Result<()> {
    let mut pipe = pipe.ok_or(ErrorKind::BrokenPipe)?;
    let mut chunk = vec![0; CHUNK_BYTES];
    let pass_on = move || {
        loop {
            let count = pipe.read(&mut chunk).unwrap_or(0);
            if chunks.send((event, chunk[..count].to_vec())).is_err() || count == 0 {
                return;
            }
        }
    };
    thread::Builder::new().spawn(pass_on).map(drop)
}
