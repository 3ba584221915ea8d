//! ENGINE specs, outside programs, and our own engine over GTP and NBoard.

#[path = "../common/mod.rs"]
mod common;
mod gtp;
#[cfg(unix)]
mod known;
#[cfg(unix)]
mod mocks;
mod nboard;
#[cfg(unix)]
mod peers;
mod programs;
mod specs;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use common::{OUTFLANK, Scratch, quoted};

/// One of our servers, spoken to line by line.
struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(scratch: &Scratch, line: &str) -> Self {
        let mut command = scratch.command(line);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    /// The lines up to and with the first that `is_last`.
    fn read_until(&mut self, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| is_last(line)) {
            lines.push((&mut self.output).lines().next().expect("more output").unwrap());
        }
        lines
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// An ENGINE that runs `program`, as one word of a command line. `rest` has its arguments and keys.
fn outside(protocol: &str, program: impl AsRef<Path>, rest: &str) -> String {
    let program = quoted(program.as_ref()).replace(',', "\\,");
    shlex::try_quote(&format!("{protocol}={program} {rest}")).unwrap().into_owned()
}

/// Our own binary as an outside program.
fn ourselves(protocol: &str, rest: &str) -> String {
    outside(protocol, OUTFLANK, &format!("{protocol} {rest}"))
}

/// One column of the games of a match folder.
fn column(scratch: &Scratch, folder: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(scratch.path(folder).join("games.csv")).unwrap();
    let place = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
    reader.records().map(|row| row.unwrap()[place].to_owned()).collect()
}

/// An Othello position in which White must pass, and Black's `c1` or `c8` follows.
fn white_must_pass() -> String {
    format!("XO{}XO------ O", "-".repeat(54))
}
