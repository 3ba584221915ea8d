//! A run folder in a comparison.

use std::collections::BTreeMap;
use std::path::Path;

use outflank_job::{RUN_FOLDER, RunFolder};
use outflank_store::{FileError, Problem};
use serde_json::Value;

use crate::{Generation, History, Settings};

/// Each milestone has about so many times the games of the one before.
const STRIDE: f64 = 3.0;

/// A run, as far as it has come. It may still be running.
pub struct ComparedRun {
    pub(super) folder: RunFolder,
    /// What it was begun with.
    pub settings: Settings,
    history: History,
}

impl ComparedRun {
    /// Reads a run folder that has a generation.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let refuse = |why: &str| Problem::Other(why.to_owned()).at(path);
        let settings = RUN_FOLDER.read(path)?;
        let settings =
            settings.ok_or_else(|| refuse("is not a run folder; `outflank learn` makes one"))?;
        let folder = RunFolder(path.to_owned());
        let history = History::read(&folder)?;
        if history.last().generation == 0 {
            return Err(refuse("has no generation yet; let `outflank learn` finish one"));
        }
        Ok(Self { folder, settings, history })
    }

    pub(super) fn name(&self) -> String {
        self.folder.path().display().to_string()
    }

    pub(super) fn games(&self) -> u64 {
        self.history.last().games
    }

    /// Up to `count` generations, from that with so many `games` back. They are chosen by their
    /// games and never by their ratings, which would flatter the run.
    pub(super) fn milestones(&self, count: usize, games: u64) -> Vec<&Generation> {
        let nearest = |rank: usize| {
            let wanted = games as f64 / STRIDE.powi(rank as i32);
            let distance = |row: &Generation| (row.games as f64 / wanted).ln().abs();
            let rows = self.history.generations()[1..].iter();
            rows.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let mut rows: Vec<_> = (0..count).filter_map(nearest).collect();
        rows.dedup();
        rows
    }

    /// Every setting but the seed, by its dotted name.
    fn flat_settings(&self) -> BTreeMap<String, String> {
        fn flatten(name: &str, value: &Value, into: &mut BTreeMap<String, String>) {
            match value {
                Value::Object(table) => table.iter().for_each(|(key, value)| {
                    flatten(format!("{name}.{key}").trim_start_matches('.'), value, into);
                }),
                Value::Null => {}
                _ => drop(into.insert(name.to_owned(), value.to_string().replace('"', ""))),
            }
        }
        let mut settings = Settings { seed: 0, ..self.settings.clone() };
        settings.training.patterns.sort();
        let mut flat = BTreeMap::new();
        flatten("", &serde_json::to_value(settings).expect("settings are plain data"), &mut flat);
        flat
    }
}

/// The groups of `runs` that differ only in seed: a name made of the settings that set the group
/// apart, and the indices of its runs.
pub(super) fn grouped(runs: &[ComparedRun]) -> Vec<(String, Vec<usize>)> {
    let all: Vec<_> = runs.iter().map(ComparedRun::flat_settings).collect();
    let firsts = (0..runs.len()).filter(|&run| !all[..run].contains(&all[run]));
    let group = |first: usize| {
        // A network's settings do not set a run apart from one that has no network.
        let is_telling = |(key, value): &(&String, &String)| {
            let is_optional = !key.starts_with("training.network.");
            all.iter().any(|other| other.get(*key).map_or(is_optional, |other| other != *value))
        };
        let telling = all[first].iter().filter(is_telling);
        let words: Vec<_> = telling
            .map(|(key, value)| format!("{}={value}", key.replace("training.", "")))
            .collect();
        let name = if words.is_empty() { runs[first].name() } else { words.join(" ") };
        (name, (0..runs.len()).filter(|&run| all[run] == all[first]).collect())
    };
    firsts.map(group).collect()
}
