//! One player over many games: what goes wrong again and again, where, and at its worst.

use std::collections::HashMap;
use std::io;

use outflank_game::{Color, Move};
use outflank_records::{Labelled, Target, write_labelled};
use outflank_rules::Board;
use serde::Serialize;

use crate::unit::rounded;
use crate::{Grade, Review, Step, opening, spell, turns};

const MOST_PUZZLES: usize = 20;
const PHASES: [&str; 3] = ["opening", "middle game", "endgame"];

/// A move of the player's that was not the best.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Slip {
    /// The position before it, as `--position` takes it.
    pub position: String,
    /// The moves that led there, in the first game that had it.
    pub moves: String,
    /// The name of their opening.
    pub opening: Option<&'static str>,
    /// The move.
    #[serde(rename = "move", serialize_with = "spell::one")]
    pub mv: Move,
    /// The best move.
    #[serde(serialize_with = "spell::one")]
    pub best: Move,
    /// How much less the move scores.
    pub loss: f64,
    /// The games in which the player made it, in any orientation.
    pub games: u64,
    /// The first of those.
    pub source: String,
    #[serde(skip)]
    pub(crate) board: Board,
    #[serde(skip)]
    pub(crate) step: Step,
}

/// The results of some of the player's games, and what the moves in them lost.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The opening, colour or phase.
    pub name: &'static str,
    /// The games, of which some may have no result.
    pub games: u64,
    /// Those won.
    pub wins: u64,
    /// Those drawn.
    pub draws: u64,
    /// Those lost.
    pub losses: u64,
    /// The moves that were a choice.
    pub moves: u64,
    /// What they lost in all.
    pub loss: f64,
    /// The mistakes, blunders included.
    pub mistakes: u64,
}

/// What a coach wants to know of a player.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The player's name.
    pub player: String,
    /// The moves that lose something and were made in several games, by their loss in all.
    pub recurring: Vec<Slip>,
    /// By opening, the commonest first.
    pub by_opening: Vec<Share>,
    /// As Black and as White.
    pub by_colour: Vec<Share>,
    /// By thirds of a game.
    pub by_phase: Vec<Share>,
    /// The worst moves in games that were still open.
    pub puzzles: Vec<Slip>,
}

/// A [`Profile`] in the making, which keeps no game.
#[derive(Default)]
pub struct Profiler {
    player: String,
    /// In the order in which they were met.
    slips: Vec<Slip>,
    /// By the game, and the keys of the positions before and after.
    places: HashMap<(String, u64, u64), usize>,
    shares: [Vec<Share>; 3],
}

impl Share {
    fn add<'a>(&mut self, result: Option<i32>, steps: impl Iterator<Item = &'a Step>) {
        self.games += 1;
        self.wins += u64::from(result == Some(1));
        self.draws += u64::from(result == Some(0));
        self.losses += u64::from(result == Some(-1));
        for step in steps {
            self.moves += 1;
            self.loss = rounded(self.loss + step.verdict.loss);
            self.mistakes += u64::from(step.grade.is_some());
        }
    }
}

fn share<'a>(shares: &'a mut Vec<Share>, name: &'static str) -> &'a mut Share {
    let place = shares.iter().position(|share| share.name == name).unwrap_or_else(|| {
        shares.push(Share { name, ..Share::default() });
        shares.len() - 1
    });
    &mut shares[place]
}

fn phase(board: &Board) -> &'static str {
    let thirds_left = 3 * board.stage().saturating_sub(1) / board.rules().shape().stages.max(1);
    PHASES[2 - thirds_left.min(2) as usize]
}

impl Profiler {
    /// Counts a game in which the player had this `side`.
    pub fn add(&mut self, review: &Review, side: Color) {
        if self.player.is_empty() {
            self.player.clone_from(&review.totals(side).name);
        }
        let plies = turns(&review.board).map(|(_, before)| before).zip(&review.moves);
        let own = Vec::from_iter(plies.filter(|(_, step)| step.turn.side == side && step.chosen));
        let (result, steps) = (review.result.map(|it| it * side.sign()), own.iter().map(|it| it.1));
        let [openings, colours, phases] = &mut self.shares;
        share(openings, review.opening.unwrap_or("unnamed")).add(result, steps.clone());
        share(colours, side.name()).add(result, steps);
        for name in PHASES {
            let mut steps = own.iter().filter(|it| phase(&it.0) == name).map(|it| it.1).peekable();
            if steps.peek().is_some() {
                share(phases, name).add(result, steps);
            }
        }
        // In an opening that is played again and again, half a mistake is worth knowing of.
        let least = review.unit().threshold(Grade::Mistake) / 2.0;
        let mut in_this_game = Vec::new();
        for (board, step) in own.into_iter().filter(|(_, step)| step.verdict.loss >= least) {
            let place = self.place(review, board, step);
            if !in_this_game.contains(&place) {
                in_this_game.push(place);
                self.slips[place].games += 1;
            }
        }
    }

    fn place(&mut self, review: &Review, board: Board, step: &Step) -> usize {
        let mut after = board.clone();
        after.play(step.turn.mv).expect("the move was legal before");
        let key = (board.rules().to_string(), board.position_key(), after.position_key());
        *self.places.entry(key).or_insert_with(|| {
            let source = [Some(review.title()), review.source.clone()];
            self.slips.push(Slip {
                position: board.diagram(),
                moves: board.named_transcript(),
                opening: opening(&board),
                mv: step.turn.mv,
                best: step.verdict.best,
                loss: step.verdict.loss,
                games: 0,
                source: Vec::from_iter(source.into_iter().flatten()).join(", "),
                board,
                step: step.clone(),
            });
            self.slips.len() - 1
        })
    }

    /// What the games come to.
    pub fn finish(self) -> Profile {
        let Self {
            player, mut slips, shares: [mut by_opening, mut by_colour, mut by_phase], ..
        } = self;
        by_opening.sort_by_key(|share| (u64::MAX - share.games, share.name));
        by_colour.sort_by_key(|share| share.name);
        by_phase.sort_by_key(|share| PHASES.iter().position(|&name| name == share.name));
        let mut recurring = Vec::from_iter(slips.iter().filter(|slip| slip.games > 1).cloned());
        let cost = |slip: &Slip| slip.loss * slip.games as f64;
        recurring.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        slips.retain(Slip::is_puzzle);
        slips.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        slips.truncate(MOST_PUZZLES);
        Profile { player, recurring, by_opening, by_colour, by_phase, puzzles: slips }
    }
}

impl Slip {
    /// Whether it is a mistake that mattered: the game was not lost before it, nor won after it, by
    /// more than a mistake.
    fn is_puzzle(&self) -> bool {
        let margin = crate::Unit::of(self.board.rules()).threshold(Grade::Mistake);
        self.step.grade.is_some()
            && self.step.verdict.score >= -margin
            && self.step.reached() <= margin
    }
}

impl Profile {
    /// Writes the puzzles as OBF, each with the best move and then the one that was played.
    pub fn write_puzzles(&self, out: &mut dyn io::Write) -> io::Result<()> {
        for Slip { board, step, mv, best, .. } in &self.puzzles {
            let (score, exact) = (step.verdict.score, step.verdict.exact);
            let moves = vec![(*best, score), (*mv, step.reached())];
            let puzzle = Labelled { board: board.clone(), place: [0, 0], exact, score, moves };
            write_labelled(out, (Target::Obf, board.rules(), true), [Ok(puzzle)].into_iter())?;
        }
        Ok(())
    }
}
