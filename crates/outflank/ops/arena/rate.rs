//! `rate`, and the rating list that `tournament` also ends with.

use outflank_arena::{Anchor, Results, Standings};
use outflank_records::{ReadOptions, Reader, Sources};

use super::setup::warn_of_repeats;
use crate::ops::prelude::*;

/// No rating list comes near this.
const MAX_ELO: f64 = 100_000.0;

/// The settings of [`rate`].
#[derive(Args, Clone, Debug, Default)]
pub struct RateConfig {
    /// Match folders or folders of them, games with names in any format, or CSV files with the
    /// columns black, white and margin (Black's final lead)
    #[arg(value_name = "RESULTS", required = true)]
    pub results: Vec<PathBuf>,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The rating list.
    #[command(flatten)]
    pub list: ListConfig,
}

/// The scale of a rating list, and its files.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Ratings")]
pub struct ListConfig {
    /// A player whose rating is fixed; may be repeated. Each interval is then that of the difference
    /// to these players [default: the mean rating is 0]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub anchor: Vec<String>,
    /// The rating of each anchor in turn [default: 0 for a single one]
    #[arg(long, value_name = "ELO", requires = "anchor", allow_negative_numbers = true)]
    pub anchor_elo: Vec<f64>,
    /// Write the list as CSV
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write one self-contained page with a chart and the cross table
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// Rates the players of match folders, games or tables of results.
pub fn rate(config: &RateConfig, control: &Control) -> Result<Standings> {
    let _outputs = output::claim(config.list.outputs(), config.list.force)?;
    let mut sources = Sources::find(&config.results)?;
    sources.drop_repeats();
    // Self-play has no players to rate.
    sources.take_selfplay();
    let options = ReadOptions { results_only: true, ..config.records.options(None, control) };
    let mut reader = Reader::new(sources, options).or_nothing();
    let results = Results::read(&mut reader)?;
    let first = config.results.first().map_or(Path::new("‹results›"), PathBuf::as_path).display();
    ensure!(
        !reader.kinds().is_empty(),
        Input,
        "{first}: holds no match folder and no file of results"
    );
    input::report(reader.skipped(), control);
    for (games, why) in [
        (results.incomplete, "for lack of a name or a result"),
        (results.against_self, "with one name on both sides"),
    ] {
        if games > 0 {
            control.warn(format_args!("left out {} {why}", counted(games, "game")));
        }
    }
    if results.names().is_empty() {
        control.warn("there is no game between two players to rate");
    }
    for [one, other] in results.lookalikes() {
        control.warn(format_args!("{one:?} and {other:?} are rated as two players"));
    }
    config.list.check(&results)?;
    config.list.rate(&results, control)
}

impl ListConfig {
    pub(super) fn outputs(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        self.csv.iter().chain(&self.html)
    }

    /// Refuses now what would fail after the games.
    pub(super) fn check(&self, results: &Results) -> Result<()> {
        const NAMES_SHOWN: usize = 10;
        self.anchor_elo
            .iter()
            .try_for_each(|&elo| within("anchor_elo", elo, -MAX_ELO..=MAX_ELO))?;
        let counts = (self.anchor.len(), self.anchor_elo.len());
        ensure!(
            counts.0 == counts.1 || counts == (1, 0),
            Usage,
            "give one ‹anchor_elo› for each ‹anchor›"
        );
        let mut fixed = Vec::new();
        for anchor in &self.anchor {
            let Some(player) = results.find(anchor) else {
                let shown: Vec<_> = results.names().iter().take(NAMES_SHOWN).collect();
                bail!(Input, "‹anchor›: no player is called {anchor:?}; the names begin {shown:?}");
            };
            ensure!(!fixed.contains(&player), Usage, "‹anchor› {anchor:?} is given twice");
            fixed.push(player);
        }
        output::check(self.outputs(), self.force)
    }

    /// Rates the players, who have passed [`Self::check`], and writes the files.
    pub(super) fn rate(&self, results: &Results, control: &Control) -> Result<Standings> {
        warn_of_repeats(results.repeats, control);
        let anchors = self.anchor.iter().cloned().zip(self.anchor_elo.iter().chain([&0.0]));
        let anchors = anchors.map(|(name, &elo)| Anchor { name, elo }).collect();
        let standings =
            Standings::new(results, anchors).expect("the anchors are among the players");
        output::save(self.csv.as_ref(), || standings.to_csv())?;
        output::save(self.html.as_ref(), || standings.to_html())?;
        Ok(standings)
    }
}
