//! What is written reads back.

use outflank_game::Color;
use outflank_records::{Notation, Outcome, ReadOptions, Reader, Record, Target};
use outflank_rules::Rules;

use crate::{
    NOTATIONS, START, WIPEOUT, converted, random_games, read, read_with, transcripts, written,
};

fn rules(spec: &str) -> Rules {
    spec.parse().unwrap()
}

#[test]
fn any_game_reads_back_from_the_formats_that_hold_all() {
    for rules in Rules::presets() {
        let games = random_games(&rules, 6);
        let texts = [Notation::Transcript, Notation::Pgn].map(Target::Text);
        for target in texts.into_iter().chain([Target::Results, Target::Csv]) {
            // Only PGN always names its game.
            let game = Some(rules.clone()).filter(|_| target != Target::Text(Notation::Pgn));
            let back =
                read_with(written(&games, target), ReadOptions { game, ..ReadOptions::default() });
            assert_eq!(
                back.map(|it| transcripts(&it)),
                Ok(transcripts(&games)),
                "{rules} as {target:?}"
            );
        }
    }
}

#[test]
fn square_boards_read_back_with_their_size() {
    for spec in ["othello", "mini", "grand", "othello,size=4,anti", "othello,size=16"] {
        let games = random_games(&rules(spec), 30);
        let wthor = ["othello", "grand"].contains(&spec).then_some(Target::Wthor);
        for target in [Notation::Ggf, Notation::Sgf].map(Target::Text).into_iter().chain(wthor) {
            let back = read(written(&games, target)).unwrap();
            assert_eq!(transcripts(&back), transcripts(&games), "{spec} as {target:?}");
            assert!(back.iter().map(Record::outcome).eq(games.iter().map(Record::outcome)));
        }
    }
}

#[test]
fn names_results_openings_and_starts_read_back() {
    let mut games = random_games(&Rules::othello(), 3);
    games[0].imposed = 8;
    games[2].stated = Some(Outcome::Margin(-12));
    games[1].board = Rules::othello().parse_transcript(&format!("{START} O;f4f3")).unwrap();
    let facts = |games: &[Record]| -> Vec<_> {
        games.iter().map(|game| (game.details.clone(), game.outcome(), game.imposed)).collect()
    };
    for target in NOTATIONS[1..].iter().map(|&it| Target::Text(it)).chain([Target::Results]) {
        let back = read(written(&games, target)).unwrap();
        assert_eq!(
            (transcripts(&back), facts(&back)),
            (transcripts(&games), facts(&games)),
            "{target:?}"
        );
    }
}

#[test]
fn a_loss_on_time_outweighs_the_board() {
    let board = Rules::othello().parse_transcript(WIPEOUT).unwrap();
    let game = Record { stated: Some(Outcome::Winner(Color::White)), ..board.into() };
    for &notation in &NOTATIONS[1..] {
        let back = read(game.to_text(notation).unwrap()).unwrap();
        assert_eq!(back[0].outcome(), game.stated, "{notation:?}");
    }
}

#[test]
fn only_an_exact_score_reads_back_from_obf_as_exact() {
    for (score, expected) in [("-4", (Some(-3.999), false)), ("X; -4;", (Some(-4.0), true))] {
        let obf = converted(&format!("{START} {score}\n"), Target::Obf);
        let mut reader = Reader::from_bytes("file", obf, ReadOptions::default());
        let position = reader.next().unwrap().unwrap().into_position();
        assert_eq!((position.best, position.exact), expected);
    }
}

#[test]
fn a_format_refuses_what_it_cannot_hold() {
    let game = random_games(&rules("hex"), 1).remove(0);
    for notation in [Notation::Ggf, Notation::Sgf] {
        assert!(
            game.to_text(notation).unwrap_err().to_string().contains("cannot hold a game of hex")
        );
    }
}

#[test]
fn lines_name_their_games_where_those_differ() {
    let games = ["mini", "othello", "hex"].map(|spec| random_games(&rules(spec), 1).remove(0));
    for target in [Target::Text(Notation::Transcript), Target::Results] {
        assert_eq!(transcripts(&read(written(&games, target)).unwrap()), transcripts(&games));
    }
}
