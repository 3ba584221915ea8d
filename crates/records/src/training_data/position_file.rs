//! Positions with their scores in a temporary file, a line each.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use outflank_game::Score;
use outflank_rules::{Board, Rules};
use outflank_store::{At, FileError, Problem, fingerprint_number};

/// The positions that are read together.
#[derive(Debug)]
pub struct PositionFile {
    path: PathBuf,
    id: u64,
    positions: u64,
    /// The positions of a group.
    pub(super) group: usize,
    /// The places of those that are held out, in order.
    held_out: Vec<usize>,
}

/// About as many positions as a game has, which are shuffled together.
pub struct PositionGroup<'a> {
    lines: String,
    /// Those that are not trained on.
    held_out: String,
    path: &'a Path,
}

impl PositionFile {
    /// The line of a position with its `score` for the side to move.
    pub(super) fn line(board: &Board, score: Score) -> String {
        format!("{};{score}\n", board.diagram())
    }

    /// Writes the `lines`, and beside them the `keys` of their positions.
    pub(super) fn write(
        path: PathBuf,
        rules: &Rules,
        lines: &str,
        keys: &[u64],
    ) -> Result<Self, FileError> {
        let keys: Vec<_> = keys.iter().flat_map(|key| key.to_le_bytes()).collect();
        fs::write(path.with_extension("keys"), keys).at(&path)?;
        fs::write(&path, lines).at(&path)?;
        let (id, positions) = (fingerprint_number(lines.as_bytes()), lines.lines().count() as u64);
        Ok(Self {
            path,
            id,
            positions,
            group: rules.typical_plies().max(1) as usize,
            held_out: Vec::new(),
        })
    }

    pub(super) fn keys(&self) -> Result<Vec<u64>, FileError> {
        let bytes = fs::read(self.path.with_extension("keys")).at(&self.path)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
    }

    pub(super) fn hold_out(&mut self, keys: &HashSet<u64>) -> Result<(), FileError> {
        let places = self.keys()?.into_iter().enumerate().filter(|(_, key)| keys.contains(key));
        self.held_out = places.map(|(place, _)| place).collect();
        Ok(())
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn positions(&self) -> u64 {
        self.positions
    }

    /// The number of its groups.
    pub fn groups(&self) -> u64 {
        self.positions.div_ceil(self.group as u64)
    }

    /// Its groups in order.
    pub fn read(&self) -> Result<Vec<PositionGroup<'_>>, FileError> {
        let text = fs::read_to_string(&self.path).at(&self.path)?;
        let empty =
            |_| PositionGroup { lines: String::new(), held_out: String::new(), path: &self.path };
        let mut groups: Vec<_> = (0..self.groups()).map(empty).collect();
        for (place, line) in text.split_inclusive('\n').enumerate().take(self.positions as usize) {
            let PositionGroup { lines, held_out, .. } = &mut groups[place / self.group];
            if self.held_out.binary_search(&place).is_ok() { held_out } else { lines }
                .push_str(line);
        }
        Ok(groups)
    }
}

impl PositionGroup<'_> {
    /// Takes out the positions that are not to be trained on, if there are any.
    pub fn take_held_out(&mut self) -> Option<Self> {
        let lines = std::mem::take(&mut self.held_out);
        (!lines.is_empty()).then(|| Self { lines, held_out: String::new(), path: self.path })
    }

    /// The number of its other positions.
    pub fn size(&self) -> usize {
        self.lines.lines().count()
    }

    /// Those positions, with their scores for the side to move.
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
