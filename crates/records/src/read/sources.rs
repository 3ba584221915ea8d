//! The files that some paths stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use outflank_data::{CHUNK, DATA_FOLDER};
use outflank_job::{MATCH_FOLDER, MATCH_GAMES, RUN_FOLDER, RunFolder};
use outflank_store::{At, FileError, place_of, visible_entries};

/// Files and folders, sorted into self-play data and the rest.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Data folders and chunks, for [`Dataset::open`](outflank_data::Dataset::open).
    pub selfplay: Vec<PathBuf>,
    pub(crate) files: Vec<Found>,
    /// The first path that was given, for a message about them all.
    pub(crate) first: PathBuf,
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub path: PathBuf,
    /// It was not asked for by name, and so may be any kind of file.
    pub in_folder: bool,
}

impl Sources {
    /// The given files, and all that are in or below the given folders, by name. `-` is standard
    /// input. No file is opened that could be read only once.
    pub fn find(paths: &[impl AsRef<Path>]) -> Result<Self, FileError> {
        let first = paths.first().map(|path| path.as_ref().to_owned()).unwrap_or_default();
        let (mut sources, mut seen) = (Self { first, ..Self::default() }, HashSet::new());
        for path in paths {
            sources.add(path.as_ref().to_owned(), false, &mut seen)?;
        }
        Ok(sources)
    }

    /// Leaves out the files that were only met in a folder and are `unwanted`.
    pub fn leave_out(&mut self, unwanted: impl Fn(&Path) -> bool) {
        self.files.retain(|found| !(found.in_folder && unwanted(&found.path)));
    }

    /// Keeps only the first mention of each file.
    pub fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        self.files.retain(|found| seen.insert(place_of(&found.path)));
    }

    /// Whether reading them again gives the same, as a pipe does not.
    pub fn can_be_read_twice(&self) -> bool {
        self.files.iter().all(|found| found.path != Path::new("-") && found.path.is_file())
    }

    /// Whether there is any file that is not self-play data.
    pub fn has_other_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// Takes out the self-play data, and leaves the rest.
    pub fn take_selfplay(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.selfplay)
    }

    fn add(
        &mut self,
        path: PathBuf,
        in_folder: bool,
        seen: &mut HashSet<PathBuf>,
    ) -> Result<(), FileError> {
        if path == Path::new("-") {
            self.files.push(Found { path, in_folder });
        } else if is_selfplay(&path) {
            self.selfplay.push(path);
        } else if let Some(games) = games_inside(&path) {
            self.add(games, in_folder, seen)?;
        } else if path.is_dir() {
            // Links may lead round in a circle.
            if seen.insert(path.canonicalize().at(&path)?) {
                visible_entries(&path)?.into_iter().try_for_each(|it| self.add(it, true, seen))?;
            }
        } else if !in_folder || path.is_file() {
            path.metadata().at(&path)?;
            self.files.push(Found { path, in_folder });
        }
        Ok(())
    }
}

/// Where the games are, in those folders of ours that hold other things too.
fn games_inside(folder: &Path) -> Option<PathBuf> {
    let of_run = RUN_FOLDER.recognises(folder).then(|| RunFolder(folder.into()).all_games());
    let games = of_run.or(MATCH_FOLDER.recognises(folder).then(|| folder.join(MATCH_GAMES)));
    games.filter(|games| games.exists() && !games.is_symlink())
}

fn is_selfplay(path: &Path) -> bool {
    if !path.is_file() {
        return DATA_FOLDER.recognises(path);
    }
    path.ends_with(DATA_FOLDER.file) || CHUNK.claims(path)
}
