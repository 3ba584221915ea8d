//! What the tests of the command line share.

#![allow(dead_code, reason = "each test program uses a part")]

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

/// The program under test.
pub const OUTFLANK: &str = env!("CARGO_BIN_EXE_outflank");

/// An empty working folder in which to run the program. Command lines are split as a shell would.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(OUTFLANK);
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> assert_cmd::assert::Assert {
        assert_cmd::Command::from(self.command(line)).assert()
    }

    /// The stdout of a command that must succeed.
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(self.run(line).success().get_output().stdout.clone()).unwrap()
    }

    /// The result of a command that must succeed, run with `--json`.
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command exits with `status` and says all of `words`.
    pub fn refuses(&self, line: &str, status: i32, words: &[&str]) {
        let output = self.run(line).code(status).get_output().clone();
        let said = String::from_utf8_lossy(&output.stderr);
        for word in words {
            assert!(said.contains(word), "`{line}` should say {word:?}, but said: {said}");
        }
    }
}

/// A path as one word of a command line.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// A file under `tests/files`, as one word of a command line.
pub fn stored(name: &str) -> String {
    quoted(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name))
}

/// A file of the public data, which `OUTFLANK_DATA` points to.
pub fn public_data(name: &str) -> PathBuf {
    let folder = std::env::var_os("OUTFLANK_DATA").expect("set OUTFLANK_DATA to the public data");
    Path::new(&folder).join(name).canonicalize().unwrap()
}
