//! `match`, `stats`, `tournament`, `rate`, `tune` and `openings`, as users call them.

#[path = "../common/mod.rs"]
mod common;
mod folders;
mod identity;
mod lists;
mod matches;
mod openings;
mod ratings;
mod stats;
mod tune;

use std::collections::BTreeMap;

use common::Scratch;
use serde_json::Value;

type Row = BTreeMap<String, String>;

/// The rows of a folder's `games.csv`, times aside.
fn games(scratch: &Scratch, folder: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(scratch.path(folder).join("games.csv")).unwrap();
    let timeless = |row: Row| row.into_iter().filter(|(head, _)| !head.ends_with("_seconds"));
    reader.deserialize().map(|row| timeless(row.unwrap()).collect()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// What a command that must succeed says on stderr.
fn remarks(scratch: &Scratch, line: &str) -> String {
    String::from_utf8(scratch.run(line).success().get_output().stderr.clone()).unwrap()
}
