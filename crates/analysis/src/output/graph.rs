//! The score through a game.

use maud::{Markup, Render, html};

use crate::{Grade, Review, turns};

const LEFT: f64 = 34.0;
const RIGHT: f64 = 8.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 20.0;
/// About how many moves are numbered.
const TICKS: u32 = 6;

const GROUND: &str = "#8b978f";
const BLACK: &str = "#17191c";
const WHITE: &str = "#f8f7f2";
const MISTAKE: &str = "#f5b031";
const BLUNDER: &str = "#f0492f";

/// A graph in SVG that is black above zero and white below. Its labels have the colour of the text
/// around it, and each position is a strip with its number of plies as `data-ply`.
pub struct Graph<'a> {
    /// The game.
    pub review: &'a Review,
    /// The width and the height in pixels.
    pub size: [f64; 2],
}

fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

impl Graph<'_> {
    /// The score at the top: the least of 4, 8, 16 and so on that holds the curve.
    fn reach(&self, curve: &[(f64, bool)]) -> f64 {
        let highest = curve.iter().map(|point| point.0.abs()).fold(4.0, f64::max);
        highest.log2().ceil().exp2().min(self.review.unit().largest)
    }

    /// The plies after which to write a move's number.
    fn ticks(&self) -> Vec<(usize, u32)> {
        let numbers = turns(&self.review.board).map(|(turn, _)| turn.number);
        let all: Vec<_> = (1..).zip(numbers).filter_map(|(ply, n)| Some((ply, n?))).collect();
        let least = (all.len() as u32).div_ceil(TICKS);
        let every = [1, 2, 5, 10, 20, 50, 100, 200].into_iter().find(|&every| every >= least);
        all.into_iter().filter(|(_, number)| number % every.unwrap_or(500) == 0).collect()
    }
}

impl Render for Graph<'_> {
    fn render(&self) -> Markup {
        let (review, [width, height]) = (self.review, self.size);
        let (curve, unit) = (review.curve(), review.unit());
        let (reach, plies) = (self.reach(&curve), review.board.moves().len());
        let (wide, high) = (width - LEFT - RIGHT, height - TOP - BOTTOM);
        let pitch = wide / plies.max(1) as f64;
        let x = |ply: usize| tenths(LEFT + pitch * ply as f64);
        let y = |score: f64| tenths(TOP + high / 2.0 * (1.0 - score / reach));
        let area = |sign: f64| {
            let mut path = format!("M{} {}", x(0), y(0.0));
            for (ply, &(score, _)) in curve.iter().enumerate() {
                let before = curve[ply.saturating_sub(1)].0;
                if before * score < 0.0 {
                    let crossing = x(ply) - pitch * score / (score - before);
                    path += &format!("L{} {}", tenths(crossing), y(0.0));
                }
                path += &format!("L{} {}", x(ply), y(sign * (sign * score).max(0.0)));
            }
            path + &format!("V{}Z", y(0.0))
        };
        let exact_from = curve.iter().rposition(|point| !point.1).map_or(0, |ply| ply + 1);
        html! {
            svg.graph viewBox={"0 0 " (width) " " (height)} role="img" font-size="11"
                aria-label="Black's score through the game" fill="currentColor" {
                rect x=(LEFT) y=(TOP) width=(wide) height=(high) rx="3" fill=(GROUND) {}
                @if exact_from + 1 < curve.len() {
                    @let from = x(exact_from);
                    rect x=(from) y=(TOP) width=(tenths(LEFT + wide - from)) height=(high) rx="3" fill=(BLACK) opacity=".16" {}
                }
                @for part in [-1.0, -0.5, 0.0, 0.5, 1.0] {
                    @let level = part * reach;
                    @if part.abs() < 1.0 { path d={"M" (LEFT) " " (y(level)) "h" (wide)} stroke=(BLACK) opacity=".18" {} }
                    @if level.fract() == 0.0 {
                        text x=(LEFT - 6.0) y=(y(level)) dy=".35em" text-anchor="end" { (unit.score(level, true)) }
                    }
                }
                path d=(area(1.0)) fill=(BLACK) {}
                path d=(area(-1.0)) fill=(WHITE) {}
                @if exact_from + 1 < curve.len() && LEFT + wide - x(exact_from) > 40.0 {
                    @let level = if curve[exact_from].0 > 0.0 { height - BOTTOM - 6.0 } else { TOP + 13.0 };
                    text x=(x(exact_from) + 5.0) y=(level) fill=(BLACK) { "exact" }
                }
                @for (ply, number) in self.ticks() {
                    text x=(x(ply)) y=(height - 5.0) text-anchor="middle" { (number) }
                }
                @for (ply, step) in (1..curve.len()).zip(&review.moves) {
                    @if let Some(grade) = step.grade {
                        @let fill = if grade == Grade::Blunder { BLUNDER } else { MISTAKE };
                        @let (across, up) = (x(ply), y(curve[ply].0));
                        @if review.turns_at(step) { circle cx=(across) cy=(up) r="7.5" fill="none" stroke=(fill) stroke-width="2" {} }
                        circle cx=(across) cy=(up) r="3.8" fill=(fill) stroke=(BLACK) stroke-width=".8" {}
                    }
                }
                @for (ply, &(score, exact)) in curve.iter().enumerate() {
                    rect data-ply=(ply) x=(tenths(x(ply) - pitch / 2.0)) y=(TOP) width=(tenths(pitch)) height=(high) fill="transparent" {
                        @let after = ply.checked_sub(1).map_or("Start".to_owned(), |ply| review.moves[ply].label());
                        title { (after) ": Black " (unit.score(score, exact)) }
                    }
                }
            }
        }
    }
}
