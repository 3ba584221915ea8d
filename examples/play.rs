//! Plays one game, the shipped weights against `greedy`, and prints each move with its score.
//!
//! ```sh
//! cargo run --release --example play -- hex
//! ```

use outflank::{Engine, Game};

fn main() -> outflank::Result<()> {
    let game: Game = std::env::args().nth(1).as_deref().unwrap_or("othello").parse()?;
    let mut engines = [Engine::new(&game, "default,depth=4")?, Engine::new(&game, "greedy")?];
    let (mut position, mut turn) = (game.start(), 0);
    let margin = loop {
        if let Some(margin) = position.margin() {
            break margin;
        }
        let choice = engines[turn % 2].search(&position)?;
        let score = choice.score.map(|score| format!(" {score:+.1}")).unwrap_or_default();
        println!("{}{score}", choice.mv);
        position.play(&choice.mv)?;
        turn += 1;
    };
    println!("{position}\nBlack's margin: {margin:+}");
    Ok(())
}
