//! Choosing games by player, event and date, and the report on one player.

use serde_json::{Value, json};

use crate::GAME;
use crate::common::{Scratch, public_data, quoted};

const ENGINE: &str = "--engine default,depth=4,exact=10";

/// Zoë walks into the same wipe-out twice, once in its mirror image. Her namesake does so once.
fn with_games() -> Scratch {
    let game = |black, white, event, date, moves| {
        format!(
            "[Event \"{event}\"]\n[Date \"{date}\"]\n[Black \"{black}\"]\n[White \"{white}\"]\n\n{moves}\n\n"
        )
    };
    let games = [
        game("Abe", "Berg, Zoë", "Spring Cup", "2021.03.14", "f5d6c5f4e3f6g5e6e7"),
        game("Abe", "zoe berg", "Autumn Cup", "14/10/2021", "e6f4e3d6c5f6e7f5g5"),
        game("Berg, Zoë", "Abe", "League", "2022", GAME),
        game("Abe", "Berg, Max", "League", "2022", "f5d6c5f4e3f6g5e6e7"),
    ];
    let scratch = Scratch::new();
    scratch.write("club.pgn", games.concat());
    scratch
}

#[test]
fn games_are_chosen_by_player_event_and_date() {
    let scratch = with_games();
    let chosen = |flags: &str| {
        scratch.text(&format!("convert club.pgn --to transcript {flags}")).lines().count()
    };
    assert_eq!(chosen("--player 'ZOE BERG'"), 3);
    assert_eq!(chosen("--player Zøe_Berg"), 3);
    assert_eq!(chosen("--event cup"), 2);
    scratch.refuses("info club.pgn --event ''", 1, &["no game matches"]);
    assert_eq!(chosen("--date 2021-10.."), 3);
    assert_eq!(chosen("--player 'Zoë Berg' --event league --date 2022"), 1);
    scratch.refuses("info club.pgn --date 2022-05", 1, &["game 3", "\"2022\"", "--date"]);
    scratch.refuses("info club.pgn --date 03/04/2021", 2, &["year first"]);

    scratch.text("selfplay --engine random --games 4 --seed 1 --out games");
    for command in [
        "info",
        "rate",
        "analyze",
        "solve",
        "accuracy",
        "convert --to pgn",
        "label --out a.csv",
        "rescore --out b",
        "book build --out c",
        #[cfg(feature = "train")]
        "train --out d",
    ] {
        let offered = ["--player \"Berg\"", "\"Berg, Max\"", "\"Berg, Zoë\""];
        scratch.refuses(&format!("{command} club.pgn --player Berg"), 1, &offered);
    }
    scratch.refuses("rescore games --out b --player Abe", 1, &["no game matches"]);
    scratch.refuses("info games --event cup", 1, &["no game matches"]);
    assert_eq!(
        scratch.json("rescore games club.pgn --out b --event league --engine default,depth=1")["games"],
        2
    );
}

#[test]
fn a_player_s_report_has_what_recurs_and_the_results_from_the_player_s_side() {
    let scratch = with_games();
    let line = format!(
        "analyze club.pgn --player 'Zoe Berg' {ENGINE} --puzzles p.obf --html p.html --csv p.csv"
    );
    let report = scratch.json(&line);
    let worst = &report["recurring"][0];
    assert_eq!(
        json!([worst["move"], worst["games"], worst["moves"]]),
        json!(["e6", 2, "f5d6c5f4e3f6g5"])
    );
    let before = scratch.json("show --moves f5d6c5f4e3f6g5");
    assert_eq!(worst["position"], before["position"]);
    assert!(worst["loss"].as_f64().unwrap() > 50.0 && worst["best"] != "e6");

    let shares = |name: &str| report[name].as_array().unwrap().clone();
    let results = |it: &Value| json!([it["name"], it["games"], it["wins"], it["losses"]]);
    assert_eq!(
        Vec::from_iter(shares("by_colour").iter().map(results)),
        [json!(["Black", 1, 1, 0]), json!(["White", 2, 0, 2])]
    );
    let games =
        Vec::from_iter(shares("by_phase").iter().map(|it| json!([it["name"], it["games"]])));
    assert_eq!(games, [json!(["opening", 3]), json!(["middle game", 1]), json!(["endgame", 1])]);
    let sum = |name| shares(name).iter().map(|it| it["moves"].as_u64().unwrap()).sum::<u64>();
    assert_eq!([sum("by_opening"), sum("by_phase")], [sum("by_colour"); 2]);

    let (puzzles, obf) = (shares("puzzles"), scratch.read("p.obf"));
    assert!(obf.starts_with(puzzles[0]["position"].as_str().unwrap()), "{obf}");
    assert_eq!(scratch.json("info p.obf")["files"][0]["positions"], puzzles.len());
    assert_eq!(scratch.read("p.html").matches("<summary>Answer").count(), puzzles.len());
    assert!(scratch.read("p.csv").contains(before["position"].as_str().unwrap()));
    scratch.refuses("analyze club.pgn --puzzles q.obf", 2, &["--player"]);
}

#[test]
#[ignore = "needs the public data"]
fn wthor_s_players_are_found_by_their_names_in_either_order() {
    let base = quoted(&public_data("wthor/WTH_1977.wtb"));
    let games = |name| {
        Scratch::new().json(&format!("info {base} --player '{name}'"))["files"][0]["games"].clone()
    };
    assert_eq!([games("Inoue Hiroshi"), games("hiroshi inoue")], [json!(5), json!(5)]);
}
