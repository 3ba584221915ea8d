//! The run folders that the server was given. They are read afresh each time, as they grow.

use std::path::{Path, PathBuf};

use outflank_job::{RUN_FOLDER, RunFolder};
use outflank_learn::{Generation, History};
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem};
use serde::Deserialize;

/// A folder of `outflank learn`.
pub struct Run(RunFolder);

/// The runs among `folders` and directly in them. Links in a folder are not followed.
pub fn find(folders: &[PathBuf]) -> Vec<Run> {
    let with_children = |folder: &PathBuf| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let is_folder =
            |entry: &std::fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
        entries.filter(is_folder).map(|entry| entry.path()).chain([folder.clone()])
    };
    let mut found: Vec<_> = folders.iter().flat_map(with_children).collect();
    found.retain(|folder| RUN_FOLDER.recognises(folder));
    found.sort();
    found.dedup();
    found.into_iter().map(RunFolder).map(Run).collect()
}

impl Run {
    /// What the page calls it. That name is only ever compared, and never opened.
    pub fn name(&self) -> String {
        self.0.path().display().to_string()
    }

    /// A file of the run, unless it is a link that leads out of the folder.
    fn inside(&self, path: PathBuf) -> Result<PathBuf, FileError> {
        let real = |path: &Path| path.canonicalize().at(path);
        match real(&path)?.starts_with(real(self.0.path())?) && path.is_file() {
            true => Ok(path),
            false => Err(Problem::Other("is not a file inside the run folder".into()).at(&path)),
        }
    }

    pub fn game(&self) -> Result<Rules, FileError> {
        #[derive(Deserialize)]
        struct Settings {
            game: Rules,
        }
        let path = self.inside(self.0.path().join(RUN_FOLDER.file))?;
        let settings: Option<Settings> = RUN_FOLDER.read(self.0.path())?;
        Ok(settings.ok_or_else(|| Problem::Other("is gone".into()).at(&path))?.game)
    }

    /// The finished generations; none while the first is being made.
    pub fn generations(&self) -> Result<Vec<Generation>, FileError> {
        if !self.0.generations().exists() {
            return Ok(Vec::new());
        }
        self.inside(self.0.generations())?;
        self.inside(self.0.matches())?;
        Ok(History::read(&self.0)?.generations().to_vec())
    }

    /// The weights of a generation, or the best.
    pub fn weights(&self, generation: Option<u32>) -> Result<PathBuf, FileError> {
        self.inside(generation.map_or(self.0.best(), |number| self.0.weights(number as usize)))
    }
}
