//! The rating list as a web page.

use maud::{Markup, html};
use outflank_chart::{Ranked, Ranking, page};

use super::versions::families;
use super::{CROSS_NOTE, FIGURES, PERFECT_NOTE, Standing, Standings};

/// Browsers labour over a cross table of more players.
const MOST_CROSSED: usize = 300;

impl Standings {
    /// One self-contained page with a chart, the list and a cross table for each pool.
    pub fn to_html(&self) -> String {
        page("Ratings", html! { @for pool in self.pools() { (self.section(pool)) } })
    }

    fn section(&self, pool: &[Standing]) -> Markup {
        let shares = |row: &_| pool.iter().map(|column| self.share(row, column)).collect();
        html! {
            p.note { (self.caption(pool)) }
            (chart(pool))
            @for (family, versions) in families(pool) {
                h2 { "Versions of " (family) ", oldest first" }
                (chart(versions))
            }
            h2 { "List" }
            (table(pool, FIGURES, |player| player.figures().into()))
            @if pool.iter().any(Standing::is_perfect) { p.note { (PERFECT_NOTE) } }
            @if pool.len() <= MOST_CROSSED {
                h2 { "Cross table" }
                p.note { (CROSS_NOTE) "." }
                (table(pool, 1..=pool.len(), shares))
            }
        }
    }
}

fn chart<'a>(players: impl IntoIterator<Item = &'a Standing>) -> Ranking<'a> {
    let rows = players.into_iter().filter_map(|player| {
        Some(Ranked { name: &player.name, value: player.elo?, error: player.elo_error? })
    });
    Ranking { label: "Elo", rows: rows.collect() }
}

fn table(
    pool: &[Standing],
    heads: impl IntoIterator<Item = impl ToString>,
    cells: impl Fn(&Standing) -> Vec<String>,
) -> Markup {
    html! {
        div.wide { table {
            tr { th {} th.name { "Player" } @for head in heads { th { (head.to_string()) } } }
            @for (rank, player) in (1_usize..).zip(pool) {
                tr { th { (rank) } td.name { (player.name) } @for cell in cells(player) { td { (cell) } } }
            }
        } }
    }
}
