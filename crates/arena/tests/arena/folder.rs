//! Resuming from whatever a killed process left behind.

use std::fs;
use std::ops::ControlFlow::Continue;
use std::path::Path;

use outflank_arena::{ArenaError, Folder, Openings, Settings, Tally, Tournament};
use outflank_engine::Baseline::{Greedy, Random};
use outflank_engine::{Choice, Player};
use outflank_job::Control;
use outflank_rules::Rules;

use crate::scripted::Scripted;

/// Brings a tournament of three in `path` up to so many rounds.
fn play(path: &Path, judge: &dyn Player, rounds: u64) -> Result<Vec<Tally>, ArenaError> {
    let rules = Rules::othello();
    let settings = Settings {
        judge: None,
        inputs: Default::default(),
        engines: Default::default(),
        game: rules.clone(),
        seed: 1,
        schedule: "gauntlet".to_owned(),
        openings: "generated".to_owned(),
        players: ["=a", "b,\"2\"", "c"].map(String::from).into(),
        identities: [].into(),
        sprt: None,
    };
    let mut tournament =
        Tournament::new(&rules, &[&Greedy, &Random, &Greedy], vec![[0, 1], [0, 2]], 1);
    let mut openings = Openings::balanced(&rules, 1, judge);
    let mut folder = Folder::open(path, &settings, &mut tournament, &mut openings)?;
    tournament.play(&mut openings, Some(rounds), &Control::new(), |pair, _| {
        folder.append(pair)?;
        Ok(Continue(()))
    })?;
    Ok(tournament.tallies().to_vec())
}

fn column(path: &Path, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(path.join("games.csv")).unwrap();
    let column = reader.headers().unwrap().iter().position(|head| head == name).unwrap();
    reader.records().map(|row| row.unwrap()[column].to_owned()).collect()
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let (path, file) = (folder.path(), folder.path().join("games.csv"));
    let tallies = play(path, &Random, 3).unwrap();
    let (moves, whole) = (column(path, "moves"), fs::read_to_string(&file).unwrap());
    for text in [whole.clone(), whole.replace('\n', "\r\n")] {
        let line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        for length in line_ends.flat_map(|end| [end, end + 1, end + 40]) {
            fs::write(&file, text.get(..length).unwrap_or(&text[..text.len() - 1])).unwrap();
            assert_eq!(play(path, &Random, 3).unwrap(), tallies, "{length} bytes");
            assert_eq!(column(path, "moves"), moves, "{length} bytes");
        }
    }
}

#[test]
fn another_judge_goes_on_with_new_openings_for_all_pairings() {
    let folder = tempfile::tempdir().unwrap();
    let other = Scripted::new(|board, _| {
        Ok(Choice { score: Some(board.legal().len() as i32), ..board.legal()[0].into() })
    });
    play(folder.path(), &Random, 30).unwrap();
    play(folder.path(), &other, 60).unwrap();
    let mut openings = column(folder.path(), "opening");
    openings.sort();
    assert_eq!(openings.chunk_by(String::eq).map(<[_]>::len).collect::<Vec<_>>(), [4; 60]);
}

#[test]
fn damage_before_the_end_is_named_and_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.csv");
    play(folder.path(), &Random, 3).unwrap();
    let whole = fs::read_to_string(&file).unwrap();
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    for (text, why) in [
        ([&lines[..3], &lines[5..]].concat().concat(), "line 4: pair 2 of these players is due"),
        (whole.replacen("finished", "lost", 1), "line 2: not a game"),
        (whole.replacen("\n1,", "\n1,\"", 1), "line 2: "),
        (whole.replace(",c,", ",\"c,"), "line 8: "),
        (format!("{}\"{}", lines[..7].concat(), lines[7..].concat()), "line 8: not a game"),
        (whole.replace("margin", "score"), "line 1: not the header"),
    ] {
        fs::write(&file, &text).unwrap();
        let said = play(folder.path(), &Random, 3).unwrap_err().to_string();
        assert!(said.contains("games.csv") && said.contains(why), "{said}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}
