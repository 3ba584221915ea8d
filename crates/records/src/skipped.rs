//! What a reader leaves out.

use std::path::PathBuf;

use outflank_store::FileError;

/// The errors of this many invalid records are kept.
const EXAMPLES: usize = 5;

/// What a [`Reader`](crate::Reader) has left out.
#[derive(Clone, Debug, Default)]
pub struct Skipped {
    /// The number of invalid records.
    pub invalid: u64,
    /// What is wrong with the first few.
    pub examples: Vec<String>,
    /// The files in folders that are of no format with games or positions.
    pub other_files: Vec<PathBuf>,
}

impl Skipped {
    pub(crate) fn add_invalid(&mut self, error: FileError) {
        self.invalid += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push(error.to_string());
        }
    }
}
