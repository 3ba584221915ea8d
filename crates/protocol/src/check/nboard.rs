//! What NBoard's protocol asks beyond legal play.

use outflank_engine::Engine;
use outflank_rules::Rules;

use super::play::legal_choice;
use super::{Flaw, Trial};
use crate::client::{Client, NBoard};
use crate::words::first_word;

pub(super) fn trials() -> Vec<Trial<NBoard>> {
    vec![
        Trial::must("waits for `move` to play its own move", does_not_play_on_go),
        Trial::should(
            "ignores an unknown command",
            |nboard, _| Ok(nboard.tell("no such command")?),
        ),
        Trial::should("gives hints", gives_hints),
    ]
}

fn does_not_play_on_go(nboard: &mut NBoard, rules: &Rules) -> Result<(), Flaw> {
    let start = rules.start(None);
    nboard.new_game(&start, 0)?;
    legal_choice(nboard, &start)?;
    let again = legal_choice(nboard, &start);
    again.map(drop).map_err(|Flaw(why)| Flaw(format!("on a second `go`: {why}")))
}

fn gives_hints(nboard: &mut NBoard, rules: &Rules) -> Result<(), Flaw> {
    nboard.new_game(&rules.start(None), 0)?;
    let (deadline, process) = (nboard.program().deadline(None), nboard.process());
    let silent = |fault| Flaw(format!("it {fault}; `hint 1` asks for `search` or `book` lines"));
    process.send("hint 1", deadline)?;
    while !matches!(first_word(&process.line(deadline).map_err(silent)?).0, "search" | "book") {}
    Ok(())
}
