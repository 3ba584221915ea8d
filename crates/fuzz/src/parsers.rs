//! Each parser, followed by some use of what it accepts. An error is fine; a panic is a find.

use std::fs;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use outflank_arena::Results;
use outflank_book::Book;
use outflank_engine::{Baseline, Engine, SearchPlayer, Settings};
use outflank_eval::Weights;
use outflank_game::Move;
use outflank_players::{Spec, parse_duration};
use outflank_records::{Amount, Entry, Notation, Period, ReadOptions, Reader, Record};
use outflank_rules::{PRESETS, Rules};
use outflank_selfplay::Shard;
use outflank_tune::Parameter;

/// The parser of this name in `scripts/fuzz`.
pub fn named(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        // One reader tells these apart by their contents, so only their first inputs differ.
        "transcripts" | "obf" | "pgn" | "ggf" | "sgf" | "csv" | "wthor" | "npy" => records,
        "arguments" => arguments,
        "board" => board,
        "gtp" => gtp,
        "nboard" => nboard,
        "weights" => weights,
        "import" => import,
        "book" => book,
        "chunk" => chunk,
        _ => return None,
    })
}

/// Sets `path` to hold `bytes`.
fn saved<'a>(path: &'a str, bytes: &[u8]) -> &'a Path {
    fs::write(path, bytes).expect("the current folder can be written");
    Path::new(path)
}

/// A player that answers within so many `nodes`, whatever depth it is told.
fn hasty(weights: Weights, nodes: u64, search: Settings) -> SearchPlayer {
    let settings = Settings { nodes: Some(nodes), hash_mb: Some(1), ..search };
    SearchPlayer { name: "hasty".into(), weights: Arc::new(weights), settings }
}

fn records(input: &[u8]) {
    let options = ReadOptions { skip_invalid: true, ..ReadOptions::default() };
    let entries = Reader::from_bytes("input", input, options.clone()).flatten();
    // Writing every game would take most of the time.
    if let Some(Entry::Game(record)) = entries.last() {
        is_read_as_written(&record);
    }
    let options = ReadOptions { results_only: true, ..options };
    _ = Results::read(&mut Reader::from_bytes("input", input, options));
}

fn is_read_as_written(record: &Record) {
    let game = |it: &Record| (it.board.rules().clone(), it.board.transcript());
    for notation in [Notation::Pgn, Notation::Ggf, Notation::Sgf] {
        let Ok(text) = record.to_text(notation) else { continue };
        let read = Reader::from_bytes("output", text.clone(), ReadOptions::default());
        let read = read.map(|entry| entry.map(|it| game(&it.into_record())));
        let read = read.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string());
        assert_eq!(read, Ok(vec![game(record)]), "{text}");
    }
}

fn arguments(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    _ = (text.parse::<Spec>(), parse_duration(text), text.parse::<Parameter>());
    _ = (text.parse::<Period>(), text.parse::<Amount>(), text.parse::<Shard>());
    _ = text.parse::<Move>();
    if let Ok(rules) = text.parse() {
        is_playable(&rules);
    }
}

fn board(input: &[u8]) {
    saved("input.board", input);
    if let Ok(rules) = Rules::from_argument("input.board") {
        is_playable(&rules);
    }
}

fn is_playable(rules: &Rules) {
    assert_eq!(rules.to_string().parse().ok().as_ref(), Some(rules));
    let mut board = rules.seeded_start(0);
    while let Some(&mv) = board.legal().last().filter(|_| board.moves().len() < 20) {
        board.play(mv).expect("the move is legal");
    }
    let replayed = rules.parse_transcript(&board.transcript()).expect("it reads its transcript");
    assert_eq!(replayed.transcript(), board.transcript());
}

/// The first byte chooses the game.
fn gtp(input: &[u8]) {
    let Some((&game, commands)) = input.split_first() else { return };
    let rules = PRESETS[usize::from(game) % PRESETS.len()].rules();
    _ = outflank_protocol::serve_gtp(&Baseline::Random, &rules, 0, commands, io::sink());
}

fn nboard(input: &[u8]) {
    static PLAYER: LazyLock<SearchPlayer> =
        LazyLock::new(|| hasty(Weights::untrained(&Rules::othello()), 50, Settings::fixed(2, 2)));
    let (rules, commands) = (PLAYER.weights.rules(), Cursor::new(input.to_vec()));
    _ = outflank_protocol::serve_nboard(PLAYER.clone(), None, rules, commands, io::sink());
}

fn weights(input: &[u8]) {
    if let Ok(weights) = Weights::from_bytes(input) {
        can_search(weights);
    }
}

/// The input is the description, a zero byte and the tensors.
fn import(input: &[u8]) {
    let Some(zero) = input.iter().position(|&byte| byte == 0) else { return };
    let [tensors, description, ..] = outflank_export::FILES;
    saved(description, &input[..zero]);
    saved(tensors, &input[zero + 1..]);
    if let Ok(weights) = outflank_export::import(Path::new(".")) {
        can_search(weights);
    }
}

fn can_search(weights: Weights) {
    let board = weights.rules().seeded_start(0);
    weights.summary();
    let player = hasty(weights, 500, Settings { prune: Some(4), ..Settings::fixed(4, 2) });
    player.engine().choose(&board, None).expect("our own search has no faults");
}

fn book(input: &[u8]) {
    if let Ok(book) = Book::from_bytes(input) {
        let board = book.summary().game.seeded_start(0);
        _ = (book.moves(&board), book.line(&board));
    }
}

fn chunk(input: &[u8]) {
    if let Ok(reader) = Reader::open(&[saved("input.chunk", input)], ReadOptions::default()) {
        reader.flatten().for_each(|entry| is_read_as_written(&entry.into_record()));
    }
}
