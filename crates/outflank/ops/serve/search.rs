//! The calls that search.

use maud::Render;
use outflank_analysis::{Candidate, Graph, Review, Step, Totals, Unit};
use outflank_web::{Refusal, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::engine_cache::WeightsPick;
use super::levels::LEVELS;
use super::{Answer, Api, PageGame};

/// The graph's size in its panel.
const GRAPH: [f64; 2] = [372.0, 150.0];

/// A game, and the weights that are to look at it.
#[derive(Deserialize)]
pub struct SearchRequest {
    pub(super) game: PageGame,
    weights: Option<WeightsPick>,
}

#[derive(Deserialize)]
pub struct ReplyRequest {
    #[serde(flatten)]
    request: SearchRequest,
    level: usize,
    seed: u32,
}

impl Api {
    /// The opponent's move.
    pub fn reply(&self, ReplyRequest { request, level, seed }: &ReplyRequest) -> Answer {
        let board = request.game.board()?;
        let (_, level) = LEVELS.get(*level).ok_or(Refusal::bad("there is no such level"))?;
        if request.weights.is_some() && !level.searches() {
            return Err(Refusal::bad("this level does not use the weights of a run"));
        }
        if board.margin().is_some() {
            return Err(Refusal::bad("the game is over"));
        }
        let engine = self.engines.get(&self.options, board.rules(), request.weights.as_ref())?;
        let mut opponent = level.engine(board.rules(), engine.weights.clone());
        opponent.new_game(&board, (*seed).into()).map_err(Refusal::bad)?;
        let mv = opponent.choose(&board, None).map_err(Refusal::bad)?.mv;
        Ok(Response::json(&json!({"move": mv.to_string(), "trained": engine.is_trained()})))
    }

    /// The score of each legal move, best first.
    pub fn scores(&self, request: &SearchRequest) -> Answer {
        let board = request.game.board()?;
        let engine = self.engines.get(&self.options, board.rules(), request.weights.as_ref())?;
        let scored = |Candidate { mv, score, exact, line }: &Candidate| {
            let text = Unit::of(board.rules()).score(*score, *exact);
            let line = Vec::from_iter(line.iter().map(ToString::to_string));
            json!({"move": mv.to_string(), "score": score, "text": text, "line": line})
        };
        let moves = engine.judge.candidates(&board, usize::MAX, &engine.control);
        engine.weights.check().map_err(Refusal::bad)?;
        Ok(Response::json(&json!({
            "moves": moves.iter().map(scored).collect::<Vec<_>>(),
            "trained": engine.is_trained(),
        })))
    }

    /// The review of a game's first moves, which is longer each time until it has them all.
    /// It has so many of the `best` moves where the game stops.
    pub fn review_so_far(&self, request: &SearchRequest, best: usize) -> Result<Review, Refusal> {
        let game = request.game.record()?;
        let engine =
            self.engines.get(&self.options, game.board.rules(), request.weights.as_ref())?;
        let verdicts = engine.verdicts(&game.board);
        let next = engine.judge.candidates(&game.board, best, &engine.control);
        engine.weights.check().map_err(Refusal::bad)?;
        Ok(Review::new(game, verdicts, next))
    }

    pub fn review(&self, request: &SearchRequest) -> Answer {
        let review = self.review_so_far(request, 0)?;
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
        "loss": verdict.loss,
        "loss_text": if loses { &loss } else { "" },
        "comment": review.comment(step),
        "better": better.collect::<Vec<_>>(),
    })
}
