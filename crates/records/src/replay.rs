//! The course of a recorded game: its result, and its positions one by one.

use outflank_data::{GameRecord, Ply};
use outflank_game::{Margin, Move, hash_words};
use outflank_rules::Board;
use outflank_store::fingerprint_number;

use crate::{Details, Outcome, Record, ScoredPosition};

/// The length of XOT's openings.
pub(crate) const XOT_PLIES: usize = 8;

/// A position on the way through a game, and what is known about it.
#[derive(Clone, Copy, Debug)]
pub struct Visit<'a> {
    /// The position.
    pub board: &'a Board,
    /// The move that was played; none where an unfinished game stops.
    pub mv: Option<Move>,
    /// Whether that move was imposed, or drawn at random.
    pub random: bool,
    /// The stored score for the side to move, in the game's unit.
    pub score: Option<f64>,
    /// Whether the score is the result of perfect play.
    pub exact: bool,
    /// Whether the score is also that of the move.
    pub scores_move: bool,
}

impl Record {
    /// A self-play game, whose moves lead to `board`.
    pub(crate) fn with_plies(board: Board, plies: Vec<Ply>) -> Self {
        let drawn = |ply: &&Ply| ply.score.is_none() && (ply.random || ply.mv == Move::Pass);
        Self { imposed: plies.iter().take_while(drawn).count(), plies, ..board.into() }
    }

    /// Whether the game was played to its end.
    pub fn is_finished(&self) -> bool {
        self.board.margin().is_some()
    }

    /// The result: the board's, unless the game stops early or was given to the other side, as
    /// after a loss on time.
    pub fn outcome(&self) -> Option<Outcome> {
        let Some(played) = self.board.margin() else { return self.stated };
        let largest = self.board.rules().shape().max_margin;
        let overrules = |stated: &Outcome| match *stated {
            _ if stated.sign() == played.signum() => false,
            Outcome::Winner(_) => true,
            // Edax writes the margin of some games with the wrong sign.
            Outcome::Margin(margin) => {
                margin != -played && (self.awarded || margin.abs() == largest)
            }
        };
        self.stated.filter(overrules).or(Some(Outcome::Margin(played)))
    }

    /// Whether the game is finished, and its result is not the board's.
    pub(crate) fn is_overruled(&self) -> bool {
        self.board.margin().is_some_and(|played| self.outcome() != Some(Outcome::Margin(played)))
    }

    /// What is the same for a game, its mirror images and its copies in any format, unless nothing
    /// is known of its moves.
    pub fn key(&self) -> Option<String> {
        let Details { event, date, key, .. } = &self.details;
        key.clone().or_else(|| {
            let moves = Some(self.board.game_key()).filter(|_| !self.board.moves().is_empty())?;
            // Two games that break off at the same place may well be two.
            let result = self.stated.map(|it| it.margin_or(Margin::MAX).to_string());
            let occasion =
                [event, date, &result].into_iter().flatten().filter(|_| !self.is_finished());
            let key = occasion
                .fold(moves, |key, text| hash_words([key, fingerprint_number(text.as_bytes())]));
            Some(format!("k{key:016x}"))
        })
    }

    /// Its first `plies`, as an opening. By default those are the imposed ones; or else all, unless
    /// the game has a result.
    pub fn opening(&self, plies: Option<usize>) -> Board {
        let imposed = Some(self.imposed).filter(|&plies| plies > 0);
        match plies.or(imposed).or(self.outcome().map(|_| XOT_PLIES)) {
            Some(plies) => self.board.rewound(plies),
            None => self.board.clone(),
        }
    }

    /// The ply with this number, from 0. Only self-play gives it a score.
    pub fn ply(&self, number: usize) -> Ply {
        let (mv, random) = (self.board.moves()[number], number < self.imposed);
        let stored =
            self.plies.get(number).filter(|ply| ply.score.is_some() || !random || mv == Move::Pass);
        stored.copied().unwrap_or(Ply { mv, score: None, random, exact: false })
    }

    /// The game in the form of self-play's, if it is played from the usual start to the end. A
    /// theoretical score becomes that of an exact search.
    pub(crate) fn to_game_record(&self) -> Option<GameRecord> {
        let margin = self.board.margin().filter(|_| !self.board.is_set_up())?;
        let mut plies: Vec<_> =
            (0..self.board.moves().len()).map(|number| self.ply(number)).collect();
        if let Some(ScoredPosition { board, best, .. }) =
            self.theory.and_then(|_| self.first_solved())
        {
            let (ply, scale) = (&mut plies[board.moves().len()], board.rules().scale());
            (ply.score, ply.exact) =
                (best.map(|margin| scale.score(margin as Margin) as i16), true);
        }
        Some(GameRecord { number: self.origin.serial, hole: self.board.hole(), plies, margin })
    }

    /// Shows `visit` each position in which a move was played, and the last if the game goes on.
    pub fn walk<E>(&self, mut visit: impl FnMut(Visit) -> Result<(), E>) -> Result<(), E> {
        let (mut board, scale) = (self.board.rewound(0), self.board.rules().scale());
        let length = self.board.moves().len();
        for number in 0..length + usize::from(!self.is_finished()) {
            let ply = (number < length).then(|| self.ply(number));
            let searched = ply.and_then(|ply| ply.score).map(|score| scale.margin(score.into()));
            let theory = self.theory.filter(|theory| theory.empties == board.empties());
            let theory = theory.map(|theory| f64::from(theory.margin * board.side().sign()));
            visit(Visit {
                board: &board,
                mv: ply.map(|ply| ply.mv),
                random: ply.is_some_and(|ply| ply.random),
                score: searched.or(theory),
                exact: ply.is_some_and(|ply| ply.exact) || theory.is_some(),
                scores_move: searched.is_some() && ply.is_some_and(|ply| !ply.random),
            })?;
            if let Some(ply) = ply {
                board.play(ply.mv).expect("the game has been checked");
            }
        }
        Ok(())
    }

    pub(crate) fn first_solved(&self) -> Option<ScoredPosition> {
        if self.theory.is_none() && self.plies.is_empty() {
            return None;
        }
        let first =
            self.walk(|visit| if visit.exact { Err(Box::new(visit.position())) } else { Ok(()) });
        first.err().map(|position| ScoredPosition { origin: self.origin.clone(), ..*position })
    }
}

impl Visit<'_> {
    /// Its score, or else the game's final `margin` for the side to move, of which a random move says nothing.
    pub(crate) fn score_or_result(&self, margin: Option<Margin>) -> Option<f64> {
        let result = margin.filter(|_| !self.random).map(|it| it * self.board.side().sign());
        self.score.or(result.map(f64::from))
    }

    /// The position, with its score if that is exact.
    pub(crate) fn position(&self) -> ScoredPosition {
        let best = self.score.filter(|_| self.exact).map(|score| score.round() + 0.0);
        let scored = self.mv.filter(|_| self.scores_move).zip(best);
        let scores = scored.map(|(mv, best)| (mv, best as Margin)).into_iter().collect();
        ScoredPosition { scores, best, exact: best.is_some(), ..self.board.clone().into() }
    }
}

impl ScoredPosition {
    /// The position in the form of those of a game.
    pub(crate) fn visit(&self) -> Visit<'_> {
        let (board, score, exact) = (&self.board, self.best, self.exact);
        Visit { board, mv: None, random: false, score, exact, scores_move: false }
    }
}
