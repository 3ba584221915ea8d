//! How much is in files of any format.

use std::collections::BTreeSet;

use outflank_game::Move;
use outflank_rules::Rules;
use serde::Serialize;

use crate::{Entry, Kind, ReadError, Reader};

/// More games than this are not told apart.
const MAX_KINDS_OF_GAME: usize = 100;

/// The counts of some records. Wins follow [`Record::outcome`](crate::Record::outcome).
#[derive(Clone, Debug, Default, Serialize)]
pub struct RecordSummary {
    /// The games.
    pub games: u64,
    /// Those that stop before their end.
    pub unfinished: u64,
    /// Those in which a player passed.
    pub with_pass: u64,
    /// Those that Black won.
    pub black_wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that White won.
    pub white_wins: u64,
    /// The positions that stand alone.
    pub positions: u64,
    /// Those that have a score.
    pub scored: u64,
    /// The records that were left out as invalid.
    pub invalid: u64,
    /// The formats.
    #[serde(skip)]
    pub kinds: BTreeSet<Kind>,
    /// The number of records of each game, the commonest first.
    #[serde(skip)]
    pub rules: Vec<(Rules, u64)>,
}

impl RecordSummary {
    /// Reads to the end.
    pub fn take(reader: &mut Reader) -> Result<Self, ReadError> {
        let mut summary = Self::default();
        for entry in reader.by_ref() {
            summary.add(&entry?);
        }
        summary.rules.sort_by_key(|&(_, records)| std::cmp::Reverse(records));
        Ok(Self { invalid: reader.skipped().invalid, kinds: reader.kinds().clone(), ..summary })
    }

    fn add(&mut self, entry: &Entry) {
        let rules = entry.board().rules();
        if let Some((_, records)) = self.rules.iter_mut().find(|(known, _)| known == rules) {
            *records += 1;
        } else if self.rules.len() < MAX_KINDS_OF_GAME {
            self.rules.push((rules.clone(), 1));
        }
        match entry {
            Entry::Position(position) => {
                self.positions += 1;
                self.scored += u64::from(position.best.is_some());
            }
            Entry::Game(game) => {
                self.games += 1;
                self.unfinished += u64::from(!game.is_finished());
                self.with_pass += u64::from(game.board.moves().contains(&Move::Pass));
                match game.outcome().map(|outcome| outcome.sign()) {
                    Some(1) => self.black_wins += 1,
                    Some(0) => self.draws += 1,
                    Some(_) => self.white_wins += 1,
                    None => {}
                }
            }
        }
    }
}
