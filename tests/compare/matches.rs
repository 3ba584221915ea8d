//! `match`.

use std::collections::HashSet;

use outflank_rules::Rules;

use crate::common::{Scratch, public_data, quoted};
use crate::{games, number, remarks};

#[test]
fn the_figures_are_those_of_the_stored_games_and_for_the_first_engine() {
    let scratch = Scratch::new();
    let line = "match untrained,depth=1,exact=10,name=ours random --games 99 --seed 1 --out m";
    let (result, rows) = (scratch.json(line), games(&scratch, "m"));
    let margin = |row: &crate::Row| {
        let black: f64 = row["margin"].parse().unwrap();
        if row["black"] == "ours" { black } else { -black }
    };
    assert!(rows.len() == 100 && result["games"] == 100 && result["distinct_games"] == 100);
    assert_eq!(result["wins"], rows.iter().filter(|row| margin(row) > 0.0).count());
    assert!((number(&result["discs"]) - rows.iter().map(margin).sum::<f64>() / 100.0).abs() < 1e-9);
    assert!(number(&result["elo"]) > 0.0 && result["forfeits"] == 0);
    let pairs = result["pairs"].to_string().replace(['[', ']'], "");
    assert_eq!(scratch.json(&format!("stats --pairs {pairs}"))["elo_error"], result["elo_error"]);
    assert!(scratch.text(line).starts_with("Figures for ours against random"));
    assert!(
        rows[0]["black_nodes"].parse::<u64>().unwrap() > 0 && rows[0]["white_nodes"].is_empty()
    );
}

#[test]
fn every_game_is_played_in_pairs_that_replay() {
    let scratch = Scratch::new();
    for rules in Rules::presets() {
        let folder = rules.slug();
        scratch
            .text(&format!("match greedy random --game {rules} --games 4 --seed 1 --out {folder}"));
        // The folder knows its game.
        scratch.text(&format!("match greedy random --games 12 --out {folder}"));
        let mut holes = HashSet::new();
        for pair in games(&scratch, &folder).chunks(2) {
            let boards = [0, 1].map(|game| rules.parse_transcript(&pair[game]["moves"]).unwrap());
            for (row, board) in pair.iter().zip(&boards) {
                assert_eq!(board.margin().unwrap().to_string(), row["margin"], "{rules}");
                assert!(row["moves"].starts_with(&pair[0]["opening"]), "{rules}");
            }
            assert!(pair[0]["black"] == "greedy" && pair[1]["white"] == "greedy");
            assert_eq!(boards[0].hole(), boards[1].hole());
            holes.insert(boards[0].hole());
        }
        assert_eq!(holes.len() > 1, !rules.hole_choices().is_empty(), "{rules}");
    }
}

#[test]
fn identical_engines_are_reported_as_mirror_pairs() {
    let scratch = Scratch::new();
    let line = "match untrained untrained --each depth=2 --games 100 --seed 1";
    let text = scratch.text(line);
    assert!(text.contains("Mirror pairs: 50 of 50") && text.contains("+0.0 ± 24.8"), "{text}");
}

#[test]
fn a_test_stops_by_itself_at_the_same_pair_with_any_threads() {
    let scratch = Scratch::new();
    for (players, test, verdict) in [
        ("untrained,depth=1,exact=8 random", "0,50", "H1"),
        ("random untrained,depth=1,exact=8", "0,50 --sprt-model logistic", "H0"),
        ("untrained,depth=1,exact=8 random", "0,2 --sprt-model margin", "H1"),
    ] {
        let line = format!("match {players} --seed 1 --sprt {test}");
        let result = scratch.json(&format!("{line} --threads 1"));
        assert_eq!(result["verdict"], verdict);
        assert_eq!(result, scratch.json(&format!("{line} --threads 3")));
        let limit = number(&result["games"]) - 2.0;
        assert!(scratch.text(&format!("{line} --games {limit}")).contains("inconclusive"));
    }
}

#[test]
fn repeated_games_are_warned_of_and_do_not_narrow_the_interval() {
    let scratch = Scratch::new();
    // The last line is the first under a symmetry.
    scratch.write("few.txt", "f5d6\nf5f6\nf5f4\ne6f4\n");
    let line = "match untrained,depth=1 untrained,depth=3 --openings few.txt --seed 1 --games";
    let [once, often] = [6, 60].map(|games| scratch.json(&format!("{line} {games}")));
    assert!(often["games"] == 60 && often["distinct_games"] == 6);
    assert_eq!((&once["pairs"], &once["elo_error"]), (&often["pairs"], &often["elo_error"]));
    let said = remarks(&scratch, &format!("{line} 60"));
    assert!(said.contains("ran out after 3") && said.contains("54 games repeated"), "{said}");
    assert_eq!(remarks(&scratch, &format!("{line} 6")), "");
}

#[test]
fn openings_may_be_positions() {
    let scratch = Scratch::new();
    let diagram = Rules::othello().parse_transcript("f5d6c3").unwrap().diagram();
    scratch.write("one.obf", format!("{diagram}; D3:+0;\n"));
    for count in [2, 4] {
        scratch.text(&format!("match greedy random --openings one.obf --out m --games {count}"));
    }
    let rows = games(&scratch, "m");
    assert!(rows.len() == 4 && rows.iter().all(|row| row["moves"].starts_with(&diagram)));
}

#[test]
#[ignore = "needs OUTFLANK_DATA"]
fn xot_openings_are_drawn_without_replacement() {
    let scratch = Scratch::new();
    let xot = public_data("xot/xot-large.txt");
    scratch.text(&format!("match greedy random --openings {} --games 4000 --out m", quoted(&xot)));
    let used: HashSet<_> = games(&scratch, "m").iter().map(|row| row["opening"].clone()).collect();
    let listed = std::fs::read_to_string(xot).unwrap();
    assert_eq!(listed.lines().filter(|&line| used.contains(line)).count(), 2000);
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    scratch.write("bad.txt", "f5d6\nf5a1\n");
    scratch.write("over.txt", "d3c3b3d2e1d6d7e3f4\n");
    for (arguments, status, words) in [
        ("--openings bad.txt", 1, "bad.txt: line 2"),
        ("--openings over.txt --opening-plies 9", 1, "no opening from which the game goes on"),
        ("--games 0", 2, "--games"),
        ("--games 99999999999", 2, "--games"),
        ("--sprt 0,40 --sprt-model margin", 2, "within ±32"),
        ("--each dept=3", 2, "dept"),
    ] {
        scratch.refuses(&format!("match greedy random --out m {arguments}"), status, &[words]);
        assert!(!scratch.path("m").exists());
    }
}
