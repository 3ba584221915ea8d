//! What there is to choose from: games, levels and runs.

use maud::Render;
use outflank_chart::{Lines, Point, Series};
use outflank_learn::Generation;
use outflank_rules::PRESETS;
use outflank_web::{MAX_BODY, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Api;
use super::levels::LEVELS;
use super::runs::{self, Progress};

/// What runs from left to right on the chart of runs.
#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "by", rename_all = "lowercase")]
pub enum Axis {
    Time,
    Games,
}

impl Api {
    pub fn setup(&self) -> Response {
        let presets =
            PRESETS.iter().map(|preset| json!({"name": preset.name, "about": preset.about}));
        Response::json(&json!({
            "rules": self.options.game,
            "presets": presets.collect::<Vec<_>>(),
            "engine": {"name": self.options.engine.name, "rules": self.options.engine.weights.rules()},
            "levels": LEVELS.map(|(name, level)| json!({"name": name, "searches": level.searches()})),
            "max_bytes": MAX_BODY,
        }))
    }

    /// Every run, and for each game a chart of its runs.
    pub fn runs(&self, axis: Axis) -> Response {
        let (mut runs, mut damaged) = (Vec::new(), Vec::new());
        for run in runs::find(&self.options.folders) {
            match run.progress() {
                Ok(progress) => runs.push(progress),
                Err(why) => damaged.push(
                    json!({"name": run.name(), "state": "unreadable", "summary": why.to_string(), "generations": []}),
                ),
            }
        }
        runs.sort_by_key(|run| run.rules.to_string());
        let drawn = Vec::from_iter(runs.iter().filter(|run| !run.generations.is_empty()));
        let charts = drawn.chunk_by(|a, b| a.rules == b.rules).map(|runs| chart(runs, axis));
        let all = runs.iter().map(|run| json!(run)).chain(damaged);
        Response::json(&json!({"runs": Vec::from_iter(all), "charts": Vec::from_iter(charts)}))
    }
}

fn chart(runs: &[&Progress], axis: Axis) -> Value {
    let longest =
        runs.iter().flat_map(|run| &run.generations).map(|it| it.seconds).fold(0.0, f64::max);
    let (x_label, unit) = match (axis, longest) {
        (Axis::Games, _) => ("games", 1.0),
        (_, ..300.0) => ("seconds", 1.0),
        (_, ..18_000.0) => ("minutes", 60.0),
        _ => ("hours", 3600.0),
    };
    let point = |row: &Generation| {
        let x = if let Axis::Games = axis { row.games as f64 } else { row.seconds };
        Point { x: (100.0 * x / unit).round() / 100.0, y: row.elo, error: row.elo_error }
    };
    let series = runs
        .iter()
        .map(|run| Series { name: &run.name, points: run.generations.iter().map(point).collect() });
    let lines = Lines { x_label, y_label: "Elo above generation 0", series: series.collect() };
    json!({"rules": runs[0].rules, "svg": lines.render().into_string()})
}
