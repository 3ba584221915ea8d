//! What there is to choose from: games, levels and runs.

use maud::Render;
use outflank_learn::Generation;
use outflank_rules::PRESETS;
use outflank_store::FileError;
use serde_json::{Value, json};

use super::Api;
use super::levels::LEVELS;
use super::runs::{self, Run};
use outflank_web::{MAX_BODY, Response};

impl Api {
    pub fn setup(&self) -> Response {
        let presets =
            PRESETS.iter().map(|preset| json!({"name": preset.name, "about": preset.about}));
        Response::json(&json!({
            "rules": self.options.game,
            "presets": presets.collect::<Vec<_>>(),
            "engine": {"name": self.options.engine.name, "rules": self.options.engine.weights.rules()},
            "levels": LEVELS.map(|(name, _)| name),
            "max_bytes": MAX_BODY,
        }))
    }

    pub fn runs(&self) -> Response {
        let describe = |run: &Run| {
            let damaged = |why: FileError| json!({"name": run.name(), "generations": [], "error": why.to_string()});
            progress(run).unwrap_or_else(damaged)
        };
        Response::json(&runs::find(&self.options.folders).iter().map(describe).collect::<Vec<_>>())
    }
}

fn progress(run: &Run) -> Result<Value, FileError> {
    let generations = run.generations()?;
    let chart = Generation::chart(&generations).render().into_string();
    Ok(
        json!({"name": run.name(), "rules": run.game()?, "generations": generations, "chart": chart}),
    )
}
