//! `outflank games`

use std::fmt;

use anyhow::Result;
use clap::Args;
use outflank_rules::{OPTIONS, PRESETS, Preset};
use serde::Serialize;

use crate::output::JsonArg;

#[derive(Args)]
pub struct Games {
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Listing {
    games: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    about: &'static str,
    options: &'static [&'static str],
}

impl Games {
    pub fn run(self) -> Result<()> {
        let entry = |preset: &Preset| Entry {
            name: preset.name,
            about: preset.about,
            options: preset.rules().options(),
        };
        self.json.print(&Listing { games: PRESETS.iter().map(entry).collect() })
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:14}{:23}About", "Game", "Options")?;
        for Entry { name, about, options } in &self.games {
            writeln!(f, "{name:14}{:23}{about}", options.join(" "))?;
        }
        writeln!(f, "\nOptions follow the name after commas, as in --game grand,anti:")?;
        for option in &OPTIONS {
            writeln!(f, "  {:22}{}", option.usage, option.about)?;
        }
        writeln!(
            f,
            "\n--game also takes a file that draws a board of your own; see docs/games.md."
        )?;
        writeln!(f, "`outflank show --game NAME` draws a game's start.")
    }
}
