//! The calls that search.

use maud::Render;
use outflank_analysis::{Candidate, Graph, Review, Step, Totals, Unit};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Api, Game};
use crate::http::{Refusal, Response};
use crate::levels::LEVELS;
use crate::minds::{NEVER, Pick};

/// The graph's size in its panel.
const GRAPH: [f64; 2] = [372.0, 150.0];

/// A game, and the weights that are to look at it.
#[derive(Deserialize)]
pub struct Question {
    pub(super) game: Game,
    weights: Option<Pick>,
}

#[derive(Deserialize)]
pub struct Challenge {
    #[serde(flatten)]
    question: Question,
    level: usize,
    seed: u32,
}

impl Api {
    /// The opponent's move.
    pub(super) fn reply(&self, Challenge { question, level, seed }: &Challenge) -> Answer {
        let board = question.game.board()?;
        let (_, level) = LEVELS.get(*level).ok_or(Refusal::bad("there is no such level"))?;
        if board.margin().is_some() {
            return Err(Refusal::bad("the game is over"));
        }
        let mind = self.minds.get(&self.options, board.rules(), question.weights.as_ref())?;
        let mut engine = level.engine(board.rules(), mind.weights.clone());
        engine.new_game(&board, (*seed).into()).map_err(Refusal::bad)?;
        let mv = engine.choose(&board, None).map_err(Refusal::bad)?.mv;
        Ok(Response::json(&json!({"move": mv.to_string(), "trained": mind.is_trained()})))
    }

    /// The score of each legal move, best first.
    pub(super) fn scores(&self, question: &Question) -> Answer {
        let board = question.game.board()?;
        let mind = self.minds.get(&self.options, board.rules(), question.weights.as_ref())?;
        let scored = |&Candidate { mv, score, exact, .. }: &Candidate| {
            let text = Unit::of(board.rules()).score(score, exact);
            json!({"move": mv.to_string(), "score": score, "text": text})
        };
        let moves = mind.judge.candidates(&board, usize::MAX, &NEVER);
        Ok(Response::json(&json!({
            "moves": moves.iter().map(scored).collect::<Vec<_>>(),
            "trained": mind.is_trained(),
        })))
    }

    /// The review of a game's first moves, which is longer each time until it has them all.
    pub(super) fn review_so_far(&self, question: &Question) -> Result<Review, Refusal> {
        let game = question.game.record()?;
        let mind = self.minds.get(&self.options, game.board.rules(), question.weights.as_ref())?;
        let verdicts = mind.verdicts(&game.board);
        Ok(Review::new(game, verdicts, Vec::new()))
    }

    pub(super) fn review(&self, question: &Question) -> Answer {
        let review = self.review_so_far(question)?;
        let graph = Graph { review: &review, size: GRAPH }.render().into_string();
        let steps: Vec<_> = review.moves.iter().map(|step| describe(&review, step)).collect();
        let [black, white] = [&review.black, &review.white].map(Totals::cells);
        // The first figure is the number of games.
        let totals: Vec<_> =
            (1..black.len()).map(|at| (Totals::HEADS[at], &black[at], &white[at])).collect();
        Ok(Response::json(&json!({"steps": steps, "graph": graph, "totals": totals})))
    }
}

fn describe(review: &Review, step: &Step) -> Value {
    let (verdict, loses) = (&step.verdict, step.verdict.loss > 0.0);
    let loss = review.unit().amount(verdict.loss, verdict.exact);
    let better = verdict.line.iter().filter(|_| loses).map(ToString::to_string);
    json!({
        "label": step.label(),
        "grade": step.grade,
        "turning": review.turns_at(step),
        "loss": if loses { &loss } else { "" },
        "comment": review.comment(step),
        "better": better.collect::<Vec<_>>(),
    })
}
