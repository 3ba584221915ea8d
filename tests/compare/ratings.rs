//! `rate` and `tournament`.

use outflank_eval::Weights;
use outflank_rules::Rules;
use serde_json::Value;

use crate::common::Scratch;
use crate::{games, number, remarks};

/// Rows in which `first` takes `wins` of `games` from `second`, with both colours.
fn rows(first: &str, second: &str, wins: usize, games: usize) -> String {
    let row = |game: usize| match (game % 2, if game < wins { 2 } else { -2 }) {
        (0, margin) => format!("{first},{second},{margin}\n"),
        (_, margin) => format!("{second},{first},{}\n", -margin),
    };
    (0..games).map(row).collect()
}

fn results(scratch: &Scratch, name: &str, rows: &[String]) {
    scratch.write(name, format!("black,white,margin\n{}", rows.concat()));
}

fn listed(result: &Value, show: impl Fn(&Value) -> String) -> Vec<String> {
    result["players"].as_array().unwrap().iter().map(show).collect()
}

fn rating(player: &Value) -> String {
    let (name, games) = (player["name"].as_str().unwrap(), &player["games"]);
    format!("{name} {:.2} ± {:.2} in {games}", number(&player["elo"]), number(&player["elo_error"]))
}

#[test]
fn the_worked_ratings_come_out_of_users_files() {
    let scratch = Scratch::new();
    results(&scratch, "a.csv", &[rows("A", "B", 60, 100), rows("A", "C", 80, 100)]);
    results(&scratch, "b.csv", &[rows("B", "C", 70, 100)]);
    let list = listed(&scratch.json("rate b.csv a.csv --anchor C"), rating);
    assert_eq!(
        list,
        ["A 228.58 ± 64.29 in 200", "B 152.66 ± 61.30 in 200", "C 0.00 ± 0.00 in 200"]
    );
    let text = scratch.text("rate a.csv b.csv --anchor C --anchor-elo 1500");
    assert!(text.contains("1728.6") && text.contains("2  B       40.0        70.0"), "{text}");
    let elos = listed(&scratch.json("rate a.csv b.csv"), |player| player["elo"].to_string());
    assert!(elos.iter().map(|elo| elo.parse::<f64>().unwrap()).sum::<f64>().abs() < 1e-6);
    scratch.refuses("rate a.csv --anchor c", 1, &["no player is called \"c\"", "\"C\""]);
}

#[test]
fn pools_are_not_ranked_across_and_perfect_scores_are_marked() {
    let scratch = Scratch::new();
    results(&scratch, "r.csv", &[rows("A", "B", 10, 10), rows("C", "D", 3, 6)]);
    let pool = |player: &Value| format!("{} {}", player["name"].as_str().unwrap(), player["pool"]);
    assert_eq!(listed(&scratch.json("rate r.csv --anchor D"), pool), ["C 1", "D 1", "A 2", "B 2"]);
    let text = scratch.text("rate r.csv --anchor B");
    assert!(text.contains("Pool 2 of 2") && text.contains("*528.9"), "{text}");
    results(&scratch, "none.csv", &[]);
    assert!(listed(&scratch.json("rate none.csv"), pool).is_empty());
}

#[test]
fn names_stay_text_in_the_page_and_in_csv() {
    let scratch = Scratch::new();
    results(&scratch, "r.csv", &[rows("<script>x", "=1+1", 6, 10)]);
    let line = "rate r.csv --csv list.csv --html page.html";
    scratch.text(line);
    let (page, list) = (scratch.read("page.html"), scratch.read("list.csv"));
    assert!(page.contains("<svg") && page.contains("&lt;script&gt;x") && !page.contains("<script"));
    assert!(
        list.starts_with("name,elo,elo_error,games,") && list.contains("\n'=1+1,-31."),
        "{list}"
    );
    assert_eq!(scratch.text("rate r.csv --csv -"), list);
    scratch.refuses(line, 1, &["list.csv exists"]);
}

#[test]
fn a_round_robin_is_rated_as_its_folder_is_and_extends() {
    let scratch = Scratch::new();
    let line =
        "tournament random greedy untrained,depth=1,exact=10,name==top --seed 1 --anchor random";
    scratch.text(&format!("{line} --games 10 --out t --threads 3"));
    let result = scratch.json(&format!("{line} --games 60 --out t"));
    assert_eq!(
        result["players"],
        scratch.json(&format!("{line} --games 60 --threads 1"))["players"]
    );
    assert!(result["players"][0]["name"] == "=top" && result["players"][0]["games"] == 120);
    assert_eq!(listed(&result, rating), listed(&scratch.json("rate t --anchor random"), rating));
    // The same games twice are no more evidence than once.
    assert_eq!(scratch.json("rate t t/games.csv"), scratch.json("rate t"));
    scratch.write("copy.csv", scratch.read("t/games.csv"));
    assert!(remarks(&scratch, "rate t copy.csv").contains("180 games repeated"));
}

#[test]
fn a_run_folder_stands_for_all_its_generations() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("run")).unwrap();
    let weights = Weights::untrained(&"mini".parse::<Rules>().unwrap()).to_bytes();
    for name in ["gen-0000", "gen-0001", "gen-0002", "best"] {
        scratch.write(&format!("run/{name}.weights"), &weights);
    }
    for (number, (engines, pairings)) in [
        ("run", 3),
        ("run random", 6),
        ("random run --gauntlet", 3),
        ("run random greedy --gauntlet", 6),
        ("run --gauntlet", 2),
    ]
    .into_iter()
    .enumerate()
    {
        scratch.text(&format!("tournament {engines} --each depth=1 --games 4 --out t{number}"));
        assert_eq!(games(&scratch, &format!("t{number}")).len(), 4 * pairings, "{engines}");
    }
    scratch.refuses("tournament random", 2, &["takes 2 to"]);
    scratch.refuses("tournament run --anchor nobody --out t", 1, &["nobody"]);
    assert!(!scratch.path("t").exists());
}
