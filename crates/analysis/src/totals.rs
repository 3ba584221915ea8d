//! What a player's moves come to, in one game or many.

use std::collections::BTreeMap;

use outflank_game::Color;
use serde::{Serialize, Serializer};

use crate::unit::rounded;
use crate::{Grade, Review, Step};

/// Sums over a player's moves. Imposed moves and only moves are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    /// The player's name, or else the colour.
    pub name: String,
    /// The games.
    pub games: u64,
    /// The moves that were a choice.
    pub moves: u64,
    /// Those than which none was better.
    pub best_moves: u64,
    /// What they lost in all.
    pub loss: f64,
    /// The part of that which is exact.
    pub exact_loss: f64,
    /// The mistakes that are not blunders.
    pub mistakes: u64,
    /// The blunders.
    pub blunders: u64,
    /// The corners that they opened to the other player.
    pub corners_given: u64,
}

impl Totals {
    pub(crate) fn of(name: String, side: Color, steps: &[Step]) -> Self {
        let own = || steps.iter().filter(move |step| step.turn.side == side && step.chosen);
        let count = |is: &dyn Fn(&Step) -> bool| own().filter(|step| is(step)).count() as u64;
        let loss = |step: &Step| step.verdict.loss;
        Self {
            name,
            games: 1,
            moves: count(&|_| true),
            best_moves: count(&|step| step.verdict.loss == 0.0),
            loss: rounded(own().map(loss).sum()),
            exact_loss: rounded(own().filter(|step| step.verdict.exact).map(loss).sum()),
            mistakes: count(&|step| step.grade == Some(Grade::Mistake)),
            blunders: count(&|step| step.grade == Some(Grade::Blunder)),
            corners_given: own().map(|step| step.corners_given.len() as u64).sum(),
        }
    }

    fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.best_moves += other.best_moves;
        self.loss = rounded(self.loss + other.loss);
        self.exact_loss = rounded(self.exact_loss + other.exact_loss);
        self.mistakes += other.mistakes;
        self.blunders += other.blunders;
        self.corners_given += other.corners_given;
    }

    fn mean_loss(&self) -> f64 {
        self.loss / self.moves.max(1) as f64
    }

    /// The titles of [`Totals::cells`].
    pub const HEADS: [&str; 8] = [
        "games",
        "lost",
        "per move",
        "proved lost",
        "best moves",
        "mistakes",
        "blunders",
        "corners given",
    ];

    /// A row of a table.
    pub fn cells(&self) -> [String; 8] {
        let share = (100 * self.best_moves + self.moves / 2).checked_div(self.moves);
        [
            self.games.to_string(),
            format!("{:.1}", self.loss),
            format!("{:.2}", self.mean_loss()),
            format!("{:.0}", self.exact_loss),
            share.map_or("n/a".to_owned(), |share| format!("{share}%")),
            self.mistakes.to_string(),
            self.blunders.to_string(),
            self.corners_given.to_string(),
        ]
    }
}

/// The totals of everybody in some games, by name.
#[derive(Clone, Debug, Default)]
pub struct Players(BTreeMap<String, Totals>);

impl Players {
    /// Counts a game.
    pub fn add(&mut self, review: &Review) {
        for own in [&review.black, &review.white] {
            let fresh = || Totals { name: own.name.clone(), ..Totals::default() };
            self.0.entry(own.name.clone()).or_insert_with(fresh).add(own);
        }
    }

    /// The players who made a move, beginning with whoever loses least in a move.
    pub fn ranked(&self) -> Vec<&Totals> {
        let mut all: Vec<_> = self.0.values().filter(|totals| totals.moves > 0).collect();
        all.sort_by(|a, b| a.mean_loss().total_cmp(&b.mean_loss()));
        all
    }
}

impl Serialize for Players {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.ranked())
    }
}
