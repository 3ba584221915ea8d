//! `outflank convert`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use outflank_records::{Amount, Dataset, Export, ExportError, PositionFormat, Sample};
use outflank_store::Problem;

use super::counted;
use crate::args::{ForceArg, GameArg, SeedArg, Usage};
use crate::progress::Progress;
use crate::{interrupt, output};

#[derive(Args)]
#[command(mut_arg("seed", |arg| arg.help("The seed of --sample [default: a new one]")))]
pub struct Convert {
    /// Self-play data: data folders, run folders or single chunks
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,

    /// The file to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,

    /// Keep only positions with at least N empty cells
    #[arg(long, value_name = "N")]
    min_empties: Option<u32>,

    /// Keep only positions with at most N empty cells
    #[arg(long, value_name = "N")]
    max_empties: Option<u32>,

    /// Drop games or positions that repeat an earlier one, also when turned or mirrored
    #[arg(long)]
    unique: bool,

    /// Keep a random part of what is left: a count such as 1000, or a share such as 0.01
    #[arg(long, value_name = "AMOUNT")]
    sample: Option<Amount>,

    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    force: ForceArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// A game a line, such as f5d6c3…
    Transcript,
    /// A position a row: game, ply, board, side, move, random, score, exact, margin
    Csv,
    /// A position a line, with its best move and score if it was solved
    Obf,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let (format, empties) = (self.position_format(), self.empties()?);
        self.force.check(&self.out)?;
        let data = Dataset::open(&self.files)?;
        self.game.confirm(data.rules(), &self.files[0])?;
        let sample =
            self.sample.map(|amount| self.seed.or(None).map(|seed| Sample { amount, seed }));
        let (sample, stop) = (sample.transpose()?, interrupt::flag()?);

        // A bar would get in between lines that go to the same terminal.
        let to_file = self.out.as_os_str() != "-";
        let mut bar = to_file.then(|| Progress::new("games read"));
        let progress = &mut |read, all| bar.iter_mut().for_each(|bar| bar.update(read, all, ""));
        let export = Export { data: &data, unique: self.unique, sample, stop, progress };
        let written = output::to_file(&self.out, |out| {
            let written = match format {
                None => export.transcripts(out),
                Some(format) => export.positions(format, empties, out),
            };
            written.map_err(|error| match error {
                ExportError::Write(why) if to_file => Problem::Io(why).at(&self.out).into(),
                other => other.into(),
            })
        })?;
        drop(bar);
        if to_file {
            let lines = counted(written, if format.is_some() { "position" } else { "game" });
            output::note(format_args!("wrote {lines} to {}", self.out.display()));
        }
        Ok(())
    }

    fn position_format(&self) -> Option<PositionFormat> {
        match self.to {
            Target::Transcript => None,
            Target::Csv => Some(PositionFormat::Csv),
            Target::Obf => Some(PositionFormat::Obf),
        }
    }

    fn empties(&self) -> Result<RangeInclusive<u32>, Usage> {
        let (min, max) = (self.min_empties.unwrap_or(0), self.max_empties.unwrap_or(u32::MAX));
        if self.position_format().is_none() && self.min_empties.or(self.max_empties).is_some() {
            let why = "--min-empties and --max-empties choose positions, but a transcript is a \
                       whole game; use --to csv or --to obf";
            return Err(Usage(why.to_owned()));
        }
        if min > max {
            return Err(Usage(format!("--min-empties {min} is above --max-empties {max}")));
        }
        Ok(min..=max)
    }
}
