//! `play`

use crate::GAME;
use crate::common::Scratch;

/// What `play` prints when so much is typed.
fn played(args: &str, typed: impl Into<Vec<u8>>) -> String {
    let scratch = Scratch::new();
    let mut command = assert_cmd::Command::from(scratch.command(&format!("play --seed 1 {args}")));
    String::from_utf8(command.write_stdin(typed).assert().success().get_output().stdout.clone())
        .unwrap()
}

fn transcript(printed: &str) -> &str {
    printed.rsplit_once("Transcript:").unwrap().1.trim()
}

#[test]
fn two_people_play_a_whole_game_with_a_pass() {
    let typed = GAME.as_bytes().chunks(2).flat_map(|mv| [mv, b"\r\n"].concat());
    let printed = played("--side both", typed.collect::<Vec<_>>());
    assert!(
        printed.contains("white has no move, and passes") && printed.contains("Black wins by 6")
    );
    assert_eq!(transcript(&printed), GAME);
}

#[test]
fn undo_takes_back_the_reply_too_and_slips_change_nothing() {
    let printed = played("--engine greedy", b"undo\nF5\na1\n\xff?\nundo\nd3\nquit\nc4\n");
    for words in ["no move to take back", "greedy plays", "a1 is not legal", "neither a move"] {
        assert!(printed.contains(words), "{words}: {printed}");
    }
    assert!(transcript(&printed).starts_with("d3") && transcript(&printed).len() == 4, "{printed}");
}

#[test]
fn a_hint_is_at_full_strength_against_any_engine() {
    assert!(played("--engine random --moves f5d6c5f4e3f6g5e6", "hint\n").contains("Best: e7 +64"));
}

#[test]
fn the_engine_opens_in_any_game() {
    let printed = played("--game ming-mang --side white --engine default,depth=1", "");
    let again = Scratch::new().json(&format!("show --moves '{}'", transcript(&printed)));
    assert_eq!([&again["game"], &again["side"]], ["ming-mang", "white"]);
}
