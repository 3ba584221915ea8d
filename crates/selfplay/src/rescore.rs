//! Giving stored games new scores.

use std::path::Path;
use std::sync::mpsc::SyncSender;

use outflank_data::{DATA_FOLDER, Dataset, GameRecord, Inventory, Ply, ReplayError};
use outflank_engine::{Player, Pool, Query, SearchEngine, SearchPlayer};
use outflank_job::{Control, Goal, Job};
use outflank_store::{FileError, Problem};
use rayon::prelude::*;

use crate::chunk_store::ChunkStore;
use crate::{Filled, Randomness, Settings};

/// The games of `data` with the scores of another search, numbered from 0 in their order.
#[derive(Clone, Copy)]
pub struct Rescoring<'a> {
    /// The games.
    pub data: &'a Dataset,
    /// The search.
    pub searcher: &'a SearchPlayer,
    /// Whether only those positions get new scores that the search solves.
    pub endings: bool,
}

impl Rescoring<'_> {
    /// Adds those games that `folder` lacks, until it is stopped.
    pub fn fill(&self, folder: &Path, control: &Control) -> Result<Filled, FileError> {
        let (settings, all) = (self.settings(), 0..self.data.games());
        let job = Job::open(DATA_FOLDER, folder, &settings).map_err(|error| match error.problem {
            Problem::Contradicts { .. } => {
                let why = "holds other games, or the scores of another search; repeat the command \
                           that began it on the same input, or choose another folder";
                Problem::Other(why.into()).at(folder)
            }
            _ => error,
        })?;
        job.set_goal(Goal { games: Some(all.end), ..Goal::default() })?;
        let store = ChunkStore::new(self.data.rules(), folder, settings.batch());
        store.fill(all, control, |inventory, sender| self.send_all(inventory, &sender, control))
    }

    /// Sends the games that the `inventory` lacks, roughly in order.
    fn send_all(
        &self,
        inventory: &Inventory,
        sender: &SyncSender<GameRecord>,
        control: &Control,
    ) -> Result<(), FileError> {
        let (pool, mut first) = (Pool::new(self.searcher.weights.clone()), 0);
        for block in self.data.blocks() {
            let gaps = inventory.gaps(&(first..first + block.games()));
            let games = if gaps.is_empty() { Vec::new() } else { block.read()? };
            // Tells whether to go on: not after a stop, or once the model or the writer has failed.
            let send = |number: u64| {
                let (game, settings) = (&games[(number - first) as usize], &self.searcher.settings);
                let plies = pool.with(settings.clone(), |engine| self.plies(engine, game, control));
                let plies = plies.map_err(|why| block.damaged(game.number, why))?;
                let game = GameRecord { number, plies, ..*game };
                let is_sound = !control.is_stopped() && self.searcher.weights.check().is_ok();
                Ok(is_sound && sender.send(game).is_ok())
            };
            let outcomes = gaps.into_iter().flatten().par_bridge().map(send);
            if let Some(end) = outcomes.find_any(|outcome| !matches!(outcome, Ok(true))) {
                return end.map(drop);
            }
            first += block.games();
        }
        Ok(())
    }

    /// What tells this folder from any other batch. Nothing is random here.
    fn settings(&self) -> Settings {
        let part = if self.endings { "the endings" } else { "all" };
        let (search, games) = (self.searcher.identity(), self.data.fingerprint());
        Settings {
            game: self.data.rules().clone(),
            seed: 0,
            engine: format!("{search}, rescoring {part} of games {games}"),
            inputs: Vec::new(),
            openings: None,
            randomness: Randomness { opening_plies: [0, 0], random_moves: 0.0 },
        }
    }

    /// A game's plies, searched from the last, so that each finds its successors in the table.
    fn plies(
        &self,
        engine: &mut SearchEngine,
        game: &GameRecord,
        control: &Control,
    ) -> Result<Vec<Ply>, ReplayError> {
        let (mut boards, mut plies) = (Vec::new(), game.plies.clone());
        game.replay(self.data.rules(), |board, _| boards.push(board.clone()))?;
        let query = Query { stop: Some(control.stop_flag()), ..Query::default() };
        // The random opening and forced passes get no score, as in self-play.
        let opening = plies.iter().take_while(|ply| ply.random && ply.score.is_none()).count();
        let positions = plies.iter_mut().zip(&boards).skip(opening);
        for (ply, board) in positions.rev().filter(|(_, board)| !board.must_pass()) {
            let found = engine.analyse(board, &query, &mut |_| {});
            if self.endings && !found.exact || control.is_stopped() {
                break;
            }
            if ply.exact && !found.exact {
                continue;
            }
            let score = Ply::narrow(found.score);
            // After a move that this search would not play, the game says nothing of the position.
            let strays = found.lines[0].moves[0] != ply.mv;
            *ply = Ply { mv: ply.mv, score: Some(score), random: strays, exact: found.exact };
        }
        Ok(plies)
    }
}
