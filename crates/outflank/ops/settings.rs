//! Settings that several operations share, and their checks.

use std::ops::RangeInclusive;

use outflank_rules::Board;
use rand::TryRng;

use super::prelude::*;

/// Refuses the setting of this `name` if it is given and out of `range`.
pub fn within<T: PartialOrd + fmt::Display>(
    name: &str,
    value: impl Into<Option<T>>,
    range: RangeInclusive<T>,
) -> Result<()> {
    match value.into().filter(|value| !range.contains(value)) {
        Some(value) => {
            bail!(Usage, "‹{name}› takes {} to {}, not {value}", range.start(), range.end())
        }
        None => Ok(()),
    }
}

/// The given `seed`, else the `stored` one, else a new one, which is told.
pub fn seed_or(seed: Option<u64>, stored: Option<u64>, control: &Control) -> Result<u64> {
    // TOML, in which folders keep it, has no larger numbers.
    within("seed", seed, 0..=i64::MAX as u64)?;
    if let Some(seed) = seed.or(stored) {
        return Ok(seed);
    }
    let seed = rand::rngs::SysRng
        .try_next_u32()
        .map_err(|why| Error::usage(format_args!("{why}; give ‹seed›")))?;
    control.note(format_args!("seed {seed}"));
    Ok(seed.into())
}

/// Fails if the work was cut short, so that nobody takes it for done. `advice` says how to go on.
pub fn check_stop(control: &Control, advice: impl fmt::Display) -> Result<()> {
    ensure!(!control.is_stopped(), Stopped, "interrupted; {advice}");
    Ok(())
}

/// The setting `game`, which may be left to the files.
pub trait GameSetting {
    fn rules(&self) -> Option<&Rules>;

    /// The game, for an operation that reads no file with a game in it.
    fn or_othello(&self) -> Rules {
        self.rules().cloned().unwrap_or_else(Rules::othello)
    }

    /// The game that was `found` at `path`, which the setting must not contradict.
    fn confirm(&self, found: &Rules, path: &Path) -> Result<Rules> {
        match self.rules().filter(|&game| game != found) {
            Some(game) => bail!(Input, "{} is for {found}, not {game}", path.display()),
            None => Ok(found.clone()),
        }
    }
}

impl GameSetting for Option<Game> {
    fn rules(&self) -> Option<&Rules> {
        self.as_ref().map(|game| &game.0)
    }
}

/// A position of any game.
#[derive(Args, Clone, Debug, Default)]
pub struct BoardConfig {
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// Moves from the start or from --position, such as f5d6c3
    #[arg(long, value_name = "TRANSCRIPT", allow_hyphen_values = true)]
    pub moves: Option<String>,
    /// The cells in reading order (X, O or -), then the side to move
    #[arg(long, value_name = "BOARD SIDE", allow_hyphen_values = true)]
    pub position: Option<String>,
}

impl BoardConfig {
    /// Refuses a position where the input is a file.
    pub(super) fn check_beside(&self, has_file: bool) -> Result<()> {
        let has_position = self.moves.is_some() || self.position.is_some();
        ensure!(
            !(has_file && has_position),
            Usage,
            "‹moves› and ‹position› cannot be used with a file"
        );
        Ok(())
    }

    /// The game, if the setting or the position says.
    pub(super) fn rules(&self) -> Option<Rules> {
        self.game.rules().cloned().or_else(|| self.named_rules())
    }

    fn named_rules(&self) -> Option<Rules> {
        Rules::named_in(self.position.as_deref().or(self.moves.as_deref())?)
    }

    /// The position in a game, as the settings give it.
    pub(super) fn board(&self, rules: &Rules) -> Result<Board> {
        let moves = self.moves.as_deref().unwrap_or("");
        let Some(diagram) = &self.position else {
            let source = if self.moves.is_some() { "‹moves›" } else { "the start" };
            return rules.parse_transcript(moves).map_err(|why| Error::from(why).about(source));
        };
        // A whole OBF line may be pasted, with its scores.
        let diagram = diagram.split(';').next().unwrap_or(diagram);
        let mut board =
            rules.parse_diagram(diagram).map_err(|why| Error::from(why).about("‹position›"))?;
        board.play_transcript(moves).map_err(|why| Error::from(why).about("‹moves›"))?;
        Ok(board)
    }

    /// The same, with any hole drawn by the `seed` if nothing says where it is.
    pub(super) fn seeded_board(
        &self,
        rules: Option<Rules>,
        seed: Option<u64>,
        control: &Control,
    ) -> Result<Board> {
        let (rules, moves) =
            (rules.unwrap_or_else(Rules::othello), self.moves.as_deref().unwrap_or(""));
        let says_start =
            self.named_rules().is_some() || self.position.is_some() || moves.contains(';');
        if says_start || rules.hole_choices().is_empty() {
            return self.board(&rules);
        }
        let mut board = rules.seeded_start(seed_or(seed, None, control)?);
        let place = format!("‹moves›, in {}", board.resolved_spec());
        board.play_transcript(moves).map_err(|why| Error::from(why).about(place))?;
        Ok(board)
    }
}
