//! Trials of play, which are the same for both protocols.

use outflank_engine::{Fault, Player};
use outflank_game::random::stream;
use outflank_game::{Color, Move};
use outflank_rules::{Board, Rules};
use rand::seq::IndexedRandom;

use super::{Flaw, Trial};
use crate::client::Client;

/// A third of all random games of Othello have a forced pass; in some games none has.
const GAMES_TO_FIND_A_PASS: u64 = 30;
/// Some games last for thousands of plies, which would show nothing new.
const MAX_PLIES: usize = 200;
const OPENING_PLIES: usize = 7;

pub(super) fn trials<C: Client>(rules: &Rules) -> Vec<Trial<C>> {
    let mut trials = vec![
        Trial::must("plays a game with each colour", plays_both_colours),
        Trial::must("plays on from an opening", plays_from_opening),
    ];
    if after_a_pass(rules).is_some() {
        trials.push(Trial::must("plays on after a forced pass", plays_after_pass));
    }
    if set_up(rules).is_some() {
        trials.push(Trial::should("plays from a position that is set up", plays_from_diagram));
    }
    trials
}

fn plays_both_colours(client: &mut impl Client, rules: &Rules) -> Result<(), Flaw> {
    let start = random_game(rules, 0).rewound(0);
    play_out(client, start.clone(), Color::Black)?;
    let second = |Flaw(why)| Flaw(format!("in its second game, as White: {why}"));
    play_out(client, start, Color::White).map_err(second)
}

fn plays_from_opening(client: &mut impl Client, rules: &Rules) -> Result<(), Flaw> {
    let board = random_game(rules, 0).rewound(OPENING_PLIES);
    play_out(client, board.clone(), board.side())
}

fn plays_after_pass(client: &mut impl Client, rules: &Rules) -> Result<(), Flaw> {
    let board = after_a_pass(rules).expect("the trial was listed for it");
    let advice = |Flaw(why)| Flaw(format!("{why}\nGTP leaves a forced pass out; NBoard sends PA"));
    let mut as_side = |side| play_out(client, board.clone(), side).map_err(advice);
    as_side(Color::Black).and_then(|()| as_side(Color::White))
}

fn plays_from_diagram(client: &mut impl Client, rules: &Rules) -> Result<(), Flaw> {
    let board = set_up(rules).expect("the trial was listed for it");
    play_out(client, board.clone(), board.side())
}

/// Lets the engine play `side` against random moves.
fn play_out(client: &mut impl Client, mut board: Board, side: Color) -> Result<(), Flaw> {
    client.accepts(&board).map_err(|why| Flaw(why.0))?;
    client.new_game(&board, 0)?;
    let (mut random, last) = (stream(0, "check", 0), board.moves().len() + MAX_PLIES);
    while let Some(&any) = board.legal().choose(&mut random).filter(|_| board.moves().len() < last)
    {
        let is_asked = board.side() == side && !board.must_pass();
        let choice = if is_asked { legal_choice(client, &board)? } else { Some(any) };
        let Some(mv) = choice else { break };
        board.play(mv).expect("the move is legal");
    }
    Ok(())
}

/// The engine's move unless it resigns, or what is wrong with it and how to get there.
pub(super) fn legal_choice(client: &mut impl Client, board: &Board) -> Result<Option<Move>, Flaw> {
    let place = || match board.transcript() {
        moves if moves.is_empty() => "at the start".to_owned(),
        moves => format!("in the game {moves}"),
    };
    let choice = client.choose(board, client.program().clock());
    if choice.as_ref().is_err_and(|fault| *fault == Fault::Resigned) {
        return Ok(None);
    }
    let mv = choice.map_err(|fault| Flaw(format!("it {fault}, {}", place())))?.mv;
    let illegal = |why| Flaw(format!("{why}, {} (a1 is at the top left)", place()));
    board.clone().play(mv).map(|()| Some(mv)).map_err(illegal)
}

pub(super) fn random_game(rules: &Rules, number: u64) -> Board {
    let mut random = stream(0, "check game", number);
    let mut board = rules.random_start(&mut random);
    while let Some(&mv) =
        board.legal().choose(&mut random).filter(|_| board.moves().len() < MAX_PLIES)
    {
        board.play(mv).expect("the move is legal");
    }
    board
}

fn after_a_pass(rules: &Rules) -> Option<Board> {
    (0..GAMES_TO_FIND_A_PASS).find_map(|number| {
        let game = random_game(rules, number);
        let mut passes = (0..game.moves().len()).filter(|&ply| game.moves()[ply] == Move::Pass);
        passes.find(|&ply| game.rewound(ply).must_pass()).map(|ply| game.rewound(ply + 1))
    })
}

fn set_up(rules: &Rules) -> Option<Board> {
    rules.parse_diagram(&random_game(rules, 0).rewound(OPENING_PLIES).diagram()).ok()
}
