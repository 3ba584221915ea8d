//! `outflank convert`.

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use outflank_records::{
    Amount, Export, ExportError, NAME_FILES, Notation, Sample, Sources, Target,
};
use outflank_store::{Problem, write_whole};
use same_file::Handle;

use super::counted;
use crate::args::{ForceArg, GameArg, SeedArg, Usage};
use crate::input::{self, SkipArg};
use crate::progress::Progress;
use crate::{interrupt, output};

#[derive(Args)]
#[command(mut_arg("seed", |arg| arg.help("The seed of --sample [default: a new one]")))]
#[command(after_help = input::HELP)]
pub struct Convert {
    /// Files or folders with games or positions
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,

    /// The file to write, packed if it ends in .gz; - is stdout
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
    skip: SkipArg,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    force: ForceArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A game a line, such as f5d6c3…
    Transcript,
    /// Games of any kind, with their players and results
    Pgn,
    /// Games on square boards, as the Generic Game Server writes them
    Ggf,
    /// Games on square boards, in the Smart Game Format
    Sgf,
    /// Games on 8×8 or 10×10 from the usual start; names go to .jou and .trn files beside them
    Wthor,
    /// CSV with a game a row, which `rate` takes
    Results,
    /// A position a row: game, ply, board, side, move, random, score, exact, margin; and rules unless Othello
    Csv,
    /// A position a line, with its best move and score if it was solved
    Obf,
    /// Positions as fixed-width records that NumPy can map
    Npy,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let (target, empties, to_file) =
            (self.target(), self.empties()?, self.out != Path::new("-"));
        if matches!(target, Target::Wthor | Target::Npy) && !to_file && io::stdout().is_terminal() {
            return Err(Usage("this format is binary; give --out FILE".into()).into());
        }
        let name_files = self.name_files();
        let (mut sources, options) =
            (Sources::find(&self.files)?, self.skip.options(self.game.game.as_ref()));
        let _outputs = self.force.claim(name_files.iter().chain([&self.out]), false)?;
        // An earlier output may lie among the input, and so may a file that the shell has opened.
        let own = if to_file {
            self.out.is_file().then(|| Handle::from_path(&self.out))
        } else {
            Some(Handle::stdout())
        };
        if let Some(Ok(own)) = own {
            sources.leave_out(|file| Handle::from_path(file).is_ok_and(|file| file == own));
        }
        let sample =
            self.sample.map(|amount| self.seed.or(None).map(|seed| Sample { amount, seed }));
        let (sample, stop, unique) = (sample.transpose()?, interrupt::flag()?, self.unique);

        // A bar would get in between lines that go to the same terminal.
        let mut bar = to_file.then(|| Progress::open_ended("records read"));
        let (progress, gzip) = (&mut || bar.iter_mut().for_each(Progress::step), self.is_packed());
        let export =
            Export { sources, options, target, gzip, empties, unique, sample, stop, progress };
        let done = output::to_file(&self.out, |out| {
            export.run(out).map_err(|error| match error {
                ExportError::Write(why) if to_file => Problem::Io(why).at(&self.out).into(),
                ExportError::Read(why) => input::explained(why),
                other => other.into(),
            })
        })?;
        drop(bar);
        input::report(&done.skipped);
        if to_file {
            let items =
                counted(done.items, if target.has_positions() { "position" } else { "game" });
            output::note(format_args!("wrote {items} to {}", self.out.display()));
        } else if done.names.iter().any(Option::is_some) {
            output::note("WTHOR keeps names in files of their own, which only --out FILE writes");
        }
        for (path, names) in name_files.iter().zip(done.names) {
            if let Some(names) = names {
                write_whole(path, &names.bytes)?;
                output::note(format_args!("wrote names to {}", path.display()));
                if let Some([name, short]) = names.shortened.first() {
                    let names = counted(names.shortened.len() as u64, "name");
                    output::note(format_args!(
                        "warning: WTHOR has no room for {names}; {name:?} became {short:?}"
                    ));
                }
            }
        }
        Ok(())
    }

    fn target(&self) -> Target {
        match self.to {
            Format::Transcript => Target::Text(Notation::Transcript),
            Format::Pgn => Target::Text(Notation::Pgn),
            Format::Ggf => Target::Text(Notation::Ggf),
            Format::Sgf => Target::Text(Notation::Sgf),
            Format::Wthor => Target::Wthor,
            Format::Results => Target::Results,
            Format::Csv => Target::Csv,
            Format::Obf => Target::Obf,
            Format::Npy => Target::Npy,
        }
    }

    fn is_packed(&self) -> bool {
        self.out.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"))
    }

    /// Where the players and the tournaments of WTHOR's games go.
    fn name_files(&self) -> Vec<PathBuf> {
        if self.target() != Target::Wthor || self.out == Path::new("-") {
            return Vec::new();
        }
        let plain = if self.is_packed() { self.out.with_extension("") } else { self.out.clone() };
        NAME_FILES.map(|end| plain.with_extension(end)).into()
    }

    fn empties(&self) -> Result<RangeInclusive<u32>, Usage> {
        let (min, max) = (self.min_empties.unwrap_or(0), self.max_empties.unwrap_or(u32::MAX));
        if !self.target().has_positions() && self.min_empties.or(self.max_empties).is_some() {
            let why = "--min-empties and --max-empties choose positions, but this format holds \
                       whole games; use --to csv, obf or npy";
            return Err(Usage(why.to_owned()));
        }
        if min > max {
            return Err(Usage(format!("--min-empties {min} is above --max-empties {max}")));
        }
        Ok(min..=max)
    }
}
