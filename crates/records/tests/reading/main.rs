//! Every format, read and written.

mod as_saved;
mod dialects;
mod fuzz;
mod listing;
mod mistakes;
mod round_trips;
mod training_data;

use outflank_game::random::stream;
use outflank_records::{
    Details, Entry, Export, Notation, ReadOptions, Reader, Record, Sources, Target,
};
use outflank_rules::Rules;
use rand::seq::IndexedRandom;

const START: &str = "---------------------------OX------XO---------------------------";
/// The shortest game, which Black wins 64–0.
const WIPEOUT: &str = "f5d6c5f4e3f6g5e6e7";
/// After these moves Black must pass, and White may play e3.
const BEFORE_PASS: &str = "d3c3b3b2f5a3a1c1";

const NOTATIONS: [Notation; 4] =
    [Notation::Transcript, Notation::Pgn, Notation::Ggf, Notation::Sgf];

fn read(bytes: impl Into<Vec<u8>>) -> Result<Vec<Record>, String> {
    read_with(bytes, ReadOptions::default())
}

fn read_with(bytes: impl Into<Vec<u8>>, options: ReadOptions) -> Result<Vec<Record>, String> {
    let entries = Reader::from_bytes("file", bytes, options);
    entries.map(|entry| entry.map(Entry::into_record).map_err(|why| why.to_string())).collect()
}

/// The file that `convert` makes of these games.
fn written(games: &[Record], target: Target) -> Vec<u8> {
    let text: String = games.iter().map(|game| game.to_text(Notation::Pgn).unwrap()).collect();
    converted(&text, target)
}

/// The file that `convert` makes of this text.
fn converted(text: &str, target: Target) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let export = Export {
        sources: Sources::find(&[&file]).unwrap(),
        options: ReadOptions::default(),
        target,
        empties: 0..=u32::MAX,
        unique: false,
        sample: None,
    };
    let mut bytes = Vec::new();
    export.run(&mut bytes).unwrap();
    bytes
}

/// Random games between two players with awkward names. Every third stops early.
fn random_games(rules: &Rules, count: u64) -> Vec<Record> {
    let game = |number| {
        let mut random = stream(1, "test games", number);
        let mut board = rules.random_start(&mut random);
        while let Some(&mv) = board.legal().choose(&mut random) {
            board.play(mv).unwrap();
        }
        if number % 3 == 2 {
            board = board.rewound(5);
        }
        let [black, white] =
            ["=1+1", "Zoé \"Z\" d'Ay; \\ (<b>),"].map(|name| Some(name.to_owned()));
        Record { details: Details { black, white, ..Details::default() }, ..board.into() }
    };
    (0..count).map(game).collect()
}

/// Each game's rules, start and moves.
fn transcripts(games: &[Record]) -> Vec<String> {
    let transcript =
        |Record { board, .. }: &Record| format!("{:?} {:?}", board.rewound(0), board.moves());
    games.iter().map(transcript).collect()
}

/// A few games of Othello in each format of text that holds games.
fn text_samples() -> Vec<String> {
    let games = random_games(&Rules::othello(), 3);
    let targets = NOTATIONS.map(Target::Text).into_iter().chain([Target::Results, Target::Csv]);
    targets.map(|target| String::from_utf8(written(&games, target)).unwrap()).collect()
}
