//! Self-play data, gathered from files and folders.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use outflank_job::{GOAL_FILE, LOCK_FILE, Manifest};
use outflank_rules::Rules;
use outflank_store::{
    At, FileError, Problem, fingerprint, folder_of, remove_if_present, sweep_drafts,
    visible_entries,
};
use serde::Deserialize;

use crate::chunk_names::{chunk_files, named_numbers};
use crate::{Block, Chunk, MAX_GAMES};

/// A folder with the chunks of one batch.
pub const DATA_FOLDER: Manifest = Manifest { name: "self-play", file: "selfplay.toml", version: 1 };

/// Deletes the games of a data folder with its settings, and the folder unless it holds anything
/// else. The settings go first, so that what a kill leaves does not pass for the batch.
pub fn remove_batch(folder: &Path) -> Result<(), FileError> {
    let settings = [DATA_FOLDER.file, GOAL_FILE.file, LOCK_FILE].map(|name| folder.join(name));
    let chunks = chunk_files(folder)?.into_iter().filter(|path| named_numbers(path).is_some());
    settings.into_iter().chain(chunks).try_for_each(|path| remove_if_present(&path))?;
    sweep_drafts(folder);
    let _stays_unless_empty = std::fs::remove_dir(folder);
    Ok(())
}

/// The games of any number of batches of one game. A game that is stored twice counts once.
#[derive(Debug)]
pub struct Dataset {
    rules: Rules,
    blocks: Vec<Block>,
}

impl Dataset {
    /// Reads the headers of chunks, of data folders, and of folders of those.
    pub fn open(paths: &[PathBuf]) -> Result<Self, FileError> {
        Self::open_range(paths, 0..MAX_GAMES)
    }

    /// As [`Dataset::open`], for only the games with the given `numbers`.
    pub fn open_range(paths: &[PathBuf], numbers: Range<u64>) -> Result<Self, FileError> {
        let nothing = |path: &Path| {
            let why = "holds no self-play games; `outflank selfplay` makes them";
            Problem::Other(why.to_owned()).at(path)
        };
        let mut finder = Finder::default();
        for path in paths {
            // `folder/*` names the settings along with the chunks.
            if path.ends_with(DATA_FOLDER.file) && path.is_file() {
                finder.search(folder_of(path))?;
            } else if !path.is_dir() {
                finder.add(Chunk::open(path)?)?;
            } else if !finder.search(path)? {
                return Err(nothing(path));
            }
        }
        let rules = finder.game.ok_or_else(|| nothing(Path::new(".")))?.rules;
        let groups = finder.blocks.into_values();
        let blocks = groups.filter_map(|chunks| Block::new(&rules, chunks, &numbers)).collect();
        Ok(Self { rules, blocks })
    }

    /// The games of all `parts`, which are of `rules`.
    pub fn joined(rules: Rules, parts: impl Iterator<Item = Self>) -> Self {
        Self { rules, blocks: parts.flat_map(|part| part.blocks).collect() }
    }

    /// The game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of games. It is 0 for a batch that was stopped at once.
    pub fn games(&self) -> u64 {
        self.blocks.iter().map(Block::games).sum()
    }

    /// The blocks: batches in the order given (within a folder, by name), then games by number.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// A name for these games in this order, wherever they are stored and however they are cut.
    pub fn fingerprint(&self) -> String {
        let mut text = String::new();
        for block in &self.blocks {
            for Range { start, end } in block.numbers() {
                writeln!(text, "{} {start} {end}", block.batch()).expect("a string has room");
            }
        }
        fingerprint(text.as_bytes())
    }
}

#[derive(Default)]
struct Finder {
    game: Option<FirstGame>,
    /// Each batch's place in the order of finding.
    batches: HashMap<u64, usize>,
    /// Chunks by that place and the number of their block.
    blocks: BTreeMap<(usize, u64), Vec<Chunk>>,
    /// The folders above the one that is searched, to which a link may lead back.
    above: HashSet<PathBuf>,
}

struct FirstGame {
    text: String,
    rules: Rules,
    path: PathBuf,
}

impl Finder {
    /// Adds all that is in `folder`, and tells whether there was any data.
    fn search(&mut self, folder: &Path) -> Result<bool, FileError> {
        #[derive(Deserialize)]
        struct Settings {
            game: String,
        }
        let settings: Option<Settings> = DATA_FOLDER.read(folder)?;
        if let Some(settings) = &settings {
            self.check_game(&settings.game, folder)?;
        }
        let chunks = Chunk::all_in(folder)?;
        let mut found = settings.is_some() || !chunks.is_empty();
        chunks.into_iter().try_for_each(|chunk| self.add(chunk))?;
        let place = folder.canonicalize().at(folder)?;
        if settings.is_none() && self.above.insert(place.clone()) {
            for inner in visible_entries(folder)?.iter().filter(|path| path.is_dir()) {
                found |= self.search(inner)?;
            }
            self.above.remove(&place);
        }
        Ok(found)
    }

    fn add(&mut self, chunk: Chunk) -> Result<(), FileError> {
        let batch = chunk.batch();
        self.check_game(batch.game(), chunk.path())?;
        let next = self.batches.len();
        let place = *self.batches.entry(batch.id()).or_insert(next);
        self.blocks.entry((place, chunk.numbers().start / batch.block())).or_default().push(chunk);
        Ok(())
    }

    fn check_game(&mut self, text: &str, path: &Path) -> Result<(), FileError> {
        if self.game.as_ref().is_some_and(|first| first.text == text) {
            return Ok(());
        }
        let refuse = |why: String| Problem::Other(why).at(path);
        let rules = Rules::try_from(text.to_owned()).map_err(|why| refuse(why.to_string()))?;
        match &self.game {
            None => self.game = Some(FirstGame { text: text.into(), rules, path: path.into() }),
            Some(first) if first.rules == rules => {}
            Some(first) => {
                return Err(refuse(format!(
                    "holds games of {rules}, but {} holds games of {}; give data of one game",
                    first.path.display(),
                    first.rules
                )));
            }
        }
        Ok(())
    }
}
