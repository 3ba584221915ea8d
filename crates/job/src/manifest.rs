//! The settings that a folder was begun with.

use std::io::ErrorKind;
use std::path::Path;

use outflank_store::{At, FileError, Problem, draft, write_whole};
use outflank_text::read_text;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

/// One kind of folder, known by a TOML file in it that holds a `version` and its settings.
#[derive(Clone, Copy, Debug)]
pub struct Manifest {
    /// What messages call the folder, such as "match".
    pub name: &'static str,
    /// The name of the TOML file.
    pub file: &'static str,
    /// The version that this release writes, and the latest that it reads.
    pub version: u32,
}

impl Manifest {
    /// Whether `folder` is of this kind.
    pub fn recognises(&self, folder: &Path) -> bool {
        folder.join(self.file).is_file()
    }

    /// The settings of `folder`, or `None` if it has not been begun.
    pub fn read<T: DeserializeOwned>(&self, folder: &Path) -> Result<Option<T>, FileError> {
        if !self.recognises(folder) {
            return Ok(None);
        }
        let path = folder.join(self.file);
        self.parse(&read_text(&path)?).at(&path).map(Some)
    }

    /// Begins `folder` with `settings`, or checks that it was begun with the same. Several
    /// processes may do so at once. A folder that holds other things is refused.
    pub fn pin<T: Serialize + DeserializeOwned>(
        &self,
        folder: &Path,
        settings: &T,
    ) -> Result<(), FileError> {
        if folder == "-" {
            return Err(
                Problem::Other("a folder cannot be standard output; name one".into()).at(folder)
            );
        }
        let given = table(settings).at(folder)?;
        // In this order: a process that begins the folder writes the manifest before all else.
        let in_use = has_visible_entries(folder);
        if !self.recognises(folder) {
            if in_use {
                let why = format!(
                    "holds other files and is not a {} folder; choose a new or empty one",
                    self.name
                );
                return Err(Problem::Other(why).at(folder));
            }
            self.create(&folder.join(self.file), &given)?;
        }
        self.confirm(folder, settings)
    }

    /// Checks that `folder` was begun with `settings`, if it was begun.
    pub fn confirm<T: Serialize + DeserializeOwned>(
        &self,
        folder: &Path,
        settings: &T,
    ) -> Result<(), FileError> {
        let Some(stored) = self.read::<T>(folder)? else { return Ok(()) };
        let (stored, given) = (table(&stored).at(folder)?, table(settings).at(folder)?);
        first_difference(&stored, &given).map_or(Ok(()), Err).at(folder)
    }

    /// Writes the file anew, for values that may change.
    pub fn replace(&self, folder: &Path, values: &impl Serialize) -> Result<(), FileError> {
        write_whole(&folder.join(self.file), self.text(&table(values).at(folder)?).as_bytes())
    }

    fn text(&self, settings: &Table) -> String {
        format!("version = {}\n{settings}", self.version)
    }

    fn create(&self, path: &Path, settings: &Table) -> Result<(), FileError> {
        let text = self.text(settings);
        let (draft, ()) = draft(path, |out| out.write_all(text.as_bytes()).at(path))?;
        match draft.persist_noclobber(path) {
            Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => Err(lost.error).at(path),
            _ => Ok(()),
        }
    }

    fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T, Problem> {
        let damaged = |why: &str| Problem::Damaged("settings", why.trim().to_owned());
        let mut table: Table = toml::from_str(text).map_err(|error| damaged(error.message()))?;
        let version = table.remove("version").and_then(|version| version.try_into().ok());
        match version {
            None => Err(damaged("it has no version")),
            Some(found) if found > self.version => {
                Err(Problem::Newer { kind: "settings", found, known: self.version })
            }
            Some(_) => table.try_into().map_err(|error| damaged(error.message())),
        }
    }
}

fn table(settings: &impl Serialize) -> Result<Table, Problem> {
    Table::try_from(settings).map_err(|error| Problem::Other(format!("a setting: {error}")))
}

fn has_visible_entries(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    // A log of the very command that begins the folder may be there first.
    let counts = |name: &[u8]| !name.starts_with(b".") && !name.ends_with(b".log");
    entries.any(|entry| counts(entry.file_name().as_encoded_bytes()))
}

fn first_difference(stored: &Table, given: &Table) -> Option<Problem> {
    let show = |value: Option<&Value>| value.map(Value::to_string);
    stored.keys().chain(given.keys()).find_map(|key| match (stored.get(key), given.get(key)) {
        (old, new) if old == new => None,
        (Some(Value::Table(old)), Some(Value::Table(new))) => first_difference(old, new),
        (old, new) => {
            Some(Problem::Contradicts { key: key.clone(), stored: show(old), given: show(new) })
        }
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const SAMPLE: Manifest = Manifest { name: "sample", file: "sample.toml", version: 1 };

    fn seed(seed: u32) -> BTreeMap<String, u32> {
        [("seed".to_owned(), seed)].into()
    }

    #[test]
    fn a_folder_keeps_its_settings_and_names_a_contradiction() {
        let folder = tempfile::tempdir().unwrap();
        SAMPLE.pin(folder.path(), &seed(1)).unwrap();
        SAMPLE.pin(folder.path(), &seed(1)).unwrap();
        let error = SAMPLE.pin(folder.path(), &seed(2)).unwrap_err().to_string();
        assert!(error.contains("seed = 1, not 2"), "{error}");
        assert_eq!(SAMPLE.read(folder.path()).unwrap(), Some(seed(1)));
    }

    #[test]
    fn newer_folders_and_those_of_others_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        Manifest { version: 2, ..SAMPLE }.pin(folder.path(), &seed(1)).unwrap();
        let error = SAMPLE.pin(folder.path(), &seed(1)).unwrap_err();
        assert!(matches!(error.problem, Problem::Newer { found: 2, .. }));
        let other = Manifest { file: "other.toml", ..SAMPLE };
        assert!(
            other.pin(folder.path(), &seed(1)).unwrap_err().to_string().contains("other files")
        );
    }
}
