//! Reviews for a terminal.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::{HEADS, KEY, shown_line};
use crate::{Players, Review, Step, Totals};

/// A review without its table of moves.
pub struct Digest<'a>(pub &'a Review);

/// Writes rows in columns, of which those `left` are flush left. Columns that have nothing but
/// a title are left out.
pub(super) fn table(f: &mut Formatter<'_>, rows: &[Vec<String>], left: &[usize]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let is_used = |&column: &usize| rows[1..].iter().any(|row| !row[column].is_empty());
    let columns: Vec<_> = (0..rows[0].len()).filter(is_used).map(|at| (at, width(at))).collect();
    for row in rows {
        let cell = |&(column, width): &(usize, usize)| {
            let (text, gap) = (&row[column], " ".repeat(width - row[column].width()));
            if left.contains(&column) { format!("{text}{gap}") } else { format!("{gap}{text}") }
        };
        writeln!(f, "{}", columns.iter().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// Writes the players' totals from the column `first` on.
fn totals(f: &mut Formatter<'_>, players: &[&Totals], first: usize) -> fmt::Result {
    let row = |name: &str, cells: [String; 8]| {
        [name.to_owned()].into_iter().chain(cells.into_iter().skip(first)).collect()
    };
    let mut rows = vec![row("", Totals::HEADS.map(String::from))];
    rows.extend(players.iter().map(|player| row(&player.name, player.cells())));
    table(f, &rows, &[0])
}

impl Review {
    fn write_head(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let source = self.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        writeln!(f, "{}{source}\n{}", self.title(), self.outline())
    }

    fn write_moves(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let row = |mut cells: Vec<String>, side: String, note: String| {
            cells.insert(1, side);
            cells.push(note);
            cells
        };
        let step = |step: &Step| {
            row(self.row(step).into(), step.turn.side.name().to_owned(), self.note(step))
        };
        let mut rows = vec![row(HEADS.map(String::from).into(), String::new(), String::new())];
        rows.extend(self.moves.iter().map(step));
        table(f, &rows, &[1, 2, 3, 9])?;
        writeln!(f, "\n{}", KEY.replace(". ", ".\n"))
    }

    fn write_mistake(&self, f: &mut Formatter<'_>, step: &Step) -> fmt::Result {
        let turning = if self.turns_at(step) { " The turning point." } else { "" };
        writeln!(f, "{}  {}{turning}", step.label(), self.cost(step))?;
        for remark in &step.remarks {
            writeln!(f, "    It {remark}.")?;
        }
        writeln!(f, "    Better: {}", shown_line(&step.verdict.line))
    }

    fn write_end(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.next.is_empty() {
            writeln!(f, "\nBest for {} now:", self.board.side().name())?;
        }
        for next in &self.next {
            let score = self.unit().score(next.score, next.exact);
            writeln!(f, "{score:>7}  {}", shown_line(&next.line))?;
        }
        if self.moves.is_empty() {
            return Ok(());
        }
        writeln!(f)?;
        totals(f, &[&self.black, &self.white], 1)
    }
}

impl Display for Review {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_head(f)?;
        if !self.moves.is_empty() {
            writeln!(f)?;
            self.write_moves(f)?;
        }
        for step in self.moves.iter().filter(|step| step.grade.is_some()) {
            writeln!(f)?;
            self.write_mistake(f, step)?;
        }
        self.write_end(f)
    }
}

impl Display for Digest<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(review) = self;
        review.write_head(f)?;
        for step in review.moves.iter().filter(|step| review.turns_at(step)) {
            review.write_mistake(f, step)?;
        }
        review.write_end(f)
    }
}

impl Display for Players {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ranked = self.ranked();
        if ranked.is_empty() { Ok(()) } else { totals(f, &ranked, 0) }
    }
}
