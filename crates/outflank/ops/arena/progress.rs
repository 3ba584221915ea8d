//! What is shown while games are played.

use outflank_arena::{Finish, Pair, Tally, Tournament};
use outflank_stats::{Samples, Sprt};

use super::figures::llr_text;
use crate::ops::prelude::*;

/// Forfeits that are told as they happen. An engine that always fails would fill the screen.
const FORFEITS_TOLD: u64 = 10;

/// Counts the pairs as they finish, and reports progress and forfeits.
pub struct Watch {
    control: Control,
    names: Vec<String>,
    test: Option<Sprt>,
    games: u64,
    /// The games at the end, unless only the test ends them.
    total: Option<u64>,
    forfeits: u64,
}

impl Watch {
    pub fn new(
        tournament: &Tournament,
        Finish { rounds, test }: Finish,
        control: &Control,
    ) -> Self {
        let played = tournament.open_tallies().iter().map(Tally::pairs_played);
        Self {
            control: control.clone(),
            names: tournament.names(),
            test,
            games: 2 * played.clone().sum::<u64>(),
            total: rounds.map(|rounds| 2 * played.map(|played| played.max(rounds)).sum::<u64>()),
            forfeits: 0,
        }
    }

    pub fn has_verdict(&self, tally: &Tally) -> bool {
        self.test.is_some_and(|test| test.verdict(tally.llr(&test)).is_some())
    }

    /// Takes note of a pair, which `tally` holds.
    pub fn show(&mut self, pair: &Pair, tally: &Tally) {
        self.games += 2;
        for (game, players) in pair.with_players() {
            if let Some(fault) = &game.fault {
                self.tell_forfeit(players[usize::from(game.outcome.margin > 0)], pair, fault);
            }
        }
        // Putting the figures into words costs more than a short game, so it is left to the control.
        let remark = fmt::from_fn(|f| f.write_str(&self.remark(tally)));
        self.control.progress("games", self.games, self.total, remark);
    }

    fn tell_forfeit(&mut self, loser: usize, pair: &Pair, fault: &str) {
        self.forfeits += 1;
        if self.forfeits <= FORFEITS_TOLD {
            let (name, number) = (&self.names[loser], pair.round + 1);
            let last = if self.forfeits == FORFEITS_TOLD {
                "\n(further forfeits are only counted)"
            } else {
                ""
            };
            self.control.note(format_args!("forfeit in pair {number}: {name} {fault}{last}"));
        }
    }

    fn remark(&self, tally: &Tally) -> String {
        let tested = self.test.map(|test| (test, tally.llr(&test)));
        match (tested, tally.pairs.estimate()) {
            // Between bounds on both sides of 0, these would never bring a verdict.
            (Some((_, llr)), _) if tally.mirrors == tally.pairs_played() => {
                format!("LLR {llr:+.2}, only mirror pairs: the engines play alike")
            }
            (Some((test, llr)), _) => format!("LLR {}", llr_text(&test, llr)),
            (None, Some(estimate)) if self.names.len() == 2 => format!("Elo {estimate}"),
            _ => String::new(),
        }
    }
}
