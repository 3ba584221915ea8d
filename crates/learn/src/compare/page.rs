//! A comparison as charts and as text.

use std::fmt;

use maud::{Markup, html};
use outflank_chart::{Lines, Point, Series};

use super::{Comparison, Difference, Group, Milestone};
use crate::history::with_commas;

impl Comparison {
    /// A page that needs nothing else.
    pub fn page(&self) -> String {
        let body = html! {
            @for verdict in self.verdicts() { p { (verdict) } }
            p.note { (self.method()) }
            h2 { "Strength by processor time" }
            (self.chart("CPU seconds", |milestone| milestone.cpu_seconds))
            h2 { "Strength by games" }
            (self.chart("games of self-play", |milestone| milestone.games))
            p.note {
                "A line is the mean of the runs that differ only in seed. Its band is one standard "
                "deviation between them or, for a single run, the 95% interval of its rating."
            }
            @for group in &self.groups {
                h2 { (group.name) }
                p.note { (group.runs.join(", ")) }
                table {
                    tr { @for title in TITLES { th { (title) } } }
                    @for milestone in &group.milestones {
                        tr { @for cell in milestone.cells() { td { (cell) } } }
                    }
                }
            }
        };
        outflank_chart::page("Runs compared", body)
    }

    /// The chart of strength by processor time, as an SVG file.
    pub fn picture(&self) -> String {
        outflank_chart::picture(&self.chart("CPU seconds", |milestone| milestone.cpu_seconds))
    }

    /// A sentence for each group but the first.
    fn verdicts(&self) -> impl Iterator<Item = String> {
        self.groups.iter().filter_map(|group| {
            let &Difference { elo, elo_error, match_error } = group.difference.as_ref()?;
            let lead = format!("{} ends at {elo:+.0}", group.name);
            let first = &self.groups[0].name;
            Some(match elo_error {
                Some(error) => format!(
                    "{lead} ± {error:.0} Elo against {first}, counting the matches and the seeds: {}.",
                    if elo.abs() > error { "a real difference" } else { "chance can explain that" }
                ),
                None => format!(
                    "{lead} ± {match_error:.0} Elo against {first}, counting the matches alone. \
                     Another seed may differ by more: add a second run of each."
                ),
            })
        })
    }

    fn method(&self) -> String {
        let zero = self.anchors.first().map_or("the mean of all rows", |anchor| &anchor.name);
        let (games, search) = (with_commas(self.games), &self.search);
        format!("{games} games at {search}. Zero is {zero}, and intervals are 95%.")
    }

    fn chart<'a>(&'a self, x_label: &'a str, x: fn(&Milestone) -> f64) -> Markup {
        let point = |milestone: &Milestone| Point {
            x: x(milestone).max(0.01),
            y: milestone.elo,
            error: milestone.spread.unwrap_or(milestone.elo_error),
        };
        let line = |group: &'a Group| Series {
            name: &group.name,
            points: group.milestones.iter().map(point).collect(),
        };
        let mut series: Vec<_> = self.groups.iter().map(line).collect();
        let places = || series.iter().flat_map(|series| &series.points).map(|point| point.x);
        let ends = [places().fold(f64::MAX, f64::min), places().fold(0.0, f64::max)];
        series.extend(self.anchors.iter().map(|anchor| Series {
            name: &anchor.name,
            points: ends.map(|x| Point { x, y: anchor.elo, error: anchor.elo_error }).into(),
        }));
        Lines { x_label, y_label: "Elo", series }.logarithmic()
    }
}

const TITLES: [&str; 4] = ["games", "CPU seconds", "Elo", "spread"];

impl Milestone {
    fn cells(&self) -> [String; 4] {
        [
            with_commas(self.games.round() as u64),
            format!("{:.1}", self.cpu_seconds),
            format!("{:+.0} ± {:.0}", self.elo, self.elo_error),
            self.spread.map_or("n/a".to_owned(), |spread| format!("{spread:.0}")),
        ]
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for group in &self.groups {
            writeln!(f, "{} ({})", group.name, group.runs.join(", "))?;
            let rows = group.milestones.iter().map(Milestone::cells);
            for cells in [TITLES.map(String::from)].into_iter().chain(rows) {
                writeln!(f, "{}", cells.map(|cell| format!("{cell:>13}")).concat())?;
            }
            writeln!(f)?;
        }
        for anchor in self.anchors.iter().skip(1) {
            writeln!(f, "{}: {:+.0} ± {:.0}", anchor.name, anchor.elo, anchor.elo_error)?;
        }
        self.verdicts().try_for_each(|verdict| writeln!(f, "{verdict}"))?;
        writeln!(f, "{} Spread is the standard deviation between seeds.", self.method())
    }
}
