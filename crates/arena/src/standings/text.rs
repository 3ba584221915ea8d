//! The rating list for a terminal.

use std::fmt;

use outflank_text::printable;
use unicode_width::UnicodeWidthStr;

use super::{CROSS_NOTE, FIGURES, PERFECT_NOTE, Standing, Standings};

/// A larger cross table does not fit a terminal.
const MOST_CROSSED: usize = 12;

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for pool in self.pools() {
            writeln!(f, "{}\n", self.caption(pool))?;
            table(f, pool, FIGURES.map(String::from).into(), |player| player.figures().into())?;
            if pool.iter().any(Standing::is_perfect) {
                writeln!(f, "{PERFECT_NOTE}")?;
            }
            if (3..=MOST_CROSSED).contains(&pool.len()) {
                writeln!(f, "\n{CROSS_NOTE}:\n")?;
                let ranks = (1..=pool.len()).map(|rank| rank.to_string()).collect();
                let shares = |row: &_| pool.iter().map(|column| self.share(row, column)).collect();
                table(f, pool, ranks, shares)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Writes each player's rank, name and `cells` in columns.
fn table(
    f: &mut fmt::Formatter<'_>,
    pool: &[Standing],
    heads: Vec<String>,
    cells: impl Fn(&Standing) -> Vec<String>,
) -> fmt::Result {
    let mut rows = vec![[vec![String::new(), "Player".to_owned()], heads].concat()];
    for (rank, player) in (1_usize..).zip(pool) {
        rows.push([vec![rank.to_string(), printable(&player.name)], cells(player)].concat());
    }
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    for row in &rows {
        let pad = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.width());
            if column == 1 { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        };
        writeln!(
            f,
            "{}",
            row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end()
        )?;
    }
    Ok(())
}
