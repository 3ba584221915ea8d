//! A player's profile, as text and as the head of a page.

use std::fmt::{self, Display, Formatter};

use maud::{Markup, html};

use super::shown_line;
use super::text::table;
use crate::diagram::choice;
use crate::{Profile, Share, Slip, Unit};

/// So many recurring mistakes and puzzles are printed, and so many of the first are drawn.
const SHOWN: usize = 10;
const NONE_RECURS: &str = "No mistake occurs in more than one game.";
const SHARE_HEADS: [&str; 7] =
    ["games", "won", "drawn", "lost", "given away", "per move", "mistakes"];

impl Profile {
    /// Each table of shares, with its row of titles.
    fn tables(&self) -> [Vec<Vec<String>>; 3] {
        let row = |share: &Share| {
            let counts =
                [share.games, share.wins, share.draws, share.losses].map(|it| it.to_string());
            let mean = share.loss / share.moves.max(1) as f64;
            let losses =
                [format!("{:.1}", share.loss), format!("{mean:.2}"), share.mistakes.to_string()];
            [share.name.to_owned()].into_iter().chain(counts).chain(losses).collect()
        };
        [("Colour", &self.by_colour), ("Phase", &self.by_phase), ("Opening", &self.by_opening)].map(
            |(title, shares)| {
                let heads = [title].into_iter().chain(SHARE_HEADS).map(String::from).collect();
                [heads].into_iter().chain(shares.iter().map(row)).collect()
            },
        )
    }

    pub(super) fn section(&self) -> Markup {
        html! {
            h2 { "Results and losses" }
            p.note { "“Given away” is how much less the player's moves score than the best ones." }
            @for rows in self.tables() {
                div.wide.shares { table {
                    tr { th.name { (rows[0][0]) } @for head in &rows[0][1..] { th { (head) } } }
                    @for row in &rows[1..] { tr { td.name { (row[0]) } @for cell in &row[1..] { td { (cell) } } } }
                } }
            }
            h2 { "Mistakes that recur" }
            @if self.recurring.is_empty() { p { (NONE_RECURS) } }
            @for slip in self.recurring.iter().take(SHOWN) {
                div.moment {
                    (choice(&slip.board, &slip.step))
                    div {
                        h3 { (slip.step.label()) ", in " (slip.games) " games" }
                        p { @if let Some(name) = slip.opening { (name) ": " } code { (slip.moves) } }
                        (slip.answer())
                    }
                }
            }
            @if !self.puzzles.is_empty() { h2 { "Puzzles from the worst moments" } }
            div.puzzles { @for (number, slip) in (1..).zip(&self.puzzles) {
                div {
                    h3 { (number) ". " (slip.board.side().name()) " to move" }
                    (outflank_picture::svg(&slip.board))
                    details { summary { "Answer" } (slip.answer()) p.note { (slip.source) } }
                }
            } }
        }
    }
}

impl Slip {
    fn lost(&self) -> String {
        Unit::of(self.board.rules()).amount(self.loss, self.step.verdict.exact)
    }

    fn answer(&self) -> Markup {
        html! {
            p { "Best: " code { (shown_line(&self.step.verdict.line)) } }
            p { (self.mv) " loses " (self.lost()) "." @for remark in &self.step.remarks { " It " (remark) "." } }
        }
    }
}

impl Display for Profile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.player)?;
        for rows in self.tables() {
            writeln!(f)?;
            table(f, &rows, &[0])?;
        }
        let listed =
            |f: &mut Formatter<'_>, title: &str, slips: &[Slip], place: fn(&Slip) -> String| {
                let row = |slip: &Slip| {
                    let games = if slip.games > 1 { slip.games.to_string() } else { String::new() };
                    vec![slip.step.label(), slip.best.to_string(), slip.lost(), games, place(slip)]
                };
                let mut rows =
                    vec![["move", "best", "loses", "games", "where"].map(String::from).into()];
                rows.extend(slips.iter().take(SHOWN).map(row));
                let part = if slips.len() > SHOWN {
                    format!(" ({SHOWN} of {})", slips.len())
                } else {
                    String::new()
                };
                writeln!(f, "\n{title}{part}:")?;
                table(f, &rows, &[0, 1, 4])
            };
        if self.recurring.is_empty() {
            writeln!(f, "\n{NONE_RECURS}")?;
        } else {
            listed(f, "Mistakes that recur", &self.recurring, |slip| {
                let name = slip.opening.map(|name| format!(" ({name})")).unwrap_or_default();
                format!("after {}{name}", slip.moves)
            })?;
        }
        if self.puzzles.is_empty() {
            return Ok(());
        }
        listed(f, "The worst moments", &self.puzzles, |slip| slip.source.clone())
    }
}
