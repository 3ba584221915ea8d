//! `import`.

use std::sync::Arc;

use outflank_engine::{SearchPlayer, Settings, with_pruning};
use outflank_eval::Weights;
use outflank_rules::Board;
use outflank_selfplay::{BatchConfig, Randomness, Worker};

use crate::ops::prelude::*;

/// The games that each give a position to measure pruning by, and the nodes of its searches.
const GAMES: u64 = 600;
const NODES: u64 = 30_000;

/// The settings of [`import`].
#[derive(Args, Clone, Debug, Default)]
pub struct ImportConfig {
    /// A folder with description.json and weights.safetensors, as `export` writes them. Tensors in
    /// floating point are in the game's own unit, such as discs
    #[arg(value_name = "FOLDER")]
    pub folder: PathBuf,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// Weights that were imported.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ImportReport {
    /// Their file.
    pub weights: PathBuf,
    #[serde(skip)]
    summary: String,
}

/// Makes weights of safetensors, such as those of a network that was trained elsewhere.
pub fn import(config: &ImportConfig, control: &Control) -> Result<ImportReport> {
    ensure!(config.out != Path::new("-"), Usage, "‹out› must name a file");
    let folder = config.folder.display();
    ensure!(
        config.folder.is_dir(),
        Input,
        "{folder} is no folder; name the one that `export` writes"
    );
    let _output = output::claim([&config.out], config.force)?;
    let weights = Arc::new(outflank_export::import(&config.folder)?);
    let weights = with_pruning(&weights, &own_positions(&weights, control)?, NODES);
    check_stop(control, "nothing was written")?;
    output::save(Some(&config.out), || weights.to_bytes())?;
    Ok(ImportReport { weights: config.out.clone(), summary: weights.summary().to_string() })
}

/// Positions from all phases of games that the `weights` play against themselves.
fn own_positions(weights: &Arc<Weights>, control: &Control) -> Result<Vec<Board>> {
    let (rules, settings) = (weights.rules(), Settings::fixed(1, 0));
    let player = &SearchPlayer { name: String::new(), weights: weights.clone(), settings };
    let config =
        BatchConfig { rules, player, seed: 0, randomness: Randomness::usual(rules), openings: &[] };
    let (mut worker, mut positions) = (Worker::new(config)?, Vec::new());
    for number in 0..GAMES {
        let Some(game) = worker.play(number, control)? else { break };
        let end = game.replay(rules, |_, _| {}).expect("it was just played");
        positions.push(end.rewound(game.plies.len() * number as usize / GAMES as usize));
    }
    Ok(positions)
}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {}\n{}", self.weights.display(), self.summary)
    }
}
