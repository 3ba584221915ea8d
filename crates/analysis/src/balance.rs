//! Whether a board is fair: games from its true start, in which one player has both sides.

use std::collections::HashSet;

use outflank_engine::{Engine, Fault, Player, Query, SearchEngine, SearchPlayer};
use outflank_game::random::{Stream, stream};
use outflank_game::{Margin, Move, Score};
use outflank_job::Control;
use outflank_rules::{Board, Rules};
use outflank_stats::Wdl;
use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

/// The first fifth of a game is varied, but no fewer plies than this.
const FEWEST_VARIED: u32 = 6;
/// A varied move is one of so many of the best.
const LINES: usize = 4;
/// It loses no more than the largest margin divided by this: 2 discs in Othello.
const LEEWAY: Score = 32;
/// The games that one pair of engines plays.
const BATCH: u64 = 8;

/// How the games of one strength of play end.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// Who played.
    pub engine: String,
    /// The distinct games. Repeats and mirror images count once.
    pub games: u64,
    /// Black's share of the points.
    pub black_score: f64,
    /// How far the 95% interval of that reaches from it.
    pub black_score_error: f64,
    /// The share of the games that are drawn.
    pub draws: f64,
    /// Their mean length, passes included.
    pub mean_plies: f64,
    /// Black's mean margin.
    pub mean_margin: f64,
}

impl Balance {
    /// That of perfect play, in which Black has this `margin` after a game of so many `plies`.
    pub fn perfect(margin: Margin, plies: usize) -> Self {
        Self {
            engine: "perfect".into(),
            games: 1,
            black_score: f64::from(margin.signum() + 1) / 2.0,
            black_score_error: 0.0,
            draws: f64::from(margin == 0),
            mean_plies: plies as f64,
            mean_margin: margin.into(),
        }
    }
}

/// A strength of play.
pub struct Level<'a> {
    /// Who plays.
    pub player: &'a dyn Player,
    /// The search that chooses the first moves, at random among those that are nearly the best.
    /// Random first moves would be unfair in themselves, and the best alone give one game.
    pub opener: Option<&'a SearchPlayer>,
}

impl Level<'_> {
    /// Plays so many `games`. There is no result if it is stopped.
    pub fn play(
        &self,
        rules: &Rules,
        games: u64,
        seed: u64,
        control: &Control,
    ) -> Result<Option<Balance>, String> {
        let batch = |first: u64| {
            let mut engine = self.player.start(rules).map_err(|why| why.to_string())?;
            engine.stop_on(control.stop_flag());
            let mut opener = self.opener.map(SearchPlayer::engine);
            let game = |number| {
                let random = &mut stream(seed, "balance", number);
                play(rules, &mut *engine, opener.as_mut(), random, control)
            };
            let played = (first..games.min(first + BATCH)).map(game);
            played.collect::<Result<Vec<_>, _>>()
        };
        let (mut seen, mut results, mut plies, mut margins) =
            (HashSet::new(), Wdl::default(), 0, 0);
        let firsts = Vec::from_iter((0..games).step_by(BATCH as usize));
        for round in firsts.chunks(4 * rayon::current_num_threads()) {
            control.progress("games", round[0], games, self.player.name());
            let boards: Result<Vec<_>, _> = round.par_iter().map(|&first| batch(first)).collect();
            if control.is_stopped() {
                return Ok(None);
            }
            for board in boards?.into_iter().flatten().filter(|it| seen.insert(it.game_key())) {
                let margin = board.margin().expect("the game was not stopped");
                results.add(margin);
                (plies, margins) = (plies + board.moves().len(), margins + i64::from(margin));
            }
        }
        let mean = |sum: f64| sum / results.games() as f64;
        Ok(results.score().zip(results.score_error()).map(|(black_score, black_score_error)| {
            Balance {
                engine: self.player.name(),
                games: results.games(),
                black_score,
                black_score_error,
                draws: mean(results.draws as f64),
                mean_plies: mean(plies as f64),
                mean_margin: mean(margins as f64),
            }
        }))
    }
}

fn play(
    rules: &Rules,
    engine: &mut dyn Engine,
    mut opener: Option<&mut SearchEngine>,
    random: &mut Stream,
    control: &Control,
) -> Result<Board, String> {
    let mut board = rules.random_start(random);
    let goes_on = |board: &Board| board.margin().is_none() && !control.is_stopped();
    let varied = (rules.typical_plies() / 5).max(FEWEST_VARIED) as usize;
    while let Some(opener) =
        opener.as_mut().filter(|_| goes_on(&board) && board.moves().len() < varied)
    {
        let mv = *near_best(opener, &board, control).choose(random).expect("there is a move");
        board.play(mv).expect("the search plays by the rules");
    }
    let failed = |fault: Fault| fault.to_string();
    engine.new_game(&board, random.next_u64()).map_err(failed)?;
    while goes_on(&board) {
        let mv = match board.must_pass() {
            true => Move::Pass,
            false => engine.choose(&board, None).map_err(failed)?.mv,
        };
        board.play(mv).map_err(|why| why.to_string())?;
    }
    Ok(board)
}

/// The moves within the leeway, or only the best where their scores are exact.
fn near_best(engine: &mut SearchEngine, board: &Board, control: &Control) -> Vec<Move> {
    let query = Query {
        lines: LINES,
        stop: Some(control.stop_flag()),
        without_sequels: true,
        ..Query::default()
    };
    let mut finished = None;
    let last = engine.analyse(board, &query, &mut |pass| finished = Some(pass.clone()));
    let found = finished.unwrap_or(last);
    let leeway = if found.exact { 0 } else { board.rules().scale().max() / LEEWAY };
    let near = found.lines.iter().filter(|line| line.score >= found.lines[0].score - leeway);
    near.map(|line| line.moves[0]).collect()
}
