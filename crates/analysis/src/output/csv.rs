//! Reviews as a table with a row for each move, and for each position that stands alone.

use std::fmt::{self, Display, Formatter};

use outflank_rules::Board;
use outflank_text::guarded;

use crate::{Figures, Grade, Holdings, Review, Step, spell, turns};

const COLUMNS: &str = "game,number,side,player,move,best,score,loss,exact,imposed,grade,\
    turning_point,line,black_mobility,white_mobility,black_frontier,white_frontier,black_stable,\
    white_stable,odd_regions,corners_given,opening,board";

/// Reviews in CSV.
pub struct MoveTable<'a>(pub &'a [Review]);

impl Display for MoveTable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{COLUMNS}")?;
        for (number, review) in (1..).zip(self.0) {
            let mut table = csv::Writer::from_writer(Vec::new());
            for row in rows(number, review) {
                table.write_record(row).expect("memory takes any row");
            }
            f.write_str(&String::from_utf8_lossy(&table.into_inner().expect("and any table")))?;
        }
        Ok(())
    }
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn rows(game: u64, review: &Review) -> Vec<Vec<String>> {
    let (last, steps) = (&review.board, review.moves.iter().zip(turns(&review.board)));
    let steps = steps.map(|(step, (_, before))| row(game, review, Some(step), &before));
    steps.chain(last.moves().is_empty().then(|| row(game, review, None, last))).collect()
}

/// The row of a `board`, and of the `step` that was played on it if there is one.
fn row(game: u64, review: &Review, step: Option<&Step>, board: &Board) -> Vec<String> {
    let side = board.side();
    let (score, exact, line) = match (step, review.next.first()) {
        (Some(Step { verdict, .. }), _) => (verdict.score, verdict.exact, &verdict.line[..]),
        (None, Some(best)) => (best.score, best.exact, &best.line[..]),
        (None, None) => ((review.margin.unwrap_or(0) * side.sign()).into(), true, &[][..]),
    };
    let mut row = vec![
        game.to_string(),
        or_blank(step.and_then(|step| step.turn.number)),
        side.to_string(),
        guarded(&review.totals(side).name),
        or_blank(step.map(|step| step.turn.mv)),
        or_blank(line.first()),
        score.to_string(),
        or_blank(step.map(|step| step.verdict.loss)),
        exact.to_string(),
        step.is_some_and(|step| step.imposed).to_string(),
        or_blank(step.and_then(|step| step.grade).map(Grade::word)),
        step.is_some_and(|step| review.turns_at(step)).to_string(),
        spell::spaced(line),
    ];
    let figures = step.map_or_else(|| Figures::of(&review.board), |step| step.figures);
    let counts: [fn(&Holdings) -> Option<usize>; 3] =
        [|own| own.mobility, |own| own.frontier, |own| own.stable];
    for count in counts {
        row.extend([&figures.black, &figures.white].map(|own| or_blank(count(own))));
    }
    row.push(or_blank(figures.parity.map(|parity| parity.odd_regions)));
    row.extend([
        or_blank(step.map(|step| spell::spaced(&step.corners_given))),
        or_blank(review.opening),
        board.diagram(),
    ]);
    row
}
