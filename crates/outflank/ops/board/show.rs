//! `show`.

use outflank_game::{Color, Margin, Move};
use outflank_rules::Board;

use crate::ops::BoardConfig;
use crate::ops::prelude::*;

/// The width at which the list of moves is broken.
const LINE_WIDTH: usize = 80;

/// The settings of [`show`].
#[derive(Args, Clone, Debug, Default)]
pub struct ShowConfig {
    /// The position.
    #[command(flatten)]
    pub board: BoardConfig,
    /// The seed that places black-hole's hole [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Also draw it as an SVG picture; - prints only the picture
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// A position with its legal moves. `{:#}` draws it in a terminal's colours.
#[derive(Debug, Serialize)]
pub struct ShowReport {
    game: String,
    position: String,
    side: String,
    legal: Vec<String>,
    margin: Option<Margin>,
    #[serde(skip)]
    board: Board,
}

/// Draws a position and lists its legal moves.
pub fn show(config: &ShowConfig, control: &Control) -> Result<ShowReport> {
    let _output = output::claim(&config.svg, config.force)?;
    let board = config.board.seeded_board(config.board.rules(), config.seed, control)?;
    output::save(config.svg.as_ref(), || outflank_picture::svg(&board).into_string() + "\n")?;
    Ok(ShowReport::of(board))
}

impl ShowReport {
    pub(crate) fn of(board: Board) -> Self {
        let mut legal = board.legal();
        legal.sort_unstable();
        Self {
            game: board.resolved_spec(),
            position: board.diagram(),
            side: board.side().to_string(),
            legal: legal.iter().map(Move::to_string).collect(),
            margin: board.margin(),
            board,
        }
    }

    fn material(&self, color: Color) -> String {
        let hand = self.board.in_hand(color).map(|hand| format!(" and {hand} in hand"));
        format!(
            "{} ({}) {}{}",
            color.name(),
            color.symbol(),
            self.board.count(color),
            hand.unwrap_or_default()
        )
    }
}

impl fmt::Display for ShowReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}\n", self.game, outflank_picture::sketch(&self.board, f.alternate()))?;
        let (black, white) = (self.material(Color::Black), self.material(Color::White));
        writeln!(f, "{black}, {white}. {}.", self.board.status())?;
        let mut line = String::from(if self.legal.is_empty() { "" } else { "Legal:" });
        for mv in &self.legal {
            if line.len() + 1 + mv.len() > LINE_WIDTH {
                writeln!(f, "{line}")?;
                line = " ".repeat("Legal:".len());
            }
            line = line + " " + mv;
        }
        writeln!(f, "{line}")
    }
}
