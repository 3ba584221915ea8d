//! Games from users' files, and to them.

use std::io::Read;

use flate2::read::MultiGzDecoder;
use outflank_analysis::{Judge, MoveTable, kifu, report};
use outflank_game::Color;
use outflank_records::{Kind, Notation, Outcome, ReadOptions, Reader, Record, numbered_names};
use outflank_rules::Rules;
use outflank_web::{MAX_BODY, Refusal, Request, Response};
use serde::{Deserialize, Serialize};

use super::search::SearchRequest;
use super::{Answer, Api, PageGame};

/// The games of a file that the page lists.
const MOST_GAMES: usize = 5000;
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// The games of a file, and what the user should know of them.
#[derive(Serialize)]
struct Opened {
    games: Vec<Listed>,
    notes: Vec<String>,
    #[serde(skip)]
    invalid: u64,
    /// Whether its format need not name a game.
    #[serde(skip)]
    is_bare: bool,
}

#[derive(Serialize)]
struct Listed {
    game: PageGame,
    result: Option<String>,
}

impl Listed {
    fn new(record: Record) -> Self {
        let counts = record.board.rules().shape().max_margin > 1;
        let result = record.outcome().map(|outcome| {
            let winner = if outcome.sign() > 0 { Color::Black } else { Color::White }.name();
            match outcome {
                Outcome::Margin(0) => "draw".into(),
                Outcome::Margin(margin) if counts => format!("{winner} +{}", margin.abs()),
                _ => format!("{winner} won"),
            }
        });
        Self { game: PageGame::new(record), result }
    }
}

/// The names in the request's body, which is WTHOR's file with the ending `Outflank-Ending`.
pub fn names(request: &Request) -> Answer {
    let ending = request.header("outflank-ending").unwrap_or_default();
    let names = numbered_names(ending, &unpacked(&request.body)?);
    Ok(Response::json(&names.ok_or(Refusal::bad("this is not one of WTHOR's files of names"))?))
}

/// The games in the request's body, which is a file. Bare moves and positions are of the game in
/// the header `Outflank-Rules`, unless more of them are valid in Othello.
pub fn open(request: &Request) -> Answer {
    let bytes = unpacked(&request.body)?;
    let rules = request.header("outflank-rules").map(str::parse::<Rules>).transpose();
    let rules = rules.map_err(Refusal::bad)?.filter(|rules| !rules.is_othello());
    let plain = read(&bytes, None);
    let Some(rules) = rules else { return Ok(Response::json(&plain?)) };
    let opened = match (read(&bytes, Some(rules.clone())), plain) {
        (Ok(own), Ok(plain)) if !own.is_bare || plain.invalid < own.invalid => plain,
        (Ok(mut own), Ok(_)) => {
            own.notes.insert(0, format!("read as {rules}, the game that was on the board"));
            own
        }
        (own, plain) => own.or_else(|why| plain.or(Err(why)))?,
    };
    Ok(Response::json(&opened))
}

/// The reader takes gzip too, but would go on for as long as that unpacks.
fn unpacked(body: &[u8]) -> Result<Vec<u8>, Refusal> {
    if !body.starts_with(GZIP_MAGIC) {
        return Ok(body.to_vec());
    }
    let mut bytes = Vec::new();
    let read = MultiGzDecoder::new(body).take(MAX_BODY as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|why| Refusal::bad(format!("this gzip file is damaged: {why}")))?;
    if bytes.len() > MAX_BODY || bytes.starts_with(GZIP_MAGIC) {
        let why = format!("the page opens up to {} MB, packed at most once", MAX_BODY >> 20);
        return Err(Refusal(413, why));
    }
    Ok(bytes)
}

fn read(bytes: &[u8], game: Option<Rules>) -> Result<Opened, Refusal> {
    let options = ReadOptions { game, skip_invalid: true, ..ReadOptions::default() };
    let mut reader = Reader::from_bytes("this record", bytes, options);
    let games = reader
        .by_ref()
        .take(MOST_GAMES + 1)
        .map(|entry| entry.map(|it| Listed::new(it.into_record())));
    let games: Result<Vec<_>, _> = games.collect();
    let (invalid, first) = (reader.skipped().invalid, reader.skipped().examples.first());
    let mut games = games.map_err(|why| first.map_or_else(|| Refusal::bad(why), Refusal::bad))?;
    let mut notes = Vec::new();
    if games.len() > MOST_GAMES {
        games.truncate(MOST_GAMES);
        notes.push(format!("these are the first {MOST_GAMES} games; outflank analyze takes more"));
    }
    notes.extend(first.map(|first| format!("{invalid} left out as invalid, such as {first}")));
    let is_bare = |kind: &Kind| !matches!(kind, Kind::Pgn | Kind::Ggf | Kind::Sgf | Kind::Wthor);
    Ok(Opened { games, notes, invalid, is_bare: reader.kinds().iter().all(is_bare) })
}

#[derive(Deserialize)]
pub struct SaveRequest {
    #[serde(flatten)]
    request: SearchRequest,
    /// The ending of the file's name.
    format: String,
}

impl Api {
    /// The text of a file for the browser to save.
    pub fn save(&self, SaveRequest { request, format }: &SaveRequest) -> Answer {
        let record = request.game.record()?;
        let written = |notation| record.to_text(notation).map_err(Refusal::bad);
        let reviewed = || match self.review_so_far(request, Judge::CANDIDATES)? {
            review if review.moves.len() == record.board.moves().len() => Ok([review]),
            _ => Err(Refusal(409, "the analysis is not finished; try again in a moment".into())),
        };
        Ok(Response::json(&match format.as_str() {
            "txt" => written(Notation::Transcript)?,
            "pgn" => written(Notation::Pgn)?,
            "ggf" => written(Notation::Ggf)?,
            "sgf" => written(Notation::Sgf)?,
            "svg" => kifu(&record).into_string(),
            "html" => report(&reviewed()?, None),
            "csv" => MoveTable(&reviewed()?).to_string(),
            _ => return Err(Refusal::bad("there is no such format")),
        }))
    }
}
