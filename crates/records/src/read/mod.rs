//! One reader for every format.

mod file;
mod games;
mod match_folder;
mod options;
mod selfplay;
mod sources;

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Cursor};
use std::path::Path;

pub use file::Kind;
use file::{Opened, UNKNOWN};
pub(crate) use games::Games;
pub use games::Square;
use match_folder::MatchFolder;
pub use options::{ReadError, ReadOptions};
use outflank_data::Dataset;
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem, fingerprint};
use outflank_text::Bytes;
use selfplay::Replay;
use sources::Found;
pub use sources::Sources;

use crate::filter::PassedOver;
use crate::formats::{Parsed, Parser};
use crate::{Entry, Origin, Skipped};

/// A look at the clock for each record would slow the fastest formats.
const RECORDS_PER_REPORT: u64 = 64;

/// The games and positions of any files, one at a time and in constant memory.
///
/// Each file's format is told from its contents, and every game is replayed. Self-play data comes
/// first. There is at least one entry or an error, and nothing after an error.
///
/// ```
/// # use outflank_records::{ReadOptions, Reader};
/// let text = "[Black \"Inoue\"]\n1. f5 d6 2. c3";
/// let mut reader = Reader::from_bytes("pasted text", text, ReadOptions::default());
/// let game = reader.next().unwrap().unwrap().into_record();
/// assert_eq!(game.details.black.as_deref(), Some("Inoue"));
/// assert_eq!((game.board.transcript(), game.is_finished()), ("f5d6c3".into(), false));
/// ```
pub struct Reader {
    options: ReadOptions,
    sources: Sources,
    /// How many of their files have been opened.
    opened: usize,
    /// What stands in for the only file.
    memory: Option<Vec<u8>>,
    selfplay: Option<Replay>,
    file: Option<(Box<dyn Parser>, Games, Origin)>,
    kinds: BTreeSet<Kind>,
    skipped: Skipped,
    passed_over: PassedOver,
    identities: HashMap<String, String>,
    serial: u64,
    /// Whether the end may come without an error.
    has_given: bool,
    ended: bool,
}

impl Reader {
    /// Reads files and folders, or standard input for `-`.
    pub fn open(paths: &[impl AsRef<Path>], options: ReadOptions) -> Result<Self, FileError> {
        Ok(Self::new(Sources::find(paths)?, options))
    }

    /// Reads the contents of one file, which messages call `name`. No file is opened.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>, options: ReadOptions) -> Self {
        let files = vec![Found { path: name.into(), in_folder: false }];
        let sources = Sources { selfplay: Vec::new(), files, first: name.into() };
        Self { memory: Some(bytes.into()), ..Self::new(sources, options) }
    }

    /// Reads what has been found.
    pub fn new(sources: Sources, options: ReadOptions) -> Self {
        Self {
            options,
            sources,
            opened: 0,
            memory: None,
            selfplay: None,
            file: None,
            kinds: BTreeSet::new(),
            skipped: Skipped::default(),
            passed_over: PassedOver::default(),
            identities: HashMap::new(),
            serial: 0,
            has_given: false,
            ended: false,
        }
    }

    /// The same reader, for which it is no error to find nothing, unless games were asked for.
    pub fn or_nothing(self) -> Self {
        Self { has_given: self.options.filter.is_empty(), ..self }
    }

    /// The formats that have been met so far.
    pub fn kinds(&self) -> &BTreeSet<Kind> {
        &self.kinds
    }

    /// What an id of [`Details::engines`](crate::Details::engines) stands for, if a match folder
    /// has said so. Exports hold only the id, since a command line may be private.
    pub fn identity(&self, id: &str) -> Option<&str> {
        self.identities.get(id).map(String::as_str)
    }

    /// What has been left out so far.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// Treats an entry that the caller cannot use as an invalid one.
    pub fn reject(&mut self, error: FileError) -> Result<(), ReadError> {
        if !self.options.skip_invalid {
            return Err(ReadError::Invalid(error));
        }
        self.skipped.add_invalid(error);
        Ok(())
    }

    fn next_valid(&mut self) -> Result<Option<Entry>, ReadError> {
        while let Some(entry) = self.next_record()? {
            if self.options.control.is_stopped() {
                return Err(ReadError::Stopped);
            }
            if self.serial.is_multiple_of(RECORDS_PER_REPORT) {
                self.options.control.progress("records read", self.serial, None, "");
            }
            match entry.and_then(|entry| self.chosen(entry)) {
                Ok(None) => {}
                Ok(entry) => return Ok(entry),
                Err(error) => self.reject(error)?,
            }
        }
        if self.has_given { Ok(None) } else { Err(self.nothing().into()) }
    }

    /// The entry if the filter takes it. It must then be of the game.
    fn chosen(&mut self, entry: Entry) -> Result<Option<Entry>, FileError> {
        if !self.options.filter.takes(&entry).map_err(|why| entry.origin().error(why))? {
            self.passed_over.add(&self.options.filter, &entry);
            return Ok(None);
        }
        let found = entry.board().rules();
        if self.options.one_game {
            let wanted = self.options.game.get_or_insert_with(|| found.clone());
            if wanted != found {
                let why =
                    format!("this is a game of {found}, not {wanted}; choose one with ‹game›");
                return Err(entry.origin().error(why));
            }
        }
        Ok(Some(entry))
    }

    fn nothing(&self) -> FileError {
        let why = match self.skipped.examples.first() {
            _ if self.passed_over.records > 0 => self.passed_over.explain(&self.options.filter),
            Some(first) => format!("every record is invalid, as is {first}"),
            None if self.kinds.contains(&Kind::WthorNames) => {
                "holds WTHOR's names, but no games".into()
            }
            None if self.kinds.is_empty() => UNKNOWN.into(),
            None => "holds no games or positions".into(),
        };
        Problem::Other(why).at(&self.sources.first)
    }

    /// The next record, valid or not.
    fn next_record(&mut self) -> Result<Option<Result<Entry, FileError>>, FileError> {
        if !self.sources.selfplay.is_empty() {
            self.selfplay = Some(Replay::new(Dataset::open(&self.sources.take_selfplay())?));
            self.kinds.insert(Kind::Selfplay);
        }
        if let Some(replay) = &mut self.selfplay {
            if let Some(game) = replay.next(self.serial)? {
                self.serial = game.origin.serial + 1;
                return Ok(Some(Ok(Entry::Game(game))));
            }
            self.selfplay = None;
        }
        loop {
            if let Some((parser, games, last)) = &mut self.file {
                let path = last.path.as_deref().expect("a file has a path");
                if let Some(Parsed { line, entry }) = parser.next(games).at(path)? {
                    last.number = last.number.map(|number| number + 1);
                    let origin = Origin { line, serial: self.serial, ..last.clone() };
                    self.serial += 1;
                    return Ok(Some(match entry {
                        Ok(entry) => Ok(entry.at(origin)),
                        Err(why) => Err(origin.error(why)),
                    }));
                }
            }
            let Some(found) = self.sources.files.get(self.opened).cloned() else { return Ok(None) };
            self.opened += 1;
            self.begin(&found)?;
        }
    }

    fn begin(&mut self, Found { path, in_folder }: &Found) -> Result<(), FileError> {
        let (source, on_disk): (Bytes, _) = match self.memory.take() {
            Some(bytes) => (Box::new(Cursor::new(bytes)), None),
            None if path == Path::new("-") => (Box::new(io::stdin()), None),
            None => (Box::new(File::open(path).at(path)?), Some(path.as_path())),
        };
        self.file = None;
        let folder = on_disk.map(MatchFolder::around).transpose()?.flatten();
        let game = folder.as_ref().map(|folder| &folder.game).or(self.options.game.as_ref());
        let mut games = Games::new(game.cloned().unwrap_or_else(Rules::othello));
        games.results_only = self.options.results_only;
        for (name, identity) in folder.into_iter().flat_map(|folder| folder.identities) {
            // The letter keeps spreadsheets from rounding it as a number.
            let id = format!("i{}", fingerprint(identity.as_bytes()));
            games.engines.insert(name, id.clone());
            self.identities.insert(id, identity);
        }
        match file::open(source, on_disk, *in_folder, &mut games).at(path)? {
            Opened::Other(_) if *in_folder => self.skipped.other_files.push(path.clone()),
            Opened::Other(why) => return Err(Problem::Other(why).at(path)),
            Opened::Records(kind, parser) => {
                let by_line = matches!(kind, Kind::Transcripts | Kind::Obf | Kind::Egaroucid);
                let (path, number) = (Some(path.as_path().into()), (!by_line).then_some(0));
                self.file = Some((parser, games, Origin { path, number, ..Origin::default() }));
                self.kinds.insert(kind);
            }
        }
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let next = self.next_valid().transpose();
        (self.has_given, self.ended) = (true, !matches!(next, Some(Ok(_))));
        next
    }
}
