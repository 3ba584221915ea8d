//! Long runs: Slurm, `status`, `verify`, and whatever may go wrong meanwhile.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
mod durability;
mod folders;
mod sites;
mod slurm;

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use common::Scratch;

/// Far longer than anything here takes. It only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(300);

/// Asks until there is an answer.
fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn spawn(scratch: &Scratch, line: &str) -> Child {
    scratch.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The stdout of a shell command that must succeed.
fn shell(line: &str) -> String {
    let output = Command::new("sh").args(["-c", line]).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Waits for a process to exit with `status`, and gives its stdout and stderr.
fn finish(mut child: Child, status: i32) -> [String; 2] {
    eventually("the end of a command", || child.try_wait().unwrap());
    let output = child.wait_with_output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{said:?}");
    said
}

/// The names and contents of the files in a folder that have this `ending`. There must be one.
fn files(scratch: &Scratch, folder: &str, ending: &str) -> Vec<(String, Vec<u8>)> {
    let paths = outflank_store::visible_entries(&scratch.path(folder)).unwrap();
    let wanted = paths.iter().filter(|path| path.extension().is_some_and(|end| end == ending));
    let files: Vec<_> = wanted
        .map(|path| (path.file_name().unwrap().display().to_string(), std::fs::read(path).unwrap()))
        .collect();
    assert!(!files.is_empty(), "no {ending} in {folder}");
    files
}

/// The rows of a match folder, times aside.
fn match_games(scratch: &Scratch, folder: &str) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_path(scratch.path(folder).join("games.csv")).unwrap();
    let heads = reader.headers().unwrap().clone();
    let timeless = |row: csv::StringRecord| {
        let cells = heads.iter().zip(&row).filter(|(head, _)| !head.ends_with("_seconds"));
        cells.map(|(_, cell)| cell.to_owned()).collect()
    };
    reader.records().map(|row| timeless(row.unwrap())).collect()
}
