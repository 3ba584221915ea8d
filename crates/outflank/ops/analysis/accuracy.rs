//! `accuracy`.

use outflank_analysis::Accuracy;
use outflank_records::Entry;

use crate::ops::prelude::*;

/// The settings of [`accuracy`].
#[derive(Args, Clone, Debug, Default)]
#[command(
    after_help = "The error is the distance of the engine's score from the true one. A move counts as best \
    if it keeps the best score, and its loss is what it gives away against perfect play."
)]
pub struct AccuracyConfig {
    /// Positions with their exact scores, as in OBF, or games with exact scores, as in WTHOR
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    /// The engine and its limits [default: default,depth=4,exact=0]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
}

/// Measures an engine's errors on solved positions.
pub fn accuracy(config: &AccuracyConfig, control: &Control) -> Result<Accuracy> {
    let spec = engines::spec_or(&config.engine, "depth=4,exact=0");
    let game = engines::stated_game(&spec, config.game.rules())?;
    let options = config.records.options(game.as_ref(), control);
    let mut positions = input::read(&config.file, options, Entry::into_position)?;
    let ((rules, player), listed) =
        (engines::one(&spec, Some(positions[0].board.rules()))?, positions.len());
    let has_estimates = positions.iter().any(|position| position.best.is_some() && !position.exact);
    positions.retain(|position| position.exact && position.board.margin().is_none());
    ensure!(
        !(positions.is_empty() && has_estimates),
        Input,
        "{}: its scores are estimates or results of games, and not marked exact; `outflank label --solve` finds the true ones",
        config.file.display()
    );
    ensure!(
        !positions.is_empty(),
        Input,
        "{}: its positions have no score, such as `g8:+4;`",
        config.file.display()
    );
    if positions.len() < listed {
        control.note(format_args!(
            "{} positions without an exact score or a move are left out",
            listed - positions.len()
        ));
    }
    let (player, guide) = (player.player(), shipped::or_untrained(&rules));
    let accuracy = engines::crowded([player.crowding()], || {
        Accuracy::of(&*player, &rules, &positions, &guide, control)
    });
    check_stop(control, "nothing was kept")?;
    accuracy.map_err(|why| Error::new(ErrorKind::Engine, why))
}
