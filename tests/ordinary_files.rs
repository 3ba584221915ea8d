//! Files as people really save and type them, and files of ours that they read back.

mod common;

use common::{Scratch, stored};

const GAME: &str = "e6d6c3f6e7f5g4f7c6f8d7g5f4c8h5c4c5h3g3e3f3h6h7f2d3c7e1b2c2b5a6a4g6b4g7h4h2h8g8h1b3e8d8a2a1\
    g1e2f1a3g2a5d1d2b6b7a8b8a7b1c1";
const CELLS: &str = "X---XOOOOXX-OO-O-OXOXXXOOOOOXOOO-OOOXXOOX-OXOOOO--OXOOXO--OXXXXO";

fn converted(contents: impl AsRef<[u8]>, format: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("file", contents);
    scratch.text(&format!("convert file --to {format}"))
}

fn pieces(text: &str, length: usize) -> Vec<&str> {
    (0..text.len()).step_by(length).map(|at| &text[at..text.len().min(at + length)]).collect()
}

#[test]
fn the_samples_of_other_programs_are_read() {
    let scratch = Scratch::new();
    for (name, unfinished, draws) in [
        ("kaggle.csv", 0, 0),
        ("signed-moves.txt", 0, 0),
        ("half-result.pgn", 2, 2),
        ("named-openings.txt", 2, 0),
    ] {
        let file =
            &scratch.json(&format!("info {}", stored(&format!("as-saved/{name}"))))["files"][0];
        assert!(
            file["games"] == 2 && file["unfinished"] == unfinished && file["draws"] == draws,
            "{file}"
        );
    }
    assert_eq!(
        scratch.json(&format!("solve {}", stored("as-saved/side-word.txt")))["positions"][0]["score"],
        -16
    );
}

#[test]
fn a_transcript_is_the_same_however_it_is_typed() {
    let wide: String =
        GAME.chars().map(|c| char::from_u32(u32::from(c) + 0xFEE0).unwrap()).collect();
    let mut spellings =
        vec![wide, format!("1) {GAME}"), format!("Game one: {GAME}"), format!("{GAME};22-42")];
    spellings.extend([";", ",", "\t"].map(|separator| pieces(GAME, 2).join(separator)));
    spellings.extend([40, 35, 59].map(|width| pieces(GAME, width).join("\n")));
    for spelling in spellings {
        for title in ["", "A1 league\n"] {
            let text = format!("{title}{spelling}\nf5d6\nf5f6\n{spelling}");
            assert_eq!(
                converted(&text, "transcript"),
                format!("{GAME}\nf5d6\nf5f6\n{GAME}\n"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_game_in_parentheses_may_begin_with_any_space() {
    for space in [" ", "\u{a0}", "\u{3000}"] {
        for moves in ["B[f5]W[d6]", "C[];B[f5];W[d6]"] {
            assert_eq!(converted(format!("({space};{moves};)"), "transcript"), "f5d6\n", "{moves}");
        }
    }
}

#[test]
fn an_event_that_looks_like_a_header_makes_no_table_of_a_game() {
    for format in ["pgn", "ggf", "sgf"] {
        let written = converted("[Event \"Openings, moves, endings\"]\n1. f5 d6 *\n", format);
        assert_eq!(converted(written, "transcript"), "f5d6\n", "{format}");
    }
}

#[test]
fn an_empty_board_does_not_become_the_usual_start() {
    let empty = format!("{} X;\n", "-".repeat(64));
    for format in ["pgn", "ggf", "sgf"] {
        assert_eq!(converted(converted("(;FF[4]AE[d4])", format), "transcript"), empty, "{format}");
    }
}

#[test]
fn a_position_is_the_same_however_it_is_typed() {
    let clean = converted(format!("{CELLS} X; B8:-16;"), "obf");
    for separator in [";", ",", "\t", " "] {
        assert_eq!(converted([CELLS, "X", "b8:-16", "--:-127"].join(separator), "obf"), clean);
    }
    let rows = pieces(CELLS, 8).join("\n");
    for drawing in [format!("{rows}\nX"), format!("{rows} X"), format!("Black to move\n\n{rows}")] {
        assert_eq!(
            converted(format!("Puzzles\n{drawing}\n\n{drawing}"), "obf"),
            format!("{CELLS} X;\n").repeat(2),
            "{drawing}"
        );
    }
    assert!(converted(format!("{CELLS} -3.25"), "csv").contains(",-3.25,false"));
    let scratch = Scratch::new();
    scratch.write("rows", rows);
    scratch.refuses("info rows", 1, &["line 1", "side to move"]);
}

#[test]
fn what_show_prints_is_read_back_in_every_game() {
    let scratch = Scratch::new();
    for preset in &outflank_rules::PRESETS {
        let line = format!("show --game {} --seed 1", preset.name);
        scratch.write("shown", scratch.text(&line).repeat(2));
        let position = scratch.json(&line)["position"].as_str().unwrap().to_owned() + ";";
        let read = scratch.text("convert shown --to obf");
        assert_eq!(
            read.lines().filter(|line| line.ends_with(&position)).count(),
            2,
            "{}: {read}",
            preset.name
        );
    }
}

#[test]
fn a_table_is_read_with_spaces_before_quotes_and_in_shift_jis() {
    let scratch = Scratch::new();
    let names = |contents: &[u8]| {
        scratch.write("r.csv", contents);
        let list = scratch.json("rate r.csv");
        [0, 1].map(|place| list["players"][place]["name"].as_str().unwrap().to_owned())
    };
    assert_eq!(names(b"\"black\", \"white\", \"margin\"\n\"a\", \"b, c\", \"4\""), ["a", "b, c"]);
    assert_eq!(names(b"black,white,margin\n\x8E\x52\x93\x63,\x8D\xB2\x93\xA1,4"), ["山田", "佐藤"]);
}

#[test]
fn an_unclosed_quote_is_named_and_a_note_of_two_lines_is_not() {
    let scratch = Scratch::new();
    for last in ["", "\"late", "\"late\"", "5\""] {
        scratch.write(
            "r.csv",
            format!("black,white,margin,note\na,b,2,\"early\nb,a,4,\na,b,6,{last}\n"),
        );
        scratch.refuses("rate r.csv", 1, &["line 2", "quote is not closed"]);
    }
    scratch.write(
        "r.csv",
        "black,white,margin,note\na,b,2,\"he said, \"\"early\"\",\n\nand left\"\nb,a,4,\n",
    );
    assert_eq!(scratch.json("rate r.csv")["players"][0]["games"], 2);
}

#[test]
fn a_board_may_have_a_title_commas_and_letters() {
    let scratch = Scratch::new();
    scratch.write("clean", "....\n.OX.\n.XO.\n....");
    scratch.write("typed", "My small board\n.,.,.,.\n.,W,B,.\n.,b,w,.\n.,.,.,.\n,,,");
    assert_eq!(scratch.json("show --game ./typed"), scratch.json("show --game ./clean"));
    for symbol in ["·", "0", "+"] {
        scratch.write("odd", format!("{}\n.OX.\n.XO.\n....", symbol.repeat(4)));
        scratch.refuses("show --game ./odd", 2, &["line 1", "cannot be in a board"]);
    }
}

#[test]
fn names_stay_apart_in_wthor_and_stay_text_in_csv() {
    let scratch = Scratch::new();
    let long = "Jean-Baptiste de la Fontaine";
    let rows = [
        ["高梨悠介", "末國誠"].map(String::from),
        [1, 2].map(|it| format!("{long} {it}")),
        ["a;=1+1", "Zoé"].map(String::from),
    ];
    let rows: String =
        rows.iter().map(|[black, white]| format!("{black},{white},{GAME}\n")).collect();
    scratch.write("g.csv", format!("black,white,moves\n{rows}"));
    scratch.refuses("convert g.csv --to wthor --out g.wtb", 0, &["no room for 2 names"]);
    for end in ["jou", "trn"].iter().filter(|end| scratch.path(&format!("g.{end}")).exists()) {
        std::fs::rename(
            scratch.path(&format!("g.{end}")),
            scratch.path(&format!("WTH.{}", end.to_uppercase())),
        )
        .unwrap();
    }
    let list = scratch.text("rate g.wtb --csv -");
    assert_eq!(list.lines().count(), 7, "{list}");
    assert!(["高梨悠介", "Zoé", "a;'=1+1"].iter().all(|name| list.contains(name)), "{list}");
}

#[test]
fn what_is_written_says_which_game_it_is_of() {
    let scratch = Scratch::new();
    scratch.write("own", ".....\n.OX..\n.XO._\n.....");
    for (number, game) in
        ["anti", "hex", "black-hole", "mini,anti", "./own"].into_iter().enumerate()
    {
        let data = format!(
            "selfplay --game {game} --engine untrained,depth=1 --games 5 --seed 1 --out d{number}"
        );
        scratch.text(&data);
        let truth = &scratch.json(&format!("info d{number}"))["files"][0];
        for format in ["transcript", "csv", "results", "obf", "pgn"] {
            scratch.text(&format!("convert d{number} --to {format} --out file --force"));
            let read = &scratch.json("info file")["files"][0];
            assert_eq!(read["game"], truth["game"], "{format}");
            assert!(
                format == "obf" || read["black_wins"] == truth["black_wins"],
                "{game} as {format}"
            );
        }
    }
    scratch.text("openings --game anti --count 3 --out openings");
    assert_eq!(scratch.json("info openings")["files"][0]["game"], "anti");

    let table = scratch.text("convert d0 --to csv").replace(",rules", "").replace(",\"anti\"", "");
    scratch.write("nameless.csv", table);
    scratch.refuses("info nameless.csv", 1, &["anti", "--game"]);
}

#[test]
fn rescore_reads_any_format_and_info_knows_default() {
    let scratch = Scratch::new();
    scratch.write("games.txt", format!("{GAME}\nf5d6\n"));
    scratch.refuses("rescore games.txt --engine depth=1 --out new", 0, &["left out 1 record"]);
    assert_eq!(scratch.text("convert new --to transcript"), format!("{GAME}\n"));
    assert_eq!(scratch.json("info default --game hex")["files"][0]["format"], "weights");
}

#[test]
fn what_only_looks_like_an_entry_is_none_and_a_mistake_is_no_title() {
    let both = format!("Black\n{CELLS} O\n# {CELLS} X; d2:+2\n{CELLS} (White to move)");
    assert_eq!(converted(both, "obf"), format!("{CELLS} O;\n").repeat(2));
    assert_eq!(converted("Group: C4\nf5d6", "transcript"), "f5d6\n");
    let scratch = Scratch::new();
    for mistake in ["f5dsix", "f5 xyz", "Bad = f4"] {
        scratch.write("t", format!("{mistake}\nf5d6"));
        scratch.refuses("info t", 1, &["line 1"]);
    }
    scratch.write("t", "f5d6");
    scratch.write("README.md", "# T\n\nText\nMore\n\n| a | b |\n|------|------|\n| x | y |\n");
    assert_eq!(scratch.json("info .")["files"][0]["games"], 1);
}

#[test]
fn a_score_sheet_is_one_game_and_rows_keep_their_numbers() {
    assert_eq!(converted("1. f5 f6\n2. e6 f4\n3. c3 d6\n", "transcript"), "f5f6e6f4c3d6\n");
    assert_eq!(converted(pieces(GAME, 2).join("\n"), "transcript"), format!("{GAME}\n"));
    let rows = (1..9).zip(pieces(CELLS, 8)).map(|(number, row)| format!("{number} {row}\n"));
    let drawing = rows.rev().collect::<String>() + "Black to play and win\n";
    assert_eq!(
        converted(format!("One\n{drawing}Two\n{drawing}"), "obf"),
        format!("{CELLS} X;\n").repeat(2)
    );
}

#[test]
fn results_are_rated_whatever_else_their_table_holds() {
    let scratch = Scratch::new();
    for (columns, cells) in [
        ("moves", "f5d6"),
        ("board,side", "1,top"),
        ("note", "\"good\nwell, quite, long, really\""),
    ] {
        scratch.write(
            "r.csv",
            format!("black,white,margin,{columns}\n") + &format!("A,B,4,{cells}\n").repeat(3),
        );
        assert_eq!(scratch.json("rate r.csv")["players"][0]["games"], 3, "{columns}");
    }
}
