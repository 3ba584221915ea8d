//! Any player as a GTP engine, for any game: the syntax of commands and replies.

mod session;

use std::io::{BufRead, Write};
use std::str::FromStr;
use std::time::Duration;

use outflank_engine::{Clock, Player};
use outflank_game::Color;
use outflank_rules::Rules;
use outflank_text::{excerpt, printable};
use session::{Failure, Session, refused};

use super::{NAME, ServeError, read_line};
use crate::dialect::{CLOCK, START, game_name};
use crate::words::{first_word, parse_seconds};

/// Answers the commands of `input` until `quit` or its end. `seed` settles random choices.
pub fn serve_gtp(
    player: &dyn Player,
    rules: &Rules,
    seed: u64,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), ServeError> {
    let mut session = Session::new(player, rules, seed)?;
    while let Some(line) = read_line(&mut input)? {
        let line = printable(without_comment(&line));
        let (id, command) = match first_word(&line) {
            ("", _) => continue,
            (id, command) if id.bytes().all(|byte| byte.is_ascii_digit()) => (id, command),
            _ => ("", line.as_str()),
        };
        let words: Vec<_> = command.split_whitespace().collect();
        let reply = match obey(&mut session, &words) {
            Ok(text) => format!("={id} {text}\n\n"),
            Err(Failure::Refused(why)) => format!("?{id} {}\n\n", printable(&why)),
            Err(Failure::Engine(fault)) => return Err(fault.into()),
        };
        output.write_all(reply.as_bytes())?;
        output.flush()?;
        if words == ["quit"] {
            break;
        }
    }
    Ok(())
}

/// A `#` begins a comment, except in a diagram, where it is a hole.
fn without_comment(line: &str) -> &str {
    let command = line.split('#').next().unwrap_or_default();
    if command.contains(START) { line } else { command }
}

/// Each command, and the arguments that it takes.
const COMMANDS: [(&str, &str); 21] = [
    ("protocol_version", ""),
    ("name", ""),
    ("version", ""),
    ("known_command", "NAME"),
    ("list_commands", ""),
    ("quit", ""),
    ("list_games", ""),
    ("set_game", "GAME"),
    ("boardsize", "SIZE"),
    ("clear_board", ""),
    ("komi", "NUMBER"),
    ("play", "COLOR MOVE"),
    ("genmove", "COLOR"),
    ("reg_genmove", "COLOR"),
    ("undo", ""),
    ("time_settings", "SECONDS OVERTIME MOVES"),
    ("time_left", "COLOR SECONDS MOVES"),
    ("showboard", ""),
    ("final_score", ""),
    (CLOCK, "COLOR SECONDS INCREMENT"),
    (START, "TRANSCRIPT"),
];

fn arguments_of(command: &str) -> Option<&'static str> {
    COMMANDS.iter().find(|(name, _)| *name == command).map(|&(_, arguments)| arguments)
}

fn obey(session: &mut Session, words: &[&str]) -> Result<String, Failure> {
    Ok(match *words {
        ["protocol_version"] => "2".into(),
        ["name"] => NAME.into(),
        ["version"] => env!("CARGO_PKG_VERSION").into(),
        ["known_command", name] => arguments_of(name).is_some().to_string(),
        ["list_commands"] => COMMANDS.map(|(name, _)| name).join("\n"),
        ["list_games"] => game_name(session.rules()),
        ["genmove", side] => session.genmove(color(side)?)?.to_string(),
        ["reg_genmove", side] => session.think(color(side)?)?.to_string(),
        ["showboard"] => session.picture(),
        ["final_score"] => session.final_score()?,
        _ => change(session, words).map(|()| String::new())?,
    })
}

/// Obeys a command whose reply is empty.
fn change(session: &mut Session, words: &[&str]) -> Result<(), Failure> {
    match *words {
        ["quit"] => {}
        ["komi", komi] => _ = parsed::<f64>(komi)?,
        ["set_game", ref name @ ..] if !name.is_empty() => session.check_game(&name.join(" "))?,
        ["boardsize", size] => session.boardsize(parsed(size)?)?,
        ["clear_board"] => session.clear_board()?,
        [START, ref words @ ..] => {
            session.begin(session.rules().parse_transcript(&words.join(" ")).map_err(refused)?)?
        }
        ["play", side, mv] => session.play(color(side)?, parsed(mv)?)?,
        ["undo"] => session.undo()?,
        ["time_settings", main, overtime, moves] => {
            session.time_settings(time(main)?, time(overtime)?, parsed(moves)?);
        }
        ["time_left", side, left, moves] => {
            session.time_left(color(side)?, time(left)?, parsed(moves)?);
        }
        [CLOCK, side, left, increment] => {
            let clock = Clock { remaining: time(left)?, increment: time(increment)? };
            session.set_clock(color(side)?, clock);
        }
        _ => {
            let name = words.first().unwrap_or(&"");
            let arguments = arguments_of(name).ok_or_else(|| refused("unknown command"))?;
            return Err(refused(format!("syntax error: write {name} {arguments}").trim_end()));
        }
    }
    Ok(())
}

fn parsed<T: FromStr>(word: &str) -> Result<T, Failure> {
    word.parse().map_err(|_| syntax_error(word))
}

fn color(word: &str) -> Result<Color, Failure> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(syntax_error(word)),
    }
}

fn time(word: &str) -> Result<Duration, Failure> {
    parse_seconds(word).ok_or_else(|| syntax_error(word))
}

fn syntax_error(word: &str) -> Failure {
    refused(format!("syntax error at {}", excerpt(word)))
}
