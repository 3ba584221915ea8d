//! Reviews as text, CSV and HTML.

mod csv;
mod graph;
mod html;
mod profile;
mod text;

pub use graph::Graph;
pub use html::report;
pub use text::Digest;

pub use self::csv::MoveTable;
use crate::{Holdings, Review, Step, spell};

/// So many moves of a better line are as many as a reader follows.
const LINE_SHOWN: usize = 10;

/// The titles of [`Review::row`].
const HEADS: [&str; 8] = ["", "move", "best", "score", "lost", "mobility", "frontier", "stable"];

const KEY: &str = "Scores are the mover's, with best play; whole numbers are exact. `lost` is \
                   how much worse the move is than the best. Mobility, frontier and stable discs \
                   are Black's:White's, before the move.";

impl Review {
    /// A step in a table.
    fn row(&self, step: &Step) -> [String; 8] {
        let (unit, verdict) = (self.unit(), &step.verdict);
        let pair = |figure: fn(&Holdings) -> Option<usize>| {
            let both = figure(&step.figures.black).zip(figure(&step.figures.white));
            both.map(|(black, white)| format!("{black}:{white}")).unwrap_or_default()
        };
        let if_lost = |text: String| if verdict.loss > 0.0 { text } else { String::new() };
        [
            step.turn.number.map(|number| number.to_string()).unwrap_or_default(),
            format!("{}{}", step.turn.mv, step.grade.map_or("", |grade| grade.mark())),
            if_lost(verdict.best.to_string()),
            unit.score(verdict.score, verdict.exact),
            if_lost(unit.amount(verdict.loss, verdict.exact)),
            pair(|own| own.mobility),
            pair(|own| own.frontier),
            pair(|own| own.stable),
        ]
    }

    /// What else a table says of a step.
    fn note(&self, step: &Step) -> String {
        let corners = step.corners_given.iter().map(|corner| format!("opens {corner}"));
        let flags = [(step.imposed, "imposed"), (self.turns_at(step), "turning point")];
        let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
        flags.chain(corners).collect::<Vec<_>>().join(", ")
    }

    /// What there is to say of any move, in a paragraph.
    pub fn comment(&self, step: &Step) -> String {
        let verdict = match step {
            Step { imposed: true, .. } => "It was imposed.",
            Step { chosen: false, .. } => "There was no choice.",
            _ if step.verdict.loss == 0.0 => "No move is better.",
            _ => {
                let remarks = step.remarks.iter().map(|remark| format!(" It {remark}."));
                return self.cost(step) + &remarks.collect::<String>();
            }
        };
        let score = self.unit().score(step.verdict.score, step.verdict.exact);
        let stands = format!(" {} stands at {score}.", step.turn.side.name());
        verdict.to_owned() + if step.imposed { "" } else { &stands }
    }

    /// The sentence on what a bad move costs.
    fn cost(&self, step: &Step) -> String {
        let (unit, exact) = (self.unit(), step.verdict.exact);
        format!(
            "{} loses {}, going from {} to {}.",
            step.turn.side.name(),
            unit.amount(step.verdict.loss, exact),
            unit.score(step.verdict.score, exact),
            unit.score(step.reached(), exact)
        )
    }
}

fn shown_line(line: &[outflank_game::Move]) -> String {
    let shown = spell::spaced(&line[..line.len().min(LINE_SHOWN)]);
    if line.len() > LINE_SHOWN { shown + " …" } else { shown }
}
