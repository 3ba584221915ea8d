//! Positions with their exact evaluations, against which a reader can be tested.

use std::sync::Arc;

use outflank_engine::{SearchEngine, Settings};
use outflank_eval::Weights;
use outflank_game::random::stream;
use outflank_game::{COUNTS, Game, Score};
use outflank_rules::{Board, Content, GameVisitor};
use rand::seq::IndexedRandom;
use serde::Serialize;

const POSITIONS: usize = 200;
/// Of a random game, one position in so many is taken. It is odd, so that both sides come to move.
const STRIDE: usize = 7;

#[derive(Serialize)]
pub struct Positions {
    version: u32,
    positions: Vec<Position>,
}

#[derive(Serialize)]
struct Position {
    board: String,
    side: char,
    stage: u32,
    counts: [u8; COUNTS],
    score: Score,
}

struct Counts<'a>(&'a Board);

impl GameVisitor for Counts<'_> {
    type Output = [u8; COUNTS];

    fn visit<G: Game>(self, _: G) -> Self::Output {
        let state = self.0.state::<G>().expect("a board has its game's representation");
        state.game.counts(&state.position)
    }
}

/// Unlike [`Board::symbol`] it shows no marks, which the patterns do not see.
fn symbol(content: Content) -> char {
    match content {
        Content::Disc(color) => color.symbol(),
        Content::Empty => '-',
        Content::Hole => '#',
    }
}

pub fn of(weights: &Arc<Weights>) -> Positions {
    let (rules, mut random) = (weights.rules(), stream(0, "export", 0));
    let mut engine = SearchEngine::new(weights.clone(), Settings::default());
    let (mut board, mut positions) = (rules.random_start(&mut random), Vec::new());
    while positions.len() < POSITIONS {
        positions.push(Position {
            board: rules.shape().cells.iter().map(|&cell| symbol(board.at(cell))).collect(),
            side: board.side().symbol(),
            stage: board.stage(),
            counts: rules.visit(board.hole(), Counts(&board)),
            score: engine.evaluate(&board),
        });
        for _ in 0..STRIDE {
            let &mv = board.legal().choose(&mut random).expect("the game is not over");
            board.play(mv).expect("the move is legal");
            if board.margin().is_some() {
                board = rules.random_start(&mut random);
            }
        }
    }
    Positions { version: crate::version(weights), positions }
}
