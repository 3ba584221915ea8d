//! Reviews as one page that needs nothing else.

use maud::{Markup, PreEscaped, html};

use super::{Graph, HEADS, KEY, shown_line};
use crate::diagram::choice;
use crate::{Players, Profile, Review, Step, Totals, kifu};

/// The mistakes of a game that get a diagram.
const MOST_DIAGRAMS: usize = 6;
/// On a page of more games than this, only turning points get one.
const FEW_GAMES: usize = 20;

/// The page of some games. Several come after a table of their players, or after the `profile` of
/// one, and fold away.
pub fn report(reviews: &[Review], profile: Option<&Profile>) -> String {
    let style = html! { style { (PreEscaped(include_str!("report.css"))) } };
    if let ([review], None) = (reviews, profile) {
        let body = html! { (style) (review.section(MOST_DIAGRAMS)) };
        return outflank_chart::page(&review.title(), body);
    }
    let mut players = Players::default();
    reviews.iter().for_each(|review| players.add(review));
    let diagrams = if reviews.len() <= FEW_GAMES { MOST_DIAGRAMS } else { 1 };
    let body = html! {
        (style)
        @if let Some(profile) = profile { (profile.section()) }
        @else if !players.ranked().is_empty() { (totals(&players.ranked(), 0)) }
        h2 { "Games" }
        @for review in reviews {
            details.game {
                summary { strong { (review.title()) } " " span.note { (review.board.status()) } }
                (review.section(diagrams))
            }
        }
    };
    let title = profile.map_or(format!("{} games", reviews.len()), |it| it.player.clone());
    outflank_chart::page(&title, body)
}

/// The players' totals from the column `first` on.
fn totals(players: &[&Totals], first: usize) -> Markup {
    html! {
        div.wide { table {
            tr { th {} @for head in &Totals::HEADS[first..] { th { (head) } } }
            @for player in players {
                tr { td.name { (player.name) } @for cell in &player.cells()[first..] { td { (cell) } } }
            }
        } }
    }
}

impl Review {
    fn section(&self, diagrams: usize) -> Markup {
        let mut worst: Vec<_> = (0..).zip(&self.moves).filter(|(_, s)| s.grade.is_some()).collect();
        let weight = |step: &Step| if self.turns_at(step) { f64::MAX } else { step.verdict.loss };
        worst.sort_by(|a, b| weight(b.1).total_cmp(&weight(a.1)));
        worst.truncate(diagrams);
        worst.sort_by_key(|&(ply, _)| ply);
        html! {
            p.note { @if let Some(source) = &self.source { (source) br; } (self.outline()) }
            @if !self.moves.is_empty() {
                (Graph { review: self, size: [760.0, 230.0] })
                (totals(&[&self.black, &self.white], 1))
            }
            @if !worst.is_empty() { h2 { "Where it was decided" } }
            @for (ply, step) in worst { (self.moment(ply, step)) }
            @if !self.next.is_empty() { (self.sequel()) }
            @if !self.moves.is_empty() {
                h2 { "Moves" }
                div.kifu { (kifu(&self.board.clone().into())) }
                p.note { (KEY) }
                (self.move_table())
            }
        }
    }

    fn moment(&self, ply: usize, step: &Step) -> Markup {
        html! {
            div.moment {
                (choice(&self.board.rewound(ply), step))
                div {
                    h3 { (step.label()) @if self.turns_at(step) { " " span.tag { "turning point" } } }
                    p { (self.comment(step)) }
                    p { "Better: " code { (shown_line(&step.verdict.line)) } }
                }
            }
        }
    }

    fn sequel(&self) -> Markup {
        html! {
            h2 { "Best for " (self.board.side().name()) " now" }
            div.moment {
                (outflank_picture::svg(&self.board))
                div { @for next in &self.next {
                    p { strong { (self.unit().score(next.score, next.exact)) } " " code { (shown_line(&next.line)) } }
                } }
            }
        }
    }

    fn move_table(&self) -> Markup {
        html! {
            div.wide { table.moves {
                tr { @for head in HEADS { th { (head) } } th {} }
                @for step in &self.moves {
                    @let [number, played, figures @ ..] = self.row(step);
                    tr class=[step.grade.map(|grade| grade.word())] {
                        td { (number) }
                        td class=(step.turn.side) { (played) }
                        @for figure in figures { td { (figure) } }
                        td.name { (self.note(step)) }
                    }
                }
            } }
        }
    }
}
