//! Work and files that must not be overwritten, deleted or overlooked.

mod common;

use std::fs;

use common::Scratch;
use outflank_eval::CHECKPOINT;

#[test]
fn data_is_found_at_any_depth_and_past_a_circle_of_links() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 3 --seed 1 --out all/near");
    scratch.text("selfplay --games 4 --seed 2 --out all/a/b/c/d/e/far");
    #[cfg(unix)]
    std::os::unix::fs::symlink(scratch.path("all"), scratch.path("all/a/b/back")).unwrap();
    assert_eq!(scratch.json("info all")["files"][0]["games"], 7);
    assert_eq!(scratch.json("rescore all --engine depth=1 --out new")["games"], 7);
    scratch.write("all/a/b/c/d/e/far/000000000000-000000000003.chunk", "OFLCHUNK");
    scratch.refuses("verify all", 1, &["files damaged: 1"]);
}

#[test]
fn outputs_are_told_apart_by_place_and_a_log_goes_into_no_other_file() {
    let scratch = Scratch::new();
    scratch.refuses("analyze --moves f5 --csv x --html ./new/../x", 2, &["two outputs"]);
    scratch.write("notes.txt", "precious");
    scratch.refuses("match greedy random --games 2 --log notes.txt", 1, &["is no log"]);
}

#[test]
fn convert_does_not_read_its_own_output() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("club")).unwrap();
    scratch.write("club/games.txt", "f5d6\nf5f6\n");
    for _ in 0..2 {
        scratch.text("convert club --to pgn --out club/all.pgn --force");
        assert_eq!(scratch.json("info club/all.pgn")["files"][0]["games"], 2);
    }
}

#[test]
fn a_checkpoint_of_over_a_gigabyte_is_read_whole() {
    let length = (1 << 30) + 1;
    let bytes = CHECKPOINT.pack(&(), &vec![0; length]);
    assert_eq!(CHECKPOINT.unpack::<()>(&bytes).unwrap().1.len(), length);
}

#[cfg(feature = "train")]
#[test]
fn a_second_training_for_the_same_file_is_refused() {
    use std::io::Write;
    use std::process::Stdio;

    let scratch = Scratch::new();
    scratch.text("selfplay --game mini --games 100 --seed 1 --out data");
    let mut first = scratch
        .command("train - --game mini --out w --seed 1")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // More than a pipe holds, so the first is at work once this is written.
    let games = scratch.text("convert data --to transcript").repeat(50);
    first.stdin.as_mut().unwrap().write_all(games.as_bytes()).unwrap();
    scratch.refuses("train data --out ./w --force", 1, &["another Outflank is making this file"]);
    assert!(first.wait().unwrap().success());
}

#[cfg(feature = "train")]
#[test]
fn a_run_deletes_only_its_own_files_and_remembers_its_limit() {
    let scratch = Scratch::new();
    scratch.text("learn --game mini --generation-games 100 --rating-pairs 5 --generations 2 --seed 1 --out r --disk 5");
    fs::remove_file(scratch.path("r/goal.toml")).unwrap();
    scratch.text("learn --generations 3 --out r");
    assert!(scratch.read("r/goal.toml").contains("disk = 5"));

    // A file with holes takes no room on the disk, but counts with its length.
    let chunk =
        outflank_store::visible_entries(&scratch.path("r/games/gen-0001")).unwrap().remove(0);
    fs::File::options().write(true).open(&chunk).unwrap().set_len(11_000_000_000).unwrap();
    scratch.write("r/games/gen-0001/notes.txt", "mine");
    let limited = scratch.read("r/run.toml");
    scratch.write("r/run.toml", limited.replace("disk = 5.0\n", ""));
    fs::remove_file(scratch.path("r/goal.toml")).unwrap();
    scratch.text("learn --generations 4 --out r");
    assert!(chunk.exists(), "without --disk, nothing is deleted");

    scratch.text("learn --generations 5 --out r --disk 5");
    assert!(!chunk.exists() && scratch.read("r/games/gen-0001/notes.txt") == "mine");
}

#[cfg(feature = "train")]
#[test]
fn no_copy_or_mirror_image_of_what_is_trained_on_is_held_out() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 1500 --seed 1 --engine depth=1,exact=8 --out data");
    let games = scratch.text("convert data --to transcript");
    let turned = |c: char| match c {
        'a'..='h' => char::from(b'a' + b'h' - c as u8),
        '1'..='8' => char::from(b'1' + b'8' - c as u8),
        other => other,
    };
    scratch.write("games.txt", games.replace("pass", ""));
    scratch.write("turned.txt", scratch.read("games.txt").chars().map(turned).collect::<String>());
    scratch.text("convert data --to obf --max-empties 8 --out ends.obf");
    let loss = |data: &str| {
        scratch.json(&format!("train {data} --out w --force --seed 1"))["validation_loss"]
            .as_f64()
            .unwrap()
    };
    for [once, again] in [["games.txt", "turned.txt"], ["ends.obf", "ends.obf"]] {
        let (honest, doubled) =
            (loss(&format!("{once} --epochs 4")), loss(&format!("{once} {again} --epochs 2")));
        assert!((doubled / honest - 1.0).abs() < 0.05, "{once}: {honest} and {doubled}");
    }
}
