//! What GTP asks beyond legal play.

use outflank_engine::Engine;
use outflank_game::Move;
use outflank_rules::Rules;
use outflank_text::excerpt;

use super::play::random_game;
use super::{Flaw, Trial};
use crate::client::{Client, Gtp};

/// The commands that the standard requires, but for `komi`.
const REQUIRED: &str = "protocol_version name version known_command list_commands quit boardsize clear_board play genmove";

pub(super) fn trials() -> Vec<Trial<Gtp>> {
    vec![
        Trial::should("lists the standard commands", lists_commands),
        Trial::should("speaks version 2", |gtp, _| {
            expect(gtp, "protocol_version", "= 2", |reply| reply.is_ok_and(|v| v.starts_with('2')))
        }),
        Trial::should("repeats a command's id", |gtp, _| {
            expect(gtp, "7 name", "=7 NAME", |reply| reply.is_ok_and(|text| text.starts_with('7')))
        }),
        Trial::should("refuses an unknown command", |gtp, _| {
            expect(gtp, "no_such_command", "? unknown command", |reply| reply.is_err())
        }),
        Trial::should("refuses an illegal move", refuses_illegal_move),
        Trial::should("accepts the commands of time", |gtp, _| {
            expect(gtp, "time_settings 60 0 0", "=", |reply| reply.is_ok())?;
            expect(gtp, "time_left black 60 0", "=", |reply| reply.is_ok())
        }),
    ]
}

fn lists_commands(gtp: &mut Gtp, _: &Rules) -> Result<(), Flaw> {
    match REQUIRED.split(' ').filter(|command| !gtp.knows(command)).collect::<Vec<_>>() {
        missing if missing.is_empty() => Ok(()),
        missing => Err(Flaw(format!("`list_commands` leaves out {}", missing.join(", ")))),
    }
}

fn refuses_illegal_move(gtp: &mut Gtp, rules: &Rules) -> Result<(), Flaw> {
    let board = random_game(rules, 0).rewound(1);
    gtp.new_game(&board, 0)?;
    let mut places = rules.shape().cells.iter().map(|&cell| Move::Place(cell));
    let mv = places.find(|&mv| !board.is_legal(mv)).expect("some cell is taken");
    expect(gtp, &format!("play {} {mv}", board.side()), "? illegal move", |reply| reply.is_err())
}

fn expect(
    gtp: &mut Gtp,
    command: &str,
    wanted: &str,
    is_right: fn(Result<&String, &String>) -> bool,
) -> Result<(), Flaw> {
    let reply = gtp.ask(command, gtp.program().deadline(None))?;
    if is_right(reply.as_ref()) {
        return Ok(());
    }
    let said = reply.map_or_else(|why| format!("? {why}"), |text| format!("= {text}"));
    Err(Flaw(format!("it answered {} to `{command}`, not `{wanted}`", excerpt(said.trim_end()))))
}
