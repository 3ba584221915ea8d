//! `outflank analyze`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use outflank_analysis::{Digest, MoveTable, Players, Review, kifu, report};
use outflank_records::Record;
use rayon::prelude::*;
use serde::Serialize;

use super::judges::Judges;
use super::sources::Sources;
use crate::args::{ForceArg, ThreadsArg, Usage};
use crate::engines::EngineArg;
use crate::interrupt;
use crate::output::{self, JsonArg};
use crate::progress::Progress;

#[derive(Args)]
#[command(mut_arg("engine", |engine| engine.help(
    "The weights and the effort, such as runs/othello,depth=12,exact=24 \
     [default: the shipped weights, a few seconds a game, Othello's last 20 empty cells exactly]"
)))]
pub struct Analyze {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    engine: EngineArg,
    /// Also write a page with a graph and diagrams; - prints only that
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write a table with a row for each move; - prints only that
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also draw one game's numbered discs as SVG; - prints only that
    #[arg(long, value_name = "FILE")]
    kifu: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Default, Serialize)]
struct Analysed {
    games: Vec<Review>,
    players: Players,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let outputs = self
            .force
            .claim([&self.html, &self.csv, &self.kifu].into_iter().flatten(), self.json.json)?;
        let prints_text = outputs.leave_stdout && !self.json.json;
        self.threads.install()?;
        let games = self.sources.read(&self.engine)?;
        let (is_one, keeps) = (games.len() == 1, self.keeps_reviews());
        if let Some(path) = &self.kifu {
            if !is_one {
                let why = format!("--kifu draws one game, not {}; choose with --only", games.len());
                return Err(Usage(why).into());
            }
            if path == "-" && !keeps {
                return output::line(kifu(&games[0]).into_string());
            }
        }
        let show = |review: &Review| match prints_text {
            true if is_one => output::line(review),
            true => output::line(Digest(review)).and_then(|()| output::line("")),
            false => Ok(()),
        };
        // That `head` has seen enough is no reason to leave the files unwritten.
        let wants_files = keeps || self.kifu.is_some();
        let analysed = self.review(&games, |review| {
            if wants_files { output::unless_closed(show(review)) } else { show(review) }
        })?;
        self.write_all(&analysed, &games[0])?;
        if prints_text && !is_one {
            output::line(&analysed.players)?;
        }
        interrupt::check("the output has the games that were finished; --only takes up the rest")
    }

    fn keeps_reviews(&self) -> bool {
        self.json.json || self.html.is_some() || self.csv.is_some()
    }

    /// Reviews a few games at a time until Ctrl-C, and hands each to `show` in order.
    fn review(&self, games: &[Record], show: impl Fn(&Review) -> Result<()>) -> Result<Analysed> {
        let (judges, stop) = (Judges::new(&self.engine, games)?, interrupt::flag()?);
        let (mut analysed, mut done) = (Analysed::default(), 0);
        let mut progress = Progress::new("games");
        for (judge, stretch) in judges.share(games) {
            for batch in stretch.chunks(rayon::current_num_threads()) {
                progress.update(done, games.len() as u64, "");
                let reviews = batch.par_iter().map(|game| judge.review(game.clone(), stop));
                for review in reviews.collect::<Vec<_>>() {
                    let Some(review) = review else {
                        ensure!(done > 0, "interrupted before a game was finished");
                        return Ok(analysed);
                    };
                    progress.aside(|| show(&review))?;
                    analysed.players.add(&review);
                    analysed.games.extend(self.keeps_reviews().then_some(review));
                    done += 1;
                }
            }
        }
        Ok(analysed)
    }

    fn write_all(&self, analysed: &Analysed, first: &Record) -> Result<()> {
        if let Some(path) = &self.kifu {
            write(path, kifu(first).into_string())?;
        }
        if let Some(path) = &self.html {
            write(path, report(&analysed.games))?;
        }
        if let Some(path) = &self.csv {
            output::to_file(path, |out| Ok(write!(out, "{}", MoveTable(&analysed.games))?))?;
        }
        if self.json.json {
            output::line(serde_json::to_string_pretty(analysed)?)?;
        }
        Ok(())
    }
}

fn write(path: &Path, text: String) -> Result<()> {
    output::to_file(path, |out| Ok(writeln!(out, "{text}")?))
}
