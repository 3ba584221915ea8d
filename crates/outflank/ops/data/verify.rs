//! `verify`.

use std::collections::HashSet;
use std::fs;

use outflank_book::BOOK;
use outflank_data::{CHUNK, DATA_FOLDER, Inventory, MAX_GAMES};
use outflank_eval::{CHECKPOINT, WEIGHTS};
use outflank_job::{Goal, MATCH_FOLDER, RUN_FOLDER, RunFolder};
use outflank_learn::History;
use outflank_store::{At, FileError, Format, Problem};
use serde::de::IgnoredAny;

use crate::ops::prelude::*;

/// The files that have a checksum. Each is known by its name's ending, or else by its magic.
const FORMATS: [Format; 4] = [CHUNK, WEIGHTS, CHECKPOINT, BOOK];

/// The settings of [`verify`].
#[derive(Args, Clone, Debug, Default)]
pub struct VerifyConfig {
    /// Folders of selfplay, match, tournament or learn, folders of those, chunks, weights or books
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
}

/// What is sound, damaged and missing.
#[derive(Default, Serialize)]
pub struct VerifyReport {
    #[serde(skip)]
    control: Control,
    /// Those that were checked, sound or not.
    files: u64,
    /// The sound games in folders.
    games: u64,
    damaged: Vec<Damage>,
    missing: Vec<Gap>,
    #[serde(skip)]
    remedies: Vec<String>,
    /// The folders that were entered, to which a link may lead back.
    #[serde(skip)]
    seen: HashSet<PathBuf>,
}

#[derive(Serialize)]
struct Damage {
    path: PathBuf,
    problem: String,
}

/// Games that a folder should hold, by their numbers from 0.
#[derive(Serialize)]
struct Gap {
    path: PathBuf,
    first: u64,
    last: u64,
}

/// Compares every checksum, and names what is damaged or missing.
pub fn verify(config: &VerifyConfig, control: &Control) -> Result<VerifyReport> {
    let mut report = VerifyReport { control: control.clone(), ..VerifyReport::default() };
    for path in &config.paths {
        let (metadata, before, name) = (path.metadata().at(path)?, report.files, path.display());
        report.seen.clear();
        report.visit(path);
        check_stop(control, "not all files were checked")?;
        ensure!(
            report.files > before || !metadata.is_file(),
            Input,
            "{name} has no checksum; `outflank info` checks other files"
        );
        ensure!(
            report.files > before,
            Input,
            "{name} holds no games, weights or book that `verify` checks"
        );
    }
    Ok(report)
}

impl VerifyReport {
    /// Fails if anything is damaged or missing, and says what to do.
    pub fn check(&self) -> Result<()> {
        let (damaged, missing) =
            (self.damaged.len(), self.missing.iter().map(|gap| gap.last + 1 - gap.first).sum());
        let remedies: String = self.remedies.iter().map(|remedy| format!("\n{remedy}")).collect();
        ensure!(
            damaged == 0 && missing == 0,
            File,
            "files damaged: {damaged}; games missing: {}{remedies}",
            count(missing)
        );
        Ok(())
    }

    fn visit(&mut self, path: &Path) {
        if path.is_dir() && !self.seen.insert(outflank_store::place_of(path)) {
            return;
        }
        let checked = if DATA_FOLDER.recognises(path) {
            self.batch(path)
        } else if MATCH_FOLDER.recognises(path) {
            self.tournament(path)
        } else if RUN_FOLDER.recognises(path) {
            self.run(path)
        } else if path.is_dir() {
            self.entries(path)
        } else {
            self.file(path)
        };
        checked.unwrap_or_else(|error| self.add(error));
    }

    fn add(&mut self, FileError { path, problem }: FileError) {
        self.files += 1;
        self.damaged.push(Damage { path, problem: problem.to_string() });
    }

    fn entries(&mut self, folder: &Path) -> Result<(), FileError> {
        outflank_store::visible_entries(folder)?.iter().for_each(|path| self.visit(path));
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Result<(), FileError> {
        let by_magic = FORMATS.iter().find(|format| format.recognises(path));
        if let Some(format) = by_magic.or(FORMATS.iter().find(|format| format.claims(path))) {
            format.verify::<IgnoredAny>(path)?;
            self.files += 1;
        }
        Ok(())
    }

    fn batch(&mut self, folder: &Path) -> Result<(), FileError> {
        let Some(settings) = outflank_selfplay::Settings::read(folder)? else { return Ok(()) };
        let found = Inventory::checked(folder, &settings.batch(), &(0..MAX_GAMES), &self.control)?;
        let wanted = 0..found.end().max(Goal::read(folder)?.games.unwrap_or(0));
        self.files += 1 + found.pieces.len() as u64;
        self.games += wanted.end - found.lacking(&wanted);
        let gaps = found.gaps(&wanted);
        if !gaps.is_empty() {
            self.remedies.push(format!(
                "{}: the command that made it, for all {} games, makes just the missing ones",
                folder.display(),
                wanted.end
            ));
        }
        let gap = |first, end: u64| Gap { path: folder.to_owned(), first, last: end - 1 };
        self.missing.extend(gaps.iter().map(|games| gap(games.start, games.end)));
        found.faults.into_iter().for_each(|(error, _)| self.add(error));
        Ok(())
    }

    fn tournament(&mut self, folder: &Path) -> Result<(), FileError> {
        let Some(settings) = MATCH_FOLDER.read::<outflank_arena::Settings>(folder)? else {
            return Ok(());
        };
        let games = outflank_arena::Folder::verify(folder, &settings.game)?;
        (self.files, self.games) = (self.files + 2, self.games + games);
        let needed = settings.needed(Goal::read(folder)?.games);
        if games < needed {
            self.missing.push(Gap { path: folder.to_owned(), first: games, last: needed - 1 });
            self.remedies.push(format!("{}: its command plays the rest", folder.display()));
        }
        Ok(())
    }

    fn run(&mut self, path: &Path) -> Result<(), FileError> {
        let (folder, remedies) = (RunFolder(path.to_owned()), self.remedies.len());
        self.entries(path)?;
        if self.remedies.len() > remedies {
            self.remedies.truncate(remedies);
            self.remedies.push(format!(
                "{}: `learn` completes its next generation's games; the folder of an earlier \
                 generation's games may be deleted",
                path.display()
            ));
        }
        RUN_FOLDER.read::<IgnoredAny>(path)?;
        let history = History::read(&folder)?;
        for generation in 0..=history.last().generation {
            let weights = folder.weights(generation);
            weights.metadata().at(&weights).map(drop).unwrap_or_else(|error| self.add(error));
        }
        let (best, copy) = (folder.weights(history.best().generation), folder.best());
        let is_named = self.damaged.iter().any(|it| it.path == best || it.path == copy);
        if history.last().generation > 0
            && !is_named
            && fs::read(&copy).at(&copy)? != fs::read(&best).at(&best)?
        {
            let why = format!("is no copy of {}, the best; `learn` restores it", best.display());
            self.add(Problem::Other(why).at(&copy));
        }
        Ok(())
    }
}

impl fmt::Display for VerifyReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Damage { path, problem } in &self.damaged {
            writeln!(f, "{}: {problem}", path.display())?;
        }
        for Gap { path, first, last } in &self.missing {
            writeln!(f, "{}: games {first} to {last} are missing", path.display())?;
        }
        writeln!(f, "files checked: {}; sound games: {}", count(self.files), count(self.games))
    }
}
