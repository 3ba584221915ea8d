//! The run folders that the server was given. They are read afresh each time, as they grow.

use std::path::{Path, PathBuf};

use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem, read_text};
use serde::{Deserialize, Serialize};

const SETTINGS: &str = "run.toml";
const GENERATIONS: &str = "generations.csv";

/// A folder of `outflank learn`.
pub struct Run(PathBuf);

/// What the page shows of a row of `generations.csv`.
#[derive(Deserialize, Serialize)]
pub struct Generation {
    pub generation: u32,
    games: u64,
    seconds: f64,
    pub elo: f64,
    pub elo_error: f64,
}

/// The runs among `folders` and directly in them. Links in a folder are not followed.
pub fn find(folders: &[PathBuf]) -> Vec<Run> {
    let with_children = |folder: &PathBuf| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let is_folder =
            |entry: &std::fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
        entries.filter(is_folder).map(|entry| entry.path()).chain([folder.clone()])
    };
    let mut found: Vec<_> = folders.iter().flat_map(with_children).collect();
    found.retain(|folder| folder.join(SETTINGS).is_file());
    found.sort();
    found.dedup();
    found.into_iter().map(Run).collect()
}

impl Run {
    /// What the page calls it. That name is only ever compared, and never opened.
    pub fn name(&self) -> String {
        self.0.display().to_string()
    }

    /// A file of the run, unless it is a link that leads out of the folder.
    fn file(&self, name: &str) -> Result<PathBuf, FileError> {
        let path = self.0.join(name);
        let real = |path: &Path| path.canonicalize().at(path);
        match real(&path)?.starts_with(real(&self.0)?) && path.is_file() {
            true => Ok(path),
            false => Err(Problem::Other("is not a file inside the run folder".into()).at(&path)),
        }
    }

    pub fn game(&self) -> Result<Rules, FileError> {
        #[derive(Deserialize)]
        struct Settings {
            game: Rules,
        }
        let path = self.file(SETTINGS)?;
        let settings = toml::from_str::<Settings>(&read_text(&path)?);
        Ok(settings
            .map_err(|error| Problem::Damaged("run", error.message().into()).at(&path))?
            .game)
    }

    /// The finished generations; none while the first is being made.
    pub fn generations(&self) -> Result<Vec<Generation>, FileError> {
        if !self.0.join(GENERATIONS).exists() {
            return Ok(Vec::new());
        }
        let path = self.file(GENERATIONS)?;
        let text = read_text(&path)?;
        let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
        rows.collect::<Result<_, _>>()
            .map_err(|why| Problem::Damaged("run", why.to_string()).at(&path))
    }

    /// The weights of a generation, or the best.
    pub fn weights(&self, generation: Option<u32>) -> Result<PathBuf, FileError> {
        self.file(
            &generation.map_or("best.weights".into(), |number| format!("gen-{number:04}.weights")),
        )
    }
}
