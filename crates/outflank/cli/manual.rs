//! Holds the commands in the README and the manual to the flags that there are.

use std::path::Path;

use clap::Parser;
use clap::error::ErrorKind;

use super::Cli;

/// The words of each call of the program in a page's shell examples.
fn calls(page: &str) -> Vec<Vec<String>> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let text = blocks.collect::<String>().replace("\\\n", " ");
    let call = |line: &str| {
        let is_ours = |word: &String| !["|", ">", "&", "&&"].contains(&word.as_str());
        let words = shlex::split(line.trim().strip_prefix("outflank ")?).expect("quotes match");
        Some(["outflank".to_owned()].into_iter().chain(words).take_while(is_ours).collect())
    };
    text.lines().filter_map(call).collect()
}

#[test]
fn every_example_is_a_valid_command_line() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = outflank_store::visible_entries(&root.join("docs")).unwrap();
    let pages = pages.into_iter().filter(|path| path.is_file()).chain([root.join("README.md")]);
    let all: Vec<_> =
        pages.flat_map(|page| calls(&std::fs::read_to_string(page).unwrap())).collect();
    assert!(all.len() > 50);
    for words in all {
        // A value may be a shell variable, or a file that the example has made before.
        let is_open = |word: &String| word.contains('$') || word.contains(".board");
        match Cli::try_parse_from(&words).map_err(|error| (error.kind(), error)) {
            Ok(_) | Err((ErrorKind::DisplayVersion | ErrorKind::DisplayHelp, _)) => {}
            Err((ErrorKind::ValueValidation, _)) if words.iter().any(is_open) => {}
            Err((_, error)) => panic!("{}: {error}", words.join(" ")),
        }
    }
}
