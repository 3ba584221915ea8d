//! The finished searches of a book that is still being built.

use std::path::Path;

use outflank_job::{Job, Manifest};
use outflank_store::{At, FileError, Format, write_whole};
use serde::{Deserialize, Serialize};

use crate::file::{decode_move, encode_move};
use crate::tree::Exit;

const FOLDER: Manifest = Manifest { name: "book", file: "book.toml", version: 1 };
const SEARCHES: Format =
    Format { name: "searches", magic: *b"OFLKPART", version: 1, max_bytes: 1 << 30 };

/// The folder beside a book that keeps them.
pub struct PartialBook(Job);

#[derive(Serialize, Deserialize)]
struct Settings {
    positions: String,
    engine: String,
}

impl PartialBook {
    /// Begins or takes up the building of the book at `out`, for the fingerprint of its `positions`
    /// and the identity of its `engine`. One with other settings is refused, unless it may begin `anew`.
    pub fn open(
        out: &Path,
        positions: String,
        engine: String,
        anew: bool,
    ) -> Result<Self, FileError> {
        Job::beside(FOLDER, (out, &[SEARCHES.name]), &Settings { positions, engine }, anew)
            .map(Self)
    }

    /// The searches so far of a book with so many `positions`.
    pub(crate) fn load(&self, positions: usize) -> Result<Vec<Exit>, FileError> {
        let path = self.0.path().join(SEARCHES.name);
        let ((), payload) = match SEARCHES.read(&path) {
            Err(error) if error.is_gone() => return Ok(Vec::new()),
            bytes => SEARCHES.unpack(&bytes?).at(&path)?,
        };
        let exit = |&[kind, to, from, low, high]: &[u8; 5]| {
            decode_move([kind, to, from]).map(|mv| (mv, i16::from_le_bytes([low, high]).into()))
        };
        Ok(payload.as_chunks().0.iter().take(positions).map(exit).collect())
    }

    pub(crate) fn save(&self, exits: &[Exit]) -> Result<(), FileError> {
        let bytes = |exit: &Exit| {
            let (mv, score) = exit.unzip();
            encode_move(mv).into_iter().chain((score.unwrap_or(0) as i16).to_le_bytes())
        };
        let payload: Vec<_> = exits.iter().flat_map(bytes).collect();
        write_whole(&self.0.path().join(SEARCHES.name), &SEARCHES.pack(&(), &payload))
    }

    /// Removes the folder, once the book is written.
    pub fn remove(self) -> Result<(), FileError> {
        self.0.remove(&[SEARCHES.name])
    }
}
