//! `outflank export`.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use outflank_export::FILES;
use serde::Serialize;

use crate::args::{ForceArg, GameArg, Usage};
use crate::engines;
use crate::output::{self, JsonArg};

#[derive(Args)]
pub struct Export {
    /// A weights file, a run folder for its best, or default
    #[arg(value_name = "WEIGHTS")]
    weights: PathBuf,

    /// The folder for weights.safetensors, description.json and positions.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Report {
    files: [PathBuf; FILES.len()],
}

impl Export {
    pub fn run(self) -> Result<()> {
        if self.out.as_os_str() == "-" || self.out.is_file() {
            return Err(Usage("--out must be a folder, as there are three files".into()).into());
        }
        let files = FILES.map(|name| self.out.join(name));
        let weights = engines::weights(&self.weights, self.game.game.as_ref())?;
        let _outputs = self.force.claim(&files, false)?;
        for (path, bytes) in files.iter().zip(outflank_export::export(&weights)) {
            output::save(path, &bytes)?;
        }
        self.json.print(&Report { files })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.iter().try_for_each(|path| writeln!(f, "wrote {}", path.display()))
    }
}
