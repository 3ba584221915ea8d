//! Mangled files of every format. `OUTFLANK_FUZZ=N` tries N of each instead of a thousand.

use outflank_game::Move;
use outflank_game::random::{Stream, stream};
use outflank_records::{Notation, ReadOptions, Reader, Record, Target};
use outflank_rules::Rules;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::{NOTATIONS, START, random_games, read_with, text_samples, written};

const ROUNDS: u64 = 1000;

/// What means something to one parser or another, parted by `|`.
const TOKENS: &str = "[|]|(|)|(;|;)|;|{|}|\"|\\|\n|\r|,|:|-|/| |#|é|½|–|“|\u{FEFF}|0|99999999999|\
    -2147483648|1e9|NaN|pass|p16|1-0|SZ[4]|SZ[16]|TY[88]|TY[0]|BO[|AB[aa:pp]|AE[d4]|OP[99]|RE[B+1e9]|\
    KM[1e300]|[FEN \"|[Rules \"hex\"]|[Position \"|mini |black-hole,hole=|board=|,size=|moves";

fn mangle(bytes: &mut Vec<u8>, tokens: &[&str], random: &mut Stream) {
    // Half of all changes fall near the beginning, where the format is told.
    let reach = if random.random() { bytes.len() } else { bytes.len().min(150) };
    let at = random.random_range(0..=reach);
    let end = (at + random.random_range(0..12)).min(bytes.len());
    match random.random_range(0..12) {
        0 => bytes.truncate(at),
        1 | 2 => drop(bytes.drain(at..end)),
        3 => bytes.extend_from_within(at..),
        4..=6 => bytes[at..end].iter_mut().take(1).for_each(|byte| *byte = random.random()),
        _ => drop(bytes.splice(at..at, tokens.choose(random).unwrap().bytes())),
    }
}

fn samples() -> Vec<Vec<u8>> {
    let games = |spec: &str| random_games(&spec.parse().unwrap(), 2);
    let mixed = ["mini", "black-hole", "revolution", "miracle-five"].map(games).concat();
    let positions =
        [format!("{START} X; F5:+0; D3:-2;\n{START} O; +6;\n"), format!("{START} 4\n").repeat(2)];
    let made = [
        written(&games("othello"), Target::Wthor),
        written(&games("grand"), Target::Wthor),
        written(&mixed, Target::Text(Notation::Transcript)),
        written(&mixed, Target::Text(Notation::Pgn)),
    ];
    text_samples().into_iter().chain(positions).map(String::into_bytes).chain(made).collect()
}

/// The last position, past any forced pass, which a transcript leaves out.
fn end(game: &Record) -> String {
    let mut board = game.board.clone();
    if board.must_pass() {
        board.play(Move::Pass).unwrap();
    }
    board.diagram()
}

#[test]
fn no_file_makes_a_parser_panic_and_what_is_read_can_be_written() {
    let rounds = std::env::var("OUTFLANK_FUZZ").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let tokens: Vec<_> = TOKENS.split('|').collect();
    let options = |game: Option<&Rules>| ReadOptions {
        game: game.cloned(),
        skip_invalid: game.is_none(),
        ..Default::default()
    };
    for sample in samples() {
        let (mut accepted, mut refused) = (0, 0);
        for round in 0..rounds {
            let (mut bytes, mut random) = (sample.clone(), stream(1, "fuzz", round));
            (0..=round % 4).for_each(|_| mangle(&mut bytes, &tokens, &mut random));
            let mut reader = Reader::from_bytes("file", bytes.clone(), options(None));
            let games: Vec<_> =
                reader.by_ref().flatten().map(|entry| entry.into_record()).collect();
            (accepted, refused) = (accepted + games.len(), refused + reader.skipped().invalid);
            let Some(game) = games.first() else { continue };
            if let Ok(text) = game.to_text(*NOTATIONS.choose(&mut random).unwrap()) {
                let back = read_with(&*text, options(Some(game.board.rules())));
                let ends = back.map(|back| back.iter().map(end).collect());
                let source = String::from_utf8_lossy(&bytes);
                assert_eq!(ends, Ok(vec![end(game)]), "{text} of {source}");
            }
        }
        assert!(accepted > 0 && refused > 0, "{}", String::from_utf8_lossy(&sample));
    }
}
