//! `report.html`: a run on one page that needs nothing else.

use std::collections::BTreeMap;

use maud::{Markup, html};
use outflank_chart::{Lines, Point, Series};
use outflank_game::Cell;

use crate::history::with_commas;
use crate::{AgainstDefault, Generation, History, Settings};

/// The page of a run whose latest weights give the cells that `worth`.
pub fn page(
    settings: &Settings,
    history: &History,
    worth: &BTreeMap<Cell, f64>,
    against: Option<&AgainstDefault>,
) -> String {
    let (game, last) = (&settings.game, history.last());
    let zero = if settings.teacher.is_some() {
        "the teacher"
    } else if settings.from.is_some() {
        "the weights that the run began with"
    } else {
        "the same search with untrained weights"
    };
    let body = html! {
        p {
            "The run has " (last.generation) " generations, from " (with_commas(last.games)) " games in "
            (format!("{:.0}", last.seconds)) " seconds. " (history.summary(against))
        }
        h2 { "Strength" }
        (Generation::chart(history.generations()))
        p.note {
            "Zero is generation 0: " (zero) ". Each generation plays several earlier ones at about the depth "
            "of its self-play, and all ratings are fitted to all those games together. The band is the 95% "
            "interval against zero; neighbours are known more exactly against each other. Ratings within "
            "one family of weights overstate the gain against other engines."
        }
        h2 { "Loss" }
        (chart(history, "root mean square error", &[("training", |row| row.train_loss), ("validation", |row| row.validation_loss)]))
        p.note {
            "In the unit of the game's margin. Validation games are never trained on. The first "
            "generations learn from results alone and later ones from search scores, so the loss "
            "does not measure strength."
        }
        h2 { "Throughput" }
        (chart(history, "games a second", &[("self-play", |row| row.games_per_second)]))
        (chart(history, "million samples a second", &[("training", |row| Some(row.samples_per_second? / 1e6))]))
        h2 { "What a cell is worth" }
        div style="max-width: 30rem; margin: auto" {
            (outflank_picture::heat_map(game, "What a cell is worth", |cell| *worth.get(&cell).unwrap_or(&f64::NAN)))
        }
        p.note {
            "To generation " (last.generation) ": half of what its patterns gain when the cell holds "
            "the mover's disc and not the other's, averaged over positions of self-play."
            @if settings.training.network.is_some() { " The network's corrections are left out." }
        }
        h2 { "Generations" }
        div.wide { (table(history)) }
    };
    outflank_chart::page(&format!("Learning {game}"), body)
}

fn elo(row: &Generation) -> String {
    format!("{:+.0} ± {:.0}", row.elo, row.elo_error)
}

type Column = (&'static str, fn(&Generation) -> Option<f64>);

fn chart(history: &History, y_label: &'static str, columns: &[Column]) -> Lines<'static> {
    let series = |&(name, value): &Column| {
        let point = |row: &Generation| Some(Point::new(row.generation as f64, value(row)?));
        Series { name, points: history.generations().iter().filter_map(point).collect() }
    };
    Lines { x_label: "generation", y_label, series: columns.iter().map(series).collect() }
}

fn table(history: &History) -> Markup {
    let loss = |loss: Option<f64>| loss.map_or("n/a".to_owned(), |loss| format!("{loss:.2}"));
    html! {
        table {
            tr { @for title in ["generation", "games", "seconds", "depth", "training loss", "validation loss", "Elo"] { th { (title) } } }
            @for row in &history.generations()[1..] {
                tr {
                    td { (row.generation) }
                    td { (with_commas(row.games)) }
                    td { (format!("{:.1}", row.seconds)) }
                    td { (row.depth) }
                    td { (loss(row.train_loss)) }
                    td { (loss(row.validation_loss)) }
                    td { @if row == history.best() { strong { (elo(row)) } } @else { (elo(row)) } }
                }
            }
        }
    }
}
