//! Starts that are balanced, and distinct under symmetry.

use std::collections::HashSet;

use outflank_engine::Player;
use outflank_game::random::stream;
use outflank_game::{Move, Score, hash_words};
use outflank_rules::{Board, Rules};
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;

use crate::ArenaError;
use crate::engine_pool::EnginePool;

/// The length of XOT's openings. Small boards begin with a quarter of a game instead.
const USUAL_PLIES: u32 = 8;

/// Random candidates that are judged together.
const BATCH: u64 = 256;

/// The most level of every so many candidates are kept. XOT's large list holds about one in six
/// of Othello's positions after eight plies. A share needs no unit, so it suits any game and judge.
const KEEP_ONE_IN: usize = 6;

/// A list of openings, made as far as it is asked for. No two have the same position.
pub struct Openings<'a> {
    list: Vec<Board>,
    keys: HashSet<u64>,
    source: Source<'a>,
    half: Option<Half>,
}

/// One of two sets of positions that have none in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// Those on which something is chosen.
    Tuning,
    /// Those on which the choice is then measured.
    Testing,
}

enum Source<'a> {
    /// The rest of a user's list, the next one last.
    Given(Vec<Board>),
    Generated(Box<Generator<'a>>),
}

impl<'a> Openings<'a> {
    /// Random openings that `judge` scores close to level. The list depends on nothing but these
    /// three. A judge that gives no scores, or equal ones, lets every opening pass.
    pub fn balanced(rules: &Rules, seed: u64, judge: &'a dyn Player) -> Self {
        let generator = Generator {
            rules: rules.clone(),
            seed,
            judges: EnginePool::new(rules, &[judge]),
            plies: (rules.typical_plies() / 4).clamp(1, USUAL_PLIES),
            tried: 0,
            seen: HashSet::new(),
        };
        Self::from(Source::Generated(Box::new(generator)))
    }

    /// The given openings in an order that `seed` draws, since lists are usually sorted.
    pub fn shuffled(mut boards: Vec<Board>, seed: u64) -> Self {
        boards.shuffle(&mut stream(seed, "opening order", 0));
        Self::from(Source::Given(boards))
    }

    fn from(source: Source<'a>) -> Self {
        Self { list: Vec::new(), keys: HashSet::new(), source, half: None }
    }

    /// The same list with only the positions of a `half`, if one is given.
    pub fn within(self, half: Option<Half>) -> Self {
        Self { half, ..self }
    }

    /// The first `count` openings, or all if there are fewer.
    pub fn first(&mut self, count: usize) -> Result<&[Board], ArenaError> {
        while self.list.len() < count {
            let more = match &mut self.source {
                Source::Given(boards) => boards.pop().map(|board| vec![board]),
                Source::Generated(generator) => generator.next_batch()?,
            };
            let Some(more) = more else { break };
            more.into_iter().for_each(|board| self.push(board));
        }
        Ok(&self.list[..count.min(self.list.len())])
    }

    /// The number of openings made so far.
    pub fn made(&self) -> usize {
        self.list.len()
    }

    /// Puts the openings that resumed work has `played` first. The same source then goes on where
    /// it was, and one whose judge has changed still adds only new positions.
    pub(crate) fn resume(&mut self, played: Vec<Board>) {
        let made = std::mem::take(&mut self.list);
        self.keys.clear();
        played.into_iter().chain(made).for_each(|board| self.push(board));
    }

    /// Puts `board` next, unless its game is over or the list has its position.
    fn push(&mut self, mut board: Board) {
        // Transcripts may leave this pass out, and it is the same opening either way.
        if board.must_pass() {
            board.play(Move::Pass).expect("the pass is due");
        }
        let key = board.position_key();
        let half = if hash_words([key]) >> 63 == 0 { Half::Tuning } else { Half::Testing };
        if board.margin().is_none()
            && self.half.is_none_or(|it| it == half)
            && self.keys.insert(key)
        {
            self.list.push(board);
        }
    }
}

struct Generator<'a> {
    rules: Rules,
    seed: u64,
    judges: EnginePool<'a>,
    plies: u32,
    tried: u64,
    /// The positions that were judged, kept or not.
    seen: HashSet<u64>,
}

impl Generator<'_> {
    /// The best of the next candidates, or `None` once the board has no more to give.
    fn next_batch(&mut self) -> Result<Option<Vec<Board>>, ArenaError> {
        // Any later, too little of the game would be left to the players.
        if self.plies > self.rules.typical_plies() * 2 / 3 {
            return Ok(None);
        }
        let numbers = (self.tried..self.tried + BATCH).into_par_iter();
        let mut fresh: Vec<_> = numbers.filter_map(|number| self.candidate(number)).collect();
        fresh.retain(|&(key, _)| self.seen.insert(key));
        self.tried += BATCH;
        // Once most candidates are old, the next ply has more to offer.
        self.plies += u32::from(fresh.len() < BATCH as usize / 4);

        let imbalances = fresh.par_iter().map(|(_, board)| self.imbalance(board));
        let imbalances = imbalances.collect::<Result<Vec<_>, _>>()?;
        let mut ranked = imbalances.clone();
        ranked.sort_unstable();
        let worst_kept = ranked.get(ranked.len() / KEEP_ONE_IN).copied().unwrap_or(0);
        let kept = fresh.into_iter().zip(imbalances).filter(|&(_, score)| score <= worst_kept);
        Ok(Some(kept.map(|((_, board), _)| board).collect()))
    }

    /// Random moves and the key of their position, unless they run into a pass or the end.
    fn candidate(&self, number: u64) -> Option<(u64, Board)> {
        let mut random = stream(self.seed, "opening", number);
        let mut board = self.rules.random_start(&mut random);
        for _ in 0..self.plies {
            let mut moves = board.legal();
            moves.retain(|&mv| mv != Move::Pass);
            board.play(*moves.choose(&mut random)?).expect("the move is legal");
        }
        (board.margin().is_none() && !board.must_pass()).then(|| (board.position_key(), board))
    }

    fn imbalance(&self, board: &Board) -> Result<Score, ArenaError> {
        let mut judge = self.judges.take(0)?;
        let choice = judge.new_game(board, self.seed).and_then(|()| judge.choose(board, None));
        let score = choice.map_err(ArenaError::Judge)?.score;
        self.judges.give_back(0, judge);
        Ok(score.map_or(0, Score::abs))
    }
}
