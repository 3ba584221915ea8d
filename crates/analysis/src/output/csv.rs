//! Reviews as a table with a row for each move.

use std::fmt::{self, Display, Formatter};

use outflank_store::guarded;

use crate::{Grade, Holdings, Review, spell};

const COLUMNS: &str = "game,number,side,player,move,best,score,loss,exact,imposed,grade,\
    turning_point,line,black_mobility,white_mobility,black_frontier,white_frontier,black_stable,\
    white_stable,odd_regions,corners_given,opening";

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
    let figures: [fn(&Holdings) -> Option<usize>; 3] =
        [|own| own.mobility, |own| own.frontier, |own| own.stable];
    let row = |step: &crate::Step| {
        let (turn, verdict) = (&step.turn, &step.verdict);
        let player = if turn.side.sign() > 0 { &review.black } else { &review.white };
        let mut row = vec![
            game.to_string(),
            or_blank(turn.number),
            turn.side.to_string(),
            guarded(&player.name),
            turn.mv.to_string(),
            verdict.best.to_string(),
            verdict.score.to_string(),
            verdict.loss.to_string(),
            verdict.exact.to_string(),
            step.imposed.to_string(),
            or_blank(step.grade.map(Grade::word)),
            review.turns_at(step).to_string(),
            spell::spaced(&verdict.line),
        ];
        for figure in figures {
            row.extend([&step.figures.black, &step.figures.white].map(|own| or_blank(figure(own))));
        }
        row.push(or_blank(step.figures.parity.map(|parity| parity.odd_regions)));
        row.extend([spell::spaced(&step.corners_given), or_blank(review.opening)]);
        row
    };
    review.moves.iter().map(row).collect()
}
