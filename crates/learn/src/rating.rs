//! The matches that place a new generation on the run's scale.

use std::collections::BTreeMap;
use std::sync::Arc;

use outflank_arena::{Openings, play_pairs};
use outflank_engine::SearchPlayer;
use outflank_eval::Weights;
use outflank_job::{Control, Manifest, RunFolder};
use outflank_stats::Wdl;
use outflank_store::{FileError, remove_if_present};
use serde::{Deserialize, Serialize};

use crate::history::Match;
use crate::{GenerationPlan, History, LearnError};

/// How many generations back the opponents are, besides the best. The longer links keep the errors
/// of a chain of neighbours from adding up.
pub(crate) const LINKS: [usize; 3] = [1, 2, 4];

const PENDING: Manifest = Manifest { name: "rating", file: "rating.toml", version: 1 };

/// The finished matches of a generation that is still being rated.
#[derive(Serialize, Deserialize)]
struct Pending {
    /// The fingerprint of its weights.
    weights: String,
    pairs: u64,
    matches: Vec<Match>,
}

/// Plays the rating matches, and keeps the weights at hand that the next ones will need.
#[derive(Default)]
pub struct Rater {
    loaded: BTreeMap<usize, Arc<Weights>>,
}

impl Rater {
    /// The matches of `weights`, the generation that follows `history`, with the `planned` pairs and search.
    /// If it is stopped they are incomplete.
    pub fn play(
        &mut self,
        (folder, history): (&RunFolder, &History),
        weights: &Arc<Weights>,
        planned: &GenerationPlan,
        control: &Control,
    ) -> Result<Vec<Match>, LearnError> {
        let (generation, best) = (history.generations().len(), history.best().generation);
        let (pairs, seed) = (planned.plan.rating_pairs, planned.seed("rating"));
        let player = |generation, weights| SearchPlayer {
            name: format!("generation {generation}"),
            weights,
            settings: planned.plan.rating_search.clone(),
        };
        let mut opponents: Vec<_> =
            LINKS.iter().filter_map(|&link| generation.checked_sub(link)).collect();
        if !opponents.contains(&best) {
            opponents.push(best);
        }

        let judge = player(best, self.load(folder, best)?);
        let mut openings = Openings::balanced(weights.rules(), seed, &judge);
        let openings = openings.first(pairs as usize)?;
        let newcomer = player(generation, weights.clone());
        let fresh = Pending { weights: weights.fingerprint().into(), pairs, matches: Vec::new() };
        let is_ours = |begun: &Pending| (&begun.weights, begun.pairs) == (&fresh.weights, pairs);
        let mut done = PENDING.read(folder.path()).ok().flatten().filter(is_ours).unwrap_or(fresh);
        for opponent in opponents.into_iter().skip(done.matches.len()) {
            let elder = player(opponent, self.load(folder, opponent)?);
            let Wdl { wins, draws, losses } =
                play_pairs([&newcomer, &elder], openings, seed, control)?.distinct;
            if control.is_stopped() {
                break;
            }
            done.matches.push(Match { generation, opponent, wins, draws, losses });
            PENDING.replace(folder.path(), &done)?;
        }

        self.loaded.insert(generation, weights.clone());
        self.loaded
            .retain(|&kept, _| kept == best || LINKS.iter().any(|link| kept + link > generation));
        Ok(done.matches)
    }

    /// Removes the record of matches that the history now holds.
    pub fn forget(folder: &RunFolder) -> Result<(), FileError> {
        remove_if_present(&folder.path().join(PENDING.file))
    }

    fn load(&mut self, folder: &RunFolder, generation: usize) -> Result<Arc<Weights>, LearnError> {
        if let Some(weights) = self.loaded.get(&generation) {
            return Ok(weights.clone());
        }
        let weights = Arc::new(Weights::load(&folder.weights(generation))?);
        self.loaded.insert(generation, weights.clone());
        Ok(weights)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn pending_matches_of_format_version_1_are_read() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/files/rating-v1");
        let Pending { weights, pairs, matches } = PENDING.read(&folder).unwrap().unwrap();
        assert_eq!((weights.len(), pairs), (16, 4000));
        assert_eq!((matches.len(), matches[0].generation, matches[0].opponent), (1, 2, 1));
    }
}
