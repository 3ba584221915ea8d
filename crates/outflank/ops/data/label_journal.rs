//! The scores that `label` has found so far: a line for each position, in the order of the input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};

use outflank_job::{Job, Manifest};
use outflank_records::Labelled;
use outflank_rules::Board;
use outflank_store::At;

use crate::ops::prelude::*;

const FOLDER: Manifest = Manifest { name: "label", file: "label.toml", version: 1 };
const LINES: &str = "scores.txt";

/// What the scores depend on, besides the positions.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub game: Rules,
    pub engine: String,
    pub all_moves: bool,
}

pub struct Journal {
    job: Job,
    path: PathBuf,
    file: File,
    rules: Rules,
}

/// What the line of a position begins with.
fn head(board: &Board, [game, ply]: [u64; 2]) -> String {
    format!("{game};{ply};{};", board.diagram())
}

impl Journal {
    pub fn open(out: &Path, settings: &Settings, anew: bool) -> Result<Self> {
        let job = Job::beside(FOLDER, (out, &[LINES]), settings, anew)?;
        let path = job.path().join(LINES);
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .at(&path)?;
        Ok(Self { job, path, file, rules: settings.game.clone() })
    }

    /// Takes from `positions` those that have their lines, and counts them. A line that was cut off
    /// goes. So do all from the first that is of another position, if they may be made `anew`.
    pub fn skip(
        &mut self,
        positions: &mut std::iter::Peekable<impl Iterator<Item = Result<(Board, [u64; 2])>>>,
        anew: bool,
    ) -> Result<u64> {
        let (mut reader, mut line, mut length, mut count) =
            (BufReader::new(&self.file), Vec::new(), 0, 0);
        while reader.read_until(b'\n', &mut line).at(&self.path)? > 0 && line.ends_with(b"\n") {
            match positions.peek() {
                Some(Ok((board, place))) if line.starts_with(head(board, *place).as_bytes()) => {
                    positions.next()
                }
                Some(Err(_)) => return positions.next().transpose().map(|_| count),
                _ if anew => break,
                _ => bail!(
                    Input,
                    "{} was begun with other positions; repeat that command, or add ‹force› to begin anew",
                    self.job.path().display()
                ),
            };
            (length, count) = (length + std::mem::take(&mut line).len() as u64, count + 1);
        }
        self.file.set_len(length).and_then(|()| self.file.seek(SeekFrom::End(0))).at(&self.path)?;
        Ok(count)
    }

    /// Adds a line in one write, with no buffer in which a killed process could lose it.
    pub fn add(&mut self, Labelled { board, place, exact, score, moves }: &Labelled) -> Result<()> {
        let moves: String = moves.iter().map(|(mv, score)| format!(";{mv} {score}")).collect();
        let line = format!("{}{exact};{score}{moves}\n", head(board, *place));
        Ok(self.file.write_all(line.as_bytes()).at(&self.path)?)
    }

    /// All the positions.
    pub fn read(&mut self) -> Result<impl Iterator<Item = io::Result<Labelled>>> {
        self.file.rewind().at(&self.path)?;
        let damaged =
            || io::Error::other(format!("{} is damaged; delete its folder", self.path.display()));
        let lines = BufReader::new(&self.file).lines();
        let parse = |line: &str| {
            let mut items = line.split(';');
            let place = [items.next()?.parse().ok()?, items.next()?.parse().ok()?];
            let board = self.rules.parse_diagram(items.next()?).ok()?;
            let (exact, score) = (items.next()?.parse().ok()?, items.next()?.parse().ok()?);
            let scored = |item: &str| {
                item.split_once(' ').and_then(|it| it.0.parse().ok().zip(it.1.parse().ok()))
            };
            Some(Labelled {
                board,
                place,
                exact,
                score,
                moves: items.map(scored).collect::<Option<_>>()?,
            })
        };
        Ok(lines.map(move |line| parse(&line?).ok_or_else(damaged)))
    }

    pub fn remove(self) -> Result<()> {
        drop(self.file);
        Ok(self.job.remove(&[LINES])?)
    }
}
