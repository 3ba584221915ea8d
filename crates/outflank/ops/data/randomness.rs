//! What makes games of self-play differ, for `selfplay` and `learn`.

use outflank_selfplay::Randomness;

use crate::ops::prelude::*;

/// No game that ships is longer.
const MAX_PLIES: u32 = 1000;

/// The random moves of self-play.
#[derive(Args, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RandomnessConfig {
    /// The fewest and the most random plies with which a game opens, or one number for both
    /// [default: 2-11 in Othello]
    #[arg(long, value_name = "A-B", value_parser = plies)]
    pub opening_plies: Option<[u32; 2]>,
    /// The share of later moves that are random [default: 0.04]
    #[arg(long, value_name = "X")]
    pub random_moves: Option<f64>,
}

fn plies(text: &str) -> Result<[u32; 2], &'static str> {
    let (fewest, most) = text.split_once(['-', '–']).unwrap_or((text, text));
    let both = fewest.trim().parse().ok().zip(most.trim().parse().ok());
    both.map(<[u32; 2]>::from).ok_or("give the fewest and the most plies, such as 4-20")
}

impl RandomnessConfig {
    /// The `usual` moves, changed by what is set here.
    pub(crate) fn over(self, usual: Randomness) -> Result<Randomness> {
        within("random_moves", self.random_moves, 0.0..=1.0)?;
        let opening_plies @ [fewest, most] = self.opening_plies.unwrap_or(usual.opening_plies);
        within("opening_plies", self.opening_plies.map(|_| most), 0..=MAX_PLIES)?;
        ensure!(
            self.opening_plies.is_none() || fewest <= most,
            Usage,
            "‹opening_plies›: give the fewest first, as in {most}-{fewest}"
        );
        Ok(Randomness {
            opening_plies,
            random_moves: self.random_moves.unwrap_or(usual.random_moves),
        })
    }
}
