//! The paths of the parameters, as a page and as a table.

use maud::html;
use outflank_chart::{Lines, Point, Series, page};

use crate::{Course, Plan};

impl Course {
    /// A row for the start and for each step. Neither names nor numbers need quotes.
    pub(crate) fn to_csv(&self, plan: &Plan) -> String {
        let names: String = plan.parameters.iter().map(|it| format!(",{}", it.name)).collect();
        let rows = (0..).zip(&self.path).map(|(step, values)| {
            let cells: String = values.iter().map(|value| format!(",{value}")).collect();
            format!("{}{cells}\n", plan.games(step))
        });
        format!("games{names}\n{}", rows.collect::<String>())
    }

    pub(crate) fn to_html(&self, plan: &Plan, summary: &[String]) -> String {
        let estimates: Vec<_> =
            (0..self.path.len()).map(|step| self.estimate_at(step, plan)).collect();
        let line = |name, rows: &[Vec<f64>], number: usize| {
            let point =
                |(step, row): (u64, &Vec<f64>)| Point::new(plan.games(step) as f64, row[number]);
            Series { name, points: (0..).zip(rows).map(point).collect() }
        };
        let (estimate, all) = (self.estimate(plan), plan.parameters.iter().enumerate());
        let body = html! {
            @for sentence in summary { p { (sentence) } }
            div.wide { table {
                tr { th.name { "Parameter" } th { "Start" } th { "Tuned" } th { "Least" } th { "Most" } }
                @for (number, it) in all.clone() {
                    tr {
                        td.name { (it.name) }
                        @for value in [it.start, estimate[number], it.min, it.max] { td { (it.text(value)) } }
                    }
                }
            } }
            p.note {
                "A parameter that matters settles. One that wanders has little effect, and one that "
                "keeps to an end of its range needs a wider range."
            }
            @for (number, parameter) in all {
                h2 { (parameter.name) }
                (Lines {
                    x_label: "Games",
                    y_label: &parameter.name,
                    series: vec![
                        line("value being tried", &self.path, number),
                        line("estimate: the mean of the later half so far", &estimates, number),
                    ],
                })
            }
        };
        page("Tuning", body)
    }
}
