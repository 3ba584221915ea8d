//! What a match folder says about the games in its table.

use std::collections::BTreeMap;
use std::path::Path;

use outflank_job::{MATCH_FOLDER, MATCH_GAMES};
use outflank_rules::Rules;
use outflank_store::{FileError, folder_of};
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct MatchFolder {
    pub game: Rules,
    /// All that decides how the engine of each name plays.
    #[serde(default)]
    pub identities: BTreeMap<String, String>,
    #[serde(default)]
    inputs: BTreeMap<String, Vec<String>>,
}

impl MatchFolder {
    /// The folder in which the file at `path` is the table of games, if it is that.
    pub fn around(path: &Path) -> Result<Option<Self>, FileError> {
        if !path.ends_with(MATCH_GAMES) && !path.ends_with(format!("{MATCH_GAMES}.gz")) {
            return Ok(None);
        }
        let Some(mut folder) = MATCH_FOLDER.read::<Self>(folder_of(path))? else { return Ok(None) };
        for (name, files) in std::mem::take(&mut folder.inputs) {
            let identity = folder.identities.entry(name).or_default();
            files.iter().for_each(|file| identity.extend([",file ", file]));
        }
        Ok(Some(folder))
    }
}
