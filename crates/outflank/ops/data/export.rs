//! `export`.

use outflank_export::FILES;

use crate::ops::prelude::*;

/// The settings of [`export`].
#[derive(Args, Clone, Debug, Default)]
pub struct ExportConfig {
    /// A weights file, a run folder for its best, or default
    #[arg(value_name = "WEIGHTS")]
    pub weights: PathBuf,
    /// The folder for weights.safetensors, description.json and two files more
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// The files of an export.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ExportReport {
    /// The files that were written.
    pub files: [PathBuf; FILES.len()],
}

/// Writes weights as safetensors, with what another engine needs to use them.
pub fn export(config: &ExportConfig, _: &Control) -> Result<ExportReport> {
    ensure!(
        config.out != Path::new("-") && !config.out.is_file(),
        Usage,
        "‹out› must be a folder, as there are several files"
    );
    let weights = engines::weights(&config.weights, config.game.rules())?;
    let files = FILES.map(|name| config.out.join(name));
    let _outputs = output::claim(&files, config.force)?;
    for (path, bytes) in files.iter().zip(outflank_export::export(&weights)) {
        output::save(Some(path), || bytes)?;
    }
    Ok(ExportReport { files })
}

impl fmt::Display for ExportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.iter().try_for_each(|path| writeln!(f, "wrote {}", path.display()))
    }
}
