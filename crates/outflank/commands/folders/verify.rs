//! `outflank verify`.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail};
use clap::Args;
use outflank_book::BOOK;
use outflank_eval::{CHECKPOINT, WEIGHTS};
use outflank_learn::History;
use outflank_records::{CHUNK, DATA_FOLDER, Inventory, MAX_GAMES};
use outflank_store::{Aim, At, FileError, Format, MATCH_FOLDER, RUN_FOLDER, RunFolder};
use serde::Serialize;
use serde::de::IgnoredAny;

use crate::args::ThreadsArg;
use crate::output::{self, JsonArg, count};
use crate::progress::Progress;

/// The files that have a checksum. Each is known by its name's ending, or else by its magic.
const FORMATS: [Format; 4] = [CHUNK, WEIGHTS, CHECKPOINT, BOOK];

#[derive(Args)]
pub struct Verify {
    /// Folders of selfplay, match, tournament or learn, folders of those, chunks, weights or books
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Default, Serialize)]
struct Report {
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

impl Verify {
    pub fn run(self) -> Result<()> {
        self.threads.install()?;
        let mut report = Report::default();
        for path in &self.paths {
            let (metadata, before) = (path.metadata().at(path)?, report.files);
            report.seen.clear();
            report.visit(path);
            if metadata.is_file() && report.files == before {
                bail!("{} has no checksum; `outflank info` checks other files", path.display());
            }
            if report.files == before {
                bail!("{} holds no games, weights or book that `verify` checks", path.display());
            }
        }
        // The exit status must tell of damage even if the reader has had enough.
        let printed = self.json.print(&report);
        if !(report.damaged.is_empty() && report.missing.is_empty()) {
            report.remedies.iter().for_each(output::note);
            let games = count(report.missing.iter().map(|gap| gap.last + 1 - gap.first).sum());
            bail!("files damaged: {}; games missing: {games}", report.damaged.len());
        }
        printed
    }
}

impl Report {
    fn visit(&mut self, path: &Path) {
        if path.is_dir() && !self.seen.insert(outflank_store::place_of(path)) {
            return;
        }
        let checked = if DATA_FOLDER.recognises(path) {
            self.batch(path)
        } else if MATCH_FOLDER.recognises(path) {
            self.contest(path)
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
        let (mut progress, go_on) = (Progress::new("files checked"), AtomicBool::new(false));
        let show = |done, all| progress.update(done, all, "");
        let found = Inventory::checked(folder, &settings.batch(), &(0..MAX_GAMES), &go_on, show)?;
        let wanted = 0..found.end().max(Aim::read(folder)?.games.unwrap_or(0));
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

    fn contest(&mut self, folder: &Path) -> Result<(), FileError> {
        let Some(outflank_arena::Settings { game, sprt, .. }) = MATCH_FOLDER.read(folder)? else {
            return Ok(());
        };
        let games = outflank_arena::Folder::verify(folder, &game)?;
        (self.files, self.games) = (self.files + 2, self.games + games);
        // A test may end at any number of games.
        if let Some(wanted) = Aim::read(folder)?.games.filter(|&all| sprt.is_none() && all > games)
        {
            self.missing.push(Gap { path: folder.to_owned(), first: games, last: wanted - 1 });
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
        for generation in 0..=History::read(&folder)?.last().generation {
            let weights = folder.weights(generation);
            weights.metadata().at(&weights).map(drop).unwrap_or_else(|error| self.add(error));
        }
        Ok(())
    }
}

impl fmt::Display for Report {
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
