//! The files that are named inside a program's arguments, as in `--eval=a.bin` or `a.weights,depth=2`.

use std::path::{Path, PathBuf};

use outflank_engine::Player;
use outflank_job::RunFolder;
use outflank_rules::Rules;

use super::Program;

impl Program {
    /// Those files. An argument that is a file as a whole is part of the identity instead.
    pub(super) fn files_in_arguments(&self) -> Vec<PathBuf> {
        let arguments = self
            .arguments
            .iter()
            .map(String::as_str)
            .filter(|word| !self.folder.join(word).is_file());
        let texts = arguments.chain(self.options.init.iter().map(String::as_str));
        let mut files = Vec::new();
        for file in texts.flat_map(parts).filter_map(|part| file_at(&self.folder.join(part))) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }

    /// Those of them that stay as they are while the program makes a move and ends.
    pub(super) fn files_only_read(&self, rules: &Rules) -> Vec<PathBuf> {
        let stamp =
            |file: &Path| file.metadata().ok().map(|found| (found.len(), found.modified().ok()));
        let files: Vec<_> =
            self.files_in_arguments().into_iter().map(|file| (stamp(&file), file)).collect();
        if !files.is_empty()
            && let Ok(mut engine) = self.start(rules)
        {
            let board = rules.start(rules.hole_choices().first().copied());
            // The games will show what is wrong with a program that fails here.
            let _ = engine.new_game(&board, 0).and_then(|()| engine.choose(&board, self.clock()));
        }
        files
            .into_iter()
            .filter(|(before, file)| *before == stamp(file))
            .map(|(_, file)| file)
            .collect()
    }
}

/// Each stretch of `text` from one separator to a later one, since a path may hold some itself.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    /// No path is taken to hold more separators.
    const MOST_INSIDE: usize = 8;
    let cuts: Vec<_> =
        text.match_indices([' ', ',', '=', ':', ';', '"', '\'', '@']).map(|(at, _)| at).collect();
    let starts = [0].into_iter().chain(cuts.clone().into_iter().map(|at| at + 1));
    starts.enumerate().flat_map(move |(number, start)| {
        let ends: Vec<_> =
            cuts[number..].iter().copied().chain([text.len()]).take(MOST_INSIDE).collect();
        ends.into_iter().filter(move |&end| end > start).map(move |end| &text[start..end])
    })
}

/// The file at `path`, or the best weights if it is a run folder.
fn file_at(path: &Path) -> Option<PathBuf> {
    Some(if path.is_dir() { RunFolder(path.into()).best() } else { path.into() })
        .filter(|file| file.is_file())
}
