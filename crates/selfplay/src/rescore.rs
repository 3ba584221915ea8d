//! Giving stored games new scores.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use outflank_engine::{Analyst, Player, Query, Searcher};
use outflank_game::Score;
use outflank_records::{DATA_FOLDER, Dataset, GameRecord, Ply, ReplayError};
use outflank_store::{Aim, FileError, FolderLock};
use rayon::prelude::*;

use crate::shelf::Shelf;
use crate::{Progress, Settings, Variety};

/// The games between two saves are doubled while they take less than this.
const BRISK: Duration = Duration::from_secs(2);

/// The games of `data` with the scores of another search, numbered from 0 in their order.
#[derive(Clone, Copy)]
pub struct Rescoring<'a> {
    /// The games.
    pub data: &'a Dataset,
    /// The search.
    pub searcher: &'a Searcher,
    /// Whether only those positions get new scores that the search solves.
    pub endings: bool,
}

impl Rescoring<'_> {
    /// Adds those games that `folder` lacks, until `stop` is raised.
    pub fn fill(
        &self,
        folder: &Path,
        stop: &AtomicBool,
        mut report: impl FnMut(Progress),
    ) -> Result<Progress, FileError> {
        let (settings, all) = (self.settings(), 0..self.data.games());
        DATA_FOLDER.pin(folder, &settings)?;
        let _lock = FolderLock::acquire(folder)?;
        Aim { games: Some(all.end), ..Aim::default() }.record(folder)?;
        let mut shelf = Shelf::new(self.data.rules(), folder, settings.batch());
        let inventory = shelf.inspect(&all, stop)?;
        let (found, damaged) = (all.end - inventory.lacking(&all), inventory.faults.len() as u64);
        let mut progress = Progress { total: all.end, found, played: 0, damaged };

        let (mut first, mut stride) = (0, rayon::current_num_threads() as u64);
        for block in self.data.blocks() {
            let gaps = inventory.gaps(&(first..first + block.games()));
            let games = if gaps.is_empty() { Vec::new() } else { block.read()? };
            for mut gap in gaps {
                while !gap.is_empty() {
                    let chunk_end = (gap.start + 1).next_multiple_of(shelf.block());
                    let (end, began) =
                        (gap.end.min(gap.start + stride).min(chunk_end), Instant::now());
                    let rescore = |analyst: &mut Analyst, number: u64| {
                        let game = &games[(number - first) as usize];
                        let plies = self.plies(analyst, game, stop);
                        let plies = plies.map_err(|why| block.damaged(game.number, why))?;
                        Ok(GameRecord { number, plies, ..*game })
                    };
                    let numbers = (gap.start..end).into_par_iter();
                    let new: Result<Vec<_>, FileError> =
                        numbers.map_init(|| self.searcher.analyst(), rescore).collect();
                    if stop.load(Ordering::Relaxed) {
                        return Ok(progress);
                    }
                    shelf.add(&new?)?;
                    if began.elapsed() < BRISK && end - gap.start == stride {
                        stride *= 2;
                    }
                    progress.played += end - gap.start;
                    gap.start = end;
                    report(progress);
                }
            }
            first += block.games();
        }
        shelf.tidy(&all)?;
        Ok(progress)
    }

    /// What tells this folder from any other batch. Nothing is random here.
    fn settings(&self) -> Settings {
        let part = if self.endings { "the endings" } else { "all" };
        let (search, games) = (self.searcher.identity(), self.data.fingerprint());
        Settings {
            game: self.data.rules().clone(),
            seed: 0,
            engine: format!("{search}, rescoring {part} of games {games}"),
            variety: Variety { opening_plies: [0, 0], random_moves: 0.0 },
        }
    }

    /// A game's plies, searched from the last, so that each finds its successors in the table.
    fn plies(
        &self,
        analyst: &mut Analyst,
        game: &GameRecord,
        stop: &AtomicBool,
    ) -> Result<Vec<Ply>, ReplayError> {
        let (mut boards, mut plies) = (Vec::new(), game.plies.clone());
        game.replay(self.data.rules(), |board, _| boards.push(board.clone()))?;
        let query = Query { stop: Some(stop), ..Query::default() };
        analyst.forget();
        // The random opening and forced passes get no score, as in self-play.
        let opening = plies.iter().take_while(|ply| ply.random && ply.score.is_none()).count();
        let positions = plies.iter_mut().zip(&boards).skip(opening);
        for (ply, board) in positions.rev().filter(|(_, board)| !board.must_pass()) {
            let found = analyst.analyse(board, &query, &mut |_| {});
            if self.endings && !found.exact || stop.load(Ordering::Relaxed) {
                break;
            }
            if ply.exact && !found.exact {
                continue;
            }
            let score = found.score.clamp(-Score::from(i16::MAX), i16::MAX.into()) as i16;
            // After a move that this search would not play, the game says nothing of the position.
            let strays = found.lines[0].moves[0] != ply.mv;
            *ply = Ply { mv: ply.mv, score: Some(score), random: strays, exact: found.exact };
        }
        Ok(plies)
    }
}
