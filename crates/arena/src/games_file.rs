//! `games.csv`: a row for each game, appended a pair at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use csv::{ByteRecord, ReaderBuilder, WriterBuilder};
use outflank_game::Margin;
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem, write_whole};
use outflank_text::{guarded, printable};
use serde::{Deserialize, Serialize};

use crate::{Ending, Outcome, Pair};

/// The most that a power cut can take of what was appended.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

/// The fields of a [`Row`].
pub(crate) const HEADER: &str = "pair,black,white,margin,ending,opening,moves,\
                      black_seconds,white_seconds,black_nodes,white_nodes,fault,game_key";

#[derive(Serialize, Deserialize)]
pub(crate) struct Row {
    /// From 1, within its pairing.
    pub(crate) pair: u64,
    pub(crate) black: String,
    pub(crate) white: String,
    margin: Margin,
    ending: Ending,
    pub(crate) opening: String,
    moves: String,
    black_seconds: String,
    white_seconds: String,
    black_nodes: Option<u64>,
    white_nodes: Option<u64>,
    fault: String,
    /// Hexadecimal after a `k`, so that no spreadsheet rounds it as a number.
    game_key: String,
}

impl Row {
    pub(crate) fn of_pair(pair: &Pair, names: &[String]) -> [Self; 2] {
        let opening = pair.games[0].board.rewound(pair.opening_plies).named_transcript();
        pair.with_players().map(|(game, players)| {
            let [black, white] = players.map(|player| guarded(&names[player]));
            let [black_seconds, white_seconds] =
                game.efforts.map(|effort| format!("{:.6}", effort.time.as_secs_f64()));
            Self {
                pair: pair.round + 1,
                black,
                white,
                margin: game.outcome.margin,
                ending: game.outcome.ending,
                opening: opening.clone(),
                moves: game.board.named_transcript(),
                black_seconds,
                white_seconds,
                black_nodes: game.efforts[0].nodes,
                white_nodes: game.efforts[1].nodes,
                fault: guarded(&printable(game.fault.as_deref().unwrap_or(""))),
                game_key: format!("k{:016x}", game.outcome.key),
            }
        })
    }

    pub(crate) fn outcome(&self, largest: Margin) -> Result<Outcome, String> {
        let digits = self.game_key.strip_prefix('k');
        let key = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
        if !(-largest..=largest).contains(&self.margin) {
            return Err(format!("no game ends with a margin of {}", self.margin));
        }
        Ok(Outcome { margin: self.margin, ending: self.ending, key: key.ok_or("bad game_key")? })
    }

    /// Checks that a finished game's moves lead to its margin and its key.
    pub(crate) fn verify(&self, rules: &Rules) -> Result<(), String> {
        let Outcome { margin, ending, key } = self.outcome(rules.shape().max_margin)?;
        let board = rules.parse_transcript(&self.moves).map_err(|why| why.to_string())?;
        if ending == Ending::Finished && (board.margin(), board.game_key()) != (Some(margin), key) {
            return Err("the moves do not lead to this margin and game_key".into());
        }
        Ok(())
    }
}

/// The lines of a pair.
pub(crate) fn lines_of(rows: &[Row; 2]) -> Vec<u8> {
    let mut writer = WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.serialize(row).expect("a row is plain data"));
    writer.into_inner().expect("memory takes any write")
}

/// The file, open for appending.
pub(crate) struct GamesFile {
    path: PathBuf,
    file: File,
    synced: Instant,
}

impl GamesFile {
    /// Opens or begins the file, and hands each pair in it to `recall`. A last pair that is cut
    /// off is removed; any other damage is an error, and the file is left as it is.
    pub(crate) fn open(
        path: PathBuf,
        recall: impl FnMut([Row; 2]) -> Result<(), String>,
    ) -> Result<Self, FileError> {
        if !path.exists() {
            write_whole(&path, format!("{HEADER}\n").as_bytes())?;
        }
        let file = File::options().read(true).write(true).open(&path).at(&path)?;
        let sound = read_pairs(&file, recall).at(&path)?;
        file.set_len(sound).and_then(|()| (&file).seek(SeekFrom::End(0))).at(&path)?;
        Ok(Self { path, file, synced: Instant::now() })
    }

    /// Adds a pair in one write, with no buffer in which a killed process could lose it.
    pub(crate) fn append(&mut self, rows: &[Row; 2]) -> Result<(), FileError> {
        self.file.write_all(&lines_of(rows)).at(&self.path)?;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Waits until all that was appended is on the disk.
    pub(crate) fn sync(&mut self) -> Result<(), FileError> {
        self.synced = Instant::now();
        self.file.sync_data().at(&self.path)
    }
}

/// Reads the whole pairs, and gives the length of the file up to their end.
pub(crate) fn read_pairs(
    mut file: &File,
    mut recall: impl FnMut([Row; 2]) -> Result<(), String>,
) -> Result<u64, Problem> {
    let whole_lines = end_of_last_line(file)?;
    file.rewind()?;
    let mut reader = ReaderBuilder::new().flexible(true).from_reader(file.take(whole_lines));
    let damaged = |line: u64, why: &str| {
        let remedy = "restore the file, or delete its lines from this one on to play them again";
        Problem::Line(line as usize, format!("{why}; {remedy}"))
    };
    if !reader
        .byte_headers()
        .map_err(io::Error::from)?
        .iter()
        .eq(HEADER.split(',').map(str::as_bytes))
    {
        return Err(Problem::Line(
            1,
            "not the header that Outflank wrote; restore the file".into(),
        ));
    }
    let mut record = ByteRecord::new();
    let mut waiting = None;
    while reader.read_byte_record(&mut record).map_err(io::Error::from)? {
        let start = record.position().expect("the record was read").clone();
        let row = record.deserialize(None).map_err(|_| damaged(start.line(), "not a game"))?;
        match waiting.take() {
            None => waiting = Some((start, row)),
            Some((start, first)) => {
                recall([first, row]).map_err(|why| damaged(start.line(), &why))?
            }
        }
    }
    let Some((start, _)) = waiting else { return Ok(whole_lines) };
    // If lines end in CR LF, a record's position is that of the line feed before it.
    Ok(start.byte() + u64::from(byte_at(file, start.byte())? == b'\n'))
}

/// The length of the file without a last line that has no end.
fn end_of_last_line(file: &File) -> io::Result<u64> {
    let mut length = file.metadata()?.len();
    while length > 0 && byte_at(file, length - 1)? != b'\n' {
        length -= 1;
    }
    Ok(length)
}

fn byte_at(mut file: &File, offset: u64) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}
