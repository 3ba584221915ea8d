//! A GTP engine to try `outflank tune` on. Its strength is a known function of four parameters.
//!
//! It plays by a table of cells, but blunders at random the more often the further `A`, `B` and `C`
//! are from 65, 0.4 and 7. `IDLE` does nothing.
//!
//! ```sh
//! outflank tune 'gtp=tunable_engine {a} {b} {c} {idle}' --games 4000 --out tunes/example \
//!     --param a=20,0,100 b=0.9,0.0,1.0 c=2,1,12 idle=5.0,0,10
//! ```

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};

use outflank::Game;

/// The worth of the cells of one quarter of the board.
const WORTH: [[i32; 4]; 4] = [[30, -6, 4, 2], [-6, -12, -2, -2], [4, -2, 1, 0], [2, -2, 0, 0]];

fn worth(mv: &str) -> i32 {
    let fold = |place: u8| usize::from(place.min(7 - place));
    WORTH[fold(mv.as_bytes()[0] - b'a')][fold(mv.as_bytes()[1] - b'1')]
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let values = arguments.iter().map(|word| word.parse()).collect::<Result<Vec<f64>, _>>()?;
    let [a, b, c, _idle] = values[..] else {
        return Err("usage: tunable_engine A B C IDLE".into());
    };
    let square = |value: f64, best: f64, usual: f64| ((value - best) / usual).powi(2);
    let blunders =
        0.15 * square(a, 65.0, 45.0) + 0.09 * square(b, 0.4, 0.5) + 0.06 * square(c, 7.0, 5.0);

    let game: Game = "othello".parse()?;
    let (mut position, mut dice) = (game.start(), DefaultHasher::new());
    for line in std::io::stdin().lines() {
        let line = line?;
        line.hash(&mut dice);
        let mut reply = String::new();
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["quit"] => break,
            ["clear_board"] => {
                (position, dice) = (game.start(), DefaultHasher::new());
                arguments.hash(&mut dice);
            }
            ["play", _, mv] => position.play(mv)?,
            ["genmove", _] => {
                if position.legal_moves() == ["pass"] {
                    position.play("pass")?;
                }
                let (mut moves, roll) = (position.legal_moves(), dice.finish());
                moves.sort_by_key(|mv| -worth(mv));
                let is_blunder = (roll as f64) < blunders * u64::MAX as f64;
                reply = moves.swap_remove(if is_blunder { roll as usize % moves.len() } else { 0 });
                position.play(&reply)?;
            }
            _ => {}
        }
        print!("= {reply}\n\n");
    }
    Ok(())
}
