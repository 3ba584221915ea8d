//! Chunks that are not what they should be.

use std::fs;
use std::path::Path;

use outflank_data::{Batch, DataSummary, Dataset, GameRecord, Ply};
use outflank_job::Control;
use outflank_rules::Rules;
use outflank_store::FileError;

const NAME: &str = "000000000003-000000000003.chunk";

/// One of the shortest games of Othello.
fn game() -> GameRecord {
    let board = Rules::othello().parse_transcript("e6f4e3f6g5d6e7f5c5").unwrap();
    let ply = |&mv| Ply { mv, score: Some(100), random: false, exact: false };
    GameRecord { number: 3, hole: None, plies: board.moves().iter().map(ply).collect(), margin: 64 }
}

fn folder_with(game: GameRecord) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Batch::new(&Rules::othello(), 1).write(folder.path(), &[game]).unwrap();
    folder
}

fn summary(folder: &Path) -> Result<DataSummary, FileError> {
    DataSummary::take(&Dataset::open(&[folder.to_owned()])?, &Control::new())
}

#[test]
fn every_cut_and_every_changed_bit_is_an_error_that_names_the_chunk() {
    let folder = folder_with(game());
    let path = folder.path().join(NAME);
    assert_eq!(summary(folder.path()).unwrap().positions, 9);
    let bytes = fs::read(&path).unwrap();
    let cuts = (0..bytes.len()).map(|length| bytes[..length].to_vec());
    let changes = (0..8 * bytes.len()).map(|bit| {
        let mut changed = bytes.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        changed
    });
    for spoilt in cuts.chain(changes) {
        fs::write(&path, spoilt).unwrap();
        assert_eq!(summary(folder.path()).unwrap_err().path, path);
    }
}

#[test]
fn a_game_that_breaks_the_rules_is_damage_despite_a_good_checksum() {
    let check = |change: fn(&mut GameRecord), expected: &str| {
        let mut game = game();
        change(&mut game);
        let error = summary(folder_with(game).path()).unwrap_err().to_string();
        assert!(error.contains(NAME) && error.contains(expected), "{error}");
    };
    check(|game| game.plies.swap(0, 8), "game 3: ply 0: c5 is not legal");
    check(|game| game.plies.truncate(8), "game 3: its moves do not lead to its result");
    check(|game| game.margin = 65, "make no sense");
    check(|game| game.hole = "c3".parse().ok(), "make no sense");
}
