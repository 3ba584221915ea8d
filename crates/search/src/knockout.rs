//! Short forced wins by the largest margin, such as a wipe-out or five in a row.
//!
//! The evaluation gives no hint of these, so ProbCut cuts them off. A pruned search therefore also
//! looks for them at full width. That needs no evaluation and no ordering, and costs about as much
//! as a thousand cheap nodes in Othello.

use outflank_game::simd::Simd;
use outflank_game::{Action, Evaluator, Game, Repetition, Score};

use crate::worker::{Stopped, Worker};
use crate::{Limits, Variation};

/// Knock-outs are looked for up to so many plies from the root.
const MAX_PLIES: u32 = 6;
/// On a ration of nodes or time, a proof gets about one node for every so many of the search.
const SEARCH_NODES_FOR_ONE: u64 = 64;

/// To a fixed depth, it may also take about so many. With a hundred moves to choose from, a deeper
/// one would cost more than the search.
const FREE_NODES: u64 = 4096;

/// What is known of the root's moves. All plies are counted from the root.
#[derive(Default)]
pub struct Knockouts {
    /// How far to look in this pass; 0 if the pass needs no help.
    plies: u32,
    /// The moves that win, the quickest first.
    pub wins: Vec<Variation>,
    /// Moves that lose, the slowest first.
    pub losses: Vec<Variation>,
    /// Moves that do not lose within `plies`.
    safe: Vec<Action>,
}

impl Knockouts {
    /// The proof for a move, if it has one.
    pub fn of(&self, action: Action) -> Option<&Variation> {
        self.wins.iter().chain(&self.losses).find(|proved| proved.action == action)
    }
}

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// Brings the winning moves up to date for a pass to `depth`.
    pub fn find_wins(
        &mut self,
        root: &G::Position,
        depth: u32,
        limits: &Limits,
        known: &mut Knockouts,
    ) -> Result<(), Stopped> {
        if depth.min(MAX_PLIES) <= known.plies {
            return Ok(());
        }
        let share =
            self.shared.budget.nodes().max(limits.nodes.unwrap_or(0)) / SEARCH_NODES_FOR_ONE;
        let (moves, allowed) =
            (self.moves(root), if limits.is_rationed() { share } else { share.max(FREE_NODES) });
        // One side tries all its moves, and the other's first is usually an escape.
        let is_cheap = |plies: &u32| (moves.len() as u64).pow(plies.div_ceil(2)) <= allowed;
        let Some(plies) = (known.plies + 1..=depth.min(MAX_PLIES)).rfind(is_cheap) else {
            return Ok(());
        };
        known.plies = plies;
        known.safe.clear();
        for action in moves {
            if known.of(action).is_none() {
                known.wins.extend(self.prove(root, action, true, known.plies)?);
            }
        }
        known.wins.sort_by_key(|win| win.sequel.len());
        Ok(())
    }

    /// Whether `action` lets the opponent force a knock-out. If so, it joins the losses.
    pub fn loses(
        &mut self,
        root: &G::Position,
        action: Action,
        known: &mut Knockouts,
    ) -> Result<bool, Stopped> {
        if known.plies == 0 || known.safe.contains(&action) {
            return Ok(false);
        }
        let Some(loss) = self.prove(root, action, false, known.plies)? else {
            known.safe.push(action);
            return Ok(false);
        };
        known.losses.push(loss);
        known.losses.sort_by_key(|loss| std::cmp::Reverse(loss.sequel.len()));
        Ok(true)
    }

    /// The line in which `action` `wins`, or else loses, by a knock-out within so many `plies`.
    fn prove(
        &mut self,
        root: &G::Position,
        action: Action,
        wins: bool,
        plies: u32,
    ) -> Result<Option<Variation>, Stopped> {
        let plies = plies - u32::from(self.game.actions(root).len() > 0);
        if !self.is_forced_after(root, action, wins, plies)? {
            return Ok(None);
        }
        let trail = self.trail.clone();
        let sequel = self.best_play(self.game.play(root, action), !wins, plies);
        self.trail = trail;
        let sequel = sequel?;
        self.ply = 1 + sequel.len() as Score;
        let score = self.final_score(self.scale.floor(self.scale.max()));
        self.ply = 0;
        Ok(Some(Variation { action, score: if wins { score } else { -score }, sequel }))
    }

    /// The moves up to a knock-out that is forced within `plies`. The winner takes the shortest
    /// way, and the loser the longest. It adds them to the trail.
    fn best_play(
        &mut self,
        mut position: G::Position,
        mut mover_wins: bool,
        mut plies: u32,
    ) -> Result<Vec<Action>, Stopped> {
        let mut line = Vec::new();
        while self.game.outcome(&position).is_none() {
            self.trail.push(self.game.hash(&position));
            plies -= u32::from(self.game.actions(&position).len() > 0);
            let mut lengths = Vec::new();
            for action in self.moves(&position) {
                for length in 0..=plies {
                    if self.is_forced_after(&position, action, mover_wins, length)? {
                        lengths.push((length, action));
                        break;
                    }
                }
            }
            let chosen = if mover_wins { lengths.iter().min() } else { lengths.iter().max() };
            let &(length, action) = chosen.expect("the knock-out is forced");
            line.push(action);
            (position, mover_wins, plies) =
                (self.game.play(&position, action), !mover_wins, length);
        }
        Ok(line)
    }

    /// The legal moves in a game that is not over, a forced pass included.
    fn moves(&self, position: &G::Position) -> Vec<Action> {
        let is_allowed = |&action: &Action| {
            self.trail.allows(&self.game, action, || self.game.play(position, action))
        };
        let moves: Vec<_> = self.game.actions(position).filter(is_allowed).collect();
        if moves.is_empty() { vec![Action::PASS] } else { moves }
    }

    /// Whether the winner, who is the mover if `mover_wins`, can force a knock-out within `plies`.
    fn is_forced(
        &mut self,
        position: G::Position,
        mover_wins: bool,
        plies: u32,
    ) -> Result<bool, Stopped> {
        self.game.simd().enter(
            #[inline(always)]
            || {
                self.nodes += 1;
                self.go_on()?;
                let actions = self.game.actions(&position);
                if actions.len() == 0 {
                    let Some(margin) = self.game.outcome(&position) else {
                        return self.is_forced_after(&position, Action::PASS, mover_wins, plies);
                    };
                    let margin = if mover_wins { margin } else { -margin };
                    return Ok(self.scale.score(margin) == self.scale.max());
                }
                let Some(plies) = plies.checked_sub(1) else { return Ok(false) };
                // The winner needs one move that forces it, and the loser one that escapes.
                for action in actions {
                    if self.is_forced_after(&position, action, mover_wins, plies)? == mover_wins {
                        return Ok(mover_wins);
                    }
                }
                Ok(!mover_wins)
            },
        )
    }

    /// The same once the mover has played `action`.
    #[inline(always)]
    fn is_forced_after(
        &mut self,
        position: &G::Position,
        action: Action,
        mover_wins: bool,
        plies: u32,
    ) -> Result<bool, Stopped> {
        let child = self.game.play(position, action);
        if G::REPETITION == Repetition::Impossible {
            return self.is_forced(child, !mover_wins, plies);
        }
        let hash = self.game.hash(&child);
        if !self.trail.allows(&self.game, action, || child) {
            // A forbidden move neither forces nor escapes.
            return Ok(!mover_wins);
        }
        if self.trail.draws::<G>(hash) {
            return Ok(false);
        }
        self.trail.push(hash);
        let forced = self.is_forced(child, !mover_wins, plies);
        self.trail.pop();
        forced
    }
}
