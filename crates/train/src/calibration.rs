//! A few games on which finished weights are examined.

use std::collections::BTreeMap;
use std::sync::Arc;

use outflank_data::{Dataset, GameRecord};
use outflank_engine::{SearchEngine, Settings, Trace, Tracer, with_pruning};
use outflank_eval::{MeanSlopes, TrainingRecord, Weights};
use outflank_game::Cell;
use outflank_records::TrainingData;
use outflank_rules::{Board, Rules};
use outflank_store::FileError;
use rayon::prelude::*;

use crate::{Model, TrainError};

const GAMES: usize = 600;
/// The games whose positions are enough to value the cells.
const WORTH_GAMES: usize = 100;
/// Two discs in Othello, and over ten times the usual. A network whose loss is still sane can have
/// outgrown the engine's integers, and this is how that shows.
const MAX_ROUNDING_ERROR: f32 = 1.0 / 32.0;

/// The first games of a data set's last block that has enough.
pub struct CalibrationSet {
    rules: Rules,
    games: Vec<GameRecord>,
    /// One from each game, to be searched.
    positions: Vec<Board>,
}

impl CalibrationSet {
    /// Reads them.
    pub fn of(data: &Dataset) -> Result<Self, TrainError> {
        let fullest = data.blocks().iter().max_by_key(|block| block.games().min(GAMES as u64));
        let block = fullest.ok_or(TrainError::NoGames)?;
        let mut games = block.read()?;
        games.truncate(GAMES);
        let position = |(number, game): (usize, &GameRecord)| {
            let end = game
                .replay(data.rules(), |_, _| {})
                .map_err(|why| block.damaged(game.number, why))?;
            Ok(end.rewound(spread(number, game.plies.len())))
        };
        let positions = games.iter().enumerate().map(position).collect::<Result<_, FileError>>()?;
        Ok(Self { rules: data.rules().clone(), games, positions })
    }

    /// Those of its games, or if it has few, positions from all over its files.
    pub(crate) fn of_data(data: &TrainingData) -> Result<Self, TrainError> {
        let (rules, position_files) = (data.games().rules().clone(), data.position_files());
        if position_files.is_empty() || data.games().games() >= GAMES as u64 {
            return Self::of(data.games());
        }
        let mut positions = Vec::new();
        for (place, file) in position_files.iter().enumerate().take(GAMES) {
            let groups = file.read()?;
            for number in (place..GAMES).step_by(position_files.len()) {
                let group = &groups[number * groups.len() / GAMES];
                let position = group.positions(&rules).nth(spread(number, group.size()));
                positions.extend(position.transpose()?.map(|(board, _)| board));
            }
        }
        positions.retain(|board| board.margin().is_none());
        Ok(Self { rules, games: Vec::new(), positions })
    }

    /// The `model`'s weights for play, with the record of their `training`, and with statistics
    /// for pruning from about `nodes` nodes of search.
    pub fn weights(
        &self,
        model: &Model,
        training: Vec<TrainingRecord>,
        nodes: u64,
    ) -> Result<Weights, TrainError> {
        let weights = Arc::new(self.compensated(model, model.weights(training)));
        if self.rounding_error(model, &weights) > MAX_ROUNDING_ERROR {
            return Err(TrainError::Diverged(None));
        }
        Ok(with_pruning(&weights, &self.positions, nodes / GAMES as u64))
    }

    /// The `model`'s `weights`, with pattern weights that make up for the rounding of the rows.
    fn compensated(&self, model: &Model, weights: Weights) -> Weights {
        let (Some(exact), Some(stored)) = (&model.network, weights.network()) else {
            return weights;
        };
        let (tracer, mut trace) = (Tracer::new(&self.rules, weights.layout()), Trace::default());
        self.positions.iter().for_each(|board| tracer.position(board, &mut trace));
        let entries = trace.entries.chunks(weights.layout().active_features());
        let Some(slopes) = MeanSlopes::of(&weights, trace.stages.iter().copied().zip(entries))
        else {
            return weights;
        };
        let rows = stored.rows.par_chunks(stored.layers.width).zip(&model.slots);
        let offsets = rows.map(|(row, &slot)| {
            let pairs = exact.row(slot as usize).zip(row);
            slopes.effect(pairs.map(|(exact, &step)| exact * stored.row_scale - f32::from(step)))
        });
        weights.with_offsets(&offsets.collect::<Vec<_>>())
    }

    /// How far the engine is from the `model` on average, as a share of the largest score.
    pub(crate) fn rounding_error(&self, model: &Model, weights: &Arc<Weights>) -> f32 {
        let samples = model.sampler.positions(self.positions.iter().map(|board| (board, 0)));
        let settings = Settings { hash_mb: Some(0), ..Settings::default() };
        let mut engine = SearchEngine::new(weights.clone(), settings);
        let max = self.rules.scale().max() as f32;
        let error = |(board, trained): (_, f32)| {
            (engine.evaluate(board) as f32 - trained.clamp(-max, max)).abs()
        };
        let errors = self.positions.iter().zip(model.predict(samples.all())).map(error);
        errors.sum::<f32>() / max / self.positions.len().max(1) as f32
    }

    /// What each cell is worth to `weights` before the last quarter of a game, in the game's unit.
    pub fn cell_worth(&self, weights: &Weights) -> BTreeMap<Cell, f64> {
        let (tracer, mut trace) = (Tracer::new(&self.rules, weights.layout()), Trace::default());
        for game in self.games.iter().take(WORTH_GAMES) {
            let wanted = 0..game.plies.len() * 3 / 4;
            let moves: Vec<_> = game.plies[wanted].iter().map(|ply| (ply.mv, true)).collect();
            tracer.trace(game.hole, &moves, &mut trace).expect("the games were replayed");
        }
        let entries = trace.entries.chunks(weights.layout().active_features());
        let mut worth = weights.cell_worth(trace.stages.iter().copied().zip(entries));
        worth.values_mut().for_each(|score| *score /= f64::from(self.rules.scale().score(1)));
        worth
    }
}

/// One of `length` places. Multiples of the golden ratio spread evenly over them.
fn spread(number: usize, length: usize) -> usize {
    ((number as f64 * 0.618_034).fract() * length as f64) as usize
}
