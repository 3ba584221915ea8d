//! A file of consecutive games of one batch.

use std::ops::Range;
use std::path::{Path, PathBuf};

use outflank_rules::Rules;
use outflank_store::{At, FileError, Format, write_whole};
use serde::{Deserialize, Serialize};

use crate::{GameRecord, planes};

/// The format of chunks.
pub const CHUNK: Format = Format { name: "chunk", magic: *b"OFLCHUNK", version: 1 };
pub(crate) const EXTENSION: &str = "chunk";

/// Games are numbered below this, so that the names of chunks sort by their twelve digits.
pub const MAX_GAMES: u64 = 1_000_000_000_000;

/// A block has between this many plies and twice as many: few files, and little memory to read one.
const BLOCK_PLIES: u64 = 1 << 21;

/// What the chunks of one batch have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Batch {
    /// The serialised [`Rules`], which are parsed once for a dataset and not for every chunk.
    game: String,
    #[serde(rename = "batch")]
    id: u64,
    block: u64,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    batch: Batch,
    first: u64,
    games: u64,
}

impl Batch {
    /// The batch whose `id` stands for all that decides its games: the seed and the settings.
    pub fn new(rules: &Rules, id: u64) -> Self {
        let block = (BLOCK_PLIES / u64::from(rules.typical_plies())).next_power_of_two();
        Self { game: rules.clone().into(), id, block }
    }

    /// What tells this batch from others.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The number of games in a block. No chunk crosses a multiple of it.
    pub fn block(&self) -> u64 {
        self.block
    }

    pub(crate) fn game(&self) -> &str {
        &self.game
    }

    /// Writes consecutive `games` of one block, at least one, as a chunk in `folder`.
    pub fn write(&self, folder: &Path, games: &[GameRecord]) -> Result<(), FileError> {
        let first = games[0].number;
        let header = Header { batch: self.clone(), first, games: games.len() as u64 };
        let numbers = header.numbers().expect("the games lie in one block");
        let name = format!("{first:012}-{:012}.{EXTENSION}", numbers.end - 1);
        assert!(games.iter().map(|game| game.number).eq(numbers), "the games are consecutive");
        write_whole(&folder.join(name), &CHUNK.pack(&header, &planes::encode(games)))
    }
}

impl Header {
    /// The games' numbers, if they lie in one block.
    fn numbers(&self) -> Option<Range<u64>> {
        let end = self.first.checked_add(self.games).filter(|&end| end <= MAX_GAMES)?;
        let room = self.batch.block - self.first.checked_rem(self.batch.block)?;
        (1..=room).contains(&self.games).then_some(self.first..end)
    }
}

/// A chunk of which only the header has been read.
#[derive(Debug)]
pub struct Chunk {
    path: PathBuf,
    header: Header,
}

impl Chunk {
    /// Reads the header of the chunk at `path`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let header: Header = CHUNK.read_header(path)?;
        header.numbers().ok_or_else(|| CHUNK.damaged("impossible game numbers")).at(path)?;
        Ok(Self { path: path.to_owned(), header })
    }

    /// The chunks that lie directly in `folder`, in the order of their names.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>, FileError> {
        let is_chunk = |path: &&PathBuf| path.extension().is_some_and(|end| end == EXTENSION);
        visible_entries(folder)?.iter().filter(is_chunk).map(|path| Self::open(path)).collect()
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The batch that it is part of.
    pub fn batch(&self) -> &Batch {
        &self.header.batch
    }

    /// The numbers of its games.
    pub fn numbers(&self) -> Range<u64> {
        self.header.first..self.header.first + self.header.games
    }

    /// Its games, after every check but a replay.
    pub(crate) fn read(&self, rules: &Rules) -> Result<Vec<GameRecord>, FileError> {
        let damaged = |why| CHUNK.damaged(why).at(&self.path);
        let (header, payload): (Header, _) =
            CHUNK.unpack(&CHUNK.read(&self.path)?).at(&self.path)?;
        if header != self.header {
            return Err(damaged("it changed while it was being read"));
        }
        let holes = rules.hole_choices();
        let possible = |game: &GameRecord| {
            game.margin.abs() <= rules.shape().max_margin
                && game.hole.map_or(holes.is_empty(), |hole| holes.contains(&hole))
        };
        planes::decode(&payload, header.first, header.games as usize)
            .filter(|games| games.iter().all(possible))
            .ok_or_else(|| damaged("its games make no sense"))
    }
}

/// What is in `folder`, by name, without hidden files such as drafts that are being written.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().at(folder)? {
        let entry = entry.at(folder)?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
