//! `games`.

use outflank_rules::{OPTIONS, PRESETS, Preset};

use crate::ops::prelude::*;

/// The games that have a name.
#[derive(Serialize)]
pub struct GamesReport {
    games: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    about: &'static str,
    options: &'static [&'static str],
}

/// Lists the games and their options.
pub fn games() -> GamesReport {
    let entry = |preset: &Preset| Entry {
        name: preset.name,
        about: preset.about,
        options: preset.rules().options(),
    };
    GamesReport { games: PRESETS.iter().map(entry).collect() }
}

impl fmt::Display for GamesReport {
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
