//! A file of consecutive games of one batch.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use outflank_rules::Rules;
use outflank_store::{At, FileError, Format, remove_if_present, write_whole};
use serde::{Deserialize, Serialize};

use crate::chunk_names::{chunk_files, file_name, follow};
use crate::{GameRecord, planes};

/// The format of chunks.
pub const CHUNK: Format =
    Format { name: "chunk", magic: *b"OFLCHUNK", version: 1, max_bytes: 1 << 30 };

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
        let numbers = games[0].number..games[0].number + games.len() as u64;
        write_whole(&folder.join(file_name(&numbers)), &self.pack(games))
    }

    /// The bytes of the chunk that [`Batch::write`] would write.
    pub fn pack(&self, games: &[GameRecord]) -> Vec<u8> {
        let (first, count) = (games[0].number, games.len() as u64);
        let header = Header { batch: self.clone(), first, games: count };
        let numbers = header.numbers().expect("the games lie in one block");
        assert!(games.iter().map(|game| game.number).eq(numbers), "the games are consecutive");
        CHUNK.pack(&header, &planes::encode(games))
    }

    /// Replaces chunks of one block by one. The `pieces` are their numbers, in order and without
    /// a gap; they may overlap.
    ///
    /// A chunk is only ever removed once a larger one holds its games. So any number of processes
    /// may merge at once, and be killed at any moment.
    pub fn merge(
        &self,
        rules: &Rules,
        folder: &Path,
        pieces: &[Range<u64>],
    ) -> Result<(), FileError> {
        let (mut games, first) = (Vec::new(), pieces[0].start);
        for piece in pieces {
            let (path, next) = (folder.join(file_name(piece)), first + games.len() as u64);
            if piece.end > next {
                self.read(rules, &path, next..piece.end, |game| {
                    games.push(game);
                    Ok(())
                })?;
            }
        }
        self.write(folder, &games)?;
        // The new name should outlast a power cut before the old ones go. Not all systems offer it.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        let whole = first..first + games.len() as u64;
        let mut replaced = pieces.iter().filter(|&piece| *piece != whole);
        replaced.try_for_each(|piece| remove_if_present(&folder.join(file_name(piece))))
    }

    /// Hands `take` the games with these `numbers` from the chunk at `path`, after every check but
    /// a replay.
    pub(crate) fn read(
        &self,
        rules: &Rules,
        path: &Path,
        numbers: Range<u64>,
        mut take: impl FnMut(GameRecord) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let unpack = |path: &Path| CHUNK.unpack::<Header>(&CHUNK.read(path)?).at(path);
        let (header, payload) = follow(path, unpack)?;
        let damaged = |why| CHUNK.damaged(why).at(path);
        let covers = |held: Range<u64>| held.start <= numbers.start && numbers.end <= held.end;
        if header.batch != *self || !header.numbers().is_some_and(covers) {
            return Err(damaged("it changed while it was being read"));
        }
        let (holes, senseless) = (rules.hole_choices(), || damaged("its games make no sense"));
        let games = planes::decode(&payload, header.first, header.games as usize);
        games.ok_or_else(senseless)?.filter(|game| numbers.contains(&game.number)).try_for_each(
            |game| {
                let is_possible = game.margin.abs() <= rules.shape().max_margin
                    && game.hole.map_or(holes.is_empty(), |hole| holes.contains(&hole));
                if is_possible { take(game) } else { Err(senseless()) }
            },
        )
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
pub(crate) struct Chunk {
    path: PathBuf,
    header: Header,
}

impl Chunk {
    /// Reads the header of the chunk at `path`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(path, CHUNK.read_header(path)?)
    }

    /// As [`Chunk::open`], but reads all of it to compare its checksum.
    pub fn verify(path: &Path) -> Result<Self, FileError> {
        Self::new(path, CHUNK.verify(path)?)
    }

    fn new(path: &Path, header: Header) -> Result<Self, FileError> {
        header.numbers().ok_or_else(|| CHUNK.damaged("impossible game numbers")).at(path)?;
        Ok(Self { path: path.to_owned(), header })
    }

    /// The chunks that lie directly in `folder`, in the order of their names.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>, FileError> {
        chunk_files(folder)?.iter().map(|path| follow(path, Self::open)).collect()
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
}
