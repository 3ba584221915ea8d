//! Positions with their scores in a temporary file, a line each.

use std::fs;
use std::path::{Path, PathBuf};

use outflank_game::Score;
use outflank_rules::{Board, Rules};
use outflank_store::{At, FileError, Problem, fingerprint_number};

/// The positions that are read together.
#[derive(Debug)]
pub struct Sheet {
    path: PathBuf,
    id: u64,
    positions: u64,
    /// The positions of a bundle.
    bundle: usize,
}

/// About as many positions as a game has, which are shuffled and held out together.
pub struct Bundle<'a> {
    /// What tells it from all others: its sheet's contents, and its place there.
    pub name: [u64; 2],
    lines: String,
    path: &'a Path,
}

impl Sheet {
    /// The line of a position with its `score` for the side to move.
    pub(super) fn line(board: &Board, score: Score) -> String {
        format!("{};{score}\n", board.diagram())
    }

    pub(super) fn write(path: PathBuf, rules: &Rules, lines: &str) -> Result<Self, FileError> {
        fs::write(&path, lines).at(&path)?;
        let (id, positions) = (fingerprint_number(lines.as_bytes()), lines.lines().count() as u64);
        Ok(Self { path, id, positions, bundle: rules.typical_plies().max(1) as usize })
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn positions(&self) -> u64 {
        self.positions
    }

    /// The number of its bundles.
    pub fn bundles(&self) -> u64 {
        self.positions.div_ceil(self.bundle as u64)
    }

    /// Its bundles in order.
    pub fn read(&self) -> Result<Vec<Bundle<'_>>, FileError> {
        let text = fs::read_to_string(&self.path).at(&self.path)?;
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let bundle = |(number, lines): (u64, &[&str])| Bundle {
            name: [self.id, number],
            lines: lines.concat(),
            path: &self.path,
        };
        Ok((0..).zip(lines.chunks(self.bundle)).map(bundle).collect())
    }
}

impl Bundle<'_> {
    /// The number of its positions.
    pub fn size(&self) -> usize {
        self.lines.lines().count()
    }

    /// Its positions, with their scores for the side to move.
    pub fn positions(
        &self,
        rules: &Rules,
    ) -> impl Iterator<Item = Result<(Board, Score), FileError>> {
        let parse = |line: &str| {
            let (diagram, score) = line.split_once(';')?;
            Some((rules.parse_diagram(diagram).ok()?, score.parse().ok()?))
        };
        let changed =
            || Problem::Other("this temporary file has been changed".into()).at(self.path);
        self.lines.lines().map(move |line| parse(line).ok_or_else(changed))
    }
}
