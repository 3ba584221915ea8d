//! A game with a verdict on each move, and what follows from them.

use outflank_game::{Cell, Color, Margin};
use outflank_records::Record;
use outflank_rules::Board;
use serde::Serialize;

use crate::unit::rounded;
use crate::{Candidate, Figures, Grade, Totals, Turn, Unit, Verdict};
use crate::{coach, opening, score_sheet, spell, turns};

/// One move of a [`Review`].
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// What was played.
    #[serde(flatten)]
    pub turn: Turn,
    /// What the search makes of it. An imposed move loses nothing.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether the mover had no say in it.
    pub imposed: bool,
    /// How bad it is, if it is bad.
    pub grade: Option<Grade>,
    /// For a bad move, how it differs from the best one.
    pub remarks: Vec<String>,
    /// The corners that it opens to the other player.
    #[serde(serialize_with = "spell::each")]
    pub corners_given: Vec<Cell>,
    /// The position before it.
    pub figures: Figures,
    /// Whether there was a choice to make.
    #[serde(skip)]
    pub(crate) chosen: bool,
}

impl Step {
    fn new(turn: Turn, before: &Board, mut verdict: Verdict, imposed: bool) -> Self {
        if imposed {
            verdict.loss = 0.0;
        }
        let Verdict { score, loss, exact, best, .. } = verdict;
        let unit = Unit::of(before.rules());
        let changes_result =
            exact && score.total_cmp(&0.0) != rounded(score - loss).total_cmp(&0.0);
        let grade = [Grade::Blunder, Grade::Mistake]
            .into_iter()
            .find(|&grade| loss >= unit.threshold(grade))
            .or(changes_result.then_some(Grade::Mistake));
        Self {
            turn,
            verdict,
            imposed,
            grade,
            remarks: grade.map(|_| coach::remarks(before, turn.mv, best)).unwrap_or_default(),
            corners_given: coach::corners_given(before, turn.mv),
            figures: Figures::of(before),
            chosen: !imposed && before.legal().len() > 1,
        }
    }

    /// The mover's score after the move.
    pub fn reached(&self) -> f64 {
        rounded(self.verdict.score - self.verdict.loss)
    }

    /// The move with its number and mark, such as `23. b2??`.
    pub fn label(&self) -> String {
        let number = self.turn.number.map(|number| format!("{number}. ")).unwrap_or_default();
        format!("{number}{}{}", self.turn.mv, self.grade.map_or("", Grade::mark))
    }
}

/// A game, explained.
#[derive(Clone, Debug, Serialize)]
pub struct Review {
    /// Where it comes from.
    pub source: Option<String>,
    /// Its rules.
    pub game: String,
    /// The name of its opening, in Othello.
    pub opening: Option<&'static str>,
    /// Black's final margin, if it was played to the end.
    pub margin: Option<Margin>,
    /// What Black's moves come to.
    pub black: Totals,
    /// What White's do.
    pub white: Totals,
    /// The number of the move that settled the result, if one did.
    pub turning_point: Option<u32>,
    /// Its plies, passes included.
    pub moves: Vec<Step>,
    /// The best moves where it breaks off.
    pub next: Vec<Candidate>,
    /// The sign of Black's result in the record, which may be a resignation or a loss on time.
    #[serde(skip)]
    pub(crate) result: Option<i32>,
    #[serde(skip)]
    recorded: Option<String>,
    /// The game itself.
    #[serde(skip)]
    pub board: Board,
}

impl Review {
    /// The review of as many of a game's first plies as there are `verdicts`.
    pub fn new(game: Record, verdicts: Vec<Verdict>, next: Vec<Candidate>) -> Self {
        // A later move that is marked random counts, since `rescore` marks every mistake so.
        let imposed = (0..).map(|ply| ply < game.imposed);
        let step =
            |(((turn, before), verdict), imposed)| Step::new(turn, &before, verdict, imposed);
        let moves: Vec<_> = turns(&game.board).zip(verdicts).zip(imposed).map(step).collect();
        let [black, white] = [Color::Black, Color::White]
            .map(|side| Totals::of(score_sheet::name(&game.details, side), side, &moves));
        let mut review = Self {
            source: score_sheet::source(&game),
            game: game.board.resolved_spec(),
            opening: opening(&game.board),
            margin: game.board.margin(),
            black,
            white,
            turning_point: None,
            moves,
            next,
            result: game.outcome().map(|outcome| outcome.sign()),
            recorded: score_sheet::recorded(&game),
            board: game.board,
        };
        review.turning_point = review.find_turning_point();
        review
    }

    /// The scale of its scores.
    pub fn unit(&self) -> Unit {
        Unit::of(self.board.rules())
    }

    /// What the moves of one side come to.
    pub(crate) fn totals(&self, side: Color) -> &Totals {
        if side == Color::Black { &self.black } else { &self.white }
    }

    fn is_complete(&self) -> bool {
        self.moves.len() == self.board.moves().len()
    }

    /// Black's score before each ply and after the last, and whether it is exact.
    pub fn curve(&self) -> Vec<(f64, bool)> {
        let for_black = |side: Color, score: f64| rounded(score * f64::from(side.sign()));
        let before =
            |step: &Step| (for_black(step.turn.side, step.verdict.score), step.verdict.exact);
        let after = |step: &Step| (for_black(step.turn.side, step.reached()), step.verdict.exact);
        let end = match (self.margin.filter(|_| self.is_complete()), self.next.first()) {
            (Some(margin), _) => Some((margin.into(), true)),
            (None, Some(best)) => Some((for_black(self.board.side(), best.score), best.exact)),
            (None, None) => self.moves.last().map(after),
        };
        self.moves.iter().map(before).chain(end).collect()
    }

    /// The loser's last mistake in a position that was not yet lost. In a draw it is the last
    /// mistake that let a win go.
    fn find_turning_point(&self) -> Option<u32> {
        let &(end, _) = self.curve().last().filter(|_| self.is_complete())?;
        let turns = |step: &&Step| {
            let (score, reached) = (step.verdict.score, step.reached());
            // An estimate must be a whole mistake behind to count as lost.
            let was_open = score >= 0.0
                || !step.verdict.exact && score > -self.unit().threshold(Grade::Mistake);
            match end * f64::from(step.turn.side.sign()) {
                0.0 => score > 0.0 && reached <= 0.0,
                result => result < 0.0 && was_open && reached < 0.0,
            }
        };
        self.moves.iter().filter(|step| step.grade.is_some()).rfind(turns)?.turn.number
    }

    /// Whether `step` is the turning point.
    pub fn turns_at(&self, step: &Step) -> bool {
        self.turning_point.is_some() && step.turn.number == self.turning_point
    }

    /// Who played.
    pub(crate) fn title(&self) -> String {
        format!("{} – {}", self.black.name, self.white.name)
    }

    /// The game, the opening and the result, in a line.
    pub(crate) fn outline(&self) -> String {
        let opening = self.opening.map(|name| format!(", {name} opening")).unwrap_or_default();
        let sentences = [
            Some(format!("{}{opening}. {}.", self.game, score_sheet::standing(&self.board))),
            self.board.ending().filter(|_| self.board.empties() > 0),
            self.recorded.as_ref().map(|result| format!("It is recorded as {result}.")),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }
}
