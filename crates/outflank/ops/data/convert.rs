//! `convert`.

use std::ops::RangeInclusive;

use outflank_records::{
    Amount, Export, ExportError, NAME_FILES, Notation, Sample, Sources, Target,
};
use outflank_store::Problem;
use same_file::Handle;

use crate::ops::prelude::*;

/// The settings of [`convert`].
#[derive(Args, Clone, Debug, SmartDefault)]
#[command(after_help = input::HELP)]
pub struct ConvertConfig {
    /// Files or folders with games or positions
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub to: Format,
    /// The file to write, packed if it ends in .gz; - is stdout
    #[arg(long, value_name = "FILE", default_value_os_t = Self::default().out)]
    #[default("-".into())]
    pub out: PathBuf,
    /// Keep only positions with at least N empty cells
    #[arg(long, value_name = "N")]
    pub min_empties: Option<u32>,
    /// Keep only positions with at most N empty cells
    #[arg(long, value_name = "N")]
    pub max_empties: Option<u32>,
    /// Drop games or positions that repeat an earlier one, also when turned or mirrored
    #[arg(long)]
    pub unique: bool,
    /// Keep a random part of what is left: a count such as 1000, or a share such as 0.01
    #[arg(long, value_name = "AMOUNT")]
    pub sample: Option<Amount>,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The seed of --sample [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// What a conversion has written.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ConvertReport {
    /// The file that was written.
    pub out: PathBuf,
    /// The games or positions in it.
    pub items: u64,
    noun: &'static str,
}

/// A format that is written.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// A game a line, such as f5d6c3…
    #[default]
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

impl Format {
    /// Whether it is no text.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Wthor | Self::Npy)
    }
}

/// Writes games or positions in another format.
pub fn convert(config: &ConvertConfig, control: &Control) -> Result<ConvertReport> {
    let (target, empties, name_files, out) =
        (config.target(), config.empties()?, config.name_files(), &config.out);
    ensure!(!config.files.is_empty(), Usage, "give at least one file or folder");
    let (mut sources, to_file) = (Sources::find(&config.files)?, out != Path::new("-"));
    let _outputs = output::claim(name_files.iter().chain([out]), config.force)?;
    // An earlier output may lie among the input, and so may a file that the shell has opened.
    let own = if to_file {
        out.is_file().then(|| Handle::from_path(out))
    } else {
        Some(Handle::stdout())
    };
    if let Some(Ok(own)) = own {
        sources.leave_out(|file| Handle::from_path(file).is_ok_and(|file| file == own));
    }
    // A bar would get in between lines that go to the same terminal.
    let reading = if to_file { control.clone() } else { control.quiet() };
    let options = config.records.options(config.game.rules(), &reading);
    let sample = config
        .sample
        .map(|amount| seed_or(config.seed, None, control).map(|seed| Sample { amount, seed }));
    let (sample, unique) = (sample.transpose()?, config.unique);
    let done = output::to_packable_file(out, |file| {
        Export { sources, options, target, empties, unique, sample }.run(file).map_err(|error| {
            match error {
                ExportError::Write(why) if to_file => Problem::Io(why).at(out).into(),
                other => other.into(),
            }
        })
    })?;
    input::report(&done.skipped, control);
    for what in &done.lost {
        control.warn(format_args!(
            "the {what} are left out, as a WTHOR file needs them alike in all games; to keep them, convert each file alone"
        ));
    }
    if !to_file && done.names.iter().any(Option::is_some) {
        control.note("WTHOR keeps names in files of their own, which only ‹out› FILE writes");
    }
    for (path, names) in
        name_files.iter().zip(done.names).filter_map(|(path, names)| Some((path, names?)))
    {
        output::save(Some(path), || names.bytes)?;
        control.note(format_args!("wrote names to {}", path.display()));
        if let Some([name, short]) = names.shortened.first() {
            let names = counted(names.shortened.len() as u64, "name");
            control.warn(format_args!("WTHOR has no room for {names}; {name:?} became {short:?}"));
        }
    }
    Ok(ConvertReport {
        out: out.clone(),
        items: done.items,
        noun: if target.has_positions() { "position" } else { "game" },
    })
}

impl fmt::Display for ConvertReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {} to {}", counted(self.items, self.noun), self.out.display())
    }
}

impl ConvertConfig {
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

    /// Where the players and the tournaments of WTHOR's games go.
    fn name_files(&self) -> Vec<PathBuf> {
        if self.target() != Target::Wthor || self.out == Path::new("-") {
            return Vec::new();
        }
        NAME_FILES.map(|end| output::unpacked_name(&self.out).with_extension(end)).into()
    }

    fn empties(&self) -> Result<RangeInclusive<u32>> {
        let (min, max) = (self.min_empties.unwrap_or(0), self.max_empties.unwrap_or(u32::MAX));
        if !self.target().has_positions() && self.min_empties.or(self.max_empties).is_some() {
            let why = "‹min_empties› and ‹max_empties› choose positions, but this format holds \
                       whole games; use ‹to› csv, obf or npy";
            return Err(Error::usage(why));
        }
        ensure!(min <= max, Usage, "‹min_empties› {min} is above ‹max_empties› {max}");
        Ok(min..=max)
    }
}
