//! Run folders as engines.

use std::path::{Path, PathBuf};

use outflank_job::RunFolder;
use outflank_store::{At, FileError, Problem};

use crate::Spec;
use crate::spec::{Key, Source, WORDS, nearest};

/// The weights file that a path stands for: itself, or the best of a run folder.
pub fn weights_file(path: &Path) -> Result<PathBuf, FileError> {
    let file = if path.is_dir() { RunFolder(path.into()).best() } else { path.to_owned() };
    if file.try_exists().at(&file)? {
        return Ok(file);
    }
    let why = match nearest(&path.to_string_lossy(), WORDS.iter().map(|(word, _)| *word)) {
        _ if path.is_dir() => "holds no best.weights; name a folder of `outflank learn`".into(),
        Some(word) => format!("no such weights file or run folder; did you mean `{word}`?"),
        None => "no such weights file or run folder (in an ENGINE, a program goes after gtp= or nboard=, unless it has a recipe)".into(),
    };
    Err(Problem::Other(why).at(path))
}

impl Spec {
    /// For a run folder, the same engine with each of its generations in order. Any other engine
    /// stands for itself.
    pub fn generations(&self) -> Result<Vec<Self>, FileError> {
        let Some(folder) = self
            .path()
            .filter(|path| path.is_dir() && self.weights.is_none() && self.model.is_none())
        else {
            return Ok(vec![self.clone()]);
        };
        let mut found = Vec::new();
        for entry in folder.read_dir().at(folder)? {
            let path = entry.at(folder)?.path();
            found.extend(RunFolder::generation_of(&path).map(|number| (number, path)));
        }
        if found.is_empty() {
            let why = "holds no generations; name a folder of `outflank learn`";
            return Err(Problem::Other(why.into()).at(folder));
        }
        found.sort();
        Ok(found.into_iter().map(|(number, path)| self.of_generation(number, path)).collect())
    }

    fn of_generation(&self, number: usize, path: PathBuf) -> Self {
        let mut spec = Self { source: Some(Source::Path(path)), ..Self::default() };
        if let Some(name) = self.options.texts(Key::Name).next() {
            let name = format!("{name}/{}", RunFolder::stem(number));
            spec.options.set(Key::Name, &name).expect("any text is a name");
        }
        spec.options.fill_from(&self.options, |_| true);
        spec
    }
}
