//! `outflank show`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use outflank_game::{Color, Margin, Move};
use outflank_rules::Board;
use serde::Serialize;

use super::BoardArgs;
use crate::args::{ForceArg, Usage};
use crate::output::{self, JsonArg};

/// The width at which the list of moves is broken.
const LINE_WIDTH: usize = 80;

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    board: BoardArgs,
    /// Also draw it as an SVG picture; - prints only the picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
pub struct Shown {
    game: String,
    position: String,
    side: String,
    legal: Vec<String>,
    margin: Option<Margin>,
    #[serde(skip)]
    board: Board,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let only_picture = self.svg.as_ref().is_some_and(|path| path == "-");
        if only_picture && self.json.json {
            return Err(
                Usage("--json and `--svg -` both print to stdout; name a file".into()).into()
            );
        }
        let board = self.board.board()?;
        if let Some(path) = &self.svg {
            self.force.check(path)?;
            output::to_file(path, |out| Ok(writeln!(out, "{}", board.svg().into_string())?))?;
        }
        if only_picture { Ok(()) } else { self.json.print(&Shown::new(board)) }
    }
}

impl Shown {
    pub fn new(board: Board) -> Self {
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

    fn material(&self, name: &str, color: Color) -> String {
        let hand = self.board.in_hand(color).map(|hand| format!(" and {hand} in hand"));
        format!(
            "{name} ({}) {}{}",
            color.symbol(),
            self.board.count(color),
            hand.unwrap_or_default()
        )
    }
}

/// Whether stdout is a terminal that shows colours, and its user has not turned them off.
fn wants_colour() -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let able = set("TERM").map_or_else(|| set("WT_SESSION").is_some(), |term| term != "dumb");
    io::stdout().is_terminal() && able && set("NO_COLOR").is_none()
}

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{}\n\n{}\n", self.game, self.board.sketch(wants_colour()))?;
        let (black, white) =
            (self.material("Black", Color::Black), self.material("White", Color::White));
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
