//! `rate`, and the rating list that `tournament` also ends with.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use outflank_arena::{Anchor, Results, Standings};
use outflank_records::{ReadOptions, Reader, Sources};

use super::play::warn_of_repeats;
use crate::args::{ForceArg, Outputs};
use crate::input::{self, SkipArg};
use crate::output::{self, JsonArg, count};

/// No rating list comes near this.
const MAX_ELO: f64 = 100_000.0;

#[derive(Args)]
pub struct RateArgs {
    /// Match folders or folders of them, games with names in any format, or CSV files with the
    /// columns black, white and margin (Black's final lead)
    #[arg(value_name = "RESULTS", required = true)]
    results: Vec<PathBuf>,
    #[command(flatten)]
    skip: SkipArg,

    #[command(flatten)]
    list: ListArgs,
}

impl RateArgs {
    pub fn run(self) -> Result<()> {
        let results = self.read()?;
        if results.incomplete > 0 {
            let games = count(results.incomplete);
            output::note(format_args!(
                "warning: left out {games} games that lack a name or a result"
            ));
        }
        if results.against_self > 0 {
            let games = count(results.against_self);
            output::note(format_args!(
                "warning: {games} games have one name on both sides, and are left out"
            ));
        }
        if results.names().is_empty() {
            output::note("warning: there is no game between two players to rate");
        }
        for [one, other] in results.lookalikes() {
            output::note(format_args!("warning: {one:?} and {other:?} are rated as two players"));
        }
        let _outputs = self.list.claim(&results, true)?;
        self.list.print(&results)
    }

    fn read(&self) -> Result<Results> {
        let mut sources = Sources::find(&self.results)?;
        sources.drop_repeats();
        // Self-play has no players to rate.
        sources.take_selfplay();
        let options = ReadOptions { results_only: true, ..self.skip.options(None) };
        let mut reader = Reader::new(sources, options).or_nothing();
        let results = Results::read(&mut reader).map_err(input::explained)?;
        let first = self.results[0].display();
        ensure!(
            !reader.kinds().is_empty(),
            "{first}: holds no match folder and no file of results"
        );
        input::report(reader.skipped());
        Ok(results)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Ratings")]
pub struct ListArgs {
    /// The player who fixes the scale, and whom errors are against [default: the mean is 0]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    anchor: Option<String>,

    /// The anchor's rating
    #[arg(long, value_name = "ELO", default_value_t = 0.0, requires = "anchor")]
    #[arg(allow_negative_numbers = true, value_parser = elo)]
    anchor_elo: f64,

    /// Write the list as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write one self-contained page with a chart and the cross table
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArg,

    #[command(flatten)]
    pub json: JsonArg,
}

fn elo(text: &str) -> Result<f64, String> {
    let elo = text.parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ELO);
    elo.ok_or_else(|| format!("give a number within ±{MAX_ELO}"))
}

impl ListArgs {
    /// Refuses now what would fail after the games, and takes the files if this process `writes` them.
    pub fn claim(&self, results: &Results, writes: bool) -> Result<Option<Outputs>> {
        let paths: Vec<_> = self.csv.iter().chain(&self.html).collect();
        self.force.check_all(&paths, self.json.json)?;
        if self.anchor.as_ref().is_some_and(|anchor| results.find(anchor).is_none()) {
            return Err(self.unknown_anchor(results));
        }
        writes.then(|| self.force.claim(paths, self.json.json)).transpose()
    }

    /// Rates the players and writes all that was asked for.
    pub fn print(&self, results: &Results) -> Result<()> {
        warn_of_repeats(results.repeats);
        let anchor = self.anchor.clone().map(|name| Anchor { name, elo: self.anchor_elo });
        let standings =
            Standings::new(results, anchor).ok_or_else(|| self.unknown_anchor(results))?;
        // The list comes first, so that a file that cannot be written does not lose it.
        if !self.takes_stdout() {
            output::unless_closed(self.json.print(&standings))?;
        }
        if let Some(path) = &self.csv {
            output::to_file(path, |out| Ok(out.write_all(&standings.to_csv())?))?;
        }
        if let Some(path) = &self.html {
            output::to_file(path, |out| Ok(out.write_all(standings.to_html().as_bytes())?))?;
        }
        Ok(())
    }

    fn unknown_anchor(&self, results: &Results) -> anyhow::Error {
        const NAMES_SHOWN: usize = 10;
        let shown: Vec<_> = results.names().iter().take(NAMES_SHOWN).collect();
        let anchor = self.anchor.as_deref().unwrap_or_default();
        anyhow!("--anchor: no player is called {anchor:?}; the names begin {shown:?}")
    }

    fn takes_stdout(&self) -> bool {
        self.csv.iter().chain(&self.html).any(|path| path.as_os_str() == "-")
    }
}
