//! The run folders that the server was given. They are read afresh each time, as they grow.

use std::path::{Path, PathBuf};

use outflank_eval::Kind;
use outflank_job::{FolderLock, RUN_FOLDER, RunFolder};
use outflank_learn::{AgainstDefault, Generation, History};
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem};
use serde::{Deserialize, Serialize};

/// A folder of `outflank learn`.
pub struct Run(RunFolder);

/// A run, as the page shows it.
#[derive(Serialize)]
pub struct Progress {
    pub name: String,
    pub rules: Rules,
    model: String,
    state: &'static str,
    best: usize,
    summary: String,
    /// The finished ones; none while the first is being made.
    pub generations: Vec<Generation>,
}

/// What is shown of a run's settings. A build without the trainer reads them too.
#[derive(Deserialize)]
struct Settings {
    game: Rules,
    training: Training,
}

#[derive(Deserialize)]
struct Training {
    #[serde(default)]
    model: Kind,
    network: Option<Network>,
}

#[derive(Deserialize)]
struct Network {
    width: usize,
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

    pub fn progress(&self) -> Result<Progress, FileError> {
        let folder = self.0.path();
        let path = self.inside(folder.join(RUN_FOLDER.file))?;
        let Settings { game, training } =
            RUN_FOLDER.read(folder)?.ok_or_else(|| Problem::Other("is gone".into()).at(&path))?;
        for file in [self.0.generations(), self.0.matches(), folder.join(AgainstDefault::FILE_NAME)]
        {
            if file.exists() {
                self.inside(file)?;
            }
        }
        let history = History::read(&self.0)?;
        let width = training.network.map(|it| format!(", width {}", it.width)).unwrap_or_default();
        let has_begun = history.last().generation > 0;
        Ok(Progress {
            name: self.name(),
            rules: game,
            model: format!("{}{width}", training.model),
            state: if FolderLock::is_held(folder) { "learning" } else { "not running" },
            best: history.best().generation,
            summary: history.summary(AgainstDefault::read(&self.0, &history)?.as_ref()),
            generations: if has_begun { history.generations().to_vec() } else { Vec::new() },
        })
    }

    /// The weights of a generation, or the best.
    pub fn weights(&self, generation: Option<u32>) -> Result<PathBuf, FileError> {
        self.inside(generation.map_or(self.0.best(), |number| self.0.weights(number as usize)))
    }
}
