//! Telling a file's format from its contents.

use std::path::Path;

use outflank_store::Problem;
use outflank_text::{Bytes, CsvReader, GZIP_MAGIC, PREAMBLE_LINES, Text, is_comment, unpacked};
use serde::Serialize;

use super::Games;
use crate::formats::{Parser, listing, npy, pgn, table, tagged, wthor};

/// Files that may be mistaken for records, by their first bytes.
const OTHER_FILES: [(&[u8], &str); 6] = [
    (GZIP_MAGIC, "packed twice; unpack it first"),
    (b"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save it as CSV"),
    (b"BZh9", "packed with bzip2; unpack it, or pipe it in with bzcat"),
    (b"\xFD7zXZ", "packed with xz; unpack it, or pipe it in with xzcat"),
    (b"\x28\xB5\x2F\xFD", "packed with Zstandard; unpack it, or pipe it in with zstdcat"),
    (b"OFLCHUNK", "a chunk, which is read only from a plain file; name that file"),
];

pub(super) const UNKNOWN: &str = "holds neither transcripts, such as f5d6c3, nor OBF positions, \
    WTHOR, GGF, PGN, SGF, Egaroucid's training text, or CSV with a column `moves`";

const NO_RESULTS: &str = "holds no games, and no header with the columns black, white and margin \
    (Black's final lead)";

/// A format that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Our chunks.
    Selfplay,
    /// A game a line.
    Transcripts,
    /// A position a line, with exact scores.
    Obf,
    /// Egaroucid's training text: a position a line, with its expected margin.
    Egaroucid,
    /// The games of a WTHOR base.
    Wthor,
    /// Its players or tournaments.
    WthorNames,
    /// The Generic Game Format.
    Ggf,
    /// Portable Game Notation.
    Pgn,
    /// The Smart Game Format.
    Sgf,
    /// A table with a game or a position in each row.
    Csv,
    /// Positions as an array for NumPy.
    Npy,
}

/// What a file turns out to be.
pub(super) enum Opened {
    Records(Kind, Box<dyn Parser>),
    /// Some other kind of file, and what to say about that.
    Other(String),
}

/// Finds the format of `source`. If it is a file, its `path` leads to WTHOR's names.
pub(super) fn open(
    source: Bytes,
    path: Option<&Path>,
    in_folder: bool,
    games: &mut Games,
) -> Result<Opened, Problem> {
    let (head, source) = unpacked(source)?;
    if let Some((_, what)) = OTHER_FILES.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Ok(Opened::Other(format!("this is {what}")));
    }
    if let Some(kind) = wthor::recognise(&head) {
        return Ok(Opened::Records(kind, Box::new(wthor::Base::new(source, path)?)));
    }
    if head.starts_with(npy::MAGIC) {
        let why = "this NumPy array has other fields than `convert` and `label` write for this game; \
                   if it is of another, name that with ‹game›";
        let records = npy::Records::new(source, games)?;
        return Ok(records
            .map_or(Opened::Other(why.into()), |it| Opened::Records(Kind::Npy, Box::new(it))));
    }
    let text = Text::new(source, &head)?;
    if text.rest().contains('\0') {
        return Ok(Opened::Other("not a text file, and not WTHOR".to_owned()));
    }
    if text.rest().trim().is_empty() {
        return Ok(Opened::Other("the file is empty".to_owned()));
    }
    let Some(kind) = recognise(text.rest(), in_folder, games) else {
        return Ok(Opened::Other(if games.results_only { NO_RESULTS } else { UNKNOWN }.to_owned()));
    };
    let parser: Box<dyn Parser> = match kind {
        Kind::Pgn => Box::new(pgn::Pgn::new(text)),
        Kind::Ggf | Kind::Sgf => Box::new(tagged::Collection::new(text, kind)),
        Kind::Csv => Box::new(
            CsvReader::new(text, table::fits(games))?
                .ok_or_else(|| Problem::Other(UNKNOWN.into()))?,
        ),
        _ => Box::new(listing::Listing::new(text)),
    };
    Ok(Opened::Records(kind, parser))
}

/// The format of a text that begins with `head`.
fn recognise(head: &str, in_folder: bool, games: &mut Games) -> Option<Kind> {
    let (mut rest, mut lines) = (head, 0);
    while let Some((line, after)) =
        rest.split_once('\n').or((!rest.is_empty()).then_some((rest, "")))
    {
        if !line.trim().is_empty() && !is_comment(line) {
            // A header is tried last, since a game's names and remarks may look like one.
            let kind = (pgn::is_tag(line).then_some(Kind::Pgn))
                .or_else(|| tagged::recognise(rest, line.len()))
                .or_else(|| CsvReader::is_header(line, table::fits(games)).then_some(Kind::Csv));
            lines += 1;
            if kind.is_some() {
                return kind;
            } else if lines > PREAMBLE_LINES {
                break;
            }
        }
        rest = after;
    }
    if pgn::is_bare_game(head, &games.unnamed) {
        Some(Kind::Pgn)
    } else {
        listing::recognise(head, in_folder, games)
    }
}
