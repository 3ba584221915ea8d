//! `outflank compare`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use outflank_learn::{Entrant, Trial};
use outflank_protocol::Lineup;

use crate::args::{ForceArg, GameArg, SeedArg, ThreadsArg, Usage};
use crate::engines::{self, EnginesArgs, Spec};
use crate::output::{self, JsonArg};
use crate::{interrupt, progress::Progress};

#[derive(Args)]
pub struct Compare {
    /// Run folders of one game. Those that differ only in seed are taken together
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,

    /// Another engine for all to play; may be repeated. The first is the zero of the scale
    #[arg(long, value_name = "ENGINE")]
    anchor: Vec<Spec>,

    /// Generations of each run to rate: the last, and those with a third of the games of the next
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=20))]
    milestones: u8,

    /// Games for each two that meet, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,

    /// Write a page with the charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write the chart of strength by CPU time
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    engines: EnginesArgs,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    json: JsonArg,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        self.threads.install()?;
        let outputs = self.force.claim(self.html.iter().chain(&self.svg), self.json.json)?;
        let mut places = HashSet::new();
        let is_again =
            |path: &&PathBuf| path.canonicalize().is_ok_and(|place| !places.insert(place));
        if let Some(path) = self.runs.iter().find(is_again) {
            return Err(Usage(format!("{} is given twice", path.display())).into());
        }
        if self.runs.len() + self.anchor.len() == 1 && self.milestones == 1 {
            let why = "one generation has nothing to play; add a run, --anchor or --milestones";
            return Err(Usage(why.into()).into());
        }
        let runs = self.runs.iter().map(|path| Entrant::open(path));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        let game = self.game.confirm(&runs[0].settings.game, &self.runs[0])?;
        let fixed = GameArg { game: Some(game.clone()) };
        for (run, path) in runs.iter().zip(&self.runs) {
            fixed.confirm(&run.settings.game, path)?;
        }

        let lineup = Lineup { each: self.engines.each.as_ref(), ..engines::lineup(Some(&game)) };
        let (_, mut stand_in) = engines::enter(&lineup, &["untrained".parse()?])?;
        let stand_in = engines::without_book(stand_in.remove(0))?;
        // The runs have no ENGINE of their own, so --each must be free to hold keys that a program
        // cannot be told.
        let log = self.engines.log.open()?;
        let anchor = |spec: &Spec| {
            let each = lineup.each.filter(|_| !spec.is_program());
            let lineup = Lineup { each, log: log.clone(), ..lineup };
            Ok(engines::enter(&lineup, std::slice::from_ref(spec))?.1.remove(0).player())
        };
        let anchors = self.anchor.iter().map(anchor).collect::<Result<Vec<_>>>()?;
        let trial = Trial {
            runs: &runs,
            anchors: &anchors,
            search: stand_in.settings,
            milestones: self.milestones.into(),
            pairs: self.games.div_ceil(2) as usize,
            seed: self.seed.or(None)?,
        };
        let mut progress = Progress::new("games");
        let comparison =
            trial.run(interrupt::flag()?, |done, due| progress.update(done, due, ""))?;
        drop(progress);
        let Some(comparison) = comparison else { return interrupt::check("nothing was kept") };

        // The table comes first, so that a file that cannot be written does not lose it.
        if outputs.leave_stdout {
            output::unless_closed(self.json.print(&comparison))?;
        }
        for (path, text) in [(&self.html, comparison.page()), (&self.svg, comparison.picture())] {
            if let Some(path) = path {
                output::to_file(path, |out| Ok(out.write_all(text.as_bytes())?))?;
            }
        }
        Ok(())
    }
}
