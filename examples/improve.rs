//! The learning loop by hand: three generations of self-play and training on a small board, each
//! measured against the one before.
//!
//! ```sh
//! cargo run --release --example improve
//! ```

use outflank::{Engine, Game, Training, play_match, selfplay};

const LIMITS: &str = "depth=2,exact=6";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (game, folder): (Game, _) = ("mini".parse()?, tempfile::tempdir()?);
    let mut engine = Engine::new(&game, &format!("untrained,{LIMITS}"))?;
    for generation in 1..=3 {
        let games = folder.path().join(format!("games-{generation}"));
        selfplay(&engine, 3000 * generation, generation, &games)?;
        let weights =
            Training::new([games]).run(folder.path().join(format!("{generation}.weights")))?;

        let trained = Engine::with_weights(&weights, LIMITS)?;
        let result = play_match(&trained, &engine, 400, generation)?;
        println!("generation {generation}: {:+.0} ± {:.0} Elo", result.elo, result.elo_error);
        engine = trained;
    }
    Ok(())
}
