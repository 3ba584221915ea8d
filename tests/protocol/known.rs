//! The field's engines by name.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::Scratch;

/// A folder `engine` with a stand-in of this name, which writes down its arguments and its settings.
fn with_program(name: &str) -> Scratch {
    let scratch = Scratch::new();
    let (program, heard) = (scratch.path("engine").join(name), scratch.path("heard"));
    fs::create_dir(scratch.path("engine")).unwrap();
    scratch.write("engine/parameters.txt", "JA s30 100 -100 0 0 1 1");
    scratch.write("engine/data", "its data");
    let dialogue = include_str!("peer.sh").replace(">>heard", &format!(">>'{}'", heard.display()));
    let start =
        format!("(echo \"$@\"; cat parameters.txt data) >>'{}'; set -- Edax", heard.display());
    fs::write(&program, format!("#!/bin/sh\n{start}\n{}", dialogue.replace("Edax-nboard", "x")))
        .unwrap();
    fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
    scratch
}

#[test]
fn each_is_told_its_limit_in_its_own_way() {
    for (program, engine, said, unsaid) in [
        (
            "lEdax-x86-64",
            "edax=engine,depth=6",
            "-gtp -n 1 -book-usage off -ponder off -l 6\n",
            "time_",
        ),
        ("edax", "Edax,dir=engine,time=1.25s", "-l 60 -move-time 1.25\n", "time_"),
        ("edax", "edax=engine/edax,tc=10", "time_settings 10 0 0", "-l"),
        ("egaroucid", "egaroucid=engine,threads=2", "-gtp -nobook -t 2 -l 4\n", "time_"),
        ("cli", "neural-reversi=engine,time=2s", "time_left", "--level"),
        ("gtp-rhino", "grhino=engine,depth=3", "-b 0 -r 0 -m 3 -e 6 -w 6\n", "time_"),
        ("ntest", "ntest=engine,depth=5", "x f5\n75 2.4\nJA s12 0 0 0 0 0 0", "s30"),
    ] {
        let scratch = with_program(program);
        scratch.text(&format!("match {engine} random --games 2"));
        let heard = scratch.read("heard");
        assert!(
            heard.contains(said) && heard.contains("its data") && !heard.contains(unsaid),
            "{engine}: {heard}"
        );
        assert!(scratch.read("engine/parameters.txt").contains("s30"));
    }
}

#[test]
fn a_limit_that_it_would_not_keep_is_refused() {
    for (engine, status, why) in [
        ("egaroucid --each time=1s", 2, "cannot be given time="),
        ("edax,time=20ms", 2, "less than 1s"),
        ("ntest,time=1.5s", 2, "whole seconds"),
        ("edax,depth=2,tc=10", 2, "not to several"),
        ("edax=nowhere", 1, "cannot find edax=nowhere"),
    ] {
        Scratch::new().refuses(&format!("match random {engine}"), status, &[why]);
    }
}

#[test]
fn a_user_adds_recipes_and_weights_keep_their_name() {
    let scratch = with_program("mine");
    let own = |recipe: &str, line: &str| {
        scratch.write("own.toml", recipe);
        scratch.command(line).env("OUTFLANK_ENGINES", "own.toml").output().unwrap()
    };
    let recipe =
        "[engine]\nprotocol = 'gtp'\nprograms = ['mine']\ndepth.arguments = '--plies {depth}'";
    assert!(own(recipe, "match engine,depth=7 random --games 2").status.success());
    assert!(scratch.read("heard").contains("--plies 7"));
    let said = own(&recipe.replace("depth.", "plies."), "match engine random").stderr;
    assert!(String::from_utf8(said).unwrap().contains("own.toml: TOML parse error at line 4"));

    scratch.write("edax", include_bytes!("../../crates/presets/weights/mini.weights"));
    assert_eq!(scratch.json("match edax,nodes=9 random --games 2")["games"], 2);
}

#[test]
#[ignore = "needs GRhino"]
fn grhino_plays_by_its_name() {
    let result = Scratch::new().json("match grhino,depth=2 random --games 10 --seed 1");
    assert!(result["wins"].as_u64() > Some(7) && result["forfeits"] == 0, "{result}");
}
